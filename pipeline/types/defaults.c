/* Works out default rows. One struct's defaults may use another's, so each is made when it is first needed. */
#include "pipeline/types/compiler.h"

static void fill_row(ktxi_compiler *compiler, const ktxi_declaration *declaration)
{
    ktxi_value_parser *parser = &compiler->parser;
    const ktxi_type *type = declaration->type;
    if (type->base && type->base->field_count > 0)
        memcpy(declaration->row, parser->defaults(parser, type->base), type->base->size);

    for (uint32_t i = type->base ? type->base->field_count : 0; i < type->field_count; i++) {
        const ktxi_field *field = &type->fields[i];
        ktxi_value_reset(parser, field->type, declaration->row + field->offset);
        if (declaration->default_nodes[i])
            ktxi_parse_field(parser, declaration->default_nodes[i], field, false, declaration->row + field->offset);
    }
}

static const uint8_t *defaults_of(ktxi_value_parser *parser, const ktxi_type *type)
{
    ktxi_compiler *compiler = (ktxi_compiler *)parser;
    ktxi_declaration *declaration = &compiler->declarations.items[type->number];
    if (declaration->defaults == KTXI_FINISHED)
        return declaration->row;
    if (declaration->defaults == KTXI_UNDER_WAY || compiler->depth == KTXI_NESTING_LIMIT) {
        ktxi_text_error(declaration->text, ktxi_at_key(declaration->text, declaration->node), NULL,
                        "the defaults of \"%s\" contain themselves, or nest more than 256 deep", type->name);
        return declaration->row;
    }

    ktxi_text *outer = parser->text;
    parser->text = declaration->text;
    declaration->defaults = KTXI_UNDER_WAY;
    compiler->depth++;
    fill_row(compiler, declaration);
    compiler->depth--;
    declaration->defaults = KTXI_FINISHED;
    parser->text = outer;
    return declaration->row;
}

static void report_limit(const ktxi_declaration *declaration, const ktxi_heap_writer *heap)
{
    ktxi_text_error(declaration->text, ktxi_at_key(declaration->text, declaration->node), NULL, "the defaults %s",
                    heap->fault);
}

/* Moves the rows to a heap that holds only what they use, and in which no two share a list. */
static void settle(ktxi_compiler *compiler, const ktxi_heap_writer *draft)
{
    ktxi_types *types = compiler->types;
    ktxi_heap_writer heap;
    ktxi_heap_writer_init(&heap, NULL);
    ktxi_mover mover = { .types = types, .from = ktxi_heap_written(draft), .to = &heap };
    for (size_t i = 0; i < compiler->declarations.count; i++) {
        const ktxi_declaration *declaration = &compiler->declarations.items[i];
        const bool had_fault = heap.fault != NULL;
        ktxi_move_row(&mover, declaration->type, declaration->row);
        declaration->type->defaults = declaration->row;
        if (heap.fault && !had_fault)
            report_limit(declaration, &heap);
    }

    types->heap.strings = ktxi_arena_bytes(&types->arena, ktxi_buffer_bytes(&heap.strings));
    types->heap.lists = ktxi_arena_bytes(&types->arena, ktxi_buffer_bytes(&heap.lists));
    ktxi_heap_writer_free(&heap);
}

void ktxi_compile_defaults(ktxi_compiler *compiler, const ktxi_catalog *catalog)
{
    ktxi_heap_writer draft;
    ktxi_heap_writer_init(&draft, NULL);
    ktxi_inputs inputs = ktxi_inputs_of(catalog);
    compiler->parser.heap = &draft;
    compiler->parser.inputs = &inputs;
    compiler->parser.defaults = defaults_of;

    ktxi_declaration *declarations = compiler->declarations.items;
    for (size_t i = 0; i < compiler->declarations.count; i++)
        declarations[i].row = ktxi_arena_alloc(&compiler->types->arena, 1, declarations[i].type->size);
    for (size_t i = 0; i < compiler->declarations.count; i++) {
        const bool had_fault = draft.fault != NULL;
        if (declarations[i].role != KTX_ROLE_ENUM)
            (void)defaults_of(&compiler->parser, declarations[i].type);
        if (draft.fault && !had_fault)
            report_limit(&declarations[i], &draft);
    }
    settle(compiler, &draft);

    compiler->parser.heap = NULL;
    compiler->parser.inputs = NULL;
    ktxi_inputs_free(&inputs);
    ktxi_heap_writer_free(&draft);
}
