/* Folders, and the names in them. */
#ifndef KTX_RUNTIME_OS_FOLDER_H
#define KTX_RUNTIME_OS_FOLDER_H

#include "runtime/os/file.h"

typedef struct ktxi_folder_item {
    const char *name;
    ktxi_file_info info; /* Of what a link leads to. */
    const char *fault;   /* Why there is no info, as for a dangling link; else NULL. */
    bool is_link;
} ktxi_folder_item;

typedef void (*ktxi_folder_visit)(void *context, const ktxi_folder_item *item);

/* Visits every item but "." and "..", in the system's order. */
ktx_status ktxi_folder_list(const char *path, ktxi_folder_visit visit, void *context, ktxi_error *error);

/* Creates a folder and its parents, if they are missing. */
ktx_status ktxi_folder_create(const char *path, ktxi_error *error);

/* Makes the names in a folder durable. */
ktx_status ktxi_folder_sync(const char *path, ktxi_error *error);

/* Removes a file or an empty folder. */
ktx_status ktxi_path_remove(const char *path, ktxi_error *error);

/* Atomically, over any file that is at `to`. */
ktx_status ktxi_path_rename(const char *from, const char *to, ktxi_error *error);

/* Sets the modification time to now, where that is allowed. */
void ktxi_path_touch(const char *path);

/* Follows links. */
bool ktxi_path_is_folder(const char *path);
bool ktxi_path_is_link(const char *path);

/* Appends the absolute path, with links followed, of something that exists. */
ktx_status ktxi_path_real(const char *path, ktxi_buffer *out, ktxi_error *error);

/* The length of the part before the file's name, its separator included. */
size_t ktxi_path_folder_length(const char *path);

bool ktxi_path_is_absolute(const char *path);

#endif
