#include "pipeline/texture/cook.h"

#include "formats/texture/texture.h"
#include "pipeline/texture/color.h"
#include "pipeline/texture/image.h"

/* The key of a rule that asks for what this version cannot make; else NULL. */
static const char *unsupported_key(const ktxi_texture_settings *settings)
{
    if (settings->format > KTX_FORMAT_RGBA16F)
        return "format";
    if (settings->mips || settings->max_size > 0)
        return settings->mips ? "mips" : "max_size";
    if (settings->normal_map || settings->flip_green)
        return settings->normal_map ? "normal_map" : "flip_green";
    return settings->premultiply ? "premultiply" : settings->alpha_cutoff > 0 ? "alpha_cutoff" : NULL;
}

static float channel_at(const ktxi_image *image, size_t index)
{
    if (image->depth == KTXI_DEPTH_FLOAT)
        return ktxi_load_f32(image->pixels + index * sizeof(float));
    if (image->depth == KTXI_DEPTH_16)
        return (float)ktxi_load_u16(image->pixels + index * sizeof(uint16_t)) / UINT16_MAX;
    return (float)image->pixels[index] / UINT8_MAX;
}

/* Floats are linear light; whole numbers are as the artist saved them. */
static void convert(const ktxi_image *image, ktx_format format, bool srgb, uint8_t *out)
{
    const bool is_float = image->depth == KTXI_DEPTH_FLOAT;
    for (size_t i = 0; i < (size_t)image->width * image->height * 4; i++) {
        const bool is_color = srgb && i % 4 != 3;
        const float value = channel_at(image, i);
        if (format == KTX_FORMAT_RGBA16F)
            ktxi_store_u16(out + i * 2, ktxi_float_to_half(is_color && !is_float ? ktxi_srgb_to_linear(value) : value));
        else if (format == KTX_FORMAT_RGBA16)
            ktxi_store_u16(out + i * 2, (uint16_t)ktxi_quantize(value, UINT16_MAX));
        else if (is_float)
            out[i] = (uint8_t)ktxi_quantize(is_color ? ktxi_linear_to_srgb(value) : value, UINT8_MAX);
        else
            out[i] = image->pixels[i * 2 + 1]; /* The high byte. */
    }
}

static ktx_texture_info describe(const ktxi_image *image, const ktxi_texture_settings *settings)
{
    const bool is_float = image->depth == KTXI_DEPTH_FLOAT;
    const ktx_format format = settings->format != KTXI_FORMAT_BY_SOURCE ? settings->format
                              : is_float                                ? KTX_FORMAT_RGBA16F
                                                                        : KTX_FORMAT_RGBA8;
    const bool is_linear = format == KTX_FORMAT_RGBA16F || (format == KTX_FORMAT_RGBA16 && is_float);
    return (ktx_texture_info){
        .struct_size = sizeof(ktx_texture_info),
        .width = image->width,
        .height = image->height,
        .mip_count = 1,
        .format = format,
        .flags = settings->srgb && !is_linear ? KTX_TEXELS_SRGB : 0,
        .filter = settings->filter,
        .wrap_u = settings->wrap[0],
        .wrap_v = settings->wrap[1],
    };
}

bool ktxi_texture_cook(ktxi_bytes file, const ktxi_texture_settings *settings, ktx_texture_info *info,
                       ktxi_buffer *content, ktxi_diagnostics *diagnostics)
{
    const char *key = unsupported_key(settings);
    if (key) {
        ktxi_report(diagnostics, KTXI_ERROR, "",
                    "a rule sets \"%s\", but this version makes only rgba8, rgba16 and rgba16f textures, with their "
                    "pixels unchanged",
                    key);
        return false;
    }

    ktxi_image image;
    if (!ktxi_image_decode(file, &image, diagnostics))
        return false;
    if (image.depth == KTXI_DEPTH_16 && settings->format == KTXI_FORMAT_BY_SOURCE)
        ktxi_report(diagnostics, KTXI_WARNING, "",
                    "only the high byte of each 16-bit channel is kept; a rule with \"format\": \"rgba16\" keeps both, "
                    "and \"rgba8\" ends this warning");

    *info = describe(&image, settings);
    const size_t size = (size_t)ktxi_mip_size(info, 0);
    if (info->format == (image.depth == KTXI_DEPTH_8    ? KTX_FORMAT_RGBA8
                         : image.depth == KTXI_DEPTH_16 ? KTX_FORMAT_RGBA16
                                                        : 0)) {
        *content = (ktxi_buffer){ KTXI_HEAP, image.pixels, size, size, false };
        return true;
    }

    convert(&image, info->format, settings->srgb, ktxi_buffer_extend(content, size));
    ktxi_free(KTXI_HEAP, image.pixels);
    return true;
}
