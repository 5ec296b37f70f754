/* ktx-pak list. */
#include "cli/pak/commands.h"

#include <inttypes.h>

#include "cli/arguments.h"
#include "cli/output.h"
#include "pipeline/pack/graph.h"

void cli_json_asset(ktxi_json_writer *json, const ktxi_location *asset)
{
    const ktxi_pak_entry *entry = &asset->entry;
    ktxi_json_put_string(ktxi_json_put_key(json, "path"), ktxi_location_path(asset));
    ktxi_json_put_hex(ktxi_json_put_key(json, "handle"), entry->handle);
    ktxi_json_put_string(ktxi_json_put_key(json, "kind"), ktx_kind_name(entry->kind));
    ktxi_json_put_u64(ktxi_json_put_key(json, "size"), entry->size);
    ktxi_json_put_u64(ktxi_json_put_key(json, "stored"), ktxi_entry_payload(entry));
    ktxi_json_put_u64(ktxi_json_put_key(json, "offset"), entry->offset);
    ktxi_json_put_string(ktxi_json_put_key(json, "codec"), ktxi_codec_name((ktxi_codec)entry->codec));
    ktxi_json_put_hex(ktxi_json_put_key(json, "hash"), entry->content_hash);

    ktxi_edges list = ktxi_references_of(&asset->pak->index, ktxi_index_find(&asset->pak->index, entry->handle) - 1);
    ktxi_json_open(ktxi_json_put_key(json, "deps"), '[');
    for (size_t i = 0; i < list.count; i++)
        ktxi_json_put_string(json, list.items[i].path);
    ktxi_json_close(json, ']');
    KTXI_RELEASE(&list);
}

static void print_list_json(const ktxi_opened_pak *opened)
{
    ktxi_json_writer json = cli_begin_json('[');
    for (uint32_t i = 0; i < opened->index->entry_count; i++) {
        const ktxi_location asset = ktxi_opened_asset(opened, i);
        ktxi_json_open_one_line(&json, '{');
        cli_json_asset(&json, &asset);
        ktxi_json_close(&json, '}');
    }
    cli_end_json(&json, ']');
}

/* completion.bash counts on the column of the path. */
static void print_list(const ktxi_opened_pak *opened)
{
    for (uint32_t i = 0; i < opened->index->entry_count; i++) {
        const ktxi_location asset = ktxi_opened_asset(opened, i);
        cli_line(stdout, "%016" PRIx64 "  %-7s  %8s  %8s  %s", asset.entry.handle, ktx_kind_name(asset.entry.kind),
                 cli_size_of(asset.entry.size).text, cli_size_of(ktxi_entry_payload(&asset.entry)).text,
                 ktxi_location_path(&asset));
    }
}

int cli_list(cli_pak_request *request)
{
    (request->json ? print_list_json : print_list)(&request->opened);
    return CLI_DONE;
}
