/* Does a ktx_saves's work on its storage: under the lock, and in the background where asked. */
#ifndef KTX_RUNTIME_SAVE_WRITER_H
#define KTX_RUNTIME_SAVE_WRITER_H

#include "formats/base/list.h"
#include "runtime/os/thread.h"
#include "runtime/save/disk.h"
#include "runtime/save/slot.h"

typedef struct ktxi_save_writer {
    const ktx_allocator *allocator;
    ktx_storage storage;
    ktxi_disk disk; /* Its folder is empty with a storage hook. */

    ktxi_mutex lock;
    ktxi_condition changed;
    ktxi_thread thread;
    ktxi_list queue; /* A write that has failed stays here, to be tried again. */
    bool has_thread;

    bool is_closing;
} ktxi_save_writer;

void ktxi_save_writer_init(ktxi_save_writer *writer, const ktx_allocator *allocator);
void ktxi_save_writer_close(ktxi_save_writer *writer);

/* Waits for the background, then locks the storage. A missing folder is KTX_ERR_NOT_FOUND. */
ktx_status ktxi_save_writer_begin(ktxi_save_writer *writer);
void ktxi_save_writer_end(ktxi_save_writer *writer);

/* Both take over `file`, and replace any write of the same stem that still waits. */
ktx_status ktxi_save_writer_write(ktxi_save_writer *writer, const ktxi_stem *stem, ktxi_buffer *file);
ktx_status ktxi_save_writer_queue(ktxi_save_writer *writer, const ktxi_stem *stem, ktxi_buffer *file);
void ktxi_save_writer_forget(ktxi_save_writer *writer, const ktxi_stem *stem);

ktx_status ktxi_save_writer_status(ktxi_save_writer *writer);

/* Tries the failed writes again, and waits for all. */
ktx_status ktxi_save_writer_flush(ktxi_save_writer *writer);

/* Why the storage last failed; the background must be idle. */
const char *ktxi_save_writer_cause(const ktxi_save_writer *writer, ktx_status status);

#endif
