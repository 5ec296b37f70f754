/* XXH3, compiled once. */
#ifndef KTX_FORMATS_BASE_HASH_H
#define KTX_FORMATS_BASE_HASH_H

#include <ktxrt/base.h>

uint64_t ktxi_hash(const void *bytes, size_t size);
uint64_t ktxi_hash_string(const char *text);

/* XXH3-64 of the two numbers as sixteen little-endian bytes. */
uint64_t ktxi_hash_pair(uint64_t first, uint64_t second);

/* A cheap one-to-one mix, for spreading keys over a table. */
static inline uint64_t ktxi_scramble(uint64_t key)
{
    key = (key ^ (key >> 32)) * UINT64_C(0x9E3779B97F4A7C15);
    return key ^ (key >> 29);
}

#endif
