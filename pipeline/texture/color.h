/* Conversions between encodings of a channel. They give the same bits on every machine. */
#ifndef KTX_PIPELINE_TEXTURE_COLOR_H
#define KTX_PIPELINE_TEXTURE_COLOR_H

#include <ktxrt/base.h>

float ktxi_srgb_to_linear(float value);
float ktxi_linear_to_srgb(float value);

/* Rounds to the nearest; what is too large becomes the largest finite half. */
uint16_t ktxi_float_to_half(float value);
float ktxi_half_to_float(uint16_t half);

/* Clamps to 0..1, and rounds to 0..`most`. */
static inline uint32_t ktxi_quantize(float value, uint32_t most)
{
    return value > 0 ? (value < 1 ? (uint32_t)(value * (float)most + 0.5F) : most) : 0;
}

#endif
