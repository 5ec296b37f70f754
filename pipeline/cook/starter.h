/* The small project that `ktx-cook --init` writes. */
#ifndef KTX_PIPELINE_COOK_STARTER_H
#define KTX_PIPELINE_COOK_STARTER_H

#include "pipeline/base/diagnostics.h"

/* Writes nothing if any of its files is already there. */
ktx_status ktxi_write_starter(const char *folder, ktxi_diagnostics *diagnostics);

#endif
