#include "runtime/os/posix/posix.h"

#include <sched.h>
#include <time.h>

#include "formats/base/hash.h"
#include "runtime/os/system.h"

static int64_t read_clock(clockid_t clock)
{
    struct timespec time = { 0 };
    (void)clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t ktxi_clock_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t ktxi_wall_clock_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint32_t ktxi_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (uint32_t)count : 1;
}

uint64_t ktxi_unique_number(void)
{
    /* The address of the array tells threads apart. */
    uint64_t parts[] = { (uint64_t)ktxi_wall_clock_ns(), (uint64_t)ktxi_clock_ns(), (uint64_t)getpid(), 0 };
    parts[3] = (uintptr_t)parts;
    return ktxi_hash(parts, sizeof parts);
}

void ktxi_sleep_ms(uint32_t milliseconds)
{
    const struct timespec time = { (time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000 };
    (void)nanosleep(&time, NULL);
}
