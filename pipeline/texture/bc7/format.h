/* A BC7 block, as the BPTC chapter of Khronos's Data Format Specification defines it. */
#ifndef KTX_PIPELINE_TEXTURE_BC7_FORMAT_H
#define KTX_PIPELINE_TEXTURE_BC7_FORMAT_H

#include <ktxrt/base.h>

enum {
    KTXI_BC7_TEXELS = 16,
    KTXI_BC7_BLOCK_SIZE = 16,
    KTXI_BC7_PARTITIONS = 64,
    KTXI_BC7_MOST_SUBSETS = 3
};

/* An endpoint may have one more low bit, common to its channels. */
typedef enum ktxi_bc7_parity {
    KTXI_BC7_NO_PARITY,
    KTXI_BC7_SHARED_PARITY, /* One for both ends of a subset. */
    KTXI_BC7_OWN_PARITY
} ktxi_bc7_parity;

typedef struct ktxi_bc7_mode {
    uint32_t subsets;
    uint32_t partition_bits;
    uint32_t color_bits;
    uint32_t alpha_bits;
    ktxi_bc7_parity parity;
    uint32_t index_bits;
    uint32_t second_index_bits; /* Not zero where one channel has indices of its own. */
} ktxi_bc7_mode;

/* In the header, so that code for one mode is compiled with its numbers as constants. */
static const ktxi_bc7_mode ktxi_bc7_modes[8] = {
    { 3, 4, 4, 0, KTXI_BC7_OWN_PARITY, 3, 0 }, { 2, 6, 6, 0, KTXI_BC7_SHARED_PARITY, 3, 0 },
    { 3, 6, 5, 0, KTXI_BC7_NO_PARITY, 2, 0 },  { 2, 6, 7, 0, KTXI_BC7_OWN_PARITY, 2, 0 },
    { 1, 0, 5, 6, KTXI_BC7_NO_PARITY, 2, 3 },  { 1, 0, 7, 8, KTXI_BC7_NO_PARITY, 2, 2 },
    { 1, 0, 7, 7, KTXI_BC7_OWN_PARITY, 4, 0 }, { 2, 6, 5, 5, KTXI_BC7_OWN_PARITY, 2, 0 },
};

/* In modes 4 and 5, a block's `variant` is 1, 2 or 3 where red, green or blue has changed places with alpha.
 * Mode 4 adds this where the colour has the three-bit indices. */
enum {
    KTXI_BC7_WIDE_COLOR_INDEX = 4
};

typedef struct ktxi_bc7_block {
    uint32_t mode;
    uint32_t variant; /* The partition, in the modes that have subsets. */
    /* Both ends of each subset, as RGBA bytes that the mode can hold exactly. */
    uint32_t ends[2 * KTXI_BC7_MOST_SUBSETS];
    uint64_t indices; /* Four bits for each texel. */
    uint64_t alpha_indices;
} ktxi_bc7_block;

/* A bit for each texel of a subset. By the number of subsets less two, the partition, and the subset less one. */
extern const uint16_t ktxi_bc7_members[2][KTXI_BC7_PARTITIONS][2];

void ktxi_bc7_write(const ktxi_bc7_block *block, uint8_t *out);

/* Texels are RGBA bytes, row by row. */
void ktxi_bc7_decode(const uint8_t *bytes, uint32_t texels[KTXI_BC7_TEXELS]);

#endif
