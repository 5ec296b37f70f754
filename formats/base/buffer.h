/* The writer: bytes that grow. When memory is refused, `failed` is set and later writes do nothing.
 * Set `allocator` and leave the rest zero. */
#ifndef KTX_FORMATS_BASE_BUFFER_H
#define KTX_FORMATS_BASE_BUFFER_H

#include "formats/base/bytes.h"
#include "formats/base/error.h"
#include "formats/base/memory.h"

typedef struct ktxi_buffer {
    const ktx_allocator *allocator;
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} ktxi_buffer;

/* Makes room for `extra` more bytes. */
bool ktxi_buffer_reserve(ktxi_buffer *buffer, size_t extra);

/* Appends `size` bytes for the caller to fill, or returns NULL. */
uint8_t *ktxi_buffer_extend(ktxi_buffer *buffer, size_t size);

void ktxi_write(ktxi_buffer *buffer, const void *bytes, size_t size);
void ktxi_write_zeros(ktxi_buffer *buffer, size_t size);
void ktxi_write_padding(ktxi_buffer *buffer, size_t alignment);
void ktxi_write_u8(ktxi_buffer *buffer, uint8_t value);
void ktxi_write_u32(ktxi_buffer *buffer, uint32_t value);
void ktxi_write_u64(ktxi_buffer *buffer, uint64_t value);

/* The counterparts of ktxi_read_sized and ktxi_read_string. */
void ktxi_write_sized(ktxi_buffer *buffer, ktxi_bytes bytes);
void ktxi_write_string(ktxi_buffer *buffer, const char *text);

/* Text, with no terminator. */
void ktxi_write_text(ktxi_buffer *buffer, const char *text);
void ktxi_write_format(ktxi_buffer *buffer, const char *format, ...) KTXI_PRINTF(2, 3);

/* The contents as a string, which lasts until the next write; "" after a failure. */
const char *ktxi_buffer_string(ktxi_buffer *buffer);

static inline ktxi_bytes ktxi_buffer_bytes(const ktxi_buffer *buffer)
{
    return (ktxi_bytes){ buffer->data, buffer->size };
}

void ktxi_buffer_free(ktxi_buffer *buffer);

#endif
