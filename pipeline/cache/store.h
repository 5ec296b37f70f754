/* The cache of cooked assets, found by the digest of all that went into them.
 *
 * Each cook adds one segment: its new blobs in path order, then a table of their keys and records, then a footer.
 * A segment appears by a rename and never changes, so cooks share a cache with no locks. Nothing in it is trusted:
 * a table is checked when it is loaded and a blob when it is read, and any failure only means cooking again. */
#ifndef KTX_PIPELINE_CACHE_STORE_H
#define KTX_PIPELINE_CACHE_STORE_H

#include "formats/base/digest.h"
#include "pipeline/base/sink.h"
#include "pipeline/cache/record.h"

#define KTXI_SEGMENT_SUFFIX ".blobs"

typedef struct ktxi_segment {
    uint64_t number; /* Its name. Later ones are larger. */
    ktxi_file file;
    uint64_t blobs_size;
    ktxi_buffer table;
    uint64_t live_size; /* What this cook expects to use. */
    bool is_retiring;   /* What is used of it is copied to the new segment. */
    bool is_used;
} ktxi_segment;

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

    ktxi_sink sink; /* The new segment, opened when it is first needed. */
    bool is_adding;
    ktxi_buffer new_table;
    ktxi_map new_keys;
} ktxi_store;

/* Reads small blobs that lie together with one call. Serves one thread; set `bytes.allocator`. */
typedef struct ktxi_store_window {
    const ktxi_segment *segment;
    uint64_t offset;
    ktxi_buffer bytes;
} ktxi_store_window;

/* With a NULL folder, the store has nothing and keeps nothing. */
void ktxi_store_open(ktxi_store *store, const char *folder);
void ktxi_store_close(ktxi_store *store);

/* The newest entry with a key, or NULL. */
const ktxi_cached *ktxi_store_find(const ktxi_store *store, ktxi_digest key);

/* Appends the blob to `out`. False where it is damaged. */
bool ktxi_store_read(ktxi_store_window *window, const ktxi_cached *entry, const ktxi_record *record, ktxi_buffer *out);

/* From each segment's `live_size`, retires those that are mostly dead, and the smallest where there are many. */
void ktxi_store_plan(ktxi_store *store);

/* Where to write a new blob; then ktxi_store_add records what lies from `start`. NULL where nothing is kept. */
ktxi_sink *ktxi_store_sink(ktxi_store *store);
void ktxi_store_add(ktxi_store *store, ktxi_digest key, uint64_t start, const ktxi_record *record);

/* Names the new segment, and lists the segments that this cook needs. Fails only if the new one could not be kept. */
ktx_status ktxi_store_commit(ktxi_store *store, ktxi_numbers *needed, ktxi_error *error);

const char *ktxi_segment_path(ktxi_arena *arena, const char *folder, uint64_t number);

/* The number in the name of a cache file with this suffix; 0 for any other name. */
uint64_t ktxi_cache_file_number(const char *name, const char *suffix);

#endif
