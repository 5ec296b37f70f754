/* Kept entities: who survives a switch, and what becomes of the links to and from them. */
#ifndef KTX_RUNTIME_WORLD_KEEP_H
#define KTX_RUNTIME_WORLD_KEEP_H

#include "runtime/world/world.h"

/* Marks the kept subtrees, less those that give way to a twin in the stage, whose pages are in the store. */
void ktxi_mark_survivors(ktx_world *world, const ktxi_stage *stage);

/* Pushes the survivors on the empty stack, in the order of their roots' keeping and then of the hierarchy. */
void ktxi_push_survivors(ktx_world *world);

/* Before the swap: points the survivors' links to what is torn down at the stage's entity of that UUID, or at none. */
void ktxi_rebind_survivors(ktx_world *world, const ktxi_stage *stage);

/* After it: points every link to a stage's entity that lost at the survivor of that UUID, or at none. */
void ktxi_rebind_to_survivors(ktx_world *world, const ktxi_stage *stage);

#endif
