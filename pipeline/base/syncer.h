/* Syncs a file on a thread of its own while it is still being written. Starting the writes early empties only the
 * system's cache; this empties the disk's too, so the sync at the end has little to wait for. */
#ifndef KTX_PIPELINE_BASE_SYNCER_H
#define KTX_PIPELINE_BASE_SYNCER_H

#include <stdatomic.h>

#include "runtime/os/file.h"
#include "runtime/os/thread.h"

/* Starts as zeros, and stays in place. */
typedef struct ktxi_syncer {
    ktxi_thread thread;
    ktxi_file file;
    bool has_thread;
    atomic_bool is_busy;
    ktx_status status;
    ktxi_error error;
} ktxi_syncer;

/* Does nothing while the last sync is still running, or after one has failed. */
void ktxi_syncer_start(ktxi_syncer *syncer, ktxi_file file);

/* Must come before the file is closed. The system reports a lost write only once, so its failure is the file's. */
ktx_status ktxi_syncer_wait(ktxi_syncer *syncer, ktxi_error *error);

#endif
