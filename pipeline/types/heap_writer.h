/* Builds the strings and lists of cooked values, and moves values from one heap to another. */
#ifndef KTX_PIPELINE_TYPES_HEAP_WRITER_H
#define KTX_PIPELINE_TYPES_HEAP_WRITER_H

#include "formats/types/value.h"
#include "pipeline/base/heap.h"

typedef struct ktxi_heap_writer {
    ktxi_buffer strings;
    ktxi_buffer lists;
    ktxi_map known_strings;
    const char *fault; /* Once a limit is passed: what the values do, as in "the values ...". Lists are then dropped. */
} ktxi_heap_writer;

/* Starts as a copy of `start`, if there is one, so that values in that heap are values in this one too. */
void ktxi_heap_writer_init(ktxi_heap_writer *writer, const ktxi_heap *start);
void ktxi_heap_writer_free(ktxi_heap_writer *writer);

/* Lasts until the next write. */
ktxi_heap ktxi_heap_written(const ktxi_heap_writer *writer);

uint32_t ktxi_heap_add_string(ktxi_heap_writer *writer, const char *text);

/* Whether a list would fit; if not, the writer has its fault. */
bool ktxi_heap_has_room(ktxi_heap_writer *writer, size_t count, size_t item_size);

/* Stores the list's slot at `slot`. */
void ktxi_heap_add_list(ktxi_heap_writer *writer, const void *items, size_t count, size_t item_size, uint8_t *slot);

/* The hooks are optional. An owner puts this first in a struct of its own. */
typedef struct ktxi_mover ktxi_mover;
struct ktxi_mover {
    const ktxi_types *types;
    ktxi_heap from;
    ktxi_heap_writer *to;
    /* Translates an entity that is not none. `field` is the innermost field around it. */
    uint64_t (*entity)(ktxi_mover *mover, uint64_t entity, const ktxi_field *field);
    void (*asset)(ktxi_mover *mover, ktx_handle asset, bool is_lazy);
    /* Sees each action before it is moved. */
    void (*action)(ktxi_mover *mover, const ktxi_action_record *action);
};

/* Rewrites a copy of a row in place, so that it belongs to the new heap. */
void ktxi_move_row(ktxi_mover *mover, const ktxi_type *type, uint8_t *row);

/* Appends every asset that some rows refer to. */
void ktxi_list_references(const ktxi_types *types, ktxi_heap heap, const ktxi_type *type, const uint8_t *rows,
                          size_t count, ktxi_numbers *assets);

#endif
