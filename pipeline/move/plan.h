/* What a move takes where, and its steps. Each step is atomic, and a move that was cut short goes on when it is asked
 * for again: the redirects are recorded first, then the files move, and then references are rewritten, which until
 * then resolve through the redirects. */
#ifndef KTX_PIPELINE_MOVE_PLAN_H
#define KTX_PIPELINE_MOVE_PLAN_H

#include "pipeline/base/unicode.h"
#include "pipeline/cook/build.h"
#include "pipeline/move/edits.h"
#include "pipeline/move/move.h"

typedef struct ktxi_move_plan {
    ktxi_arena arena;
    const char *from; /* Both are from the asset root, in NFC. */
    const char *to;
    ktxi_strings assets; /* By their old paths. */
    bool is_resumed;     /* The files had moved already. */
    ktxi_move_result *result;
} ktxi_move_plan;

/* Where a path is after the move, or was before it; the same pointer for one that the move does not take. */
const char *ktxi_path_after(ktxi_move_plan *plan, const char *path);
const char *ktxi_path_before(ktxi_move_plan *plan, const char *path);

/* project_file.c: adds the redirects, and makes patterns that name the old place name the new. */
ktx_status ktxi_record_move(ktxi_move_plan *plan, ktxi_project *project);

/* references.c: for a build that was opened after the files moved. */
ktx_status ktxi_rewrite_references(ktxi_move_plan *plan, ktxi_build *build);

/* Fails, with a diagnostic, if the file's text no longer has this hash. */
ktx_status ktxi_rewrite_file(ktxi_move_plan *plan, const char *path, uint64_t text_hash, ktxi_edits *edits);

/* tiled.c: for that same build, once it is surveyed. */
ktx_status ktxi_rewrite_tiled_files(ktxi_move_plan *plan, const ktxi_build *build);

#endif
