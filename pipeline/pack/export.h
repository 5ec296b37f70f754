/* An asset as a file that a person or another tool can read. */
#ifndef KTX_PIPELINE_PACK_EXPORT_H
#define KTX_PIPELINE_PACK_EXPORT_H

#include "pipeline/pack/opened.h"

/* A file as it is, a document as source JSON, and a texture as KTX2 or, if `as_png`, as a picture. */
ktx_status ktxi_export_asset(const ktxi_opened_pak *opened, const ktxi_location *asset, bool as_png,
                             ktxi_consume consume, void *context, ktxi_error *error);

#endif
