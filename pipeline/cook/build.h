/* The state of one cook, and its stages. */
#ifndef KTX_PIPELINE_COOK_BUILD_H
#define KTX_PIPELINE_COOK_BUILD_H

#include <stdatomic.h>

#include "formats/base/hash.h"
#include "pipeline/base/glob.h"
#include "pipeline/cache/state.h"
#include "pipeline/cache/store.h"
#include "pipeline/cook/cook.h"
#include "pipeline/documents/cook.h"
#include "pipeline/pack/blob.h"
#include "pipeline/pack/opened.h"
#include "pipeline/pack/writer.h"
#include "pipeline/texture/encode.h"

/* An asset on its way into the pak. */
typedef struct ktxi_item {
    ktxi_source *source;
    const ktxi_cached *cached; /* An entry that fits, until its blob proves damaged. */
    const char *reason;        /* Why it is cooked, if it is. */
    ktxi_record record;
    ktxi_buffer storage; /* Of a new record; or of the diagnostics of a failure, which `record.warnings` names. */
    ktxi_buffer blob;
    bool is_ready;
    bool has_failed;
} ktxi_item;

typedef struct ktxi_build {
    const ktxi_cook_options *options;
    ktxi_cook_result *result;
    ktxi_diagnostics *diagnostics;
    ktxi_arena arena;
    ktxi_worker worker;
    int64_t started_ns;

    ktxi_project project;
    ktxi_sources sources;
    ktxi_strings folders;
    ktxi_opened_pak *bases; /* The winner comes first. */
    size_t base_count;
    ktxi_sources base_sources;
    ktxi_catalog catalog;
    ktxi_nesting nesting;
    ktxi_project_types types;

    uint64_t tool;
    const char *state_path;
    ktxi_state state;
    ktxi_store store;

    KTXI_ARRAY(ktxi_item) items;
    ktxi_numbers documents; /* Their places among the items. */
    ktxi_manifest manifest;

    /* The blobs go into a pak; or into a shard's bundle; or, where they differ from a live base, stay in their items.
     */
    ktxi_pak_writer writer;
    ktxi_segment_writer bundle;
    const ktxi_index *live_base;
    uint64_t live_size;
    bool is_writing;
    bool has_failed;
    atomic_size_t done_count;

    /* One of each for each worker. */
    ktxi_block_encoder *encoders;
    ktxi_texture_encoder *texture_encoders;
    ktxi_document_cooker *document_cookers;
    ktxi_store_window *windows;
} ktxi_build;

/* Past this, writing it at every save would be felt, so the pak takes in the changes. */
enum {
    KTXI_LARGEST_LIVE_PATCH = 16 << 20
};

static inline bool ktxi_build_is_cancelled(const ktxi_build *build)
{
    return build->options->is_cancelled && build->options->is_cancelled();
}

/* build.c. Opening reads the project and finds its files; the build and the result are to be freed whatever the status.
 * The survey, which needs the state loaded, learns all that must be known before any asset is cooked. */
ktx_status ktxi_build_open(ktxi_build *build, const ktxi_cook_options *options, ktxi_cook_result *result);
ktx_status ktxi_build_survey(ktxi_build *build);
void ktxi_build_close(ktxi_build *build);
ktx_status ktxi_build_verdict(const ktxi_build *build);
const char *ktxi_live_path(ktxi_build *build);

/* mistakes.c */
ktx_status ktxi_check_outputs(ktxi_build *build);
void ktxi_check_project_place(ktxi_build *build);

/* remember.c. A cook that `wrote_output` can be found up to date, with its diagnostics from that offset on. */
void ktxi_load_state(ktxi_build *build);
bool ktxi_is_up_to_date(const ktxi_build *build);
void ktxi_save_cache(ktxi_build *build, bool wrote_output, size_t first_diagnostic);

/* shards.c */
void ktxi_keep_own_share(ktxi_build *build);
ktx_status ktxi_write_bundle(ktxi_build *build);
ktx_status ktxi_open_bundles(ktxi_build *build);

/* sources.c: finds the files and their settings; hashes those that may have changed; outlines the documents. */
void ktxi_find_sources(ktxi_build *build);
void ktxi_settle_sources(ktxi_build *build);
void ktxi_hash_sources(ktxi_build *build);
bool ktxi_outline_source(ktxi_build *build, ktxi_source *source);
void ktxi_outline_sources(ktxi_build *build);
void ktxi_load_types(ktxi_build *build);

/* maps.c: marks the files that maps only read, and the images that have colour keys; and hashes both. */
void ktxi_follow_maps(ktxi_build *build);

/* bases.c: the paks that a mod refers to. The last lists, among the aliases, those of their assets that it uses. */
ktx_status ktxi_open_bases(ktxi_build *build);
void ktxi_catalog_bases(ktxi_build *build);
ktxi_types_file ktxi_base_types(ktxi_build *build, size_t number);
void ktxi_list_external_assets(ktxi_build *build);

/* lookup.c */
void ktxi_list_items(ktxi_build *build);

/* item.c: one asset. */
ktxi_digest ktxi_item_key(const ktxi_build *build, const ktxi_source *source);
void ktxi_item_prepare(ktxi_build *build, ktxi_item *item, ktxi_worker worker);
void ktxi_item_fail(ktxi_item *item, const char *cause);
void ktxi_item_count_done(ktxi_build *build, ktxi_worker worker);
ktxi_blob_encoder ktxi_item_encoder(const ktxi_build *build, const ktxi_source *source);

/* Passes on its diagnostics, and counts it. */
void ktxi_item_conclude(ktxi_build *build, const ktxi_item *item);
ktxi_manifest_asset ktxi_item_as_asset(const ktxi_item *item);
bool ktxi_item_is_live(const ktxi_build *build, const ktxi_item *item);

/* Whether the blob is to go into the cache's new segment. */
bool ktxi_item_needs_keeping(const ktxi_build *build, const ktxi_item *item);

#define KTXI_REASON_DAMAGED "its cache entry is damaged"

/* large.c: a file too large to hold goes straight to the pak and the cache, a piece at a time. Returns its offset. */
uint64_t ktxi_stream_large_file(ktxi_build *build, ktxi_item *item);

/* assets.c: every asset, in path order, into the output. A blob is written to the output's sink, which is NULL when
 * nothing is being written, and then ended, which gives its offset. */
ktxi_sink *ktxi_output_sink(ktxi_build *build);
uint64_t ktxi_end_blob(ktxi_build *build, const ktxi_item *item, uint64_t start);
void ktxi_cook_assets(ktxi_build *build);

/* strip.c: once the documents are cooked, drops the items that no root reaches. */
void ktxi_strip_unreached(ktxi_build *build);

/* depfile.c */
ktx_status ktxi_write_depfile(ktxi_build *build);

#endif
