#include "tests/bench/measure.h"

#include <stdio.h>

#include "formats/base/text.h"
#include "runtime/os/folder.h"
#include "runtime/os/system.h"

double bench_now(void)
{
    return (double)ktxi_clock_ns() / 1e9;
}

void bench_require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "benchmark failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

void bench_add(bench_samples *samples, double start)
{
    samples->values[samples->count++] = bench_now() - start;
}

static int compare_values(const void *a, const void *b)
{
    return KTXI_COMPARE(*(const double *)a, *(const double *)b);
}

double bench_median(bench_samples samples)
{
    qsort(samples.values, samples.count, sizeof(double), compare_values);
    return samples.values[samples.count / 2];
}

void bench_print(const char *name, double value)
{
    printf("%s %.9g\n", name, value);
}

typedef struct walk {
    ktxi_arena *arena;
    const char *root;
    const char *inside;
    ktxi_strings *files;
} walk;

static void visit(void *context, const ktxi_folder_item *item)
{
    walk next = *(const walk *)context;
    next.inside = ktxi_join_path(next.arena, next.inside, item->name);
    if (!item->fault && item->info.type == KTXI_FILE_FOLDER)
        (void)ktxi_folder_list(ktxi_join_path(next.arena, next.root, next.inside), visit, &next, NULL);
    else if (!item->fault)
        KTXI_APPEND(next.files, next.inside);
}

ktxi_strings bench_list_files(ktxi_arena *arena, const char *folder)
{
    ktxi_strings files = { 0 };
    bench_require(ktxi_folder_list(folder, visit, &(walk){ arena, folder, "", &files }, NULL) == KTX_OK, folder);
    return files;
}

bool bench_is_image(const char *path)
{
    return ktxi_ends_with(path, ".png") || ktxi_ends_with(path, ".jpg");
}

ktx_runtime *bench_mount(const char *pak, const ktx_runtime_desc *desc)
{
    ktx_runtime *rt = NULL;
    bench_require(ktx_runtime_create(desc, &rt) == KTX_OK && ktx_pak_mount(rt, pak, NULL, NULL) == KTX_OK, pak);
    return rt;
}
