/* The hash map: from a 64-bit key to a value that is never zero. Set `allocator` and leave the rest zero. */
#ifndef KTX_FORMATS_BASE_MAP_H
#define KTX_FORMATS_BASE_MAP_H

#include "formats/base/memory.h"

typedef struct ktxi_map_slot {
    uint64_t key;
    uint64_t value; /* Zero in an empty slot. */
} ktxi_map_slot;

typedef struct ktxi_map {
    const ktx_allocator *allocator;
    ktxi_map_slot *slots;
    size_t capacity;
    size_t count;
} ktxi_map;

/* Zero for a key that is not there. */
uint64_t ktxi_map_get(const ktxi_map *map, uint64_t key);

/* These return false, and leave the map as it was, when memory is refused. */
bool ktxi_map_reserve(ktxi_map *map, size_t count);
bool ktxi_map_put(ktxi_map *map, uint64_t key, uint64_t value);

void ktxi_map_remove(ktxi_map *map, uint64_t key);
void ktxi_map_free(ktxi_map *map);

static inline void *ktxi_map_get_pointer(const ktxi_map *map, uint64_t key)
{
    return (void *)(uintptr_t)ktxi_map_get(map, key);
}

static inline bool ktxi_map_put_pointer(ktxi_map *map, uint64_t key, const void *pointer)
{
    return ktxi_map_put(map, key, (uintptr_t)pointer);
}

/* For walking every slot below `capacity`: NULL where it is empty. */
static inline void *ktxi_map_pointer_at(const ktxi_map *map, size_t slot)
{
    return (void *)(uintptr_t)map->slots[slot].value;
}

#endif
