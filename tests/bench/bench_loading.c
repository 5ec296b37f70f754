/* bench_loading all PAK WORKERS    loads every asset, and prints the time
 * bench_loading physfs ZIP         the same from a zip, with images decoded by stb_image
 * bench_loading stream PAK         streams every asset under a budget, at 60 frames a second */
#include <physfs.h>
#include <stb_image.h>
#include <threads.h>

#include "tests/bench/measure.h"

enum {
    BUDGET_MB = 64,
    WINDOW = 64,
    PASSES = 3,
    FRAME_NS = 16666667
};

static bool note_asset(void *handles, const char *name, const char *path, ktx_handle asset)
{
    (void)name;
    (void)path;
    KTXI_APPEND((ktxi_numbers *)handles, asset);
    return true;
}

static ktxi_numbers all_assets(ktx_runtime *rt)
{
    ktxi_numbers handles = { 0 };
    bench_require(ktx_folder_list(rt, "", KTX_LIST_RECURSIVE, note_asset, &handles) == KTX_OK, "list");
    return handles;
}

static void load_all(const char *pak, int32_t workers)
{
    const double start = bench_now();
    ktx_runtime *rt = bench_mount(pak, &(ktx_runtime_desc){ .worker_count = workers });
    const ktxi_numbers handles = all_assets(rt);
    ktx_request *requests = KTXI_HEAP_NEW(ktx_request, handles.count);
    for (size_t i = 0; i < handles.count; i++)
        bench_require(ktx_asset_load(rt, handles.items[i], NULL, &requests[i]) == KTX_OK, "load");
    for (size_t i = 0; i < handles.count; i++)
        bench_require(ktx_request_wait(rt, requests[i]) == KTX_OK, "wait");
    bench_print("seconds", bench_now() - start);
    bench_print("count", (double)handles.count);
}

static PHYSFS_EnumerateCallbackResult load_from_zip(void *arena, const char *folder, const char *name)
{
    const char *path = ktxi_join_path(arena, folder, name);
    PHYSFS_File *file = PHYSFS_openRead(path);
    if (!file)
        return PHYSFS_enumerate(path, load_from_zip, arena) ? PHYSFS_ENUM_OK : PHYSFS_ENUM_ERROR;

    const size_t size = (size_t)PHYSFS_fileLength(file);
    uint8_t *bytes = ktxi_alloc(NULL, size);
    bench_require(PHYSFS_readBytes(file, bytes, size) == (PHYSFS_sint64)size && PHYSFS_close(file), path);
    if (bench_is_image(path)) {
        int width;
        int height;
        int channels;
        bench_require(stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4) != NULL, path);
        free(bytes);
    }
    return PHYSFS_ENUM_OK;
}

typedef struct streamer {
    ktx_runtime *rt;
    size_t open_requests;
} streamer;

static void on_done(void *user, ktx_request request, ktx_status status)
{
    streamer *game = user;
    bench_require(status == KTX_OK, "stream");
    ktx_request_release(game->rt, request);
    game->open_requests--;
}

static void stream(const char *pak)
{
    streamer game = { bench_mount(pak, &(ktx_runtime_desc){ .memory_budget_mb = BUDGET_MB }), 0 };
    const ktxi_numbers handles = all_assets(game.rt);
    ktxi_numbers times = { 0 };
    size_t most_loaded = 0;
    size_t most_loading = 0;
    for (size_t next = 0; next < handles.count * PASSES || game.open_requests > 0;) {
        for (ktx_request request; game.open_requests < WINDOW && next < handles.count * PASSES;
             next++, game.open_requests++)
            bench_require(ktx_asset_load(game.rt, handles.items[next % handles.count],
                                         &(ktx_load_desc){ .on_done = on_done, .user = &game }, &request) == KTX_OK,
                          "load");

        ktx_asset_stats stats = { 0 };
        ktx_asset_get_stats(game.rt, &stats);
        most_loaded = KTXI_MAX(most_loaded, stats.loaded_bytes);
        most_loading = KTXI_MAX(most_loading, stats.loading_bytes);
        (void)thrd_sleep(&(struct timespec){ 0, FRAME_NS }, NULL);

        const double start = bench_now();
        ktx_runtime_update(game.rt);
        KTXI_APPEND(&times, (uint64_t)((bench_now() - start) * 1e9));
    }
    KTXI_SORT(&times, ktxi_compare_u64);
    bench_require(times.count > 0, "frames");
    const size_t percentile = times.count * 99 / 100;
    bench_print("p99", times.items ? (double)times.items[percentile] / 1e9 : 0);
    bench_print("budget", BUDGET_MB << 20);
    bench_print("loaded", (double)most_loaded);
    bench_print("loading", (double)most_loading);
}

int main(int argc, char **argv)
{
    bench_require(argc >= 3, "arguments");
    if (strcmp(argv[1], "all") == 0) {
        load_all(argv[2], (int32_t)strtol(argv[3], NULL, 10));
    } else if (strcmp(argv[1], "stream") == 0) {
        stream(argv[2]);
    } else {
        ktxi_arena arena = KTXI_ON_HEAP;
        const double start = bench_now();
        bench_require(PHYSFS_init(NULL) && PHYSFS_mount(argv[2], NULL, 1) &&
                          PHYSFS_enumerate("", load_from_zip, &arena),
                      "PhysicsFS");
        bench_print("seconds", bench_now() - start);
    }
    return 0;
}
