/* Save storage in a folder. */
#ifndef KTX_RUNTIME_SAVE_DISK_H
#define KTX_RUNTIME_SAVE_DISK_H

#include <ktxrt/save.h>

#include "runtime/os/file.h"

/* Set each buffer's allocator, and the folder. */
typedef struct ktxi_disk {
    ktxi_buffer folder;
    ktxi_buffer paths[2];
    ktxi_file lock;
    ktxi_error cause; /* Of the last failure. */
} ktxi_disk;

ktx_storage ktxi_disk_storage(ktxi_disk *disk);

/* Makes the folder and its parents, durably. */
ktx_status ktxi_disk_create(ktxi_disk *disk);
void ktxi_disk_free(ktxi_disk *disk);

#endif
