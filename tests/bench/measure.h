/* What the benchmark programs share. Each prints rows that run.py passes on. */
#ifndef KTX_TESTS_BENCH_MEASURE_H
#define KTX_TESTS_BENCH_MEASURE_H

#include <ktxrt.h>

#include "pipeline/base/heap.h"

double bench_now(void);

/* Ends the program unless something holds. */
void bench_require(bool condition, const char *what);

typedef struct bench_samples {
    double values[32];
    size_t count;
} bench_samples;

/* Adds the time since `start`. */
void bench_add(bench_samples *samples, double start);
double bench_median(bench_samples samples);

/* Prints "name value", for run.py. */
void bench_print(const char *name, double value);

/* Every file under a folder, as paths from it. */
ktxi_strings bench_list_files(ktxi_arena *arena, const char *folder);
bool bench_is_image(const char *path);

ktx_runtime *bench_mount(const char *pak, const ktx_runtime_desc *desc);

#endif
