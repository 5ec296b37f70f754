/* Textures against libpng, and the conversions against their definitions. */
#include <math.h>
#include <png.h>
#include <stdio.h>

#include "pipeline/texture/color.h"
#include "tests/support/test.h"

typedef struct suite {
    ktx_runtime *rt;
    const char *folder;
    size_t count;
} suite;

static bool compare_with_libpng(void *context, const char *name, const char *path, ktx_handle texture)
{
    (void)name;
    suite *images = context;
    ktx_texture_info info = { 0 };
    if (ktx_texture_describe(images->rt, texture, &info) != KTX_OK)
        return true;

    uint8_t pixels[40 * 40 * 4];
    assert_ok(ktx_texture_read(images->rt, texture, 0, pixels, sizeof pixels));

    FILE *file = fopen(test_format("%s/%s", images->folder, path), "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop header = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_read_png(png, header, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_STRIP_16 | PNG_TRANSFORM_GRAY_TO_RGB, NULL);
    assert_int_equal(png_get_rowbytes(png, header), info.width * 4);
    assert_int_equal(png_get_image_height(png, header), info.height);
    for (size_t y = 0; y < info.height; y++)
        assert_memory_equal(pixels + y * info.width * 4, png_get_rows(png, header)[y], (size_t)info.width * 4);

    png_destroy_read_struct(&png, &header, NULL);
    assert_int_equal(fclose(file), 0);
    images->count++;
    return true;
}

TEST(pngsuite_matches_libpng)
{
    const char *data = getenv("KTX_TEST_DATA");
    if (!data)
        skip();

    suite images = { .folder = test_format("%s/pngsuite", data) };
    images.rt = test_mount(test_cook(images.folder, NULL), NULL);
    assert_ok(ktx_folder_list(images.rt, "", KTX_LIST_RECURSIVE, compare_with_libpng, &images));
    assert_int_equal(images.count, 160);
    ktx_runtime_destroy(images.rt);
}

TEST(srgb_follows_its_formula)
{
    for (uint32_t i = 11; i < 256; i++) {
        const float value = (float)i / 255;
        const float linear = ktxi_srgb_to_linear(value);
        assert_true(fabs(linear - pow((value + 0.055) / 1.055, 2.4)) < 1e-6);
        assert_int_equal(ktxi_quantize(ktxi_linear_to_srgb(linear), 255), i);
    }
}

TEST(every_finite_half_round_trips)
{
    for (uint16_t half = 0; half < 0x7C00; half++)
        assert_int_equal(ktxi_float_to_half(ktxi_half_to_float(half)), half);
    assert_int_equal(ktxi_float_to_half(-1), 0xBC00);
    assert_int_equal(ktxi_float_to_half(1e9F), 0x7BFF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pngsuite_matches_libpng),
        cmocka_unit_test(srgb_follows_its_formula),
        cmocka_unit_test(every_finite_half_round_trips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
