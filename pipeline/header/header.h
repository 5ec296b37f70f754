/* Writes the C header of a pak: its types as structs, their field tables, and a constant for each asset. */
#ifndef KTX_PIPELINE_HEADER_HEADER_H
#define KTX_PIPELINE_HEADER_HEADER_H

#include "pipeline/pack/opened.h"

void ktxi_write_header(const ktxi_opened_pak *opened, ktxi_buffer *out);

#endif
