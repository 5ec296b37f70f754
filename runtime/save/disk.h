/* Save storage in a folder. */
#ifndef KTX_RUNTIME_SAVE_DISK_H
#define KTX_RUNTIME_SAVE_DISK_H

#include <ktxrt/save.h>

#include "runtime/os/file.h"

/* Set each buffer's allocator. */
typedef struct ktxi_disk {
    ktxi_buffer folder;
    ktxi_buffer paths[2];
    ktxi_file lock;
    ktxi_error cause; /* Of the last failure. */
} ktxi_disk;

ktx_storage ktxi_disk_storage(ktxi_disk *disk);

/* As ktx_saves_open says. Each name may be NULL. */
ktx_status ktxi_disk_choose_folder(ktxi_disk *disk, const char *folder, const char *company, const char *game);

/* Makes the folder and its parents, durably. */
ktx_status ktxi_disk_create(ktxi_disk *disk);
void ktxi_disk_free(ktxi_disk *disk);

#endif
