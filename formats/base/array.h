/* The growable array. A zeroed one is empty. */
#ifndef KTX_FORMATS_BASE_ARRAY_H
#define KTX_FORMATS_BASE_ARRAY_H

#include <stdlib.h>

#include "formats/base/memory.h"

#define KTXI_ARRAY(type) \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Returns the items, moved if need be. After a refusal they are the old ones, and `capacity` is unchanged. */
void *ktxi_array_grow(const ktx_allocator *allocator, void *items, size_t *capacity, size_t wanted, size_t item_size);

/* These two yield false, and leave the array as it was, when memory is refused. */
#define KTXI_RESERVE(allocator, array, wanted)                                                                \
    ((array)->capacity >= (wanted) ||                                                                         \
     ((array)->items =                                                                                        \
          ktxi_array_grow((allocator), (array)->items, &(array)->capacity, (wanted), sizeof *(array)->items), \
      (array)->capacity >= (wanted)))

#define KTXI_PUSH(allocator, array, item) \
    (KTXI_RESERVE((allocator), (array), (array)->count + 1) && ((array)->items[(array)->count++] = (item), true))

#define KTXI_ARRAY_FREE(allocator, array) \
    (ktxi_free((allocator), (void *)(array)->items), (array)->items = NULL, (array)->count = 0, (array)->capacity = 0)

#define KTXI_SORT(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, (compare)) : (void)0)

/* Comparisons for sorting arrays of uint64_t and of strings. */
int ktxi_compare_u64(const void *a, const void *b);
int ktxi_compare_strings(const void *a, const void *b);

#endif
