/* Finds the id that a misspelt link or override was meant to name. */
#ifndef KTX_PIPELINE_DOCUMENTS_IDS_H
#define KTX_PIPELINE_DOCUMENTS_IDS_H

#include "pipeline/documents/template.h"

/* The ids that a file gives as names. */
void ktxi_collect_ids(const ktxi_text *text, ktxi_arena *arena, ktxi_strings *ids);

/* Each gives a hint that names only entities of the draft; or NULL. An override is of `prefab`, at the entity `root`.
 */
const char *ktxi_link_hint(ktxi_draft *draft, const char *path);
const char *ktxi_override_hint(ktxi_draft *draft, const char *path, const ktxi_template *prefab, uint32_t root);

#endif
