/* Reads the actions of an event. Whether each target has the component named is checked once the file is whole. */
#ifndef KTX_PIPELINE_TYPES_EVENT_PARSER_H
#define KTX_PIPELINE_TYPES_EVENT_PARSER_H

#include "pipeline/types/value_parser.h"

void ktxi_parse_event(ktxi_value_parser *parser, const ktxi_json *node, uint8_t *slot);

#endif
