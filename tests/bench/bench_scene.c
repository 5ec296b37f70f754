/* bench_scene PAK: loads its main scene in both ways, copies as many bytes as a floor, and spawns into it. */
#include <stdatomic.h>
#include <threads.h>

#include "formats/base/bytes.h"
#include "formats/base/hash.h"
#include "tests/bench/measure.h"

enum {
    PREFIX_SIZE = 16,
    BURST = 100,
    BURSTS = 2000,
    ROUNDS = 5
};

static atomic_long live_bytes;
static atomic_long allocations;

static void *count_bytes(void *user, void *block, size_t size)
{
    (void)user;
    uint8_t *old = block ? (uint8_t *)block - PREFIX_SIZE : NULL;
    live_bytes += (long)size - (old ? (long)ktxi_load_u64(old) : 0);
    allocations++;
    uint8_t *moved = ktxi_realloc(KTXI_HEAP, old, size + PREFIX_SIZE, 1);
    ktxi_store_u64(moved, size);
    return moved + PREFIX_SIZE;
}

static void release(void *user, void *block)
{
    (void)user;
    live_bytes -= (long)ktxi_load_u64((uint8_t *)block - PREFIX_SIZE);
    free((uint8_t *)block - PREFIX_SIZE);
}

static ktx_world *load(ktx_runtime *rt)
{
    ktx_world *world = NULL;
    bench_require(ktx_world_create(rt, NULL, &world) == KTX_OK && ktx_scene_load(world, "0", NULL) == KTX_OK, "load");
    ktx_world_update(world, 0);
    return world;
}

static void pause_for(long nanoseconds)
{
    (void)thrd_sleep(&(struct timespec){ 0, nanoseconds }, NULL);
}

/* Over the same scene, so each switch also drops as many entities as it brings. */
static void time_async(ktx_runtime *rt, ktx_world *world)
{
    bench_samples whole = { 0 };
    bench_samples switching = { 0 };
    for (size_t round = 0; round < ROUNDS; round++) {
        const double start = bench_now();
        double frame = start;
        bench_require(ktx_scene_load_async(world, NULL, NULL) == KTX_OK, "reload");
        while (ktx_scene_is_loading(world)) {
            pause_for(200000);
            frame = bench_now();
            ktx_runtime_update(rt);
            ktx_world_update(world, 0);
        }
        bench_add(&switching, frame);
        bench_add(&whole, start);
        pause_for(50000000);
    }
    bench_print("async", bench_median(whole));
    bench_print("switch", bench_median(switching));
}

static void time_floor(size_t size, size_t count)
{
    uint8_t *cooked = ktxi_alloc(KTXI_HEAP, size);
    memset(cooked, 1, size);
    const double start = bench_now();
    const uint8_t *copy = memcpy(ktxi_alloc(KTXI_HEAP, size), cooked, size);
    uint32_t *table = KTXI_HEAP_NEW(uint32_t, count * 2);
    for (uint32_t i = 0; i < count; i++)
        table[ktxi_scramble(i + ktxi_load_u64(copy + i * sizeof(uint64_t))) % (count * 2)] = i;
    bench_require(table[0] < count, "floor");
    bench_print("floor", bench_now() - start);
}

static void time_spawns(ktx_runtime *rt, ktx_world *world)
{
    const ktx_handle prefab = ktx_asset_handle(rt, "Prefabs/Player.prefab");
    double start = 0;
    for (size_t burst = 0; burst <= BURSTS; burst++) {
        if (burst == 1) {
            allocations = 0;
            start = bench_now();
        }
        for (size_t i = 0; i < BURST; i++) {
            const ktx_entity spawned = ktx_prefab_instantiate(world, prefab, NULL);
            bench_require(spawned.id != 0, "spawn");
            ktx_entity_destroy(world, spawned);
        }
        ktx_world_update(world, 0);
    }
    bench_print("spawn", (bench_now() - start) / (BURST * BURSTS));
    bench_print("allocations", (double)allocations);
}

int main(int argc, char **argv)
{
    bench_require(argc == 2, "arguments");
    ktx_runtime *rt = bench_mount(argv[1], NULL);
    const double start = bench_now();
    ktx_world *world = load(rt);
    bench_print("load", bench_now() - start);
    const size_t count = ktx_world_entity_count(world);
    time_floor((size_t)ktx_asset_size(rt, ktx_asset_handle(rt, "0")), count);
    time_async(rt, world);
    ktx_runtime_destroy(rt);

    const ktx_allocator counter = { sizeof counter, NULL, count_bytes, release };
    rt = bench_mount(argv[1], &(ktx_runtime_desc){ .allocator = &counter, .worker_count = KTX_WORKERS_NONE });
    world = load(rt);
    bench_print("bytes", (double)live_bytes / (double)count);
    time_spawns(rt, world);
    ktx_runtime_destroy(rt);
    return 0;
}
