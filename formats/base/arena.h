/* Owns what one job allocates, to be freed at once. Set `allocator` and leave the rest zero. */
#ifndef KTX_FORMATS_BASE_ARENA_H
#define KTX_FORMATS_BASE_ARENA_H

#include "formats/base/error.h"
#include "formats/base/memory.h"

typedef struct ktxi_arena {
    const ktx_allocator *allocator;
    struct ktxi_arena_chunk *chunks;
    uint8_t *next;
    size_t left;
    size_t total; /* Bytes taken from the allocator. */
} ktxi_arena;

/* Each returns NULL when memory is refused. Blocks are zeroed, and aligned to 8 bytes. */
void *ktxi_arena_alloc(ktxi_arena *arena, size_t count, size_t size);
void *ktxi_arena_copy(ktxi_arena *arena, const void *bytes, size_t size);
char *ktxi_arena_text(ktxi_arena *arena, const char *text, size_t length);
char *ktxi_arena_string(ktxi_arena *arena, const char *text);
char *ktxi_arena_format(ktxi_arena *arena, const char *format, ...) KTXI_PRINTF(2, 3);
char *ktxi_arena_vformat(ktxi_arena *arena, const char *format, va_list arguments) KTXI_PRINTF(2, 0);

#define KTXI_ARENA_NEW(arena, type, count) ((type *)ktxi_arena_alloc((arena), (count), sizeof(type)))

/* Leaves the arena empty and usable. */
void ktxi_arena_free(ktxi_arena *arena);

#endif
