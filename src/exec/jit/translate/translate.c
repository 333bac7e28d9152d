// The passes of a translation, and how a unit starts.
#include "exec/jit/translate/translator.h"

#include <string.h>

// After so many passes, it guesses no more.
enum { BOLD_PASSES = 10 };

unsigned lessons_of(const struct translator *translator, uint64_t key) {
  unsigned certain = LESSON_ESCAPES | LESSON_BITS_CHANGE | LESSON_TAG_CHANGES | LESSON_MAY_BE_TERM;
  return translator->is_cautious ? certain : (unsigned)map_get(&translator->lessons, key | 1);
}

void learn_lesson(struct translator *translator, uint64_t key, enum lesson lesson) {
  *map_slot(&translator->lessons, key | 1) |= lesson;
  translator->has_learnt = true;
}

static struct named_register *name_register(struct outline *outline, uint32_t index) {
  if (outline->numbers[index] == UINT32_MAX) {
    outline->numbers[index] = (uint32_t)outline->registers.count;
    VECTOR_PUSH(outline->registers, (struct named_register){.index = index});
  }
  return &outline->registers.at[outline->numbers[index]];
}

const struct outline *outline_of(struct translator *translator, const struct function *function) {
  uint64_t *known = map_slot(&translator->outlines, (uintptr_t)function);
  if (*known)
    return (const struct outline *)*known;
  const struct program *program = translator->exec->program;
  struct analysis *analysis = &translator->exec->analysis;
  struct outline *outline = xcalloc(1, sizeof *outline);
  *known = (uintptr_t)outline;
  const struct entry_point *entry = translator->unit->entry;
  outline->blocks =
      basic_blocks_find(translator->exec, function,
                        function == entry->function ? entry->instruction : function->entry);
  size_t bytes = (function->registers + 1) * sizeof *outline->numbers;
  outline->numbers = memset(xmalloc(bytes), 0xff, bytes);
  for (uint32_t i = 0; i < program->shapes.at[function->parameters].count; i++)
    name_register(outline, i);
  for (uint32_t i = function->entry; i < function->end; i++) {
    const struct instruction *at = &program->code.at[i];
    if (!is_compilable(translator->exec, i))
      continue;
    outline->size++;
    flow_uses(program, at, &analysis->uses);
    VECTOR_EACH (use, analysis->uses)
      name_register(outline, use->index);
    for (uint32_t each = 0; each < flow_result_count(program, at); each++) {
      struct named_register *result = name_register(outline, operand_index(at->result) + each);
      result->is_written = true;
      result->holds_scoped = at->op == OP_ALLOCA && at->flags & FLAG_SCOPED;
    }
  }
  return outline;
}

static struct pair read_input(struct translator *translator, ref frame, uint32_t index) {
  size_t offset = (frame ? 0 : MACHINE_FIELD(arguments)) + index * sizeof(struct value);
  struct node read = {.op = NODE_READ, .in = {frame}, .value = offset, .most = UINT64_MAX};
  ref bits = graph_add(translator->graph, read);
  read.value += offsetof(struct value, tag);
  return (struct pair){bits, graph_add(translator->graph, read)};
}

// Later arrivals are taken to be like this one, until that has failed.
static void expect_like(struct translator *translator, struct pair *input, struct value seen,
                        unsigned width) {
  unsigned surprises = waypoint_at(translator, translator->at)->surprises;
  node_of(translator->graph, input->bits)->most = width - 1 < 64 ? width_mask(width) : UINT64_MAX;
  if (value_is_term(seen) || surprises > 1)
    return;
  if (!seen.tag && (seen.bits || width < translator->exec->pointer_width) && !surprises) {
    leave_if(translator, is_not_zero(translator, input->tag), SERVICE_SURPRISE);
    input->tag = translator->graph->zero;
  } else {
    leave_if(translator, with(translator, TERM_SLT, input->tag, 0), SERVICE_SURPRISE);
    node_of(translator->graph, input->tag)->most = TAG_POISON - 1;
  }
}

static void start_unit(struct translator *translator, const struct entry_point *entry,
                       const struct value *registers) {
  const struct outline *outline = translator->activation->outline;
  struct exec *exec = translator->exec;
  uint32_t count = (uint32_t)outline->registers.count;
  struct context *context =
      context_new(translator, &(struct context){.block = translator->graph->block}, count);
  switch_to(translator, context);
  const uint64_t *live = live_at(translator, entry->instruction);
  uint32_t parameters = exec->program->shapes.at[entry->function->parameters].count;
  ref frame = entry->is_loop ? read_machine(translator, MACHINE_FIELD(registers), UINT64_MAX) : 0;
  context->stack_bytes = read_machine(translator, MACHINE_FIELD(stack_bytes), INT32_MAX);
  context->objects = entry->is_loop ? read_machine(translator, MACHINE_FIELD(objects), UINT64_MAX)
                                    : translator->graph->zero;
  for (uint32_t i = 0; i < count; i++) {
    const struct named_register *named = &outline->registers.at[i];
    if (named->is_written)
      VECTOR_PUSH(translator->unit->written, named->index);
    if (entry->is_loop ? register_need(translator, live, i) == NEED_VALUE : i < parameters)
      context->registers[i] = read_input(translator, frame, named->index);
    else if (entry->is_loop)
      context->registers[i].tag = number(translator, TAG_UNCHANGED);
  }
  if (!entry->is_loop)
    emit_node(translator, (struct node){.op = NODE_DEEP, .service = SERVICE_LEAVE}, true);
  check_budget(translator);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t index = outline->registers.at[i].index;
    if (register_need(translator, live, i) == NEED_VALUE && (entry->is_loop || i < parameters))
      expect_like(translator, &context->registers[i], registers[index],
                  entry->is_loop ? register_width(&exec->analysis, entry->instruction, index)
                                 : program_widths(exec->program, entry->function->parameters)[i]);
  }
}

static void make_pass(struct translator *translator, const struct entry_point *entry,
                      const struct value *registers) {
  struct unit *unit = translator->unit;
  unit->frame_states.count = unit->kept.count = unit->locals.count = unit->inlinings.count = 0;
  unit->written.count = unit->size = 0;
  translator->cells.count = translator->compiled.count = 0;
  translator->has_learnt = false;
  map_clear(&translator->room_guards);
  graph_start(translator->graph, unit);
  VECTOR_PUSH(unit->frame_states, (struct frame_state){0});
  VECTOR_PUSH(unit->inlinings, (struct inlining){.function = entry->function});
  const struct outline *outline = outline_of(translator, entry->function);
  struct activation activation = {
      .function = entry->function,
      .outline = outline,
      .starts_at_loop = entry->is_loop,
      .first_block = outline->blocks.numbers[entry->instruction - entry->function->entry]};
  translator->activation = &activation;
  translator->at = entry->instruction;
  start_unit(translator, entry, registers);
  translate_blocks(translator);
  translator->activation = NULL;
  graph_drop_idle_phis(translator->graph);
  if (!translator->has_learnt)
    graph_hoist(translator->graph, translator->exec);
  graph_mark_used(translator->graph);
  VECTOR_EACH (local, unit->locals)
    if (node_of(translator->graph, local->address)->is_used ||
        node_of(translator->graph, local->origin)->is_used)
      learn_lesson(translator, local->key, LESSON_ESCAPES);
}

void translate_entry(struct exec *exec, const struct entry_point *entry,
                     const struct value *registers, struct graph *graph, u32_vector *compiled) {
  struct translator translator = {
      .exec = exec, .graph = graph, .unit = entry->unit, .has_learnt = true};
  for (unsigned passes = 0; translator.has_learnt; passes++) {
    translator.is_cautious = passes >= BOLD_PASSES;
    make_pass(&translator, entry, registers);
  }
  MAP_EACH (known, translator.outlines) {
    struct outline *outline = (struct outline *)known->value;
    basic_blocks_free(&outline->blocks);
    free(outline->numbers);
    VECTOR_FREE(outline->registers);
    free(outline);
  }
  map_free(&translator.outlines);
  map_free(&translator.lessons);
  map_free(&translator.room_guards);
  VECTOR_FREE(translator.cells);
  *compiled = translator.compiled;
}
