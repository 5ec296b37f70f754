/* Files. Paths are UTF-8. A failure's words give the cause alone; the caller adds the path. */
#ifndef KTX_RUNTIME_OS_FILE_H
#define KTX_RUNTIME_OS_FILE_H

#include "formats/base/buffer.h"

/* Zero is no file. */
typedef struct ktxi_file {
    intptr_t handle;
} ktxi_file;

/* Enough to tell that a file has changed: an edit can keep the size and the modification time, but not the rest. */
typedef struct ktxi_stamp {
    uint64_t size;
    int64_t modified_ns;
    int64_t changed_ns;
    uint64_t inode;
} ktxi_stamp;

typedef enum ktxi_file_type {
    KTXI_FILE_REGULAR,
    KTXI_FILE_FOLDER,
    KTXI_FILE_OTHER
} ktxi_file_type;

typedef struct ktxi_file_info {
    ktxi_file_type type;
    uint64_t device;
    ktxi_stamp stamp;
} ktxi_file_info;

static inline bool ktxi_stamp_equal(const ktxi_stamp *a, const ktxi_stamp *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool ktxi_is_same_file(const ktxi_file_info *a, const ktxi_file_info *b)
{
    return a->device == b->device && a->stamp.inode == b->stamp.inode;
}

/* Follows links. Fails with KTX_ERR_NOT_FOUND where nothing is there. */
ktx_status ktxi_path_info(const char *path, ktxi_file_info *info, ktxi_error *error);

/* Opens a regular file for reading; others may still replace or remove it. */
ktx_status ktxi_file_open(const char *path, ktxi_file *file, ktxi_file_info *info, ktxi_error *error);

/* Takes a copy of a C library descriptor. */
ktx_status ktxi_file_adopt(int32_t descriptor, ktxi_file *file, ktxi_file_info *info, ktxi_error *error);

/* Reads exactly `size` bytes, by position; safe on any thread. */
ktx_status ktxi_file_read(ktxi_file file, uint64_t offset, void *bytes, size_t size, ktxi_error *error);

/* Appends a whole file to `out`. */
ktx_status ktxi_file_load(const char *path, ktxi_buffer *out, ktxi_error *error);

void ktxi_file_close(ktxi_file *file);

typedef struct ktxi_mapping {
    ktxi_bytes bytes;
    void *base;
    size_t length;
} ktxi_mapping;

/* Maps a range at any offset, for reading. False where the system will not. */
bool ktxi_file_map(ktxi_file file, uint64_t offset, uint64_t size, ktxi_mapping *mapping);

/* Says that a range of a mapping is about to be read from end to end. */
void ktxi_mapping_prefetch(const ktxi_mapping *mapping, ktxi_bytes range);
void ktxi_mapping_close(ktxi_mapping *mapping);

#endif
