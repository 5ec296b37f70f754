#include "pipeline/texture/export.h"

#include <stb_image_write.h>

#include "pipeline/base/heap.h"
#include "pipeline/texture/color.h"

/* From Khronos's Data Format Specification. */
enum {
    DESCRIPTOR_VERSION = 2,
    DESCRIPTOR_HEAD_SIZE = 24,
    SAMPLE_SIZE = 16,
    MODEL_RGBSDA = 1,
    PRIMARIES_BT709 = 1,
    TRANSFER_LINEAR = 1,
    TRANSFER_SRGB = 2,
    CHANNEL_ALPHA = 15,
    SAMPLE_LINEAR = 0x10,
    SAMPLE_SIGNED_FLOAT = 0xC0,
    KTX2_HEADER_SIZE = 80,
    KTX2_LEVEL_SIZE = 24
};

static void write_sample(const ktx_texture_info *info, uint32_t channel, bool srgb, ktxi_buffer *out)
{
    static const float bounds[] = { -1, 1 };

    const bool is_float = info->format == KTX_FORMAT_RGBA16F;
    const uint32_t bits = ktxi_format_row_of(info->format)->block_size * 2U;
    const uint32_t id = channel == 3 ? CHANNEL_ALPHA | (srgb ? SAMPLE_LINEAR : 0) : channel;
    ktxi_write_u32(out, channel * bits | (bits - 1) << 16 | (id | (is_float ? SAMPLE_SIGNED_FLOAT : 0)) << 24);
    ktxi_write_u32(out, 0); /* Its position in the block. */
    if (is_float) {
        ktxi_write(out, bounds, sizeof bounds);
    } else {
        ktxi_write_u32(out, 0);
        ktxi_write_u32(out, (1U << bits) - 1);
    }
}

static void write_descriptor(const ktx_texture_info *info, bool srgb, ktxi_buffer *out)
{
    const uint32_t size = DESCRIPTOR_HEAD_SIZE + 4 * SAMPLE_SIZE;
    const uint8_t model[] = { MODEL_RGBSDA, PRIMARIES_BT709, srgb ? TRANSFER_SRGB : TRANSFER_LINEAR,
                              (info->flags & KTX_TEXELS_PREMULTIPLIED) != 0 };
    ktxi_write_u32(out, size + (uint32_t)sizeof(uint32_t));
    ktxi_write_u32(out, 0); /* Khronos's basic descriptor. */
    ktxi_write_u32(out, DESCRIPTOR_VERSION | size << 16);
    ktxi_write(out, model, sizeof model);
    ktxi_write_u32(out, 0); /* The block's sides, less one. */
    ktxi_write_u64(out, ktxi_format_row_of(info->format)->block_size);
    for (uint32_t channel = 0; channel < 4; channel++)
        write_sample(info, channel, srgb, out);
}

void ktxi_write_ktx2(const ktx_texture_info *info, ktxi_bytes content, ktxi_buffer *out)
{
    static const char writer[] = "KTXwriter\0ktx-pak " KTXRT_VERSION;

    const ktxi_format_row *row = ktxi_format_row_of(info->format);
    const bool srgb = (info->flags & KTX_TEXELS_SRGB) && ktxi_format_has_srgb(row);
    ktxi_buffer descriptor = KTXI_ON_HEAP;
    write_descriptor(info, srgb, &descriptor);

    const uint32_t descriptor_at = KTX2_HEADER_SIZE + info->mip_count * KTX2_LEVEL_SIZE;
    const uint32_t pairs_size = (uint32_t)ktxi_align(sizeof(uint32_t) + sizeof writer, 4);
    const uint32_t pairs_at = descriptor_at + (uint32_t)descriptor.size;
    const uint32_t type_size = row->block_size / 4U;
    const uint32_t header[] = {
        row->vulkan[srgb],
        type_size,
        info->width,
        info->height,
        0 /* depth */,
        0 /* layers */,
        1 /* faces */,
        info->mip_count,
        0 /* supercompression */,
        descriptor_at,
        (uint32_t)descriptor.size,
        pairs_at,
        pairs_size,
    };
    ktxi_write_text(out, "\xABKTX 20\xBB\r\n\x1A\n");
    ktxi_write(out, header, sizeof header);
    ktxi_write_zeros(out, 2 * sizeof(uint64_t));

    /* The levels lie smallest first. */
    const uint64_t end = ktxi_align(pairs_at + pairs_size, row->block_size) + content.size;
    for (uint32_t mip = 0; mip < info->mip_count; mip++) {
        const uint64_t level[] = { end - ktxi_mip_offset(info, mip + 1), ktxi_mip_size(info, mip),
                                   ktxi_mip_size(info, mip) };
        ktxi_write(out, level, sizeof level);
    }
    ktxi_write(out, descriptor.data, descriptor.size);
    ktxi_write_sized(out, (ktxi_bytes){ (const uint8_t *)writer, sizeof writer });
    ktxi_write_padding(out, row->block_size);
    for (uint32_t mip = info->mip_count; mip-- > 0;)
        ktxi_write(out, content.data + ktxi_mip_offset(info, mip), (size_t)ktxi_mip_size(info, mip));
    ktxi_buffer_free(&descriptor);
}

static uint8_t preview_channel(ktx_format format, const uint8_t *pixels, size_t index)
{
    if (format != KTX_FORMAT_RGBA16F)
        return format == KTX_FORMAT_RGBA16 ? pixels[index * 2 + 1] : pixels[index];

    const float value = ktxi_half_to_float(ktxi_load_u16(pixels + index * 2));
    return (uint8_t)ktxi_quantize(index % 4 == 3 ? value : ktxi_linear_to_srgb(value), UINT8_MAX);
}

static void append_png(void *out, void *bytes, int size)
{
    ktxi_write(out, bytes, (size_t)size);
}

void ktxi_write_png(const ktx_texture_info *info, ktxi_bytes content, ktxi_buffer *out)
{
    const size_t count = (size_t)info->width * info->height * 4;
    uint8_t *pixels = ktxi_alloc(KTXI_HEAP, count);
    for (size_t i = 0; i < count; i++)
        pixels[i] = preview_channel(info->format, content.data, i);

    out->failed = !stbi_write_png_to_func(append_png, out, (int)info->width, (int)info->height, 4, pixels, 0);
    ktxi_free(KTXI_HEAP, pixels);
}
