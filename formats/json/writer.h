/* Writes JSON. cJSON's printer is not used, because it loses digits. */
#ifndef KTX_FORMATS_JSON_WRITER_H
#define KTX_FORMATS_JSON_WRITER_H

#include "formats/base/buffer.h"

/* Set `out` and `pretty`, and leave the rest zero. */
typedef struct ktxi_json_writer {
    ktxi_buffer *out;
    bool pretty;
    bool needs_comma;
    bool after_key;
    uint32_t depth;
    uint32_t one_line_depth; /* Containers this deep or deeper stay on one line; 0 for none. */
} ktxi_json_writer;

/* `bracket` is one of { } [ ]. */
void ktxi_json_open(ktxi_json_writer *writer, char bracket);
void ktxi_json_open_one_line(ktxi_json_writer *writer, char bracket);
void ktxi_json_close(ktxi_json_writer *writer, char bracket);

/* Returns the writer, so that a member is one line: `ktxi_json_put_u64(ktxi_json_put_key(writer, "size"), size)`. */
ktxi_json_writer *ktxi_json_put_key(ktxi_json_writer *writer, const char *key);

/* NULL is written as null, and bytes that are not UTF-8 as U+FFFD. */
void ktxi_json_put_string(ktxi_json_writer *writer, const char *text);
void ktxi_json_put_null(ktxi_json_writer *writer);
void ktxi_json_put_bool(ktxi_json_writer *writer, bool value);
void ktxi_json_put_i64(ktxi_json_writer *writer, int64_t value);
void ktxi_json_put_u64(ktxi_json_writer *writer, uint64_t value);

/* Text that is already JSON. */
void ktxi_json_put_verbatim(ktxi_json_writer *writer, const char *json);

/* A string of 16 hexadecimal digits. */
void ktxi_json_put_hex(ktxi_json_writer *writer, uint64_t value);

/* What is not finite is written as the string "NaN", "Infinity" or "-Infinity". */
void ktxi_json_put_float(ktxi_json_writer *writer, float value);
void ktxi_json_put_double(ktxi_json_writer *writer, double value);

#endif
