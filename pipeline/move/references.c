/* References are found by cooking each document, so a string that only looks like a path is left alone. */
#include "pipeline/move/plan.h"

#include "formats/base/hash.h"
#include "formats/base/text.h"

typedef struct file_edits {
    const char *path;
    uint64_t text_hash;
    ktxi_edits edits;
} file_edits;

typedef struct finder {
    ktxi_namespace old_names; /* Of the moved assets alone. Each "handle" is a place in the plan's list, plus one. */
    ktxi_move_plan *plan;
    ktxi_map places;
    const ktxi_build *build;
    const char *document; /* The one being cooked. */
    KTXI_ARRAY(file_edits) files;
    ktxi_map files_by_path; /* To their places, plus one. */
} finder;

static ktx_handle find_old_name(const ktxi_namespace *names, ktx_handle handle)
{
    return ktxi_map_get(&((const finder *)names)->places, handle);
}

static ktx_handle find_no_index(const ktxi_namespace *names, uint64_t index)
{
    (void)names, (void)index;
    return 0;
}

static bool find_old_scene(const ktxi_namespace *names, size_t index, ktxi_scene_name *scene)
{
    const ktxi_strings *assets = &((const finder *)names)->plan->assets;
    if (index >= assets->count)
        return false;

    ktxi_source source = { .path = assets->items[index] };
    ktxi_source_classify(&source);
    *scene = (ktxi_scene_name){ source.kind == KTX_KIND_SCENE ? index + 1 : 0, source.path, "" };
    return true;
}

/* NULL for a spelling that is right as it is. */
static const char *respell(finder *find, const char *spelling)
{
    ktx_handle place = 0;
    if (ktxi_path_resolve(&find->old_names, spelling, &place, NULL) != KTX_OK)
        return NULL;

    const char *old_path = find->plan->assets.items[place - 1];
    const char *path = ktxi_path_after(find->plan, old_path);
    const ktxi_source *now = ktxi_catalog_resolve(&find->build->catalog, spelling, NULL);
    const bool is_name = !strchr(spelling, '/') && !strchr(spelling, '\\') && strchr(old_path, '/');
    if (now && (is_name || strcmp(now->path, path) != 0 || strcmp(spelling, path) == 0))
        return NULL;

    const bool omits_extension = ktxi_ends_with(path, ".ktxasset") && !ktxi_ends_with(spelling, ".ktxasset");
    return ktxi_arena_text(&find->plan->arena, path, strlen(path) - (omits_extension ? strlen(".ktxasset") : 0));
}

static ktxi_edits *edits_of(finder *find, const ktxi_text *text)
{
    const char *path = text->path[0] ? text->path : find->document;
    const uint64_t key = ktxi_hash_string(path);
    if (!ktxi_map_get(&find->files_by_path, key)) {
        const file_edits file = { .path = ktxi_arena_string(&find->plan->arena, path),
                                  .text_hash = ktxi_hash(text->json.text.data, text->json.text.size) };
        KTXI_APPEND(&find->files, file);
        (void)ktxi_map_put(&find->files_by_path, key, find->files.count);
    }
    return &find->files.items[ktxi_map_get(&find->files_by_path, key) - 1].edits;
}

static void note_reference(void *context, ktxi_text *text, uint32_t offset, const char *spelling)
{
    /* A prefab that is expanded for another document has diagnostics of its own. */
    finder *find = context;
    const char *right = text->diagnostics == find->build->diagnostics ? respell(find, spelling) : NULL;
    if (!right)
        return;

    ktxi_edits *edits = edits_of(find, text);
    const uint32_t end = ktxi_json_string_end(&text->json, offset);
    KTXI_APPEND(edits, ((ktxi_edit){ offset, end, ktxi_json_quoted(&find->plan->arena, right) }));
}

static void cook_documents(finder *find, ktxi_build *build)
{
    for (size_t i = 0; i < build->sources.count && build->types.is_usable; i++) {
        const ktxi_source *source = &build->sources.items[i];
        ktxi_buffer file = KTXI_ON_HEAP;
        if (ktxi_kind_is_document(source->kind) && !source->is_map &&
            ktxi_source_load(build->project.root, source, &file, NULL, NULL) == KTX_OK) {
            ktxi_cooked_document ignored;
            find->document = ktxi_join_path(&find->plan->arena, build->project.root, source->disk_path);
            (void)ktxi_document_cook(build->document_cookers, source, ktxi_buffer_bytes(&file), &ignored,
                                     build->diagnostics);
            ktxi_cooked_document_free(&ignored);
        }
        ktxi_buffer_free(&file);
    }
}

ktx_status ktxi_rewrite_file(ktxi_move_plan *plan, const char *path, uint64_t text_hash, ktxi_edits *edits)
{
    ktxi_buffer bytes = KTXI_ON_HEAP;
    ktxi_buffer converted = KTXI_ON_HEAP;
    ktxi_error error;
    ktx_status status = ktxi_file_load(path, &bytes, &error);
    const ktxi_bytes text = ktxi_text_decode(ktxi_buffer_bytes(&bytes), &converted);
    if (status == KTX_OK && ktxi_hash(text.data, text.size) != text_hash)
        status = ktxi_fail(&error, KTX_ERR_IO, "it changed meanwhile");
    if (status == KTX_OK)
        status = ktxi_edit_file(path, ktxi_buffer_bytes(&bytes), edits, &error);
    ktxi_buffer_free(&bytes);
    ktxi_buffer_free(&converted);
    if (status != KTX_OK)
        return ktxi_report_failure(&plan->result->diagnostics, status, path,
                                   "cannot rewrite it: %s; ask for the same move again", error.text);

    plan->result->files++;
    plan->result->references += edits->count;
    return KTX_OK;
}

ktx_status ktxi_rewrite_references(ktxi_move_plan *plan, ktxi_build *build)
{
    finder find = {
        .old_names = { find_old_name, find_no_index, find_old_scene },
        .plan = plan,
        .places = KTXI_ON_HEAP,
        .build = build,
        .files_by_path = KTXI_ON_HEAP,
    };
    for (size_t i = 0; i < plan->assets.count; i++) {
        (void)ktxi_map_put(&find.places, ktxi_path_handle(plan->assets.items[i]), i + 1);
        (void)ktxi_map_put(&find.places, ktxi_path_handle(ktxi_decompose(&plan->arena, plan->assets.items[i])), i + 1);
    }

    build->catalog.on_reference = note_reference;
    build->catalog.observer = &find;
    ktxi_state_load(&build->state, NULL, build->tool, &build->sources);
    if (ktxi_build_survey(build) == KTX_OK)
        cook_documents(&find, build);

    ktx_status status = KTX_OK;
    for (size_t i = 0; i < find.files.count; i++) {
        file_edits *file = &find.files.items[i];
        if (ktxi_rewrite_file(plan, file->path, file->text_hash, &file->edits) != KTX_OK)
            status = KTX_ERR_IO;
        KTXI_RELEASE(&file->edits);
    }
    if (ktxi_rewrite_tiled_files(plan, build) != KTX_OK)
        status = KTX_ERR_IO;
    if (build->diagnostics->errors > 0)
        ktxi_report(&plan->result->diagnostics, KTXI_WARNING, build->project.root,
                    "the project had errors, which may hide references; those still resolve through the redirects");
    KTXI_RELEASE(&find.files);
    ktxi_map_free(&find.files_by_path);
    ktxi_map_free(&find.places);
    return status;
}
