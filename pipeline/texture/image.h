/* Decoding an image file to RGBA, the right way up. */
#ifndef KTX_PIPELINE_TEXTURE_IMAGE_H
#define KTX_PIPELINE_TEXTURE_IMAGE_H

#include "pipeline/base/diagnostics.h"

typedef enum ktxi_depth {
    KTXI_DEPTH_8,
    KTXI_DEPTH_16,
    KTXI_DEPTH_FLOAT
} ktxi_depth;

typedef struct ktxi_image {
    uint32_t width;
    uint32_t height;
    ktxi_depth depth;
    uint8_t *pixels; /* From the tools' heap. */
} ktxi_image;

static inline size_t ktxi_pixel_size(ktxi_depth depth)
{
    return (size_t)4 << depth;
}

/* Keeps the depth that the file has. False, after an error, for a file that is damaged or not an image. */
bool ktxi_image_decode(ktxi_bytes file, ktxi_image *image, ktxi_diagnostics *diagnostics);

#endif
