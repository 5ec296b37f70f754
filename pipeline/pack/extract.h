/* Writes a pak's assets into a folder, with the types and the project file that they need to cook again. */
#ifndef KTX_PIPELINE_PACK_EXTRACT_H
#define KTX_PIPELINE_PACK_EXTRACT_H

#include "pipeline/base/diagnostics.h"
#include "pipeline/pack/opened.h"

/* Never writes outside `folder`, whatever the index says and whatever links lie in the folder. An asset that cannot
 * be written is reported, and the rest still are. Returns how many were. */
size_t ktxi_extract(const ktxi_opened_pak *opened, const char *folder, ktxi_diagnostics *diagnostics);

#endif
