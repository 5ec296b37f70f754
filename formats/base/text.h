/* UTF-8 and ASCII, with no regard for the locale. */
#ifndef KTX_FORMATS_BASE_TEXT_H
#define KTX_FORMATS_BASE_TEXT_H

#include "formats/base/buffer.h"

static inline char ktxi_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool ktxi_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ktxi_is_letter(char c)
{
    return ktxi_lower(c) >= 'a' && ktxi_lower(c) <= 'z';
}

/* The value of a hexadecimal digit, or -1. */
int ktxi_hex_value(char c);

/* These three ignore the case of ASCII letters. */
bool ktxi_same_letters(const char *a, const char *b);
bool ktxi_starts_with(const char *text, const char *prefix);
bool ktxi_ends_with(const char *text, const char *suffix);

/* Decimal digits and nothing else, within 64 bits. */
bool ktxi_parse_digits(const char *text, size_t length, uint64_t *value);

/* A control character other than a tab, or one that reorders text. */
static inline bool ktxi_drives_terminal(uint32_t code_point)
{
    const bool reorders_text =
        (code_point >= 0x202A && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
    return (code_point < ' ' && code_point != '\t') || (code_point >= 0x7F && code_point < 0xA0) || reorders_text;
}

/* The length of the well-formed character that starts `bytes`, or 0. */
size_t ktxi_utf8_decode(ktxi_bytes bytes, uint32_t *code_point);
bool ktxi_utf8_is_valid(ktxi_bytes bytes);
void ktxi_write_utf8(ktxi_buffer *buffer, uint32_t code_point);

static inline bool ktxi_utf8_is_continuation(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

/* A file's text as UTF-8 with no byte order mark. UTF-16 is converted into `storage`; UTF-8 stays in place. */
ktxi_bytes ktxi_text_decode(ktxi_bytes file, ktxi_buffer *storage);

#endif
