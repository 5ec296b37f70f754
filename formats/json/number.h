/* JSON numbers to and from text: exact, and the same under every locale. */
#ifndef KTX_FORMATS_JSON_NUMBER_H
#define KTX_FORMATS_JSON_NUMBER_H

#include "formats/base/buffer.h"

/* The parsers take text that is a well-formed JSON number. */

/* False, with `value` untouched, for a number with a fraction or out of bounds. "1.0" and "1e3" are whole. */
bool ktxi_number_to_i64(ktxi_bytes text, int64_t least, int64_t most, int64_t *value);
bool ktxi_number_to_u64(ktxi_bytes text, uint64_t most, uint64_t *value);

/* The nearest value; infinity where it is too large. */
double ktxi_number_to_double(ktxi_bytes text);
float ktxi_number_to_float(ktxi_bytes text);

/* The fewest digits that read back as the same finite value. */
void ktxi_write_double(ktxi_buffer *out, double value);
void ktxi_write_float(ktxi_buffer *out, float value);

#endif
