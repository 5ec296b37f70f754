/* The table of entities by UUID. The general map takes 16 bytes a slot; this one takes 4, by holding no keys. */
#include "runtime/world/store.h"

#include "formats/base/hash.h"

enum {
    SMALLEST_CAPACITY = 64
};

static size_t home_of(const ktxi_uuid_table *table, uint64_t uuid)
{
    return (size_t)ktxi_scramble(uuid) & (table->capacity - 1);
}

static size_t after(const ktxi_uuid_table *table, size_t at)
{
    return (at + 1) & (table->capacity - 1);
}

static bool has_room(size_t capacity, size_t count)
{
    return count <= capacity / 3 * 2;
}

bool ktxi_uuids_create(ktxi_uuid_table *table, const ktx_allocator *allocator, size_t count)
{
    table->capacity = SMALLEST_CAPACITY;
    while (!has_room(table->capacity, count))
        table->capacity *= 2;
    table->slots = ktxi_alloc_bulk(allocator, table->capacity, sizeof *table->slots);
    if (table->slots)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    return table->slots != NULL;
}

bool ktxi_uuids_reserve(ktxi_uuid_table *table, const ktxi_store *store, size_t count)
{
    if (has_room(table->capacity, count))
        return true;

    ktxi_uuid_table grown;
    if (!ktxi_uuids_create(&grown, store->allocator, count))
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i] != 0)
            ktxi_uuids_add(&grown, ktxi_entity_at(store, table->slots[i])->uuid, table->slots[i]);
    }
    ktxi_free(store->allocator, table->slots);
    *table = grown;
    return true;
}

void ktxi_uuids_add(ktxi_uuid_table *table, uint64_t uuid, uint32_t index)
{
    size_t at = home_of(table, uuid);
    while (table->slots[at] != 0)
        at = after(table, at);
    table->slots[at] = index;
}

uint32_t ktxi_uuids_find(const ktxi_uuid_table *table, const ktxi_store *store, uint64_t uuid)
{
    size_t at = home_of(table, uuid);
    while (table->slots[at] != 0 && ktxi_entity_at(store, table->slots[at])->uuid != uuid)
        at = after(table, at);
    return table->slots[at];
}

void ktxi_uuids_remove(ktxi_uuid_table *table, const ktxi_store *store, uint32_t index)
{
    size_t hole = home_of(table, ktxi_entity_at(store, index)->uuid);
    while (table->slots[hole] != index)
        hole = after(table, hole);

    const size_t mask = table->capacity - 1;
    for (size_t at = after(table, hole); table->slots[at] != 0; at = after(table, at)) {
        const size_t home = home_of(table, ktxi_entity_at(store, table->slots[at])->uuid);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole] = 0;
}
