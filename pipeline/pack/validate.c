#include "pipeline/pack/validate.h"

#include <inttypes.h>

#include "formats/base/digest.h"
#include "formats/pak/manifest.h"
#include "formats/path/path.h"
#include "pipeline/source/source.h"
#include "pipeline/types/heap_writer.h"
#include "pipeline/types/value_printer.h"

typedef struct validation {
    const ktxi_opened_pak *opened;
    ktxi_faults *faults;
    const char **verdicts; /* One for each asset; NULL where it is sound. */
    ktxi_arena *arenas;    /* One for each worker. */
} validation;

void ktxi_faults_add(ktxi_faults *faults, const char *asset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const ktxi_fault fault = { asset, ktxi_arena_vformat(&faults->arena, format, arguments) };
    va_end(arguments);
    KTXI_APPEND(&faults->list, fault);
}

void ktxi_faults_free(ktxi_faults *faults)
{
    KTXI_RELEASE(&faults->list);
    ktxi_arena_free(&faults->arena);
}

typedef struct reference_check {
    ktxi_mover mover;
    ktxi_map listed;
    bool is_sound;
} reference_check;

static void check_listed(ktxi_mover *mover, ktx_handle asset, bool is_lazy)
{
    (void)is_lazy;
    reference_check *check = (reference_check *)mover;
    check->is_sound &= ktxi_map_get(&check->listed, asset) != 0;
}

static bool references_are_listed(const ktxi_opened_pak *opened, const ktxi_location *asset,
                                  const ktxi_document *document)
{
    ktxi_heap_writer scratch;
    ktxi_heap_writer_init(&scratch, NULL);
    reference_check check = { { &opened->types, document->heap, &scratch, .asset = check_listed }, KTXI_ON_HEAP, true };
    for (uint32_t i = 0; i < asset->entry.hard_count + asset->entry.lazy_count; i++)
        (void)ktxi_map_put(&check.listed, ktxi_index_reference(opened->index, &asset->entry, i), true);

    uint8_t *row = ktxi_alloc(KTXI_HEAP, KTXI_ROW_SIZE_LIMIT);
    for (size_t i = 0; i < document->columns.count; i++) {
        const ktxi_column *column = &document->columns.items[i];
        for (uint32_t j = 0; j < column->count && !column->type->is_plain; j++)
            ktxi_move_row(&check.mover, column->type, memcpy(row, ktxi_column_row(column, j), column->type->size));
    }
    ktxi_free(KTXI_HEAP, row);
    ktxi_map_free(&check.listed);
    ktxi_heap_writer_free(&scratch);
    return check.is_sound;
}

static bool uuids_are_distinct(const ktxi_document *document)
{
    ktxi_map seen = KTXI_ON_HEAP;
    for (uint32_t i = 0; i < document->entity_count; i++)
        (void)ktxi_map_put(&seen, ktxi_document_uuid(document, i), true);
    const bool are_distinct = seen.count == document->entity_count;
    ktxi_map_free(&seen);
    return are_distinct;
}

static ktx_status check_document(const ktxi_opened_pak *opened, const ktxi_location *asset, ktxi_error *error)
{
    ktxi_buffer storage = KTXI_ON_HEAP;
    ktxi_document document;
    ktx_status status = ktxi_opened_document(opened, asset, &storage, &document, error);
    if (status == KTX_OK && !references_are_listed(opened, asset, &document))
        status = ktxi_fail(error, KTX_ERR_CORRUPT, "it has a reference that the index does not list");
    if (status == KTX_OK && !uuids_are_distinct(&document))
        status = ktxi_fail(error, KTX_ERR_CORRUPT, "two of its entities have one UUID");
    if (status == KTX_OK && asset->entry.kind == KTX_KIND_DATA &&
        strcmp(document.columns.items[0].type->name, ktxi_location_label(asset)) != 0)
        status = ktxi_fail(error, KTX_ERR_CORRUPT, "its type is not the one that the index gives");
    ktxi_document_free(KTXI_HEAP, &document);
    ktxi_buffer_free(&storage);
    return status;
}

static ktx_status add_to_hash(void *hasher, ktxi_bytes bytes, ktxi_error *error)
{
    (void)error;
    ktxi_hasher_add(hasher, bytes.data, bytes.size);
    return KTX_OK;
}

static ktx_status check_asset(const ktxi_opened_pak *opened, const ktxi_location *asset, ktxi_error *error)
{
    const ktxi_pak_entry *entry = &asset->entry;
    if (!ktxi_range_fits(entry->offset, entry->stored, opened->pak->source.size))
        return ktxi_fail(error, KTX_ERR_CORRUPT, "it is cut off");

    ktxi_hasher hasher;
    ktxi_hasher_begin(&hasher);
    KTXI_TRY(ktxi_opened_stream(opened, asset, add_to_hash, &hasher, error));
    if (ktxi_hasher_hash(&hasher) != entry->content_hash)
        return ktxi_fail(error, KTX_ERR_CORRUPT, "its content does not match its hash");

    for (uint32_t i = 0; i < entry->hard_count + entry->lazy_count; i++) {
        const ktx_handle target = ktxi_index_reference(opened->index, entry, i);
        if (!ktxi_index_path_of(opened->index, target))
            return ktxi_fail(error, KTX_ERR_CORRUPT, "it refers to %016" PRIx64 ", which the pak does not have",
                             target);
    }

    ktx_texture_info info;
    if (entry->kind == KTX_KIND_TEXTURE && ktxi_location_texture(asset, &info) != KTX_OK)
        return ktxi_fail(error, KTX_ERR_CORRUPT, "the texture's description is malformed");
    return ktxi_kind_is_document(entry->kind) ? check_document(opened, asset, error) : KTX_OK;
}

static void check_asset_job(void *context, size_t index, ktxi_worker worker)
{
    const validation *work = context;
    const ktxi_location asset = ktxi_opened_asset(work->opened, (uint32_t)index);
    ktxi_error error;
    if (check_asset(work->opened, &asset, &error) != KTX_OK)
        work->verdicts[index] = ktxi_arena_string(&work->arenas[worker.index], error.text);
}

static bool padding_is_zero(const ktxi_pak *pak, uint64_t start)
{
    static const uint8_t zeros[KTXI_PAK_ALIGNMENT] = { 0 };

    uint8_t scratch[KTXI_PAK_ALIGNMENT];
    const uint8_t *bytes;
    const size_t size = (size_t)(ktxi_align(start, KTXI_PAK_ALIGNMENT) - start);
    return ktxi_pak_fetch(pak, start, size, scratch, &bytes) == KTX_OK && memcmp(bytes, zeros, size) == 0;
}

/* The blobs must fill the file in path order, so that no byte escapes a check. */
static void check_layout(const validation *work)
{
    const ktxi_opened_pak *opened = work->opened;
    uint64_t next = sizeof(ktxi_pak_header) + opened->index->header.index_size;
    const char *previous = "";
    for (uint32_t i = 0; i < opened->index->entry_count; i++) {
        const ktxi_location asset = ktxi_opened_asset(opened, i);
        const ktxi_pak_entry *entry = &asset.entry;
        const char *path = ktxi_location_path(&asset);
        if (work->verdicts[i])
            ktxi_faults_add(work->faults, path, "%s", work->verdicts[i]);
        else if (!ktxi_path_is_sound(path) || strcmp(previous, path) >= 0)
            ktxi_faults_add(work->faults, path, "its path is not allowed, or is out of order");
        else if (entry->handle != ktxi_path_handle(path) || ktxi_index_find(opened->index, entry->handle) != i + 1)
            ktxi_faults_add(work->faults, path, "its handle does not lead to it");
        else if (entry->offset > next || entry->offset % KTXI_PAK_ALIGNMENT != 0)
            ktxi_faults_add(work->faults, path, "its blob is out of place");
        else if (!padding_is_zero(opened->pak, entry->offset + entry->stored))
            ktxi_faults_add(work->faults, path, "the padding after it is damaged or cut off");

        next = KTXI_MAX(next, ktxi_align(entry->offset + entry->stored, KTXI_PAK_ALIGNMENT));
        previous = path;
    }
    if (next != opened->index->header.file_size)
        ktxi_faults_add(work->faults, NULL, "the file has bytes that belong to no asset");
}

static void check_names(const validation *work, ktxi_manifest_alias *aliases)
{
    const ktxi_index *index = work->opened->index;
    ktxi_pak_alias alias;
    for (uint32_t i = 0; ktxi_index_alias(index, i, &alias); i++) {
        aliases[i] = (ktxi_manifest_alias){ ktxi_index_string(index, alias.path), alias.handle, alias.target,
                                            (ktxi_alias_kind)alias.kind };
        const bool has_slot =
            alias.kind == KTXI_ALIAS_EXTERNAL || ktxi_index_find(index, alias.handle) == (KTXI_SLOT_ALIAS | i);
        if (!has_slot || alias.handle != ktxi_path_handle(aliases[i].path) || !ktxi_index_path_of(index, alias.target))
            ktxi_faults_add(work->faults, NULL, "the alias \"%s\" leads nowhere", aliases[i].path);
    }
    for (uint32_t i = 0; i < index->build_count; i++) {
        if (!ktxi_index_path_of(index, ktxi_index_built_scene(index, i)))
            ktxi_faults_add(work->faults, NULL, "build index %" PRIu32 " names no scene", i);
    }
}

static void check_content_id(const validation *work)
{
    const ktxi_index *index = work->opened->index;
    ktxi_manifest_alias *aliases = KTXI_HEAP_NEW(ktxi_manifest_alias, index->alias_count);
    check_names(work, aliases);

    const ktxi_manifest manifest = {
        KTXI_HEAP_NEW(ktxi_manifest_asset, index->entry_count),
        index->entry_count,
        aliases,
        index->alias_count,
        index->sections[KTXI_SECTION_BUILD_LIST],
        index->sections[KTXI_SECTION_TYPES],
    };
    for (uint32_t i = 0; i < index->entry_count; i++) {
        const ktxi_pak_entry entry = ktxi_opened_asset(work->opened, i).entry;
        const size_t count = (size_t)entry.hard_count + entry.lazy_count;
        const uint8_t *references = index->sections[KTXI_SECTION_REFERENCES].data;
        manifest.assets[i] = (ktxi_manifest_asset){
            .path = ktxi_index_string(index, entry.path),
            .kind = entry.kind,
            .hard_count = entry.hard_count,
            .references = { count > 0 ? references + entry.first_reference * sizeof(ktx_handle) : NULL,
                            count * sizeof(ktx_handle) },
            .detail = ktxi_index_detail(index, &entry),
            .shape = { .size = entry.size, .content_hash = entry.content_hash },
        };
    }
    if (ktxi_manifest_content_id(&manifest) != index->header.content_id)
        ktxi_faults_add(work->faults, NULL, "the content id does not match the index");
    ktxi_free(KTXI_HEAP, manifest.assets);
    ktxi_free(KTXI_HEAP, aliases);
}

void ktxi_validate(const ktxi_opened_pak *opened, ktxi_worker worker, ktxi_faults *faults)
{
    const uint64_t size = opened->pak->source.size;
    const uint64_t expected = opened->index->header.file_size;
    if (size != expected)
        ktxi_faults_add(faults, NULL, "the file %s: it has %" PRIu64 " bytes, and should have %" PRIu64,
                        size < expected ? "is cut off" : "is too long", size, expected);

    const size_t worker_count = ktxi_pool_size(worker.pool);
    validation work = { opened, faults, KTXI_HEAP_NEW(const char *, opened->index->entry_count),
                        KTXI_HEAP_NEW(ktxi_arena, worker_count) };
    for (size_t i = 0; i < worker_count; i++)
        work.arenas[i].allocator = KTXI_HEAP;

    ktxi_parallel(worker, opened->index->entry_count, check_asset_job, &work);
    check_layout(&work);
    check_content_id(&work);

    for (size_t i = 0; i < worker_count; i++)
        ktxi_arena_free(&work.arenas[i]);
    ktxi_free(KTXI_HEAP, work.arenas);
    ktxi_free(KTXI_HEAP, (void *)work.verdicts);
}
