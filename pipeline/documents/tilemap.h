/* What a Tilemap's fields must be to each other, which their types cannot say. */
#ifndef KTX_PIPELINE_DOCUMENTS_TILEMAP_H
#define KTX_PIPELINE_DOCUMENTS_TILEMAP_H

#include "pipeline/documents/draft.h"

/* Reports a cell that names no tile. A map with no tiles passes, since an instance or the game may give it some. */
void ktxi_check_tilemaps(ktxi_draft *draft);

#endif
