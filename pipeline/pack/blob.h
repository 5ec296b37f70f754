/* Compresses content into a blob, its blocks on all cores. */
#ifndef KTX_PIPELINE_PACK_BLOB_H
#define KTX_PIPELINE_PACK_BLOB_H

#include "formats/pak/block.h"
#include "formats/pak/manifest.h"
#include "pipeline/base/heap.h"
#include "pipeline/base/pool.h"

typedef struct ktxi_blob_encoder {
    ktxi_block_encoder *encoders; /* One for each worker. */
    ktxi_packing packing;
    ktxi_blob_shape shape;            /* Set the codec and block shift; the rest grows. */
    KTXI_ARRAY(ktxi_pak_block) table; /* Until the end, each check is only the block's hash. */
} ktxi_blob_encoder;

ktxi_blob_encoder ktxi_blob_encoder_of(ktxi_block_encoder *encoders, ktx_kind kind, ktxi_codec codec, int32_t level);

/* Picks the filter that suits an image whose rows are `row_size` bytes. */
void ktxi_blob_choose_filter(ktxi_blob_encoder *blob, ktxi_worker worker, ktxi_bytes pixels, size_t row_size);

/* Appends the blocks of some content to `out`. All but the last piece must be whole blocks. */
void ktxi_blob_add(ktxi_blob_encoder *blob, ktxi_worker worker, ktxi_bytes content, ktxi_buffer *out);

/* Appends the block table to `out`, and frees the encoder. */
ktxi_blob_shape ktxi_blob_finish(ktxi_blob_encoder *blob, uint64_t content_hash, ktxi_buffer *out);

#endif
