/* Rewrites the headers that stb_image refuses though they are valid, or reads so that its pixels are wrong. */
#ifndef KTX_PIPELINE_TEXTURE_MEND_H
#define KTX_PIPELINE_TEXTURE_MEND_H

#include "formats/base/buffer.h"

/* Gives `file` itself, or a copy in `storage`. The file has passed its survey. */
ktxi_bytes ktxi_mend_image(ktxi_bytes file, ktxi_buffer *storage);

#endif
