#include "pipeline/pack/export.h"

#include "pipeline/documents/print.h"
#include "pipeline/texture/export.h"

static ktx_status export_texture(const ktxi_opened_pak *opened, const ktxi_location *asset, bool as_png,
                                 ktxi_buffer *storage, ktxi_buffer *out, ktxi_error *error)
{
    ktx_texture_info info;
    if (ktxi_location_texture(asset, &info) != KTX_OK || info.format > KTX_FORMAT_RGBA16F)
        return ktxi_fail(error, KTX_ERR_CORRUPT, "the texture's description is malformed, or its format is unknown");

    KTXI_TRY(ktxi_opened_load(opened, asset, storage, error));
    (as_png ? ktxi_write_png : ktxi_write_ktx2)(&info, ktxi_buffer_bytes(storage), out);
    return out->failed ? ktxi_fail_memory(error) : KTX_OK;
}

static ktx_status export_document(const ktxi_opened_pak *opened, const ktxi_location *asset, ktxi_buffer *storage,
                                  ktxi_buffer *out, ktxi_error *error)
{
    ktxi_document document;
    const ktx_status status = ktxi_opened_document(opened, asset, storage, &document, error);
    if (status == KTX_OK)
        ktxi_print_document(opened->index, &asset->entry, &opened->types, &document, out);
    ktxi_document_free(KTXI_HEAP, &document);
    return status;
}

ktx_status ktxi_export_asset(const ktxi_opened_pak *opened, const ktxi_location *asset, bool as_png,
                             ktxi_consume consume, void *context, ktxi_error *error)
{
    if (asset->entry.kind == KTX_KIND_FILE)
        return ktxi_opened_stream(opened, asset, consume, context, error);

    ktxi_buffer storage = KTXI_ON_HEAP;
    ktxi_buffer out = KTXI_ON_HEAP;
    ktx_status status = asset->entry.kind == KTX_KIND_TEXTURE
                            ? export_texture(opened, asset, as_png, &storage, &out, error)
                            : export_document(opened, asset, &storage, &out, error);
    if (status == KTX_OK)
        status = consume(context, ktxi_buffer_bytes(&out), error);
    ktxi_buffer_free(&storage);
    ktxi_buffer_free(&out);
    return status;
}
