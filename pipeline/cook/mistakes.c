/* Mistakes in how a cook is called: an output that would destroy a file, and a project file that is passed over. */
#include "pipeline/cook/build.h"

#include "formats/base/text.h"
#include "formats/path/path.h"

enum {
    HEAD_SIZE = 2 * KTXI_PATH_LIMIT
};

/* A file is taken for an earlier output where it has the extension, or the mark near its start. */
typedef struct output {
    const char *path;
    const char *what;
    const char *extension;
    const char *mark;
} output;

static bool is_file(const char *path, const ktxi_file_info *file)
{
    ktxi_file_info info;
    return path && ktxi_path_info(path, &info, NULL) == KTX_OK && ktxi_is_same_file(&info, file);
}

static bool is_input(const ktxi_build *build, const ktxi_file_info *file)
{
    const ktxi_cook_options *options = build->options;
    bool is_found = is_file(options->source, file) || is_file(build->project.path, file);
    for (size_t i = 0; i < options->bases.count; i++)
        is_found |= is_file(options->bases.items[i], file);
    for (size_t i = 0; i < options->bundles.count; i++)
        is_found |= is_file(options->bundles.items[i], file);
    return is_found;
}

static bool is_bundle(const char *path)
{
    ktxi_segment segment = { 0 };
    const bool opens = ktxi_segment_open(&segment, path);
    ktxi_segment_close(&segment);
    return opens;
}

static bool has_mark(ktxi_file file, uint64_t size, const char *mark)
{
    char head[HEAD_SIZE + 1] = "";
    return ktxi_file_read(file, 0, head, (size_t)KTXI_MIN(size, HEAD_SIZE), NULL) == KTX_OK && strstr(head, mark);
}

static void check_output(ktxi_build *build, const output *out)
{
    ktxi_file file = { 0 };
    ktxi_file_info info;
    if (!out->path || ktxi_file_open(out->path, &file, &info, NULL) != KTX_OK)
        return;

    const bool is_ours = info.stamp.size == 0 || (out->extension && ktxi_ends_with(out->path, out->extension)) ||
                         (out->mark ? has_mark(file, info.stamp.size, out->mark) : is_bundle(out->path));
    ktxi_file_close(&file);
    if (is_input(build, &info))
        ktxi_report(build->diagnostics, KTXI_ERROR, out->path, "the %s would overwrite an input; give it another name",
                    out->what);
    else if (!is_ours)
        ktxi_report(build->diagnostics, KTXI_ERROR, out->path,
                    "the %s would overwrite a file that ktx-cook did not write; remove it, or give another name",
                    out->what);
}

ktx_status ktxi_check_outputs(ktxi_build *build)
{
    const ktxi_cook_options *options = build->options;
    const output outputs[] = {
        { options->shard ? NULL : options->output, "pak", ".pak", KTXI_PAK_MAGIC },
        { options->shard ? options->output : NULL, "bundle", ".bundle", NULL },
        { options->header, "header", NULL, "Written by ktx-cook" },
        { options->depfile, "depfile", ".d", ": \\\n" },
        { options->tiled_types, "list of types", NULL, "\"id\": 1,\n    \"name\"" },
    };

    const size_t errors = build->diagnostics->errors;
    for (size_t i = 0; !options->check && i < KTXI_COUNT(outputs); i++)
        check_output(build, &outputs[i]);
    return build->diagnostics->errors == errors ? KTX_OK : KTX_ERR_ARGUMENT;
}

static bool exists(const char *path)
{
    ktxi_file_info info;
    return ktxi_path_info(path, &info, NULL) == KTX_OK;
}

void ktxi_check_project_place(ktxi_build *build)
{
    const ktxi_project *project = &build->project;
    if (project->path || project->archive)
        return;

    ktxi_arena *arena = &build->arena;
    const char *inside = ktxi_join_path(arena, project->root, KTXI_PROJECT_FILE);
    const char *above = ktxi_join_path(arena, project->root, "../" KTXI_PROJECT_FILE);
    const bool is_assets = ktxi_same_letters(ktxi_path_name(ktxi_tidy_path(arena, project->root)), "Assets");
    if (exists(inside))
        ktxi_report(build->diagnostics, KTXI_WARNING, inside,
                    "this is not read here; move it up, beside the asset folder");
    else if (is_assets && exists(above))
        ktxi_report(build->diagnostics, KTXI_WARNING, above,
                    "this is not read; to use it, cook the folder that holds it");
}
