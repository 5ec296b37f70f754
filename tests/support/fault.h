/* Hooks that count, and that fail one chosen allocation or read. */
#ifndef KTX_TESTS_SUPPORT_FAULT_H
#define KTX_TESTS_SUPPORT_FAULT_H

#include <stdatomic.h>

#include <ktxrt.h>

#include "formats/base/bytes.h"

typedef struct fault {
    long fail_at; /* The step that fails, from 1; 0 for none. */
    atomic_long steps;
    atomic_bool fired;
    atomic_long allocations;
    atomic_long live_blocks;
    atomic_long live_bytes;
    atomic_long reads;
    atomic_long closes;
    ktxi_bytes pak;
    ktx_allocator allocator;
} fault;

ktx_allocator fault_allocator(fault *hooks);

/* A runtime whose memory, and whose reads of `pak`, go through the hooks. */
ktx_status fault_start(fault *hooks, ktxi_bytes pak, ktx_runtime_desc desc, ktx_runtime **rt);

/* Runs `attempt` with each step failing in turn, until one runs clean, and requires that none leaks. */
void fault_sweep(void (*attempt)(fault *hooks));

#endif
