/* Writes a cooked texture as a file that other programs read. */
#ifndef KTX_PIPELINE_TEXTURE_EXPORT_H
#define KTX_PIPELINE_TEXTURE_EXPORT_H

#include "formats/texture/texture.h"

/* KTX 2.0, with no supercompression. */
void ktxi_write_ktx2(const ktx_texture_info *info, ktxi_bytes content, ktxi_buffer *out);

/* The largest mip, at eight bits a channel. */
void ktxi_write_png(const ktx_texture_info *info, ktxi_bytes content, ktxi_buffer *out);

#endif
