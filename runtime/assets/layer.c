/* Attaches the asset layer to a runtime, and follows its updates, its mounts and its end. */
#include "runtime/assets/assets.h"

#include "runtime/os/system.h"

#define USUAL_UPDATE_BUDGET 0.004F

ktx_status ktxi_schema_of(ktxi_assets *assets, const ktxi_pak *pak, ktxi_schema **schema, ktxi_error *error)
{
    for (size_t i = 0; i < assets->schemas.count; i++) {
        *schema = assets->schemas.items[i];
        if ((*schema)->serial == pak->serial)
            return KTX_OK;
    }

    if (!KTXI_RESERVE(assets->allocator, &assets->schemas, assets->schemas.count + 1))
        return ktxi_fail_memory(error);
    KTXI_TRY(ktxi_schema_open(&assets->registry, &pak->index, schema, error));
    (*schema)->serial = pak->serial;
    assets->schemas.items[assets->schemas.count++] = *schema;
    return KTX_OK;
}

static void plan_where_needed(ktxi_assets *assets)
{
    if (!assets->some_need_plans)
        return;

    assets->some_need_plans = false;
    for (ktxi_node *node = assets->requests.first; node; node = node->next) {
        ktxi_request *request = KTXI_OWNER(node, ktxi_request, in_all);
        if (request->needs_plan)
            ktxi_request_plan(assets, request);
    }
}

void ktxi_assets_pump(ktxi_assets *assets)
{
    ktxi_loader_finish_jobs(&assets->loader);
    ktxi_run_notices(assets);
    ktxi_end_ready_requests(assets);
}

static void update(ktx_runtime *rt)
{
    ktxi_assets *assets = rt->assets;
    ktxi_loader_tend(&assets->loader);
    plan_where_needed(assets);
    if (assets->loader.worker_count == 0) {
        const float budget =
            rt->desc.update_budget > 0 ? KTXI_MIN(rt->desc.update_budget, 3600.0F) : USUAL_UPDATE_BUDGET;
        const int64_t deadline = ktxi_clock_ns() + (int64_t)(budget * 1e9F);
        while (ktxi_loader_help(&assets->loader, false) && ktxi_clock_ns() < deadline)
            ktxi_loader_finish_jobs(&assets->loader);
    }
    ktxi_assets_pump(assets);
    ktxi_run_callbacks(assets);
}

/* A reload replaces whole files, in which most assets are as they were. Those stay loaded, with the game's changes. */
static bool carry_over(ktxi_asset *asset, const ktxi_location *winner)
{
    if (asset->loading || !asset->location.pak || !winner->pak || !ktxi_locations_agree(&asset->location, winner))
        return false;

    if (asset->instance && asset->instance->serial == asset->location.pak->serial)
        asset->instance->serial = winner->pak->serial;
    asset->location = *winner;
    return true;
}

static void keep_old_bytes(ktxi_asset *asset)
{
    if (!asset->payload || asset->holders == 0 || (asset->kind != KTX_KIND_FILE && asset->kind != KTX_KIND_TEXTURE))
        return;

    asset->payload->holders++;
    asset->payload->older = asset->replaced;
    asset->replaced = asset->payload;
}

/* Takes away what is no longer the winning version. Whoever holds it gets the new one. */
static void follow_mounts(ktxi_assets *assets, ktxi_asset *asset, bool is_reload)
{
    ktxi_location winner;
    const ktx_status status = ktxi_runtime_locate(assets->rt, asset->handle, &winner);
    ktxi_runtime_release(assets->rt, winner.pak);
    if (status != KTX_OK || winner.entry.handle != asset->handle)
        winner = (ktxi_location){ 0 };
    if (winner.pak == asset->location.pak || (is_reload && carry_over(asset, &winner)))
        return;
    if (is_reload)
        keep_old_bytes(asset);

    const bool keeps_kind = winner.pak && winner.entry.kind == asset->kind;
    ktxi_asset_stop_loading(assets, asset);
    ktxi_asset_discard(assets, asset);
    asset->location = winner;
    asset->kind = winner.pak ? winner.entry.kind : asset->kind;
    asset->is_being_replaced = keeps_kind;
}

static void drop_unmounted_schemas(ktxi_assets *assets)
{
    const ktx_runtime *rt = assets->rt;
    size_t kept = 0;
    for (size_t i = 0; i < assets->schemas.count; i++) {
        ktxi_schema *schema = assets->schemas.items[i];
        bool is_mounted = false;
        for (size_t j = 0; j < rt->mounts.count; j++)
            is_mounted |= rt->mounts.items[j].pak->serial == schema->serial;
        if (is_mounted)
            assets->schemas.items[kept++] = schema;
        else
            ktxi_schema_release(schema);
    }
    assets->schemas.count = kept;
}

static void mounts_changed(ktx_runtime *rt, bool is_reload)
{
    ktxi_assets *assets = rt->assets;
    for (ktxi_node *node = assets->all.first; node; node = node->next)
        follow_mounts(assets, KTXI_OWNER(node, ktxi_asset, in_all), is_reload);
    for (ktxi_node *node = assets->all.first, *next; node; node = next) {
        next = node->next;
        ktxi_asset_settle(assets, KTXI_OWNER(node, ktxi_asset, in_all));
    }

    for (ktxi_node *node = assets->requests.first; node; node = node->next) {
        ktxi_request *request = KTXI_OWNER(node, ktxi_request, in_all);
        request->needs_plan = !request->is_released && request->status >= KTX_OK;
    }
    assets->some_need_plans = true;
    plan_where_needed(assets);
    drop_unmounted_schemas(assets);

    /* The game may free an in-memory pak as soon as the unmount returns. */
    ktxi_loader_settle(&assets->loader);
}

static void release_everything(ktxi_assets *assets)
{
    assets->is_closing = true;
    while (assets->worlds.first)
        assets->destroy_world(assets->worlds.first);
    while (assets->requests.first) {
        ktxi_request_release(assets, KTXI_OWNER(assets->requests.first, ktxi_request, in_all));
        ktxi_run_callbacks(assets);
    }
    while (assets->pins.first)
        ktx_pin_release(assets->rt, KTXI_OWNER(assets->pins.first, ktx_pin, in_all));

    for (ktxi_node *node = assets->all.first; node; node = node->next)
        ktxi_asset_discard(assets, KTXI_OWNER(node, ktxi_asset, in_all));
    ktxi_run_notices(assets);
    ktxi_loader_settle(&assets->loader);
    ktxi_loader_finish_jobs(&assets->loader);
    while (assets->all.first)
        ktxi_asset_free(assets, KTXI_OWNER(assets->all.first, ktxi_asset, in_all));
}

static void destroy(ktx_runtime *rt)
{
    ktxi_assets *assets = rt->assets;
    release_everything(assets);
    ktxi_loader_close(&assets->loader);
    for (size_t i = 0; i < assets->schemas.count; i++)
        ktxi_schema_release(assets->schemas.items[i]);

    KTXI_ARRAY_FREE(assets->allocator, &assets->schemas);
    KTXI_ARRAY_FREE(assets->allocator, &assets->enable_hooks);
    ktxi_types_free(&assets->registry);
    ktxi_map_free(&assets->by_handle);
    ktxi_map_free(&assets->requests_by_id);
    ktxi_map_free(&assets->own_requests);
    ktxi_free(&rt->allocator, assets);
}

ktxi_assets *ktxi_assets_of(ktx_runtime *rt)
{
    static const ktxi_layer layer = { update, mounts_changed, destroy };

    if (rt->assets)
        return rt->assets;
    ktxi_assets *assets = KTXI_NEW(&rt->allocator, ktxi_assets);
    if (!assets) {
        (void)ktxi_runtime_fail_memory(rt);
        return NULL;
    }

    assets->rt = rt;
    assets->allocator = &rt->allocator;
    assets->by_handle.allocator = assets->requests_by_id.allocator = assets->own_requests.allocator = &rt->allocator;
    ktxi_loader_init(&assets->loader, &rt->allocator, rt->desc.worker_count);
    ktxi_types_init(&assets->registry, &rt->allocator);
    rt->layer = &layer;
    return rt->assets = assets;
}
