/* Mounts a pak, lists it, and reads a text file and a texture.
 *
 *     ktx-cook --init game && ktx-cook game
 *     cc first.c $(pkg-config --cflags --libs ktxrt) -o first && ./first data.pak
 */
#include <stdio.h>
#include <stdlib.h>

#include <ktxrt.h>

static bool print_asset(void *rt, const char *name, const char *path, ktx_handle asset)
{
    (void)name;
    printf("  %-8s %s\n", ktx_kind_name(ktx_asset_kind(rt, asset)), path);
    return true;
}

static ktx_status print_text(ktx_runtime *rt, const char *path)
{
    const ktx_handle file = ktx_asset_handle(rt, path);
    const size_t size = (size_t)ktx_asset_size(rt, file);
    char *text = calloc(size + 1, 1);
    const ktx_status status = text ? ktx_asset_read(rt, file, 0, text, size) : KTX_ERR_MEMORY;
    if (status == KTX_OK)
        printf("%s says: %s", path, text);
    free(text);
    return status;
}

static ktx_status print_picture(ktx_runtime *rt, const char *path)
{
    const ktx_handle texture = ktx_asset_handle(rt, path);
    ktx_texture_info info = { .struct_size = sizeof info };
    ktx_status status = ktx_texture_describe(rt, texture, &info);
    if (status != KTX_OK)
        return status;

    const size_t size = ktx_texture_mip_size(&info, 0);
    uint8_t *rgba = malloc(size);
    status = rgba ? ktx_texture_read(rt, texture, 0, rgba, size) : KTX_ERR_MEMORY;
    for (size_t i = 0; status == KTX_OK && i < (size_t)info.width * info.height; i++)
        printf("%s%s", rgba[i * 4] > 128 ? "##" : "  ", (i + 1) % info.width == 0 ? "\n" : "");
    free(rgba);
    return status;
}

int main(int argc, char **argv)
{
    ktx_runtime *rt;
    if (ktx_runtime_create(NULL, &rt) != KTX_OK ||
        ktx_pak_mount(rt, argc > 1 ? argv[1] : "data.pak", NULL, NULL) != KTX_OK) {
        (void)fprintf(stderr, "%s\n", ktx_runtime_error(rt));
        ktx_runtime_destroy(rt);
        return EXIT_FAILURE;
    }

    ktx_status status = ktx_folder_list(rt, "", KTX_LIST_RECURSIVE, print_asset, rt);
    if (status == KTX_OK)
        status = print_text(rt, "Text/Hello.txt");
    if (status == KTX_OK)
        status = print_picture(rt, "Textures/Player.png");
    if (status != KTX_OK)
        (void)fprintf(stderr, "cannot read the pak: %s\n", ktx_status_name(status));

    ktx_runtime_destroy(rt);
    return status == KTX_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
