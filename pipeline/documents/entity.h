/* Reads entities into a draft. Each is parsed on its own, so a large scene never has a large tree. */
#ifndef KTX_PIPELINE_DOCUMENTS_ENTITY_H
#define KTX_PIPELINE_DOCUMENTS_ENTITY_H

#include "pipeline/documents/draft.h"

void ktxi_read_entity(ktxi_draft *draft, uint32_t span, uint32_t parent);

/* `array` may be NULL. Its items are taken from the spans, so the tree may have left them out. */
void ktxi_read_children(ktxi_draft *draft, const ktxi_json *array, uint32_t parent);

#endif
