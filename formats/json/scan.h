/* The strict scan that runs before cJSON sees anything. It owns syntax errors, and records where each value lies.
 * It accepts RFC 8259 with comments and trailing commas. */
#ifndef KTX_FORMATS_JSON_SCAN_H
#define KTX_FORMATS_JSON_SCAN_H

#include "formats/base/array.h"
#include "formats/base/buffer.h"

enum {
    KTXI_JSON_DEPTH_LIMIT = 256
};

/* Spans stand in document order, so a container's first child is the next span. */
typedef struct ktxi_json_span {
    uint32_t begin;
    uint32_t end;
    uint32_t key;   /* The key's opening quote, for a member of an object; else 0. */
    uint32_t after; /* The first span that is not inside this one. */
} ktxi_json_span;

typedef struct ktxi_json_text {
    const ktx_allocator *allocator;
    ktxi_bytes text;
    KTXI_ARRAY(ktxi_json_span) spans;
    const char *fault; /* Why the scan failed, and where. */
    uint32_t fault_offset;
} ktxi_json_text;

/* `text` is UTF-8 and must outlast the result, which is to be freed whatever the status. */
ktx_status ktxi_json_scan(const ktx_allocator *allocator, ktxi_bytes text, ktxi_json_text *json);
void ktxi_json_text_free(ktxi_json_text *json);

/* Walks the children of a container: `for (i = parent + 1; i < spans[parent].after; i = spans[i].after)`. */
#define KTXI_JSON_EACH_SPAN(child, json, parent)                                     \
    for (uint32_t child = (parent) + 1; (child) < (json)->spans.items[parent].after; \
         (child) = (json)->spans.items[child].after)

static inline char ktxi_json_span_opener(const ktxi_json_text *json, uint32_t span)
{
    return (char)json->text.data[json->spans.items[span].begin];
}

/* The offset just past the string that opens at `quote`. */
uint32_t ktxi_json_string_end(const ktxi_json_text *json, uint32_t quote);

/* Appends the characters of that string. */
void ktxi_json_decode_string(const ktxi_json_text *json, uint32_t quote, ktxi_buffer *out);

/* Whether a span is a member whose key is the ASCII text `key`. */
bool ktxi_json_span_has_key(const ktxi_json_text *json, uint32_t span, const char *key);

/* The line and column, counted from 1 and in characters, of an offset. */
void ktxi_json_locate(ktxi_bytes text, size_t offset, uint32_t *line, uint32_t *column);

#endif
