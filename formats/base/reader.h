/* The checked reader. Reading past the end yields zeros and sets `failed`, so one test after a run of reads serves. */
#ifndef KTX_FORMATS_BASE_READER_H
#define KTX_FORMATS_BASE_READER_H

#include "formats/base/bytes.h"

typedef struct ktxi_reader {
    ktxi_bytes bytes;
    size_t at;
    bool failed;
} ktxi_reader;

static inline size_t ktxi_reader_remaining(const ktxi_reader *reader)
{
    return reader->bytes.size - reader->at;
}

/* `count` items of `size` bytes, in place. */
ktxi_bytes ktxi_read_items(ktxi_reader *reader, uint64_t count, size_t size);

/* Copies a struct whose layout is the file's. */
void ktxi_read_into(ktxi_reader *reader, void *record, size_t size);

uint8_t ktxi_read_u8(ktxi_reader *reader);
uint32_t ktxi_read_u32(ktxi_reader *reader);
uint64_t ktxi_read_u64(ktxi_reader *reader);

/* A 32-bit count of things that each take at least `least_size` bytes; 0 if that many cannot follow. */
uint32_t ktxi_read_count(ktxi_reader *reader, size_t least_size);

/* A 32-bit size, then that many bytes. */
ktxi_bytes ktxi_read_sized(ktxi_reader *reader);

/* A string with its terminator, in place; "" on failure. */
const char *ktxi_read_string(ktxi_reader *reader);

void ktxi_read_padding(ktxi_reader *reader, size_t alignment);

#endif
