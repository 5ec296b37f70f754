/* An entity's own properties, its place in the hierarchy, and finding it. */
#include "runtime/world/world.h"

static const ktxi_entity *record_of(const ktx_world *world, ktx_entity entity)
{
    const uint32_t index = ktxi_index_of(&world->store, entity);
    return index == 0 ? NULL : ktxi_entity_at(&world->store, index);
}

bool ktx_entity_is_alive(const ktx_world *world, ktx_entity entity)
{
    return record_of(world, entity) != NULL;
}

static size_t find(const ktx_world *world, const char *name, const char *tag, ktx_entity *out, size_t capacity,
                   size_t enough)
{
    const ktxi_store *store = &world->store;
    size_t count = 0;
    for (uint32_t index = ktxi_next_within(store, 0, 0); index && count < enough;
         index = ktxi_next_within(store, 0, index)) {
        const ktxi_entity *entity = ktxi_entity_at(store, index);
        if ((name && strcmp(entity->name, name) != 0) || (tag && strcmp(entity->tag, tag) != 0))
            continue;
        if (out && count < capacity)
            out[count] = ktxi_id_of(store, index);
        count++;
    }
    return count;
}

ktx_entity ktx_entity_find(ktx_world *world, const char *name)
{
    ktx_entity found = { 0 };
    (void)find(world, name, NULL, &found, 1, name != NULL);
    return found;
}

ktx_entity ktx_entity_find_by_tag(ktx_world *world, const char *tag)
{
    ktx_entity found = { 0 };
    (void)find(world, NULL, tag, &found, 1, tag != NULL);
    return found;
}

size_t ktx_entity_find_all(ktx_world *world, const char *name, const char *tag, ktx_entity *out, size_t capacity)
{
    return find(world, name, tag, out, capacity, SIZE_MAX);
}

ktx_entity ktx_entity_find_by_uuid(ktx_world *world, uint64_t uuid)
{
    return ktxi_id_of(&world->store, ktxi_uuids_find(&world->store.uuids, &world->store, uuid));
}

uint64_t ktx_entity_uuid(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return record ? record->uuid : 0;
}

const char *ktx_entity_name(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return record ? record->name : NULL;
}

const char *ktx_entity_tag(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return record ? record->tag : NULL;
}

static ktx_status set_text(ktx_world *world, ktx_entity entity, bool is_tag, const char *text)
{
    const uint32_t index = ktxi_index_of(&world->store, entity);
    if (index == 0)
        return ktxi_world_fail_stale(world);
    return ktxi_assign_text(world, index, is_tag, text) ? KTX_OK : ktxi_world_fail_memory(world);
}

ktx_status ktx_entity_set_name(ktx_world *world, ktx_entity entity, const char *name)
{
    return set_text(world, entity, false, name);
}

ktx_status ktx_entity_set_tag(ktx_world *world, ktx_entity entity, const char *tag)
{
    return set_text(world, entity, true, tag);
}

bool ktx_entity_is_active(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return record && (record->first.flags & KTXI_ACTIVE);
}

bool ktx_entity_is_active_self(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return record && (record->first.flags & KTXI_ACTIVE_SELF);
}

static bool should_be_active(const ktxi_store *store, uint32_t index)
{
    return ktxi_has(store, index, KTXI_ACTIVE_SELF) &&
           ktxi_has(store, ktxi_entity_at(store, index)->parent, KTXI_ACTIVE);
}

/* The stack has room for the subtree. */
static void spread_activity(ktx_world *world, uint32_t root)
{
    ktxi_store *store = &world->store;
    if (should_be_active(store, root) == ktxi_has(store, root, KTXI_ACTIVE))
        return;

    const size_t first = ktxi_push_subtree(world, root);
    for (size_t i = first; i < world->work.count; i++)
        ktxi_set_flags(&ktxi_entity_at(store, world->work.items[i])->first, KTXI_ACTIVE,
                       should_be_active(store, world->work.items[i]));
    ktxi_run_due_hooks(world, first);
}

static bool reserve_subtree(ktx_world *world, uint32_t root)
{
    size_t count = 0;
    for (uint32_t index = root; index; index = ktxi_next_within(&world->store, root, index))
        count++;
    return KTXI_RESERVE(world->store.allocator, &world->work, world->work.count + count);
}

ktx_status ktx_entity_set_active(ktx_world *world, ktx_entity entity, bool active)
{
    const uint32_t index = ktxi_index_of(&world->store, entity);
    if (index == 0)
        return ktxi_world_fail_stale(world);
    if (ktxi_has(&world->store, index, KTXI_ACTIVE_SELF) == active)
        return KTX_OK;
    if (!reserve_subtree(world, index))
        return ktxi_world_fail_memory(world);

    ktxi_set_flags(&ktxi_entity_at(&world->store, index)->first, KTXI_ACTIVE_SELF, active);
    spread_activity(world, index);
    return KTX_OK;
}

ktx_entity ktx_entity_parent(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return ktxi_id_of(&world->store, record ? record->parent : 0);
}

ktx_entity ktx_entity_first_child(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = entity.id == 0 ? ktxi_entity_at(&world->store, 0) : record_of(world, entity);
    return ktxi_id_of(&world->store, record ? record->first_child : 0);
}

ktx_entity ktx_entity_next_sibling(const ktx_world *world, ktx_entity entity)
{
    const ktxi_entity *record = record_of(world, entity);
    return ktxi_id_of(&world->store, record ? record->next : 0);
}

ktx_status ktx_entity_set_parent(ktx_world *world, ktx_entity entity, ktx_entity parent)
{
    ktxi_store *store = &world->store;
    const uint32_t index = ktxi_index_of(store, entity);
    const uint32_t above = ktxi_index_of(store, parent);
    if (index == 0 || (above == 0 && parent.id != 0))
        return ktxi_world_fail_stale(world);

    /* Who survives a switch is settled before its hooks run. */
    if (ktxi_has(store, index, KTXI_DYING | KTXI_SURVIVES) || ktxi_has(store, above, KTXI_DYING))
        return ktxi_world_fail(world, KTX_ERR_STATE, "cannot reparent \"%s\" during a teardown",
                               ktxi_entity_at(store, index)->name);
    for (uint32_t ancestor = above; ancestor != 0; ancestor = ktxi_entity_at(store, ancestor)->parent) {
        if (ancestor == index)
            return ktxi_world_fail(world, KTX_ERR_ARGUMENT, "\"%s\" cannot be its own ancestor",
                                   ktxi_entity_at(store, index)->name);
    }
    if (!reserve_subtree(world, index))
        return ktxi_world_fail_memory(world);

    ktxi_detach(store, index);
    ktxi_attach(store, index, above);
    if (above != 0)
        ktxi_set_flags(&ktxi_entity_at(store, index)->first, KTXI_KEPT, false);
    spread_activity(world, index);
    return KTX_OK;
}
