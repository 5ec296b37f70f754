/* Cooks an image file into a texture. */
#ifndef KTX_PIPELINE_TEXTURE_COOK_H
#define KTX_PIPELINE_TEXTURE_COOK_H

#include "pipeline/source/settings.h"

/* `content` is empty, and takes over the pixels. False after an error. */
bool ktxi_texture_cook(ktxi_bytes file, const ktxi_texture_settings *settings, ktx_texture_info *info,
                       ktxi_buffer *content, ktxi_diagnostics *diagnostics);

#endif
