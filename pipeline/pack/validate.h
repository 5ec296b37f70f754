/* Checks every byte of a pak, and that what its index says is true. */
#ifndef KTX_PIPELINE_PACK_VALIDATE_H
#define KTX_PIPELINE_PACK_VALIDATE_H

#include "pipeline/base/pool.h"
#include "pipeline/pack/opened.h"

typedef struct ktxi_fault {
    const char *asset; /* NULL for a fault of the pak as a whole. */
    const char *message;
} ktxi_fault;

typedef struct ktxi_faults {
    ktxi_arena arena;
    KTXI_ARRAY(ktxi_fault) list;
} ktxi_faults;

/* The pak may have been opened with KTXI_PAK_ANY_SIZE. Adds to `faults`. */
void ktxi_validate(const ktxi_opened_pak *opened, ktxi_worker worker, ktxi_faults *faults);

void ktxi_faults_add(ktxi_faults *faults, const char *asset, const char *format, ...) KTXI_PRINTF(3, 4);
void ktxi_faults_free(ktxi_faults *faults);

#endif
