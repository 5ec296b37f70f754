#include "formats/pak/filter.h"

#include "formats/base/error.h"

/* Sixteen bytes at a time in the vector registers that every target has; the plain loops take what is left over,
 * and everything where the compiler has no vector types. */
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 12)
#define HAS_VECTORS 1
typedef uint8_t byte_vector __attribute__((vector_size(16)));

static byte_vector load_vector(const uint8_t *at)
{
    byte_vector vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

static void store_vector(uint8_t *at, byte_vector vector)
{
    memcpy(at, &vector, sizeof vector);
}

/* Interleaves vector 0 with 2, and 1 with 3. Twice turns planes into pixels; four times turns pixels into planes. */
static inline void riffle(byte_vector v[4])
{
    const byte_vector old[4] = { v[0], v[1], v[2], v[3] };
    v[0] = __builtin_shufflevector(old[0], old[2], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    v[1] = __builtin_shufflevector(old[0], old[2], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    v[2] = __builtin_shufflevector(old[1], old[3], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    v[3] = __builtin_shufflevector(old[1], old[3], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}
#endif

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    STEP = 16
};

static void split_pixel(const uint8_t *pixels, size_t at, size_t count, size_t width, uint8_t *planes)
{
    uint8_t delta[KTXI_PIXEL_SIZE];
    for (size_t c = 0; c < KTXI_PIXEL_SIZE; c++) {
        const uint8_t above = at >= width ? pixels[(at - width) * KTXI_PIXEL_SIZE + c] : 0;
        delta[c] = (uint8_t)(pixels[at * KTXI_PIXEL_SIZE + c] - above);
    }
    for (size_t c = 0; c < KTXI_PIXEL_SIZE; c++)
        planes[c * count + at] = (uint8_t)(c == RED || c == BLUE ? delta[c] - delta[GREEN] : delta[c]);
}

static void join_pixel(const uint8_t *planes, size_t at, size_t count, size_t width, uint8_t *pixels)
{
    for (size_t c = 0; c < KTXI_PIXEL_SIZE; c++) {
        const uint8_t above = at >= width ? pixels[(at - width) * KTXI_PIXEL_SIZE + c] : 0;
        const uint8_t green = c == RED || c == BLUE ? planes[GREEN * count + at] : 0;
        pixels[at * KTXI_PIXEL_SIZE + c] = (uint8_t)(planes[c * count + at] + green + above);
    }
}

/* Both return where they stopped. The run from `at` to `end` lies wholly in the first row, or wholly after it. */
#ifdef HAS_VECTORS
static size_t split_run(const uint8_t *pixels, size_t at, size_t end, size_t count, size_t width, uint8_t *planes)
{
    for (; at + STEP <= end; at += STEP) {
        byte_vector v[KTXI_PIXEL_SIZE];
        for (size_t i = 0; i < KTXI_PIXEL_SIZE; i++) {
            v[i] = load_vector(pixels + at * KTXI_PIXEL_SIZE + i * STEP);
            if (at >= width)
                v[i] -= load_vector(pixels + (at - width) * KTXI_PIXEL_SIZE + i * STEP);
        }
        for (size_t i = 0; i < 4; i++)
            riffle(v);
        v[RED] -= v[GREEN];
        v[BLUE] -= v[GREEN];
        for (size_t c = 0; c < KTXI_PIXEL_SIZE; c++)
            store_vector(planes + c * count + at, v[c]);
    }
    return at;
}

static size_t join_run(const uint8_t *planes, size_t at, size_t end, size_t count, size_t width, uint8_t *pixels)
{
    for (; width >= STEP && at + STEP <= end; at += STEP) {
        byte_vector v[KTXI_PIXEL_SIZE];
        for (size_t c = 0; c < KTXI_PIXEL_SIZE; c++)
            v[c] = load_vector(planes + c * count + at);
        v[RED] += v[GREEN];
        v[BLUE] += v[GREEN];
        riffle(v);
        riffle(v);
        for (size_t i = 0; i < KTXI_PIXEL_SIZE; i++) {
            if (at >= width)
                v[i] += load_vector(pixels + (at - width) * KTXI_PIXEL_SIZE + i * STEP);
            store_vector(pixels + at * KTXI_PIXEL_SIZE + i * STEP, v[i]);
        }
    }
    return at;
}
#else
#define split_run(pixels, at, end, count, width, planes) (at)
#define join_run(planes, at, end, count, width, pixels) (at)
#endif

void ktxi_planes_split(const uint8_t *pixels, size_t count, size_t width, uint8_t *planes)
{
    const size_t ends[] = { KTXI_MIN(width, count), count };
    size_t at = 0;
    for (size_t run = 0; run < KTXI_COUNT(ends); run++) {
        for (at = split_run(pixels, at, ends[run], count, width, planes); at < ends[run]; at++)
            split_pixel(pixels, at, count, width, planes);
    }
}

void ktxi_planes_join(const uint8_t *planes, size_t count, size_t width, uint8_t *pixels)
{
    const size_t ends[] = { KTXI_MIN(width, count), count };
    size_t at = 0;
    for (size_t run = 0; run < KTXI_COUNT(ends); run++) {
        for (at = join_run(planes, at, ends[run], count, width, pixels); at < ends[run]; at++)
            join_pixel(planes, at, count, width, pixels);
    }
}

size_t ktxi_palette_split(const uint8_t *pixels, size_t count, uint8_t *out)
{
    enum {
        SLOT_BITS = 11,
        SLOT_COUNT = 1 << SLOT_BITS
    };
    uint16_t slots[SLOT_COUNT] = { 0 }; /* A colour's number from 1. */
    uint32_t palette[KTXI_PALETTE_LIMIT];
    const size_t most = KTXI_MIN(KTXI_PALETTE_LIMIT, count / 2);
    size_t colors = 0;

    for (size_t i = 0; i < count; i++) {
        const uint32_t color = ktxi_load_u32(pixels + i * KTXI_PIXEL_SIZE);
        uint32_t slot = color * UINT32_C(0x9E3779B1) >> (32 - SLOT_BITS);
        while (slots[slot] != 0 && palette[slots[slot] - 1] != color)
            slot = (slot + 1) % SLOT_COUNT;
        if (slots[slot] == 0) {
            if (colors == most)
                return 0;
            palette[colors++] = color;
            slots[slot] = (uint16_t)colors;
        }
        out[i] = (uint8_t)(slots[slot] - 1);
    }

    memcpy(out + count, palette, colors * KTXI_PIXEL_SIZE);
    return colors;
}

void ktxi_palette_join(const uint8_t *in, size_t count, size_t colors, uint8_t *pixels)
{
    uint32_t palette[KTXI_PALETTE_LIMIT] = { 0 };
    memcpy(palette, in + count, colors * KTXI_PIXEL_SIZE);
    for (size_t i = 0; i < count; i++)
        ktxi_store_u32(pixels + i * KTXI_PIXEL_SIZE, palette[in[i]]);
}
