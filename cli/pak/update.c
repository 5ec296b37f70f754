/* The commands that take two paks: diff, patch and apply. */
#include "cli/pak/commands.h"

#include <inttypes.h>

#include "cli/arguments.h"
#include "cli/output.h"
#include "formats/base/text.h"
#include "pipeline/patch/diff.h"
#include "pipeline/patch/patch.h"

enum {
    MOST_FIELDS_SHOWN = 20,
    LONGEST_VALUE_SHOWN = 60,
    CONTEXT_SHOWN = 20
};

static const char *const change_names[] = { "added", "removed", "changed" };

/* Where to start showing two values so that their first difference is seen. */
static size_t shown_from(const char *older, const char *newer)
{
    size_t same = 0;
    while (older && newer && older[same] && older[same] == newer[same])
        same++;
    if (same < LONGEST_VALUE_SHOWN - CONTEXT_SHOWN)
        return 0;

    size_t start = same - CONTEXT_SHOWN;
    while (ktxi_utf8_is_continuation((uint8_t)older[start]))
        start--;
    return start;
}

static const char *shortened(ktxi_arena *arena, const char *value, size_t start)
{
    if (!value)
        return "(none)";

    value += start;
    size_t length = KTXI_MIN(strlen(value), LONGEST_VALUE_SHOWN);
    while (length > 0 && ktxi_utf8_is_continuation((uint8_t)value[length]))
        length--;
    return ktxi_arena_format(arena, "%s%.*s%s", start > 0 ? "..." : "", (int)length, value, value[length] ? "..." : "");
}

static void print_fields(ktxi_arena *arena, const ktxi_field_changes *fields)
{
    for (size_t i = 0; i < KTXI_MIN(fields->count, MOST_FIELDS_SHOWN); i++) {
        const ktxi_field_change *change = &fields->items[i];
        const char *owner = change->entity ? ktxi_arena_format(arena, "%s (%s): ", change->name, change->entity) : "";
        const size_t start = shown_from(change->older, change->newer);
        if (change->field[0])
            cli_line(stdout, "           %s%s: %s -> %s", owner, change->field, shortened(arena, change->older, start),
                     shortened(arena, change->newer, start));
        else
            cli_line(stdout, "           %s%s", owner, change->newer ? "added" : "removed");
    }
    if (fields->count > MOST_FIELDS_SHOWN)
        cli_line(stdout, "           and %zu more; --json has them all", fields->count - MOST_FIELDS_SHOWN);
}

static void print_diff(ktxi_diff *diff)
{
    size_t counts[KTXI_COUNT(change_names)] = { 0 };
    for (size_t i = 0; i < diff->changes.count; i++) {
        const ktxi_change *change = &diff->changes.items[i];
        counts[change->kind]++;
        cli_line(stdout, "%-8s %s", change_names[change->kind], change->path);
        print_fields(&diff->arena, &change->fields);
    }
    cli_line(stdout, "%zu added, %zu removed, %zu changed%s%s", counts[KTXI_ADDED], counts[KTXI_REMOVED],
             counts[KTXI_CHANGED], diff->types_differ ? "; the types differ" : "",
             diff->build_lists_differ ? "; the build list differs" : "");
    cli_line(stdout, "A store that matches 1 MiB chunks sends %s, in %" PRIu64 " chunk%s",
             cli_size_of(diff->download.size).text, diff->download.chunks, cli_plural(diff->download.chunks));
}

static void put_change(ktxi_json_writer *json, const ktxi_change *change)
{
    (change->fields.count > 0 ? ktxi_json_open : ktxi_json_open_one_line)(json, '{');
    ktxi_json_put_string(ktxi_json_put_key(json, "path"), change->path);
    ktxi_json_put_u64(ktxi_json_put_key(json, "old_size"), change->older_size);
    ktxi_json_put_u64(ktxi_json_put_key(json, "new_size"), change->newer_size);
    ktxi_json_open(ktxi_json_put_key(json, "fields"), '[');
    for (size_t i = 0; i < change->fields.count; i++) {
        const ktxi_field_change *field = &change->fields.items[i];
        ktxi_json_open_one_line(json, '{');
        ktxi_json_put_string(ktxi_json_put_key(json, "entity"), field->entity);
        ktxi_json_put_string(ktxi_json_put_key(json, "name"), field->name);
        ktxi_json_put_string(ktxi_json_put_key(json, "field"), field->field);
        if (field->older)
            ktxi_json_put_verbatim(ktxi_json_put_key(json, "old"), field->older);
        if (field->newer)
            ktxi_json_put_verbatim(ktxi_json_put_key(json, "new"), field->newer);
        ktxi_json_close(json, '}');
    }
    ktxi_json_close(json, ']');
    ktxi_json_close(json, '}');
}

static void print_diff_json(const ktxi_diff *diff)
{
    ktxi_json_writer json = cli_begin_json('{');
    for (size_t kind = 0; kind < KTXI_COUNT(change_names); kind++) {
        ktxi_json_open(ktxi_json_put_key(&json, change_names[kind]), '[');
        for (size_t i = 0; i < diff->changes.count; i++) {
            if (diff->changes.items[i].kind == kind)
                put_change(&json, &diff->changes.items[i]);
        }
        ktxi_json_close(&json, ']');
    }
    ktxi_json_put_bool(ktxi_json_put_key(&json, "types_changed"), diff->types_differ);
    ktxi_json_put_bool(ktxi_json_put_key(&json, "scenes_changed"), diff->build_lists_differ);
    ktxi_json_put_u64(ktxi_json_put_key(&json, "download_size"), diff->download.size);
    ktxi_json_put_u64(ktxi_json_put_key(&json, "download_chunks"), diff->download.chunks);
    cli_end_json(&json, '}');
}

int cli_diff(cli_pak_request *request)
{
    ktxi_diff diff;
    ktxi_error error;
    const ktx_status status = ktxi_diff_paks(&request->opened, &request->second, &diff, &error);
    if (status == KTX_OK && request->json)
        print_diff_json(&diff);
    else if (status == KTX_OK)
        print_diff(&diff);
    ktxi_diff_free(&diff);
    return status == KTX_OK ? CLI_DONE : cli_fault("ktx-pak", &error);
}

static int write_from_both(cli_pak_request *request, bool applies)
{
    ktxi_error error;
    if (applies && ktxi_opened_patch_attach(&request->second, &request->opened, &error) != KTX_OK)
        return cli_fault(request->second.path, &error);

    ktxi_pak_header header;
    const ktxi_worker worker = ktxi_pool_start(0);
    const ktx_status status = (applies ? ktxi_apply_patch : ktxi_make_patch)(worker, &request->opened, &request->second,
                                                                             request->output, &header, &error);
    ktxi_pool_stop(worker.pool);
    if (status != KTX_OK)
        return cli_fault(request->second.path, &error);

    const uint64_t base_id = request->opened.index->header.content_id;
    const uint64_t result_id = ktxi_pak_content_id(request->second.pak);
    if (!request->json) {
        cli_line(stdout, "%s: %s, from content %016" PRIx64 " to %016" PRIx64, request->output,
                 cli_size_of(header.file_size).text, base_id, result_id);
        return CLI_DONE;
    }

    ktxi_json_writer json = cli_begin_json('{');
    ktxi_json_put_string(ktxi_json_put_key(&json, "output"), request->output);
    ktxi_json_put_u64(ktxi_json_put_key(&json, "size"), header.file_size);
    ktxi_json_put_hex(ktxi_json_put_key(&json, "base_id"), base_id);
    ktxi_json_put_hex(ktxi_json_put_key(&json, "result_id"), result_id);
    cli_end_json(&json, '}');
    return CLI_DONE;
}

int cli_patch(cli_pak_request *request)
{
    return write_from_both(request, false);
}

int cli_apply(cli_pak_request *request)
{
    return write_from_both(request, true);
}
