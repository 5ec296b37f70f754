/* A cooked scene, prefab or data asset: the entities as columns, then a column of rows for each component type.
 * Entities stand in hierarchy order, parents first. A data asset has no entities, and one column with one row. */
#ifndef KTX_FORMATS_DOCUMENT_DOCUMENT_H
#define KTX_FORMATS_DOCUMENT_DOCUMENT_H

#include "formats/types/value.h"

enum {
    KTXI_ENTITY_LIMIT = 16000000
};

#define KTXI_TOO_MANY_ENTITIES "with its prefabs expanded, this has more than the limit of 16 million entities"

typedef struct ktxi_column {
    const ktxi_type *type;
    uint32_t count;
    const uint8_t *owners; /* The 32-bit index of each row's entity, ascending. */
    const uint8_t *rows;
} ktxi_column;

typedef struct ktxi_document {
    uint32_t entity_count;
    const uint8_t *uuids;   /* 64 bits each. */
    const uint8_t *parents; /* 32 bits each: the parent's number from 1, or 0. */
    const uint8_t *names;   /* 32 bits each, as are the tags: offsets of strings. */
    const uint8_t *tags;
    const uint8_t *active;           /* A byte each. */
    KTXI_ARRAY(ktxi_column) columns; /* Transform comes first, and has a row for every entity. */
    ktxi_heap heap;
} ktxi_document;

void ktxi_document_write(const ktxi_document *document, ktxi_buffer *out);

/* Checks everything, so that whoever walks the result need not. It points into `bytes` and `types`, and is to be
 * freed whatever the status. */
ktx_status ktxi_document_read(const ktx_allocator *allocator, ktxi_bytes bytes, ktx_kind kind, const ktxi_types *types,
                              ktxi_document *document, ktxi_error *error);
void ktxi_document_free(const ktx_allocator *allocator, ktxi_document *document);

static inline uint64_t ktxi_document_uuid(const ktxi_document *document, size_t entity)
{
    return ktxi_load_u64(document->uuids + entity * sizeof(uint64_t));
}

/* Item `index` of a column of 32-bit numbers. */
static inline uint32_t ktxi_u32_at(const uint8_t *column, size_t index)
{
    return ktxi_load_u32(column + index * sizeof(uint32_t));
}

static inline const uint8_t *ktxi_column_row(const ktxi_column *column, size_t row)
{
    return column->rows + row * column->type->size;
}

bool ktxi_type_is_transform(const ktxi_type *type);

#endif
