/* bench_saves FOLDER: a durable save against the bare system calls, and values at two sizes. */
#define _XOPEN_SOURCE 700

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/measure.h"

enum {
    ROUNDS = 31,
    WRITES = 10,
    SIZE = 4096
};

static void write_bare(const uint8_t *bytes)
{
    const int file = open("bare.tmp", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    const int folder = open(".", O_RDONLY);
    bench_require(write(file, bytes, SIZE) == SIZE && fsync(file) == 0 && close(file) == 0 &&
                      rename("bare.tmp", "bare") == 0 && fsync(folder) == 0 && close(folder) == 0,
                  "bare write");
}

/* Sets, saves, reads and gets, for each key. */
static double time_keys(ktx_saves *saves, int count)
{
    bench_samples times = { 0 };
    for (int round = 0; round < 5; round++) {
        const double start = bench_now();
        ktx_values *values = ktx_values_create(saves);
        for (int pass = 0; pass < 2; pass++) {
            for (int i = 0; i < count; i++) {
                char key[24];
                (void)snprintf(key, sizeof key, "key %d", i);
                bench_require(pass == 0 ? ktx_values_set_int(values, key, i) == KTX_OK
                                        : ktx_values_get_int(values, key, -1) == i,
                              "key");
            }
            bench_require(pass > 0 || (ktx_save_write_values(saves, "keys", values) == KTX_OK &&
                                       ktx_save_read_values(saves, "keys", values) == KTX_OK),
                          "values");
        }
        ktx_values_destroy(values);
        bench_add(&times, start);
    }
    return bench_median(times) / count;
}

int main(int argc, char **argv)
{
    static const uint8_t bytes[SIZE] = { 1 };
    ktx_saves *saves = NULL;
    bench_require(argc == 2 && chdir(argv[1]) == 0 && ktx_saves_open(".", NULL, &saves) == KTX_OK, "open");

    bench_samples ours = { 0 };
    bench_samples bare = { 0 };
    for (int round = 0; round < ROUNDS; round++) {
        double start = bench_now();
        for (int i = 0; i < WRITES; i++)
            bench_require(ktx_save_write(saves, "slot", bytes, SIZE) == KTX_OK, "save");
        bench_add(&ours, start);
        start = bench_now();
        for (int i = 0; i < WRITES; i++)
            write_bare(bytes);
        bench_add(&bare, start);
    }
    bench_print("ours", bench_median(ours) / WRITES);
    bench_print("bare", bench_median(bare) / WRITES);
    bench_print("few", time_keys(saves, 10000));
    bench_print("many", time_keys(saves, 100000));
    ktx_saves_close(saves);
    return 0;
}
