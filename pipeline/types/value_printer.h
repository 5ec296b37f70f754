/* Prints cooked values, and whole type tables, as source JSON that cooks to the same thing again. */
#ifndef KTX_PIPELINE_TYPES_VALUE_PRINTER_H
#define KTX_PIPELINE_TYPES_VALUE_PRINTER_H

#include "formats/json/writer.h"
#include "formats/pak/index.h"
#include "formats/types/value.h"

typedef struct ktxi_value_printer {
    ktxi_json_writer json;
    const ktxi_index *index; /* For the paths of references. */
    const ktxi_types *types;
    ktxi_heap heap;
    const uint8_t *uuids; /* Of the entities that links name. */
} ktxi_value_printer;

void ktxi_print_value(ktxi_value_printer *printer, const ktxi_type *type, const uint8_t *value);
void ktxi_print_uuid(ktxi_json_writer *json, uint64_t uuid);

/* As a .ktxtypes file. Types that `leave_out` also has, just the same, are omitted; it may be NULL. */
void ktxi_print_types(const ktxi_index *index, const ktxi_types *types, const ktxi_types *leave_out, ktxi_buffer *out);

#endif
