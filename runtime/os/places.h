/* Where a game keeps its data, and locking that against other processes. */
#ifndef KTX_RUNTIME_OS_PLACES_H
#define KTX_RUNTIME_OS_PLACES_H

#include "runtime/os/file.h"

/* Each appends a folder, with no closing separator; false where the system does not say. */
bool ktxi_user_data_folder(ktxi_buffer *out);
bool ktxi_executable_folder(ktxi_buffer *out);

/* Waits for the lock, which lasts until `lock` is closed or its process ends. */
ktx_status ktxi_folder_lock(const char *path, ktxi_file *lock, ktxi_error *error);

#endif
