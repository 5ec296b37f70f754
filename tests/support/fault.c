#include "tests/support/fault.h"

#include "tests/support/test.h"

enum {
    PREFIX_SIZE = 16
};

static bool must_fail(fault *hooks)
{
    const bool fails = ++hooks->steps == hooks->fail_at;
    if (fails)
        hooks->fired = true;
    return fails;
}

/* A block's size is kept before it. */
static void *reallocate(void *user, void *block, size_t size)
{
    fault *hooks = user;
    uint8_t *old = block ? (uint8_t *)block - PREFIX_SIZE : NULL;
    const long old_size = old ? (long)ktxi_load_u64(old) : 0;
    uint8_t *moved = must_fail(hooks) ? NULL : realloc(old, size + PREFIX_SIZE);
    if (!moved)
        return NULL;

    ktxi_store_u64(moved, size);
    hooks->allocations++;
    hooks->live_blocks += block == NULL;
    hooks->live_bytes += (long)size - old_size;
    return moved + PREFIX_SIZE;
}

static void release(void *user, void *block)
{
    fault *hooks = user;
    uint8_t *start = (uint8_t *)block - PREFIX_SIZE;
    hooks->live_blocks--;
    hooks->live_bytes -= (long)ktxi_load_u64(start);
    free(start);
}

static ktx_status read_pak(void *user, uint64_t offset, void *dst, size_t size)
{
    fault *hooks = user;
    hooks->reads++;
    if (must_fail(hooks) || !ktxi_range_fits(offset, size, hooks->pak.size))
        return KTX_ERR_IO;
    memcpy(dst, hooks->pak.data + offset, size);
    return KTX_OK;
}

static void close_pak(void *user)
{
    ((fault *)user)->closes++;
}

ktx_allocator fault_allocator(fault *hooks)
{
    return (ktx_allocator){ sizeof(ktx_allocator), hooks, reallocate, release };
}

ktx_status fault_start(fault *hooks, ktxi_bytes pak, ktx_runtime_desc desc, ktx_runtime **rt)
{
    hooks->pak = pak;
    hooks->allocator = fault_allocator(hooks);
    desc.allocator = &hooks->allocator;
    KTXI_TRY(ktx_runtime_create(&desc, rt));
    return ktx_pak_mount_io(*rt, &(ktx_io){ sizeof(ktx_io), hooks, read_pak, close_pak }, pak.size, NULL, NULL);
}

void fault_sweep(void (*attempt)(fault *hooks))
{
    for (long step = 1;; step++) {
        fault hooks = { .fail_at = step };
        attempt(&hooks);
        assert_int_equal(hooks.live_blocks, 0);
        if (!hooks.fired) {
            assert_true(step > 1);
            return;
        }
    }
}
