/* The commands that follow references: deps and why. */
#include "cli/pak/commands.h"

#include <inttypes.h>

#include "cli/arguments.h"
#include "cli/output.h"
#include "pipeline/pack/graph.h"

enum {
    DEEPEST_INDENT = 40
};

static uint32_t entry_of(const cli_pak_request *request)
{
    return ktxi_index_find(request->opened.index, request->asset->entry.handle) - 1;
}

static void print_steps(const ktxi_steps *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        const ktxi_step *step = &steps->items[i];
        cli_line(stdout, "%*s%s%s%s", 2 * (int)KTXI_MIN(step->depth, DEEPEST_INDENT), "", step->edge.path,
                 step->edge.is_lazy ? " (lazy)" : "", step->is_repeat ? " (see above)" : "");
    }
}

static void put_steps(ktxi_json_writer *json, const ktxi_steps *steps, size_t first)
{
    ktxi_json_open(json, '[');
    for (size_t i = first; i < steps->count; i++) {
        const ktxi_step *step = &steps->items[i];
        ktxi_json_open_one_line(json, '{');
        ktxi_json_put_string(ktxi_json_put_key(json, "path"), step->edge.path);
        ktxi_json_put_hex(ktxi_json_put_key(json, "handle"), step->edge.handle);
        ktxi_json_put_bool(ktxi_json_put_key(json, "lazy"), step->edge.is_lazy);
        ktxi_json_put_u64(ktxi_json_put_key(json, "depth"), step->depth);
        ktxi_json_put_string(ktxi_json_put_key(json, "from"), step->from);
        ktxi_json_close(json, '}');
    }
    ktxi_json_close(json, ']');
}

/* Quotes and backslashes are escaped; and a label reads "&...;" as an entity. */
static const char *for_graphviz(ktxi_arena *arena, const char *path)
{
    ktxi_buffer text = KTXI_ON_HEAP;
    for (const char *at = path; *at; at++) {
        ktxi_write_text(&text, *at == '"' || *at == '\\' ? "\\" : "");
        ktxi_write_u8(&text, (uint8_t)*at);
        ktxi_write_text(&text, *at == '&' ? "amp;" : "");
    }
    const char *name = ktxi_arena_string(arena, ktxi_buffer_string(&text));
    ktxi_buffer_free(&text);
    return name;
}

static void print_graph(const ktxi_steps *tree, bool reverse)
{
    ktxi_arena arena = KTXI_ON_HEAP;
    cli_line(stdout, "digraph assets {");
    cli_line(stdout, "    rankdir=LR;");
    cli_line(stdout, "    node [shape=box];");
    cli_line(stdout, "    \"%s\" [style=bold];", for_graphviz(&arena, tree->items[0].edge.path));
    for (size_t i = 1; i < tree->count; i++) {
        const ktxi_step *step = &tree->items[i];
        cli_line(stdout, "    \"%s\" -> \"%s\"%s;", for_graphviz(&arena, reverse ? step->edge.path : step->from),
                 for_graphviz(&arena, reverse ? step->from : step->edge.path),
                 step->edge.is_lazy ? " [style=dashed]" : "");
    }
    cli_line(stdout, "}");
    ktxi_arena_free(&arena);
}

int cli_deps(cli_pak_request *request)
{
    ktxi_steps tree = ktxi_reference_tree(request->opened.index, entry_of(request), request->reverse);
    if (request->json) {
        ktxi_json_writer json = cli_begin_json('{');
        ktxi_json_put_string(ktxi_json_put_key(&json, "path"), ktxi_location_path(request->asset));
        put_steps(ktxi_json_put_key(&json, request->reverse ? "users" : "deps"), &tree, 1);
        cli_end_json(&json, '}');
    } else if (request->dot) {
        print_graph(&tree, request->reverse);
    } else {
        print_steps(&tree);
    }
    KTXI_RELEASE(&tree);
    return CLI_DONE;
}

int cli_why(cli_pak_request *request)
{
    int64_t build_index;
    ktxi_steps chain = ktxi_reference_chain(request->opened.index, entry_of(request), &build_index);
    if (request->json) {
        ktxi_json_writer json = cli_begin_json('{');
        ktxi_json_put_string(ktxi_json_put_key(&json, "path"), ktxi_location_path(request->asset));
        ktxi_json_put_bool(ktxi_json_put_key(&json, "reached"), build_index >= 0);
        put_steps(ktxi_json_put_key(&json, "chain"), &chain, 0);
        cli_end_json(&json, '}');
    } else {
        if (build_index >= 0)
            cli_line(stdout, "From scene %" PRId64 " of the build list:", build_index);
        else
            cli_line(stdout, "No scene of the build list reaches it; under --strip it ships only if \"keep\" does.");
        print_steps(&chain);
    }
    KTXI_RELEASE(&chain);
    return CLI_DONE;
}
