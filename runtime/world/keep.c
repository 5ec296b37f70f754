#include "runtime/world/keep.h"

static uint32_t kept_root(const ktx_world *world, size_t place)
{
    const uint32_t index = ktxi_index_of(&world->store, world->kept.items[place]);
    return index != 0 && ktxi_has(&world->store, index, KTXI_KEPT) ? index : 0;
}

static void drop_lapsed_marks(ktx_world *world)
{
    size_t count = 0;
    for (size_t i = 0; i < world->kept.count; i++) {
        if (kept_root(world, i) != 0)
            world->kept.items[count++] = world->kept.items[i];
    }
    world->kept.count = count;
}

ktx_status ktx_entity_keep(ktx_world *world, ktx_entity entity, ktx_twin_rule rule)
{
    const uint32_t index = ktxi_index_of(&world->store, entity);
    ktxi_entity *record = ktxi_entity_at(&world->store, index);
    if (index == 0) {
        ktxi_runtime_warn(world->rt, "cannot keep an entity that is zero, or was destroyed");
        return KTX_ERR_STALE;
    }
    if (record->parent != 0 || rule > KTX_TWIN_USE_SCENE_COPY) {
        ktxi_runtime_warn(world->rt, "cannot keep \"%s\": %s", record->name,
                          record->parent != 0 ? "only a root can be kept" : "the rule is unknown");
        return KTX_ERR_ARGUMENT;
    }
    if (world->is_tearing_down) {
        ktxi_runtime_warn(world->rt, "cannot keep \"%s\" while the scene is being torn down", record->name);
        return KTX_ERR_STATE;
    }

    drop_lapsed_marks(world);
    if (!(record->first.flags & KTXI_KEPT) && !KTXI_PUSH(world->store.allocator, &world->kept, entity))
        return ktxi_world_fail_memory(world);
    ktxi_set_flags(&record->first, KTXI_KEPT, true);
    ktxi_set_flags(&record->first, KTXI_YIELDS_TO_TWIN, rule == KTX_TWIN_USE_SCENE_COPY);
    return KTX_OK;
}

/* Whether a stage's entity will go because an ancestor of it loses to a survivor. */
static bool is_under_a_loser(const ktxi_store *store, uint32_t staged)
{
    while ((staged = ktxi_entity_at(store, staged)->parent) != 0) {
        uint32_t twin = ktxi_uuids_find(&store->uuids, store, ktxi_entity_at(store, staged)->uuid);
        while (ktxi_entity_at(store, twin)->parent != 0)
            twin = ktxi_entity_at(store, twin)->parent;
        if (ktxi_has(store, twin, KTXI_KEPT) && !ktxi_has(store, twin, KTXI_YIELDS_TO_TWIN))
            return true;
    }
    return false;
}

void ktxi_mark_survivors(ktx_world *world, const ktxi_stage *stage)
{
    ktxi_store *store = &world->store;
    drop_lapsed_marks(world);
    for (size_t i = 0; i < world->kept.count; i++) {
        const uint32_t root = kept_root(world, i);
        const bool yields = ktxi_has(store, root, KTXI_YIELDS_TO_TWIN);
        for (uint32_t index = root; index != 0;) {
            ktxi_entity *entity = ktxi_entity_at(store, index);
            const uint32_t twin = yields ? ktxi_uuids_find(&stage->uuids, store, entity->uuid) : 0;
            const bool survives = twin == 0 || is_under_a_loser(store, twin);
            ktxi_set_flags(&entity->first, KTXI_SURVIVES, survives);
            index = survives ? ktxi_next_within(store, root, index) : ktxi_skip_within(store, root, index);
        }
    }
}

void ktxi_push_survivors(ktx_world *world)
{
    const ktxi_store *store = &world->store;
    for (size_t i = 0; i < world->kept.count; i++) {
        const uint32_t root = kept_root(world, i);
        for (uint32_t index = root; index != 0;) {
            const bool survives = ktxi_has(store, index, KTXI_SURVIVES);
            if (survives)
                world->work.items[world->work.count++] = index;
            index = survives ? ktxi_next_within(store, root, index) : ktxi_skip_within(store, root, index);
        }
    }
}

typedef struct rebinder {
    ktxi_walker walker;
    const ktxi_store *store;
    const ktxi_stage *stage;
} rebinder;

static void rebind_to_stage(ktxi_walker *walker, ktx_entity *link)
{
    const rebinder *rebind = (const rebinder *)walker;
    const ktxi_store *store = rebind->store;
    const uint32_t index = ktxi_index_of(store, *link);
    if (index == 0 || !ktxi_has(store, index, KTXI_SURVIVES))
        *link = ktxi_id_of(
            store, index == 0 ? 0 : ktxi_uuids_find(&rebind->stage->uuids, store, ktxi_entity_at(store, index)->uuid));
}

void ktxi_rebind_survivors(ktx_world *world, const ktxi_stage *stage)
{
    rebinder rebind = { { .entity = rebind_to_stage }, &world->store, stage };
    for (size_t i = 0; i < world->work.count; i++) {
        KTXI_EACH_ROW (row, &world->store, world->work.items[i]) {
            const ktxi_pool *pool = &world->store.pools.items[row.pool];
            (void)ktxi_native_walk(&rebind.walker, pool->type, ktxi_row_at(pool, row.row));
        }
    }
}

/* A freed place still has its UUID. */
static void rebind_to_winner(ktxi_walker *walker, ktx_entity *link)
{
    const rebinder *rebind = (const rebinder *)walker;
    const ktxi_store *store = rebind->store;
    if (link->id >> 32 == rebind->stage->generation && ktxi_index_of(store, *link) == 0)
        *link =
            ktxi_id_of(store, ktxi_uuids_find(&store->uuids, store, ktxi_entity_at(store, (uint32_t)link->id)->uuid));
}

static bool may_have_links(const ktxi_type *type)
{
    bool may = type->kind == KTX_VALUE_ENTITY || type->kind == KTX_VALUE_EVENT ||
               (type->kind == KTX_VALUE_LIST && !type->element->is_plain);
    for (uint32_t i = 0; i < type->field_count; i++)
        may |= may_have_links(type->fields[i].type);
    return may;
}

void ktxi_rebind_to_survivors(ktx_world *world, const ktxi_stage *stage)
{
    rebinder rebind = { { .entity = rebind_to_winner }, &world->store, stage };
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const ktxi_pool *pool = &world->store.pools.items[i];
        const uint32_t count = pool->count > 0 && may_have_links(pool->type) ? pool->count : 0;
        for (uint32_t row = 0; row < count; row++)
            (void)ktxi_native_walk(&rebind.walker, pool->type, ktxi_row_at(pool, row));
    }
}
