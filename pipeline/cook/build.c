/* The beginning and end of a build, and the stages that every use of one shares. */
#include "pipeline/cook/build.h"

#include "pipeline/documents/template.h"
#include "runtime/os/system.h"

/* The build derives this from the tools' own sources, so a changed cooker never uses an older one's results. */
extern const char ktxi_build_id[];

static uint64_t name_tool(void)
{
    ktxi_hasher hasher;
    ktxi_hasher_begin(&hasher);
    ktxi_hasher_add_string(&hasher, ktxi_build_id);
    for (uint32_t codec = 0; codec < KTXI_CODEC_COUNT; codec++)
        ktxi_hasher_add_string(&hasher, ktxi_codec_version((ktxi_codec)codec));
    return ktxi_hasher_hash(&hasher);
}

static void start_workers(ktxi_build *build)
{
    build->worker = ktxi_pool_start(build->options->jobs);
    const size_t count = ktxi_pool_size(build->worker.pool);
    build->encoders = ktxi_block_encoders_make(build->worker);
    build->texture_encoders = KTXI_ARENA_NEW(&build->arena, ktxi_texture_encoder, count);
    build->document_cookers = KTXI_ARENA_NEW(&build->arena, ktxi_document_cooker, count);
    build->windows = KTXI_ARENA_NEW(&build->arena, ktxi_store_window, count);
    for (size_t i = 0; i < count; i++) {
        build->document_cookers[i] =
            (ktxi_document_cooker){ &build->catalog, &build->types, &build->nesting, KTXI_ON_HEAP };
        build->windows[i].bytes.allocator = KTXI_HEAP;
    }
}

ktx_status ktxi_build_open(ktxi_build *build, const ktxi_cook_options *options, ktxi_cook_result *result)
{
    *result = (ktxi_cook_result){ .arena = KTXI_ON_HEAP, .root = options->source, .diagnostics = KTXI_NO_DIAGNOSTICS };
    *build = (ktxi_build){
        .options = options,
        .result = result,
        .diagnostics = &result->diagnostics,
        .arena = KTXI_ON_HEAP,
        .started_ns = ktxi_wall_clock_ns(),
        .tool = name_tool(),
    };
    start_workers(build);

    ktxi_store_begin(&build->store, options->cache);
    KTXI_TRY(ktxi_project_open(&build->project, options->source, options->config,
                               options->shard || options->bundles.count > 0, build->diagnostics));
    result->root = ktxi_arena_string(&result->arena, build->project.root);
    ktxi_catalog_init(&build->catalog, build->project.root);
    ktxi_check_project_place(build);
    KTXI_TRY(ktxi_open_bases(build));
    ktxi_find_sources(build);
    KTXI_TRY(ktxi_open_bundles(build));
    ktxi_settle_sources(build);
    if (options->shard)
        ktxi_keep_own_share(build);
    return KTX_OK;
}

ktx_status ktxi_build_survey(ktxi_build *build)
{
    ktxi_outline_sources(build);
    ktxi_follow_maps(build);
    ktxi_catalog_add(&build->catalog, &build->sources, build->diagnostics);
    ktxi_catalog_bases(build);
    ktxi_catalog_apply_project(&build->catalog, &build->project);
    if (!ktxi_nesting_check(&build->nesting, &build->catalog, build->diagnostics))
        return KTX_ERR_LIMIT;

    ktxi_load_types(build);
    return KTX_OK;
}

void ktxi_build_close(ktxi_build *build)
{
    for (size_t i = 0; i < ktxi_pool_size(build->worker.pool); i++) {
        ktxi_texture_encoder_free(&build->texture_encoders[i]);
        ktxi_templates_free(&build->document_cookers[i]);
        ktxi_buffer_free(&build->windows[i].bytes);
    }
    ktxi_block_encoders_free(build->worker, build->encoders);
    ktxi_pool_stop(build->worker.pool);

    for (size_t i = 0; i < build->items.count; i++) {
        ktxi_buffer_free(&build->items.items[i].storage);
        ktxi_buffer_free(&build->items.items[i].blob);
    }
    KTXI_RELEASE(&build->items);
    ktxi_free(KTXI_HEAP, build->manifest.assets);
    ktxi_pak_writer_close(&build->writer);
    ktxi_segment_writer_close(&build->bundle);
    KTXI_RELEASE(&build->documents);
    ktxi_store_close(&build->store);
    ktxi_state_free(&build->state);
    ktxi_project_types_free(&build->types);
    ktxi_nesting_free(&build->nesting);
    ktxi_catalog_free(&build->catalog);
    for (size_t i = 0; i < build->base_count; i++)
        ktxi_opened_pak_close(&build->bases[i]);
    KTXI_RELEASE(&build->base_sources);
    KTXI_RELEASE(&build->sources);
    KTXI_RELEASE(&build->folders);
    ktxi_project_free(&build->project);
    ktxi_arena_free(&build->arena);
}

ktx_status ktxi_build_verdict(const ktxi_build *build)
{
    if (ktxi_build_is_cancelled(build))
        return KTX_ERR_CANCELLED;
    const bool has_faults =
        build->diagnostics->errors > 0 || (build->options->werror && build->diagnostics->warnings > 0);
    return has_faults || build->has_failed ? KTX_ERR_SYNTAX : KTX_OK;
}

const char *ktxi_live_path(ktxi_build *build)
{
    return ktxi_arena_format(&build->arena, "%s" KTXI_LIVE_SUFFIX, build->options->output);
}
