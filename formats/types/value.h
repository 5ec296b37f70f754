/* Cooked values: the actions of an event, and the check that makes untrusted rows safe to walk. */
#ifndef KTX_FORMATS_TYPES_VALUE_H
#define KTX_FORMATS_TYPES_VALUE_H

#include "formats/base/bytes.h"
#include "formats/types/types.h"

/* A source file cannot nest deeper, but an implied default can add a struct's own depth to it. */
enum {
    KTXI_VALUE_DEPTH_LIMIT = 2 * KTXI_NESTING_LIMIT
};

typedef enum ktxi_action_kind {
    KTXI_ACTION_SET_ACTIVE = 1,
    KTXI_ACTION_SET = 2,
    KTXI_ACTION_CALL = 3,
    KTXI_ACTION_DESTROY = 4,
    KTXI_ACTION_REACH = 5
} ktxi_action_kind;

/* An event is a list of these. A `Set` of several fields is one action for each. */
typedef struct ktxi_action_record {
    uint32_t kind;
    uint32_t flag;        /* The value of SetActive; or that this Set continues the one before it. */
    uint64_t target;      /* An entity. */
    uint64_t component;   /* A string. */
    uint64_t member;      /* A string: the field, the method or the checkpoint. */
    ktxi_list_slot value; /* For Set, one value of the field's type. */
} ktxi_action_record;

_Static_assert(sizeof(ktxi_action_record) == 48, "action");

static inline const char *ktxi_heap_string(const ktxi_heap *heap, uint64_t offset)
{
    return (const char *)heap->strings.data + offset;
}

static inline ktxi_list_slot ktxi_load_list(const uint8_t *at)
{
    ktxi_list_slot slot;
    memcpy(&slot, at, sizeof slot);
    return slot;
}

static inline const uint8_t *ktxi_heap_item(const ktxi_heap *heap, ktxi_list_slot list, uint64_t index, size_t size)
{
    return heap->lists.data + list.offset + index * size;
}

static inline ktxi_action_record ktxi_heap_action(const ktxi_heap *heap, ktxi_list_slot event, uint64_t index)
{
    ktxi_action_record action;
    memcpy(&action, ktxi_heap_item(heap, event, index, sizeof action), sizeof action);
    return action;
}

/* The field that a Set action names, or NULL. */
const ktxi_field *ktxi_action_field(const ktxi_types *types, const ktxi_heap *heap, const ktxi_action_record *action);

typedef struct ktxi_value_checker {
    const ktxi_types *types;
    ktxi_heap heap;
    uint64_t entity_count;
    uint64_t list_bytes_left; /* No two lists share bytes, so a loop or a bomb soon runs out of these. */
    uint32_t depth;
} ktxi_value_checker;

/* False for a malformed heap. An entity in a row is a number from 1 to `entity_count`, or 0. */
bool ktxi_value_checker_init(ktxi_value_checker *checker, const ktxi_types *types, ktxi_heap heap,
                             uint64_t entity_count);

/* Checks `count` values that lie `stride` bytes apart. */
bool ktxi_values_check(ktxi_value_checker *checker, const ktxi_type *type, const uint8_t *first, size_t stride,
                       size_t count);

#endif
