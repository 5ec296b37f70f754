/* Spans of bytes, and little-endian numbers at any alignment. */
#ifndef KTX_FORMATS_BASE_BYTES_H
#define KTX_FORMATS_BASE_BYTES_H

#include <string.h>

#include <ktxrt/base.h>

/* Cooked rows and pixels are copied in bulk, so every format here needs a little-endian machine. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "ktx needs a little-endian machine"
#endif

typedef struct ktxi_bytes {
    const uint8_t *data;
    size_t size;
} ktxi_bytes;

#define KTXI_DEFINE_ACCESS(suffix, type)                            \
    static inline type ktxi_load_##suffix(const uint8_t *at)        \
    {                                                               \
        type value;                                                 \
        memcpy(&value, at, sizeof value);                           \
        return value;                                               \
    }                                                               \
    static inline void ktxi_store_##suffix(uint8_t *at, type value) \
    {                                                               \
        memcpy(at, &value, sizeof value);                           \
    }

KTXI_DEFINE_ACCESS(u16, uint16_t)
KTXI_DEFINE_ACCESS(u32, uint32_t)
KTXI_DEFINE_ACCESS(u64, uint64_t)
KTXI_DEFINE_ACCESS(i32, int32_t)
KTXI_DEFINE_ACCESS(i64, int64_t)
KTXI_DEFINE_ACCESS(f32, float)
KTXI_DEFINE_ACCESS(f64, double)

static inline ktxi_bytes ktxi_bytes_of_string(const char *text)
{
    return (ktxi_bytes){ (const uint8_t *)text, strlen(text) };
}

static inline bool ktxi_bytes_equal(ktxi_bytes a, ktxi_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool ktxi_bytes_have_at(ktxi_bytes bytes, size_t offset, const void *expected, size_t size)
{
    return bytes.size >= offset + size && memcmp(bytes.data + offset, expected, size) == 0;
}

/* Whether `size` bytes at `offset` lie within `total`, with no overflow. */
static inline bool ktxi_range_fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return offset <= total && size <= total - offset;
}

#endif
