/* Cooks scenes, prefabs and data assets. */
#ifndef KTX_PIPELINE_DOCUMENTS_COOK_H
#define KTX_PIPELINE_DOCUMENTS_COOK_H

#include "pipeline/documents/draft.h"
#include "pipeline/documents/nesting.h"
#include "pipeline/documents/outline.h"
#include "pipeline/types/compile.h"

/* Serves one thread, and remembers the prefabs that it has had to expand. */
typedef struct ktxi_document_cooker {
    const ktxi_catalog *catalog;
    const ktxi_project_types *types;
    const ktxi_nesting *nesting;
    ktxi_map templates;
} ktxi_document_cooker;

typedef struct ktxi_cooked_document {
    ktxi_buffer content;
    ktxi_numbers references; /* The hard ones, then the lazy ones. */
    uint32_t hard_count;
    ktxi_inputs inputs;
    ktxi_forwards forwards;
    ktxi_strings ids; /* A prefab's own ids, and the prefabs that it instances, for hints. */
    ktxi_numbers prefabs;
    ktxi_arena arena;
} ktxi_cooked_document;

/* False where there is no result. The reason is then among the diagnostics, or in those of a prefab that this uses.
 * The result is to be freed either way. */
bool ktxi_document_cook(ktxi_document_cooker *cooker, const ktxi_source *source, ktxi_bytes file,
                        ktxi_cooked_document *out, ktxi_diagnostics *diagnostics);
void ktxi_cooked_document_free(ktxi_cooked_document *document);

#endif
