/* A hash of what a world means: it does not depend on layouts, addresses, indices or the values of enums. */
#include "runtime/world/world.h"

#include "formats/base/hash.h"

static uint64_t hash_text(const char *text)
{
    return ktxi_hash_string(text ? text : "");
}

static uint64_t hash_value(const ktx_world *world, const ktxi_type *type, const uint8_t *value);

static uint64_t hash_action(const ktx_world *world, const struct ktx_action *action)
{
    const uint64_t parts[] = {
        action->kind,
        action->flag,
        ktx_entity_uuid(world, action->target),
        action->component ? action->component->id : 0,
        hash_text(action->member),
        action->field ? hash_value(world, action->field->type, action->value) : 0,
    };
    return ktxi_hash(parts, sizeof parts);
}

static uint64_t hash_list(const ktx_world *world, const ktxi_type *element, const uint8_t *value)
{
    ktx_list list;
    memcpy(&list, value, sizeof list);
    uint64_t hash = list.count;
    for (size_t i = 0; i < list.count; i++) {
        hash = ktxi_hash_pair(
            hash, element ? hash_value(world, element, (const uint8_t *)list.items + i * ktxi_native_size(element))
                          : hash_action(world, (const struct ktx_action *)list.items + i));
    }
    return hash;
}

static uint64_t hash_value(const ktx_world *world, const ktxi_type *type, const uint8_t *value)
{
    const ktxi_enum_member *member =
        type->kind == KTX_VALUE_ENUM ? ktxi_enum_by_value(type, ktxi_load_i32(value)) : NULL;
    if (member || type->kind == KTX_VALUE_STRING)
        return hash_text(member ? member->name : *(const char *const *)value);
    if (type->kind == KTX_VALUE_ENTITY)
        return ktx_entity_uuid(world, (ktx_entity){ ktxi_load_u64(value) });
    if (type->kind == KTX_VALUE_LIST || type->kind == KTX_VALUE_EVENT)
        return hash_list(world, type->element, value);
    if (type->kind != KTX_VALUE_STRUCT)
        return ktxi_hash(value, type->size);

    /* A sum, so that the order of the fields does not count. */
    uint64_t sum = 0;
    for (uint32_t i = 0; i < type->field_count; i++)
        sum += ktxi_hash_pair(hash_text(type->fields[i].name),
                              hash_value(world, type->fields[i].type, value + type->fields[i].offset));
    return sum;
}

uint64_t ktx_world_checksum(const ktx_world *world)
{
    const ktxi_store *store = &world->store;
    uint64_t hash = 0;
    for (uint32_t index = ktxi_next_within(store, 0, 0); index; index = ktxi_next_within(store, 0, index)) {
        const ktxi_entity *entity = ktxi_entity_at(store, index);
        uint64_t components = 0;
        KTXI_EACH_ROW (row, store, index) {
            const ktxi_pool *pool = &store->pools.items[row.pool];
            components += ktxi_hash_pair(pool->type->id, hash_value(world, pool->type, ktxi_row_at(pool, row.row)));
        }

        const uint64_t parts[] = {
            hash,
            entity->uuid,
            ktxi_entity_at(store, entity->parent)->uuid,
            hash_text(entity->name),
            hash_text(entity->tag),
            ktxi_has(store, index, KTXI_ACTIVE_SELF),
            components,
        };
        hash = ktxi_hash(parts, sizeof parts);
    }
    return hash;
}
