/* Moves a file or a folder within the asset root, and mends what refers to it. */
#ifndef KTX_PIPELINE_MOVE_MOVE_H
#define KTX_PIPELINE_MOVE_MOVE_H

#include "pipeline/cook/cook.h"

typedef struct ktxi_move_result {
    size_t assets;
    size_t references;
    size_t files; /* That were rewritten. */
    ktxi_diagnostics diagnostics;
} ktxi_move_result;

/* The paths are from the asset root, or from the current folder. The diagnostics are to be freed whatever the
 * status. */
ktx_status ktxi_move(const ktxi_cook_options *options, const char *from, const char *to, ktxi_move_result *result);

#endif
