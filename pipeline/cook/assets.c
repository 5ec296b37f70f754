/* Documents are cooked first, because their references fix the size of the index, which comes before the blobs.
 * The rest then go in waves, in path order: while one wave is cooked on all cores, the one before it is written.
 * So memory is bounded by two waves, and no blob is written twice. */
#include "pipeline/cook/build.h"

enum {
    LARGE_FILE = 16 << 20,
    WAVE_SIZE_PER_WORKER = 4 << 20,
    BATCH_SIZE = 256 << 10,
    /* What handling any asset costs, as so many bytes. */
    ITEM_WEIGHT = 1024
};

typedef struct span {
    size_t begin;
    size_t end;
    uint64_t weight;
} span;

typedef struct wave {
    ktxi_build *build;
    span to_write;
    KTXI_ARRAY(span) batches;
} wave;

static void prepare_batch(const wave *work, span batch, ktxi_worker worker)
{
    for (size_t i = batch.begin; i < batch.end; i++)
        ktxi_item_prepare(work->build, &work->build->items.items[i], worker);
}

ktxi_sink *ktxi_output_sink(ktxi_build *build)
{
    return !build->is_writing ? NULL : build->options->shard ? &build->bundle.sink : &build->writer.sink;
}

uint64_t ktxi_end_blob(ktxi_build *build, const ktxi_item *item, uint64_t start)
{
    if (!build->options->shard)
        return ktxi_pak_writer_end_blob(&build->writer, start, item->record.blob_hash);
    ktxi_segment_add(&build->bundle, ktxi_item_key(build, item->source), start, &item->record);
    return 0;
}

static void finish_item(ktxi_build *build, size_t index, uint64_t offset)
{
    ktxi_item *item = &build->items.items[index];
    build->manifest.assets[index] = ktxi_item_as_asset(item);
    build->manifest.assets[index].offset = offset;
    ktxi_item_conclude(build, item);

    /* A large file has no blob in memory, and is too much for a live patch. */
    const bool is_live = ktxi_item_is_live(build, item);
    if (is_live)
        build->live_size +=
            item->blob.size == item->record.shape.stored ? item->blob.size : KTXI_LARGEST_LIVE_PATCH + 1;
    if (!is_live || build->live_size > KTXI_LARGEST_LIVE_PATCH)
        ktxi_buffer_free(&item->blob);
}

static void add_to_segment(const ktxi_build *build, const ktxi_item *item, ktxi_segment_writer *segment)
{
    const uint64_t start = ktxi_sink_position(&segment->sink);
    ktxi_sink_write(&segment->sink, ktxi_buffer_bytes(&item->blob));
    ktxi_segment_add(segment, ktxi_item_key(build, item->source), start, &item->record);
}

static void write_item(ktxi_build *build, size_t index)
{
    const ktxi_item *item = &build->items.items[index];
    if (!item->has_failed && ktxi_item_needs_keeping(build, item) && ktxi_store_writer(&build->store))
        add_to_segment(build, item, &build->store.added);

    uint64_t offset = 0;
    if (build->is_writing && build->options->shard)
        add_to_segment(build, item, &build->bundle);
    else if (build->is_writing)
        offset = ktxi_pak_writer_add(&build->writer, ktxi_buffer_bytes(&item->blob), item->record.blob_hash);
    finish_item(build, index, offset);
}

static void run_wave_job(void *context, size_t index, ktxi_worker worker)
{
    const wave *work = context;
    if (index > 0) {
        prepare_batch(work, work->batches.items[index - 1], worker);
        return;
    }
    for (size_t i = work->to_write.begin; i < work->to_write.end && !ktxi_build_is_cancelled(work->build); i++)
        write_item(work->build, i);
}

static int heaviest_first(const void *a, const void *b)
{
    return KTXI_COMPARE(((const span *)b)->weight, ((const span *)a)->weight);
}

static void run_wave(wave *work)
{
    KTXI_SORT(&work->batches, heaviest_first);
    ktxi_parallel(work->build->worker, work->batches.count + 1, run_wave_job, work);
    work->batches.count = 0;
}

static bool is_large(const ktxi_item *item)
{
    return item->source->kind == KTX_KIND_FILE && item->source->stamp.size > LARGE_FILE;
}

static uint64_t weight_of(const ktxi_item *item)
{
    return ITEM_WEIGHT + (item->cached ? item->record.shape.stored : item->source->stamp.size);
}

/* Small assets that lie together share a job; one that takes real work has its own. Returns where the wave ends. */
static size_t plan_wave(wave *work, size_t begin)
{
    const ktxi_build *build = work->build;
    const uint64_t limit = (uint64_t)WAVE_SIZE_PER_WORKER * ktxi_pool_size(build->worker.pool);
    span batch = { begin, begin, 0 };
    for (uint64_t total = 0;
         total < limit && batch.end < build->items.count && !is_large(&build->items.items[batch.end]);) {
        const ktxi_item *item = &build->items.items[batch.end++];
        batch.weight += weight_of(item);
        total += weight_of(item);
        if (batch.weight >= BATCH_SIZE || (!item->cached && item->source->kind == KTX_KIND_TEXTURE)) {
            KTXI_APPEND(&work->batches, batch);
            batch = (span){ batch.end, batch.end, 0 };
        }
    }
    if (batch.end > batch.begin)
        KTXI_APPEND(&work->batches, batch);
    return batch.end;
}

static void make_manifest(ktxi_build *build)
{
    ktxi_manifest *manifest = &build->manifest;
    manifest->assets = KTXI_HEAP_NEW(ktxi_manifest_asset, build->items.count);
    manifest->asset_count = build->items.count;
    for (size_t i = 0; i < build->items.count; i++) {
        const ktxi_item *item = &build->items.items[i];
        manifest->assets[i] = ktxi_item_as_asset(item);
        if (ktxi_kind_is_document(item->source->kind))
            KTXI_APPEND(&build->documents, i);
        build->has_failed |= item->has_failed;
    }

    ktxi_catalog *catalog = &build->catalog;
    ktxi_list_external_assets(build);
    manifest->aliases = catalog->aliases.items;
    manifest->alias_count = catalog->aliases.count;
    ktxi_manifest_sort_aliases(manifest);
    manifest->level = build->options->level;
    manifest->build_list =
        (ktxi_bytes){ (const uint8_t *)catalog->build_list.items,
                      KTXI_MIN(build->project.scenes.count, catalog->build_list.count) * sizeof(ktx_handle) };
    manifest->types = ktxi_buffer_bytes(&build->types.table);
}

void ktxi_cook_assets(ktxi_build *build)
{
    ktxi_list_items(build);
    wave work = { .build = build };
    for (size_t i = 0; i < build->items.count; i++) {
        if (ktxi_kind_is_document(build->items.items[i].source->kind))
            KTXI_APPEND(&work.batches, ((span){ i, i + 1, weight_of(&build->items.items[i]) }));
    }
    run_wave(&work);

    if (build->options->strip)
        ktxi_strip_unreached(build);
    make_manifest(build);
    build->is_writing =
        !build->options->check && !build->live_base && !build->has_failed && build->diagnostics->errors == 0;
    if (build->is_writing && build->options->shard)
        ktxi_segment_writer_open(&build->bundle, build->options->output, true);
    else if (build->is_writing)
        ktxi_pak_writer_open(&build->writer, build->options->output, &build->manifest);

    while (work.to_write.begin < build->items.count && !ktxi_build_is_cancelled(build)) {
        const size_t begin = work.to_write.end;
        size_t end = plan_wave(&work, begin);
        run_wave(&work);
        work.to_write = (span){ begin, end, 0 };
        if (end == begin && end < build->items.count) {
            finish_item(build, end, ktxi_stream_large_file(build, &build->items.items[end]));
            work.to_write.begin = work.to_write.end = end + 1;
        }
    }
    KTXI_RELEASE(&work.batches);
}
