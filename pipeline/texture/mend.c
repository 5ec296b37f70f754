#include "pipeline/texture/mend.h"

#include "formats/base/error.h"
#include "formats/base/reader.h"

enum {
    PALETTE_COLORS = 256,
    PNG_MAGIC_SIZE = 8,
    PNG_PALETTE_SIZE = 3 * PALETTE_COLORS,
    BMP_FILE_HEADER_SIZE = 14,
    BMP_OLD_HEADER_SIZE = 12,
    BMP_PLAIN_HEADER_SIZE = 40,
    BMP_ALPHA_HEADER_SIZE = 56,
    BMP_V4_HEADER_SIZE = 108,
    BMP_BIT_FIELDS = 3,
    TGA_HEADER_SIZE = 18
};

static void write_rest(ktxi_buffer *out, ktxi_bytes file, size_t from)
{
    ktxi_write(out, file.data + from, file.size - from);
}

/* An index past the palette's end becomes black, as in libpng. The CRC goes stale, but stb_image does not read it. */
static bool mend_png(ktxi_bytes file, ktxi_buffer *out)
{
    static const uint8_t full_size[] = { 0, 0, PNG_PALETTE_SIZE >> 8, PNG_PALETTE_SIZE & 0xFF };

    ktxi_reader reader = { .bytes = file };
    (void)ktxi_read_items(&reader, PNG_MAGIC_SIZE, 1);
    while (!reader.failed) {
        const size_t start = reader.at;
        uint64_t size = 0;
        for (size_t i = 0; i < sizeof full_size; i++)
            size = size << 8 | ktxi_read_u8(&reader);

        const ktxi_bytes chunk = ktxi_read_items(&reader, strlen("PLTE") + size, 1);
        if (ktxi_bytes_have_at(chunk, 0, "PLTE", 4) && size > 0 && size < PNG_PALETTE_SIZE) {
            ktxi_write(out, file.data, start);
            ktxi_write(out, full_size, sizeof full_size);
            ktxi_write(out, chunk.data, chunk.size);
            ktxi_write_zeros(out, PNG_PALETTE_SIZE - (size_t)size);
            write_rest(out, file, reader.at);
            return true;
        }
        (void)ktxi_read_u32(&reader);
    }
    return false;
}

typedef struct bmp_header {
    uint32_t pixels_at;
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint16_t planes;
    uint16_t depth;
    uint32_t compression;
    uint32_t masks[4];
} bmp_header;

static uint16_t read_u16(ktxi_reader *reader)
{
    uint16_t value = 0;
    ktxi_read_into(reader, &value, sizeof value);
    return value;
}

/* Leaves the reader at the palette. */
static bmp_header read_bmp_header(ktxi_reader *reader)
{
    bmp_header header = { 0 };
    (void)ktxi_read_items(reader, BMP_FILE_HEADER_SIZE - sizeof header.pixels_at, 1);
    header.pixels_at = ktxi_read_u32(reader);
    header.size = ktxi_read_u32(reader);

    const bool is_old = header.size == BMP_OLD_HEADER_SIZE;
    header.width = is_old ? read_u16(reader) : ktxi_read_u32(reader);
    header.height = is_old ? read_u16(reader) : ktxi_read_u32(reader);
    header.planes = read_u16(reader);
    header.depth = read_u16(reader);
    header.compression = is_old ? 0 : ktxi_read_u32(reader);

    /* The masks lie in the same place whether they are part of the header or follow it. */
    if (header.compression == BMP_BIT_FIELDS) {
        reader->at = 0;
        (void)ktxi_read_items(reader, BMP_FILE_HEADER_SIZE + BMP_PLAIN_HEADER_SIZE, 1);
        ktxi_read_into(reader, header.masks, (header.size >= BMP_ALPHA_HEADER_SIZE ? 4 : 3) * sizeof(uint32_t));
    }
    reader->at = 0;
    (void)ktxi_read_items(reader, (uint64_t)BMP_FILE_HEADER_SIZE + header.size, 1);
    return header;
}

static void write_bmp_header(const bmp_header *header, uint32_t palette_size, ktxi_buffer *out)
{
    ktxi_write_text(out, "BM");
    ktxi_write_u64(out, 0); /* The file's size, and a reserved field. */
    ktxi_write_u32(out, BMP_FILE_HEADER_SIZE + BMP_V4_HEADER_SIZE + palette_size);
    ktxi_write_u32(out, BMP_V4_HEADER_SIZE);
    ktxi_write_u32(out, header->width);
    ktxi_write_u32(out, header->height);
    ktxi_write_u32(out, header->planes | (uint32_t)header->depth << 16);
    ktxi_write_u32(out, header->compression);
    ktxi_write_zeros(out, BMP_FILE_HEADER_SIZE + BMP_PLAIN_HEADER_SIZE - out->size);
    ktxi_write(out, header->masks, sizeof header->masks);
    ktxi_write_zeros(out, BMP_FILE_HEADER_SIZE + BMP_V4_HEADER_SIZE - out->size);
}

/* stb_image misplaces the masks of a 56-byte header, drops the last colours of an OS/2 palette, and refuses a gap
 * before the pixels. So every file gets the one layout: a V4 header, a full palette if any, and then the pixels. */
static bool mend_bmp(ktxi_bytes file, ktxi_buffer *out)
{
    ktxi_reader reader = { .bytes = file };
    const bmp_header header = read_bmp_header(&reader);
    const bool is_old = header.size == BMP_OLD_HEADER_SIZE;
    const size_t color_size = is_old ? 3 : 4;
    const uint32_t colors = header.depth <= 8 ? PALETTE_COLORS : 0;
    if (reader.failed || (!is_old && header.size < BMP_PLAIN_HEADER_SIZE) || header.pixels_at > file.size ||
        header.pixels_at < reader.at + (colors > 0 ? color_size : 0))
        return false;

    write_bmp_header(&header, colors * 4, out);
    reader.bytes.size = header.pixels_at;
    for (uint32_t i = 0; i < colors; i++) {
        uint8_t color[4] = { 0 };
        if (ktxi_reader_remaining(&reader) >= color_size)
            ktxi_read_into(&reader, color, color_size);
        ktxi_write(out, color, sizeof color);
    }
    write_rest(out, file, header.pixels_at);
    return true;
}

/* stb_image takes the index of a palette's first colour for a number of bytes to skip. So the palette starts at 0. */
static bool mend_tga(ktxi_bytes file, ktxi_buffer *out)
{
    ktxi_reader reader = { .bytes = file };
    const size_t palette_at = TGA_HEADER_SIZE + (size_t)ktxi_read_u8(&reader);
    const bool has_palette = ktxi_read_u8(&reader) == 1; /* No other format has this second byte. */
    (void)ktxi_read_u8(&reader);
    const size_t range_at = reader.at;
    const uint32_t first = read_u16(&reader);
    const uint32_t end = first + read_u16(&reader);
    const size_t color_size = (ktxi_read_u8(&reader) + 7U) / 8;
    if (!has_palette || first == 0 || end > UINT16_MAX || palette_at > file.size)
        return false;

    ktxi_write(out, file.data, palette_at);
    ktxi_store_u16(out->data + range_at, 0);
    ktxi_store_u16(out->data + range_at + sizeof(uint16_t), (uint16_t)end);
    ktxi_write_zeros(out, first * color_size);
    write_rest(out, file, palette_at);
    return true;
}

ktxi_bytes ktxi_mend_image(ktxi_bytes file, ktxi_buffer *storage)
{
    const bool is_mended = (ktxi_bytes_have_at(file, 0, "\x89PNG", 4) && mend_png(file, storage)) ||
                           (ktxi_bytes_have_at(file, 0, "BM", 2) && mend_bmp(file, storage)) || mend_tga(file, storage);
    return is_mended && storage->size <= INT32_MAX ? ktxi_buffer_bytes(storage) : file;
}
