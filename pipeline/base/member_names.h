/* The names in an archive, as UTF-8 whatever the archive and the system. */
#ifndef KTX_PIPELINE_BASE_MEMBER_NAMES_H
#define KTX_PIPELINE_BASE_MEMBER_NAMES_H

#include <archive.h>
#include <archive_entry.h>

#include "pipeline/base/heap.h"

/* Each is NULL where there is none, or it cannot be read. They last as long as the entry and the arena. */
typedef struct ktxi_member_names {
    const char *path;
    const char *hard_link;
    const char *soft_link;
} ktxi_member_names;

/* Both come after the formats are chosen, and before the archive is opened. */
void ktxi_prepare_to_read_names(struct archive *reader);
bool ktxi_prepare_to_write_names(struct archive *writer);

ktxi_member_names ktxi_member_names_of(ktxi_arena *arena, struct archive_entry *entry);
void ktxi_name_member(struct archive *writer, struct archive_entry *entry, const char *path);

#endif
