/* Writes a pak's assets into a folder or an archive, with the types and the project file that they need to cook
 * again. */
#ifndef KTX_PIPELINE_PACK_EXTRACT_H
#define KTX_PIPELINE_PACK_EXTRACT_H

#include "pipeline/base/diagnostics.h"
#include "pipeline/pack/opened.h"

/* In a folder, an asset that cannot be written is reported and the rest still are; an archive is whole or absent.
 * Returns how many were written. */
size_t ktxi_extract(const ktxi_opened_pak *opened, const char *place, ktxi_diagnostics *diagnostics);

#endif
