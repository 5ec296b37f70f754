/* A slot is wholly old or wholly new: on a simulated disk that loses power, and on the real one under kills and under
 * failing system calls. The linker routes those calls through the wrappers here. */
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/test.h"

static long calls_until_failure; /* 0 for never. */

#define WRAP(result, name, parameters, arguments)                    \
    result __real_##name parameters;                                 \
    result __wrap_##name parameters;                                 \
    result __wrap_##name parameters                                  \
    {                                                                \
        if (calls_until_failure > 0 && --calls_until_failure == 0) { \
            errno = ENOSPC;                                          \
            return -1;                                               \
        }                                                            \
        return __real_##name arguments;                              \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters.
WRAP(int, open64, (const char *path, int flags, int mode), (path, flags, mode))
WRAP(int, fstat64, (int file, void *status), (file, status))
WRAP(ssize_t, pread64, (int file, void *bytes, size_t size, int64_t at), (file, bytes, size, at))
WRAP(ssize_t, pwrite64, (int file, const void *bytes, size_t size, int64_t at), (file, bytes, size, at))
WRAP(int, fsync, (int file), (file))
WRAP(int, rename, (const char *from, const char *to), (from, to))
WRAP(int, flock, (int file, int operation), (file, operation))
// NOLINTEND(bugprone-macro-parentheses)

/* A close that fails has still closed the file. */
int __real_close(int file);
int __wrap_close(int file);
int __wrap_close(int file)
{
    const int result = __real_close(file);
    if (calls_until_failure == 0 || --calls_until_failure > 0)
        return result;
    errno = ENOSPC;
    return -1;
}

enum {
    WORDS = 600,
    NAMES = 8,
    CHANGES = 16,
    FILES = 16
};

/* Every word is the version, so a mix of two would show. */
static ktx_status write_version(ktx_saves *saves, int32_t version)
{
    int32_t words[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        words[i] = version;
    return ktx_save_write(saves, "slot", words, sizeof words);
}

/* 0 for a slot that is not there. */
static int32_t read_version(ktx_saves *saves)
{
    int32_t words[WORDS];
    const ktx_status status = ktx_save_read(saves, "slot", words, sizeof words, NULL);
    if (status == KTX_ERR_NOT_FOUND)
        return 0;
    assert_ok(status);
    assert_memory_equal(words, words + 1, sizeof words - sizeof words[0]);
    return words[0];
}

/* A name leads to a file, by its number from 1. A change moves a file between names; `from` or `to` may be none. */
typedef struct change {
    int from, to, file;
} change;

typedef struct disk {
    const char *names[NAMES];
    int now[NAMES];
    int durable[NAMES];
    change unsynced[CHANGES];
    size_t change_count;
    uint8_t files[FILES][WORDS * 4 + 64];
    size_t sizes[FILES];
    int file_count;
    int steps_left;
} disk;

static int name_number(disk *drive, const char *name)
{
    int i = 0;
    while (drive->names[i] && strcmp(drive->names[i], name) != 0)
        i++;
    drive->names[i] = drive->names[i] ? drive->names[i] : test_format("%s", name);
    return i;
}

static void apply(int *table, change move)
{
    if (move.from >= 0 && table[move.from] == move.file)
        table[move.from] = 0;
    if (move.to >= 0)
        table[move.to] = move.file;
}

static ktx_status make_change(disk *drive, change move)
{
    if (drive->steps_left-- <= 0)
        return KTX_ERR_IO;
    apply(drive->now, move);
    drive->unsynced[drive->change_count++] = move;
    return KTX_OK;
}

static ktx_status disk_read(void *user, const char *name, void *dst, size_t capacity, size_t *size)
{
    disk *drive = user;
    const int file = drive->now[name_number(drive, name)];
    *size = drive->sizes[file];
    if (file != 0 && *size <= capacity)
        memcpy(dst, drive->files[file], *size);
    return file != 0 ? KTX_OK : KTX_ERR_NOT_FOUND;
}

/* The file is garbage until the second step. */
static ktx_status disk_write(void *user, const char *name, const void *bytes, size_t size)
{
    disk *drive = user;
    const int file = ++drive->file_count;
    drive->sizes[file] = size;
    memcpy(drive->files[file], bytes, size / 2);
    KTXI_TRY(make_change(drive, (change){ -1, name_number(drive, name), file }));
    if (drive->steps_left-- <= 0)
        return KTX_ERR_IO;
    memcpy(drive->files[file], bytes, size);
    return KTX_OK;
}

static ktx_status disk_rename(void *user, const char *from, const char *to)
{
    disk *drive = user;
    const int source = name_number(drive, from);
    return drive->now[source] == 0
               ? KTX_ERR_NOT_FOUND
               : make_change(drive, (change){ source, to ? name_number(drive, to) : -1, drive->now[source] });
}

static ktx_status disk_remove(void *user, const char *name)
{
    return disk_rename(user, name, NULL);
}

static ktx_status disk_sync(void *user)
{
    disk *drive = user;
    if (drive->steps_left-- <= 0)
        return KTX_ERR_IO;
    memcpy(drive->durable, drive->now, sizeof drive->now);
    drive->change_count = 0;
    return KTX_OK;
}

static ktx_status disk_list(void *user, ktx_name_fn visit, void *context)
{
    const disk *drive = user;
    for (size_t i = 0; i < NAMES; i++) {
        if (drive->now[i] != 0)
            visit(context, drive->names[i]);
    }
    return KTX_OK;
}

static ktx_saves *open_disk(disk *drive)
{
    const ktx_storage storage = {
        0, drive, disk_read, disk_write, disk_rename, disk_remove, disk_sync, disk_list, NULL
    };
    ktx_saves *saves = NULL;
    assert_ok(ktx_saves_open(NULL, &(ktx_saves_desc){ .storage = &storage }, &saves));
    return saves;
}

/* Tries every subset of the changes that were not synced. */
static void check_after_power_cut(const disk *drive, int32_t old, int32_t new, bool is_acknowledged)
{
    for (uint32_t kept = 0; kept < 1U << drive->change_count; kept++) {
        disk restarted = *drive;
        for (size_t i = 0; i < drive->change_count; i++) {
            if (kept >> i & 1)
                apply(restarted.durable, drive->unsynced[i]);
        }
        memcpy(restarted.now, restarted.durable, sizeof restarted.now);
        restarted.change_count = 0;
        restarted.steps_left = 100;

        ktx_saves *saves = open_disk(&restarted);
        const int32_t found = read_version(saves);
        assert_true(found == new || (found == old && !is_acknowledged));
        assert_ok(write_version(saves, 99));
        assert_int_equal(read_version(saves), 99);
        ktx_saves_close(saves);
    }
}

TEST(power_can_fail_at_any_step_of_a_write_or_a_delete)
{
    for (int32_t run = 0; run < 8; run++) {
        const int32_t old = run / 2;
        const bool deletes = run % 2 && old > 0;
        bool is_acknowledged = false;
        for (int steps = 0; !is_acknowledged; steps++) {
            disk drive = { .steps_left = 100 };
            ktx_saves *saves = open_disk(&drive);
            for (int32_t version = 1; version <= old; version++)
                assert_ok(write_version(saves, version));

            drive.steps_left = steps;
            is_acknowledged = (deletes ? ktx_save_delete(saves, "slot") : write_version(saves, old + 1)) == KTX_OK;
            ktx_saves_close(saves);
            check_after_power_cut(&drive, old, deletes ? 0 : old + 1, is_acknowledged);
        }
    }
}

TEST(each_system_call_can_fail)
{
    ktx_saves *saves = NULL;
    assert_ok(ktx_saves_open(test_folder(), NULL, &saves));
    int32_t failures = 0;
    for (int32_t call = 1;; call++) {
        assert_ok(write_version(saves, -1));
        calls_until_failure = call;
        const ktx_status status = write_version(saves, call);
        const bool has_fired = calls_until_failure == 0;
        calls_until_failure = 0;

        if (status != KTX_OK)
            assert_contains(ktx_saves_error(saves), strerror(ENOSPC));
        const int32_t found = read_version(saves);
        assert_true(found == call || (found == -1 && status != KTX_OK));
        failures += status != KTX_OK;
        if (!has_fired)
            break;
    }
    assert_true(failures >= 12);
    ktx_saves_close(saves);
}

/* The child saves ever higher versions, and reports each that is acknowledged. */
static pid_t start_saver(ktx_saves *saves, int32_t version, int32_t last, int report)
{
    const pid_t child = fork();
    assert_true(child >= 0);
    for (; child == 0; version++) {
        if (write_version(saves, version) != KTX_OK || (report >= 0 && write(report, &version, sizeof version) < 0))
            _exit(1);
        if (version == last)
            _exit(0);
    }
    return child;
}

TEST(a_thousand_kills_lose_nothing_that_was_acknowledged)
{
    ktx_saves *saves = NULL;
    assert_ok(ktx_saves_open(test_folder(), NULL, &saves));
    uint64_t seed = 1;
    int32_t version = 0;
    for (int kills = 0; kills < 1000; kills++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        const pid_t child = start_saver(saves, version + 1, -1, ends[1]);
        assert_int_equal(close(ends[1]), 0);
        (void)nanosleep(&(struct timespec){ 0, (long)test_random(&seed, 4000000) }, NULL);
        assert_int_equal(kill(child, SIGKILL), 0);
        assert_int_equal(waitpid(child, NULL, 0), child);

        while (read(ends[0], &version, sizeof version) > 0)
            continue;
        assert_int_equal(close(ends[0]), 0);
        const int32_t found = read_version(saves);
        assert_in_range(found, version, version + 1);
        version = found;
    }
    ktx_saves_close(saves);
}

TEST(two_processes_save_at_once)
{
    ktx_saves *saves = NULL;
    assert_ok(ktx_saves_open(test_folder(), NULL, &saves));
    const pid_t children[] = { start_saver(saves, 1, 100, -1), start_saver(saves, 1001, 1100, -1) };
    for (int i = 0; i < 200; i++) {
        (void)read_version(saves);
        assert_false(ktx_saves_was_recovered(saves));
    }
    for (size_t i = 0; i < 2; i++) {
        int status = -1;
        assert_true(waitpid(children[i], &status, 0) == children[i] && status == 0);
    }
    assert_int_equal(read_version(saves) % 1000, 100);
    ktx_saves_close(saves);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(power_can_fail_at_any_step_of_a_write_or_a_delete),
        cmocka_unit_test(each_system_call_can_fail),
        cmocka_unit_test(a_thousand_kills_lose_nothing_that_was_acknowledged),
        cmocka_unit_test(two_processes_save_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
