/* The type table of a pak: every named type, with its fields' types spelt as in a source file. */
#ifndef KTX_FORMATS_TYPES_TABLE_H
#define KTX_FORMATS_TYPES_TABLE_H

#include "formats/types/types.h"

void ktxi_types_write(const ktxi_types *types, ktxi_buffer *out);

/* Fills an empty table, which keeps a copy of the bytes and is to be freed whatever the status. */
ktx_status ktxi_types_read(ktxi_types *types, ktxi_bytes bytes, ktxi_error *error);

#endif
