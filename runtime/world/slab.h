/* Blocks of one size at stable addresses, reused without going back to the allocator. */
#ifndef KTX_RUNTIME_WORLD_SLAB_H
#define KTX_RUNTIME_WORLD_SLAB_H

#include "formats/base/memory.h"

/* Set `block_size` and leave the rest zero. */
typedef struct ktxi_slab {
    size_t block_size;
    void *chunks;
    void *returned;
    uint8_t *fresh;
    size_t fresh_count;
    size_t spare_count; /* Returned and fresh. */
    size_t total_count;
} ktxi_slab;

/* Makes sure that `count` blocks can be taken. */
bool ktxi_slab_reserve(ktxi_slab *slab, const ktx_allocator *allocator, size_t count);

/* A zeroed block, aligned as malloc's are. One must have been reserved. */
void *ktxi_slab_take(ktxi_slab *slab);
void ktxi_slab_return(ktxi_slab *slab, void *block);
void ktxi_slab_free(ktxi_slab *slab, const ktx_allocator *allocator);

#endif
