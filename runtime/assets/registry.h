/* The runtime's own types: those that the game registered, and those adopted from paks. A type never changes once it
 * is added, so workers may read it. */
#ifndef KTX_RUNTIME_ASSETS_REGISTRY_H
#define KTX_RUNTIME_ASSETS_REGISTRY_H

#include "runtime/assets/native.h"

/* Both add all or nothing. */
ktx_status ktxi_registry_register(ktxi_types *registry, const ktx_type_desc *descs, size_t count, ktxi_error *error);
ktx_status ktxi_registry_adopt(ktxi_types *registry, const ktxi_types *pak, ktxi_error *error);

/* The field of a runtime type that a pak's field fills: the one of its name, or of a former name; else NULL. */
const ktxi_field *ktxi_matching_field(const ktxi_type *ours, const ktxi_field *theirs);

#endif
