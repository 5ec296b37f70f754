#include "pipeline/texture/survey.h"

#include <stdlib.h>
#include <zlib.h>

#include "formats/base/error.h"
#include "formats/base/reader.h"

static const char cut_off[] = "it is cut off";

static uint32_t read_number(ktxi_reader *reader, size_t size, bool big_endian)
{
    const ktxi_bytes bytes = ktxi_read_items(reader, size, 1);
    uint32_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | bytes.data[big_endian ? i : size - 1 - i];
    return value;
}

static uint32_t read_big(ktxi_reader *reader, size_t size)
{
    return read_number(reader, size, true);
}

static uint32_t read_little(ktxi_reader *reader, size_t size)
{
    return read_number(reader, size, false);
}

static void skip(ktxi_reader *reader, uint64_t size)
{
    (void)ktxi_read_items(reader, size, 1);
}

static void read_exif(ktxi_bytes tiff, ktxi_orientation *turn)
{
    enum {
        ORIENTATION_TAG = 0x112
    };
    static const ktxi_orientation turns[] = {
        [2] = { false, true, false }, [3] = { false, true, true }, [4] = { false, false, true },
        [5] = { true, false, false }, [6] = { true, true, false }, [7] = { true, true, true },
        [8] = { true, false, true },
    };

    ktxi_reader reader = { .bytes = tiff };
    const bool big_endian = ktxi_read_u8(&reader) == 'M';
    skip(&reader, 3);
    const uint32_t directory = read_number(&reader, 4, big_endian);
    reader.at = 0;
    skip(&reader, directory);
    for (uint32_t left = read_number(&reader, 2, big_endian); left > 0 && !reader.failed; left--) {
        const uint32_t tag = read_number(&reader, 2, big_endian);
        skip(&reader, 6); /* Its type and count. */
        const uint32_t value = read_number(&reader, 2, big_endian);
        skip(&reader, 2);
        if (tag == ORIENTATION_TAG && value < KTXI_COUNT(turns))
            *turn = turns[value];
    }
}

static void survey_png(ktxi_reader *reader, ktxi_image_survey *survey)
{
    if (!ktxi_bytes_have_at(ktxi_read_items(reader, 8, 1), 4, "\r\n\x1A\n", 4) && !reader->failed)
        survey->fault = "its line endings were converted as if it were text (mark it as binary in version control)";
    while (!survey->fault) {
        const uint32_t size = read_big(reader, 4);
        const ktxi_bytes chunk = ktxi_read_items(reader, (uint64_t)size + 4, 1);
        const uint32_t checksum = read_big(reader, 4);
        if (reader->failed)
            return;
        if (crc32_z(0, chunk.data, chunk.size) != checksum)
            survey->fault = "it is damaged (a chunk fails its CRC)";

        ktxi_reader body = { .bytes = { chunk.data + 4, size } };
        if (!survey->fault && ktxi_bytes_have_at(chunk, 0, "IHDR", 4)) {
            survey->width = read_big(&body, 4);
            survey->height = read_big(&body, 4);
        } else if (ktxi_bytes_have_at(chunk, 0, "IEND", 4)) {
            return;
        }
    }
}

static void survey_jpeg(ktxi_reader *reader, ktxi_image_survey *survey)
{
    enum {
        FIRST_FRAME = 0xC0,
        LAST_FRAME = 0xC2,
        FIRST_RESTART = 0xD0,
        START = 0xD8,
        END = 0xD9,
        SCAN = 0xDA,
        EXIF = 0xE1,
        MARK = 0xFF
    };

    bool has_scan = false;
    for (uint8_t previous = 0; !reader->failed;) {
        const uint8_t byte = ktxi_read_u8(reader);
        const bool is_marker = previous == MARK && byte != 0 && byte != MARK && (byte < FIRST_RESTART || byte > START);
        previous = byte;
        if (!is_marker)
            continue;
        has_scan |= byte == SCAN;
        if (byte == END) {
            survey->fault = has_scan ? NULL : "it has no pixel data";
            return;
        }

        ktxi_reader segment = { .bytes = ktxi_read_items(reader, (uint64_t)read_big(reader, 2) - 2, 1) };
        if (byte == EXIF && ktxi_bytes_have_at(segment.bytes, 0, "Exif\0\0", 6)) {
            read_exif((ktxi_bytes){ segment.bytes.data + 6, segment.bytes.size - 6 }, &survey->turn);
        } else if (byte >= FIRST_FRAME && byte <= LAST_FRAME) {
            skip(&segment, 1);
            survey->height = read_big(&segment, 2);
            survey->width = read_big(&segment, 2);
        }
    }
}

static void survey_bmp(ktxi_reader *reader, ktxi_image_survey *survey)
{
    enum {
        OLD_HEADER_SIZE = 12,
        RLE8 = 1,
        RLE4 = 2
    };

    skip(reader, 10);
    const uint32_t pixels_at = read_little(reader, 4);
    const size_t side_size = read_little(reader, 4) == OLD_HEADER_SIZE ? 2 : 4;
    survey->width = read_little(reader, side_size);
    survey->height = (uint32_t)llabs((int32_t)read_little(reader, side_size));
    skip(reader, 2);
    const uint64_t row_size = ((uint64_t)survey->width * read_little(reader, 2) + 31) / 32 * 4;
    const uint32_t compression = side_size == 4 ? read_little(reader, 4) : 0;
    if (compression == RLE8 || compression == RLE4)
        survey->fault = "run-length compression is not supported";

    reader->at = 0;
    skip(reader, pixels_at);
    (void)ktxi_read_items(reader, survey->height, (size_t)KTXI_MIN(row_size, INT32_MAX));
}

static void survey_psd(ktxi_reader *reader, ktxi_image_survey *survey)
{
    skip(reader, 12);
    const uint64_t channels = read_big(reader, 2);
    survey->height = read_big(reader, 4);
    survey->width = read_big(reader, 4);
    const uint32_t sample_size = read_big(reader, 2) / 8;
    skip(reader, 2);
    for (size_t section = 0; section < 3; section++)
        skip(reader, read_big(reader, 4));

    const uint64_t rows = channels * survey->height;
    if (read_big(reader, 2) == 0) {
        (void)ktxi_read_items(reader, rows, (size_t)survey->width * sample_size);
        return;
    }

    uint64_t packed_size = 0;
    for (uint64_t row = 0; row < rows && !reader->failed; row++)
        packed_size += read_big(reader, 2);
    skip(reader, packed_size);
    if (sample_size == 2)
        survey->fault = "compression at 16 bits a channel is not supported";
}

static uint32_t read_hdr_side(ktxi_reader *reader)
{
    skip(reader, strlen("-Y "));
    uint64_t side = 0;
    for (uint8_t digit = ktxi_read_u8(reader); digit >= '0' && digit <= '9'; digit = ktxi_read_u8(reader))
        side = KTXI_MIN(side * 10 + (uint8_t)(digit - '0'), UINT32_MAX);
    return (uint32_t)side;
}

static void skip_hdr_row(ktxi_reader *reader, ktxi_image_survey *survey)
{
    enum {
        RUN = 128
    };

    skip(reader, 4);
    for (uint64_t left = (uint64_t)survey->width * 4; left > 0 && !reader->failed && !survey->fault;) {
        const uint8_t code = ktxi_read_u8(reader);
        const uint32_t count = code > RUN ? (uint32_t)code - RUN : code;
        skip(reader, code > RUN ? 1 : count);
        if (!reader->failed && (count == 0 || count > left))
            survey->fault = "it is damaged";
        left -= count;
    }
}

static void survey_hdr(ktxi_reader *reader, ktxi_image_survey *survey)
{
    while (!reader->failed && !ktxi_bytes_have_at(reader->bytes, reader->at, "\n\n", 2))
        skip(reader, 1);
    skip(reader, 2);
    survey->height = read_hdr_side(reader);
    survey->width = read_hdr_side(reader);

    const bool has_runs = survey->width >= 8 && ktxi_bytes_have_at(reader->bytes, reader->at, "\2\2", 2);
    if (!has_runs)
        (void)ktxi_read_items(reader, (uint64_t)survey->width * survey->height, 4);
    for (uint32_t row = 0; has_runs && row < survey->height && !reader->failed && !survey->fault; row++)
        skip_hdr_row(reader, survey);
}

/* TGA has no magic, so this also says whether the header is plausible. */
static bool survey_tga(ktxi_reader *reader, ktxi_image_survey *survey)
{
    enum {
        RUN_LENGTH = 8,
        ALPHA_BITS = 0x0F,
        RIGHT_TO_LEFT = 0x10,
        RUN = 0x80
    };

    const uint8_t id_size = ktxi_read_u8(reader);
    const uint8_t has_palette = ktxi_read_u8(reader);
    const uint8_t type = ktxi_read_u8(reader);
    skip(reader, 2);
    const uint32_t colors = read_little(reader, 2);
    const uint32_t color_size = (ktxi_read_u8(reader) + 7U) / 8;
    skip(reader, 4);
    survey->width = read_little(reader, 2);
    survey->height = read_little(reader, 2);
    const uint32_t pixel_size = (ktxi_read_u8(reader) + 7U) / 8;
    const uint8_t descriptor = ktxi_read_u8(reader);
    const uint32_t layout = type & ~(uint32_t)RUN_LENGTH;
    if (reader->failed || has_palette > 1 || layout < 1 || layout > 3 || pixel_size < 1 || pixel_size > 4)
        return false;

    survey->turn.mirror_x = descriptor & RIGHT_TO_LEFT;
    survey->is_opaque = pixel_size == 4 && (descriptor & ALPHA_BITS) == 0;
    skip(reader, id_size + (has_palette ? colors * color_size : 0));
    for (uint64_t left = (uint64_t)survey->width * survey->height; left > 0 && !reader->failed;) {
        const uint8_t code = type & RUN_LENGTH ? ktxi_read_u8(reader) : 0;
        const uint64_t count = type & RUN_LENGTH ? KTXI_MIN((uint64_t)code % RUN + 1, left) : left;
        skip(reader, code & RUN ? pixel_size : count * pixel_size);
        left -= count;
    }
    return true;
}

bool ktxi_survey_image(ktxi_bytes file, ktxi_image_survey *survey)
{
    static const struct {
        const char *format;
        const char *magic;
        void (*walk)(ktxi_reader *, ktxi_image_survey *);
    } formats[] = {
        { "PNG", "\x89PNG", survey_png }, { "JPEG", "\xFF\xD8", survey_jpeg }, { "BMP", "BM", survey_bmp },
        { "PSD", "8BPS", survey_psd },    { "HDR", "#?R", survey_hdr },
    };

    *survey = (ktxi_image_survey){ .format = "TGA" };
    ktxi_reader reader = { .bytes = file };
    size_t found = 0;
    while (found < KTXI_COUNT(formats) &&
           !ktxi_bytes_have_at(file, 0, formats[found].magic, strlen(formats[found].magic)))
        found++;

    if (found < KTXI_COUNT(formats)) {
        survey->format = formats[found].format;
        formats[found].walk(&reader, survey);
    } else if (!survey_tga(&reader, survey)) {
        return false;
    }

    if (!survey->fault && reader.failed)
        survey->fault = cut_off;
    if (!survey->fault && (survey->width == 0 || survey->height == 0))
        survey->fault = "it has no pixels, or is of a kind that is not supported";
    return true;
}
