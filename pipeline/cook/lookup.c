/* Lists the assets to cook, each with its entry in the cache or the reason that it has none. */
#include "pipeline/cook/build.h"

#include "formats/texture/texture.h"

enum {
    ITEMS_PER_JOB = 4096
};

typedef struct listing {
    ktxi_build *build;
    KTXI_ARRAY(ktxi_source *) sources;
    ktxi_strings changed_inputs;
} listing;

static const char *find_reason(ktxi_build *build, const ktxi_source *source, const char *changed_input)
{
    const ktxi_history *history = &build->state.history[source - build->sources.items];
    if (!build->options->cache)
        return "the cache is off";
    if (!history->is_known)
        return "it is new";
    if (!source->has_digest || !ktxi_digest_equal(history->digest, source->digest))
        return "its content changed";
    if (history->settings != ktxi_settings_hash(&source->settings))
        return "its settings changed";
    if (changed_input)
        return ktxi_arena_format(&build->result->arena, "its input \"%s\" changed", changed_input);
    if (ktxi_kind_is_document(source->kind) && build->state.summary.types != build->types.hash)
        return "the types changed";
    return "the cache has no result for it with these options";
}

/* Where no entry fits, gives the input that has changed since the newest, if one has. */
static const char *look_up(const ktxi_build *build, ktxi_item *item)
{
    const ktxi_source *source = item->source;
    const char *changed_input = NULL;
    const ktxi_cached *entry = source->has_digest ? ktxi_store_find(&build->store, ktxi_item_key(build, source)) : NULL;
    for (; entry; entry = entry->older) {
        if (!ktxi_record_read(entry->record, &item->record) ||
            (source->kind == KTX_KIND_TEXTURE && item->record.detail.size != KTXI_TEXTURE_DETAIL_SIZE))
            continue;

        const char *change = ktxi_inputs_find_change(&build->catalog, item->record.inputs);
        if (!change) {
            item->cached = entry;
            return NULL;
        }
        changed_input = changed_input ? changed_input : change;
    }
    item->record = (ktxi_record){ 0 };
    return changed_input;
}

static void list_some(void *context, size_t job, ktxi_worker worker)
{
    (void)worker;
    const listing *list = context;
    const size_t end = KTXI_MIN((job + 1) * ITEMS_PER_JOB, list->sources.count);
    for (size_t i = job * ITEMS_PER_JOB; i < end; i++) {
        ktxi_item *item = &list->build->items.items[i];
        *item = (ktxi_item){ .source = list->sources.items[i], .storage = KTXI_ON_HEAP, .blob = KTXI_ON_HEAP };
        list->changed_inputs.items[i] = look_up(list->build, item);
    }
}

void ktxi_list_items(ktxi_build *build)
{
    ktxi_store_finish_loading(&build->store);
    if (build->store.by_key.count > 0)
        ktxi_hash_sources(build);

    listing list = { .build = build };
    for (size_t i = 0; i < build->sources.count; i++) {
        if (build->sources.items[i].use == KTXI_USE_ASSET)
            KTXI_APPEND(&list.sources, &build->sources.items[i]);
    }
    const size_t count = list.sources.count;
    (void)KTXI_RESERVE(KTXI_HEAP, &build->items, count);
    (void)KTXI_RESERVE(KTXI_HEAP, &list.changed_inputs, count);
    ktxi_parallel(build->worker, (count + ITEMS_PER_JOB - 1) / ITEMS_PER_JOB, list_some, &list);
    build->result->asset_count = build->items.count = count;

    for (size_t i = 0; i < count; i++) {
        ktxi_item *item = &build->items.items[i];
        if (item->cached)
            item->cached->segment->live_size += item->record.shape.stored + 1;
        else
            item->reason = find_reason(build, item->source, list.changed_inputs.items[i]);
    }
    ktxi_store_plan(&build->store);
    KTXI_RELEASE(&list.sources);
    KTXI_RELEASE(&list.changed_inputs);
}
