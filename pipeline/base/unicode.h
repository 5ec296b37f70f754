/* Unicode's normal forms. Each returns `text` itself where that is already in the form, or is not UTF-8. */
#ifndef KTX_PIPELINE_BASE_UNICODE_H
#define KTX_PIPELINE_BASE_UNICODE_H

#include "pipeline/base/heap.h"

const char *ktxi_compose(ktxi_arena *arena, const char *text);   /* NFC */
const char *ktxi_decompose(ktxi_arena *arena, const char *text); /* NFD */

/* Appends UTF-8 text as UTF-16. */
void ktxi_write_utf16(ktxi_buffer *out, ktxi_bytes text, bool big_endian);

#endif
