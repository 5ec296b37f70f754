/* The cache of cooked assets, found by the digest of all that went into them.
 *
 * Each cook adds one segment, of its new blobs in path order. A segment appears by a rename and never changes, so cooks
 * share a cache with no locks. Any failure only means cooking again. */
#ifndef KTX_PIPELINE_CACHE_STORE_H
#define KTX_PIPELINE_CACHE_STORE_H

#include "pipeline/cache/segment.h"

#define KTXI_SEGMENT_SUFFIX ".blobs"

typedef struct ktxi_cached {
    ktxi_digest key;
    ktxi_segment *segment;
    uint64_t offset;
    ktxi_bytes record;
    const struct ktxi_cached *older; /* Of the same key, but perhaps of other inputs. */
} ktxi_cached;

typedef struct ktxi_store {
    const char *folder;
    ktxi_arena arena;
    KTXI_ARRAY(ktxi_segment *) segments;
    ktxi_map by_key;
    ktxi_thread loader;
    bool has_loader;

    ktxi_segment_writer added; /* Opened when it is first needed. */
    bool is_adding;
} ktxi_store;

/* Reads small blobs that lie together with one call. Serves one thread; set `bytes.allocator`. */
typedef struct ktxi_store_window {
    const ktxi_segment *segment;
    uint64_t offset;
    ktxi_buffer bytes;
} ktxi_store_window;

/* With a NULL folder, the store has nothing and keeps nothing. */
void ktxi_store_begin(ktxi_store *store, const char *folder);

/* Reads the folder's segments. The first is optional, and begins that on another thread; until the second, nothing else
 * may use the store. */
void ktxi_store_start_loading(ktxi_store *store);
void ktxi_store_finish_loading(ktxi_store *store);

/* Adds a segment from elsewhere; NULL for one that is missing or damaged. */
const ktxi_segment *ktxi_store_add_bundle(ktxi_store *store, const char *path);
void ktxi_store_close(ktxi_store *store);

/* The newest entry with a key, or NULL. */
const ktxi_cached *ktxi_store_find(const ktxi_store *store, ktxi_digest key);

/* Appends the blob to `out`. False where it is damaged. */
bool ktxi_store_read(ktxi_store_window *window, const ktxi_cached *entry, const ktxi_record *record, ktxi_buffer *out);

/* From each segment's `live_size`, retires those that are mostly dead, and the smallest where there are many. */
void ktxi_store_plan(ktxi_store *store);

/* Where to write a new blob; NULL where nothing is kept. */
ktxi_segment_writer *ktxi_store_writer(ktxi_store *store);

/* Names the new segment, and lists the segments that this cook needs. Fails only if the new one could not be kept. */
ktx_status ktxi_store_commit(ktxi_store *store, ktxi_numbers *needed, ktxi_error *error);

/* The number in the name of a cache file with this suffix; 0 for any other name. */
uint64_t ktxi_cache_file_number(const char *name, const char *suffix);

#endif
