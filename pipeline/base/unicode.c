#include "pipeline/base/unicode.h"

#include <utf8proc.h>

bool ktxi_is_ascii(const char *text)
{
    uint8_t bits = 0;
    for (; *text; text++)
        bits |= (uint8_t)*text;
    return bits < 0x80;
}

static const char *keep(ktxi_arena *arena, const char *text, uint8_t *converted)
{
    const char *form = (const char *)converted;
    const char *result = form && strcmp(form, text) != 0 ? ktxi_arena_string(arena, form) : text;
    free(converted);
    return result;
}

const char *ktxi_compose(ktxi_arena *arena, const char *text)
{
    return ktxi_is_ascii(text) ? text : keep(arena, text, utf8proc_NFC((const uint8_t *)text));
}

const char *ktxi_decompose(ktxi_arena *arena, const char *text)
{
    return ktxi_is_ascii(text) ? text : keep(arena, text, utf8proc_NFD((const uint8_t *)text));
}
