/* Prints a cooked document as source JSON, with every instance expanded and every field present. */
#ifndef KTX_PIPELINE_DOCUMENTS_PRINT_H
#define KTX_PIPELINE_DOCUMENTS_PRINT_H

#include "formats/document/document.h"
#include "formats/pak/index.h"

void ktxi_print_document(const ktxi_index *index, const ktxi_pak_entry *entry, const ktxi_types *types,
                         const ktxi_document *document, ktxi_buffer *out);

#endif
