// Emits a routine's blocks, and the ways between them. Their labels are in the blocks' order.
#include "frontends/x86/emit/emission.h"

#include <string.h>

uint32_t shape_of_parts(struct program *program, struct parts parts) {
  uint32_t widths[PART_COUNT], count = 0;
  PARTS_EACH(part, parts)
  widths[count++] = part_width(part);
  return program_shape(program, widths, count);
}

operand home_of(struct emission *emission, enum part part) {
  if (!emission->homes[part])
    emission->homes[part] = emit_register(&emission->emitter) + 1;
  return emission->homes[part] - 1;
}

void emit_from(struct emission *emission, uint32_t place) {
  const struct routine *routine = emission->routine;
  emission->emitter.location =
      routine->is_door || routine->is_fragment
          ? emission->location
          : link_location(emission->link, routine->image, routine->image->range.start + place,
                          emission->name);
}

operand room_for_results(struct emission *emission, uint32_t count) {
  if (count > emission->result_room) {
    emission->results = emit_registers(&emission->emitter, count);
    emission->result_room = count;
  }
  return emission->results;
}

static ref update_of(const struct emission *emission, enum part part) {
  BLOCK_UPDATES(update, emission->routine, emission->block)
  if (update->part == part)
    return update->value;
  return 0;
}

// As the block ends.
static operand final_value(struct emission *emission, enum part part) {
  ref value = part == STACK_ARGUMENTS ? emission->block->subjects[1] : update_of(emission, part);
  if (value)
    return emitted_operand(emission, value);
  return parts_have(emission->block->clobbers, part) ? emit_number(&emission->emitter, 0)
                                                     : home_of(emission, part);
}

static bool is_read_later(const struct emission *emission, enum part part, struct parts pending) {
  BLOCK_UPDATES(update, emission->routine, emission->block) {
    const struct node *node = node_at(emission->graph, update->value);
    if (node->kind == NODE_ENTRY && node->value == part && parts_have(pending, update->part))
      return true;
  }
  return emission->last_reads[part] > emission->block->end;
}

// All at once: a register that is still to be read waits, or else its value is moved aside.
static void emit_updates(struct emission *emission, struct parts kept) {
  struct emitter *emitter = &emission->emitter;
  struct parts pending = {0};
  BLOCK_UPDATES(update, emission->routine, emission->block)
  if (parts_have(kept, update->part) && emission->destinations[update->value] != update->part + 1)
    parts_add(&pending, update->part);
  for (bool is_stuck = false; !parts_are_empty(pending);) {
    struct parts done = {0};
    PARTS_EACH(part, pending) {
      bool waits = is_read_later(emission, part, parts_without(pending, done));
      if (waits && !is_stuck)
        continue;
      if (waits) {
        operand aside = new_temporary(emitter);
        emit_move(emitter, part_width(part), aside, home_of(emission, part));
        emission->entries[part] = aside + 1;
      }
      emit_move(emitter, part_width(part), home_of(emission, part),
                emitted_operand(emission, update_of(emission, part)));
      parts_add(&done, part);
      is_stuck = false;
    }
    is_stuck = parts_are_empty(done);
    pending = parts_without(pending, done);
  }
}

static void pass_parts(struct emission *emission, struct parts parts) {
  PARTS_EACH(part, parts)
  emit_pass(&emission->emitter, final_value(emission, part), part_width(part));
}

static void derive_half(struct emission *emission, enum part part, operand whole,
                        struct parts live) {
  if (half_of(part) != PART_COUNT && parts_have(live, half_of(part)))
    emit(&emission->emitter, (struct instruction){.op = OP_TRUNCATE,
                                                  .width = 32,
                                                  .extra = 64,
                                                  .result = home_of(emission, half_of(part)),
                                                  .a = whole});
}

// Returns whether the block goes on after it.
static bool emit_machine_call(struct emission *emission, const struct call_plan *plan) {
  struct emitter *emitter = &emission->emitter;
  const struct block *block = emission->block;
  struct parts live = block->after[emission->variant].live;
  struct instruction call = {.op = OP_CALL, .flags = block->is_tail_call ? FLAG_TAIL : 0};
  if (block->callee) {
    call.a = link_function(emission->link, block->callee->address, plan->variant);
  } else {
    call.flags |= FLAG_INDIRECT;
    call.a = emitted_operand(emission, block->subjects[0]);
    if (plan->variant == VARIANT_FULL)
      call.a = emit_with(emitter, OP_ADD, 64, call.a, FUNCTION_STRIDE);
    emission->link->uses_rare_results |= plan->variant == VARIANT_FULL;
  }
  pass_parts(emission, plan->parameters);
  call = emit_with_arguments(emitter, call, shape_of_parts(emitter->program, plan->results));
  uint32_t count = emitter->program->shapes.at[call.extra].count;
  operand result = call.result = count == 1 ? home_of(emission, parts_next(plan->results, 0))
                                            : room_for_results(emission, count);
  emit(emitter, call);
  if (block->pad)
    emit_unwind(emitter, block->pad);
  PARTS_EACH(part, plan->results) {
    if (count > 1 && parts_have(live, part))
      emit_move(emitter, part_width(part), home_of(emission, part), result);
    derive_half(emission, part, result, live);
    result += operand_register(1);
  }
  bool returns = block->edge_count && (!block->callee || block->callee->returns);
  if (returns && !(block->callee && block->callee->defines.words[0] & block->trusted))
    return true;
  emit_unsupported(emitter,
                   returns ? "a function that changes its caller's frame pointer" : NEVER_RETURNS);
  return false;
}

// Covering a side's first instruction must show that the side was taken, so each gets a jump of its
// own unless it is its target's only way in.
static void emit_choice(struct emission *emission, const uint32_t *ways_in) {
  struct emitter *emitter = &emission->emitter;
  const struct block *block = emission->block;
  struct map stubs = {0};
  struct switch_case *cases = xcalloc(block->edge_count, sizeof *cases), *next = cases;
  BLOCK_EDGES(edge, emission->routine, block) {
    label target = emission->first_label + edge->block;
    uint64_t *stub = ways_in[edge->block] > 1 ? map_slot(&stubs, target) : NULL;
    if (stub && !*stub)
      *stub = emit_label(emitter);
    *next++ = (struct switch_case){edge->value, stub ? (label)*stub : target};
  }
  operand subject = emitted_operand(emission, block->subjects[0]);
  unsigned width = width_of(emission->graph, block->subjects[0]);
  if (block->exit == EXIT_SWITCH)
    emit_switch(emitter, width, subject, cases, block->edge_count - 1, next[-1].target);
  else
    emit_branch(emitter, block->op, width, subject, emitted_operand(emission, block->subjects[1]),
                cases[0].target, next[-1].target);
  MAP_EACH (stub, stubs) {
    emit_place(emitter, (label)stub->value);
    emit_jump(emitter, (label)stub->key);
  }
  map_free(&stubs);
  free(cases);
}

// Returns the parts that are kept in their registers.
static struct parts plan_block(struct emission *emission, struct call_plan *plan) {
  const struct block *block = emission->block;
  struct parts kept = block->after[emission->variant].live, passed = {0};
  if (block->exit == EXIT_CALL) {
    *plan = plan_call(block, block->after[emission->variant]);
    kept = plan->kept.live;
    passed = plan->parameters;
  } else if (block->exit == EXIT_RETURN) {
    passed = kept;
    kept = (struct parts){0};
  }
  memset(emission->entries, 0, sizeof emission->entries);
  memset(emission->last_reads, 0, sizeof emission->last_reads);
  note_use(emission, block->subjects[0], block->end + 1);
  note_use(emission, block->subjects[1], block->end + 1);
  BLOCK_UPDATES(update, emission->routine, block) {
    if (parts_have(passed, update->part) || parts_have(kept, update->part))
      note_use(emission, update->value, block->end + parts_have(passed, update->part));
    if (parts_have(kept, update->part) && node_is_computed(emission->graph, update->value))
      emission->destinations[update->value] = (uint8_t)(update->part + 1);
  }
  return kept;
}

static void free_temporaries(struct emission *emission) {
  const struct block *block = emission->block;
  while (emission->scratch.count)
    VECTOR_PUSH(emission->spare, VECTOR_POP(emission->scratch));
  for (ref at = block->first; at < block->end; at++)
    if (emission->last_uses[at] >= block->end && !emission->destinations[at] &&
        node_has_register(emission, at))
      VECTOR_PUSH(emission->spare, emission->operands[at]);
}

static void emit_block(struct emission *emission, const uint32_t *ways_in, uint32_t following) {
  struct emitter *emitter = &emission->emitter;
  const struct block *block = emission->block;
  struct call_plan plan = {0};
  struct parts kept = plan_block(emission, &plan);
  uint32_t start = emit_position(emitter);
  emit_nodes(emission);
  emit_from(emission, block->place);
  emit_updates(emission, kept);
  if (block->role == ROLE_PAST_TABLE || block->role == ROLE_TERMINATE)
    emitter->location = 0;
  if (block->exit == EXIT_BRANCH || block->exit == EXIT_SWITCH) {
    emit_choice(emission, ways_in);
  } else if (block->exit == EXIT_RETURN && emission->routine->is_fragment) {
    if (following)
      emit_jump(emitter, emission->end);
  } else if (block->exit == EXIT_RETURN) {
    emit_return_check(emission);
    pass_parts(emission, block->after[emission->variant].live);
    emit(emitter, emit_with_arguments(emitter, (struct instruction){.op = OP_RETURN}, 0));
  } else if (block->exit == EXIT_TRAP) {
    emit_fault(emitter, FINDING_ABORT, "the program runs an instruction that traps");
  } else if (block->exit == EXIT_UNSUPPORTED) {
    emit_unsupported(emitter, block->why);
  } else if (block->exit == EXIT_JUMP || emit_machine_call(emission, &plan)) {
    uint32_t target = emission->routine->edges.at[block->first_edge].block;
    if (target != following || (emit_position(emitter) == start && block->role != ROLE_START))
      emit_jump(emitter, emission->first_label + target);
  }
  free_temporaries(emission);
}

static int compare_blocks(const void *left, const void *right, void *context) {
  const struct block *a = (const struct block *)context + *(const uint32_t *)left;
  const struct block *b = (const struct block *)context + *(const uint32_t *)right;
  bool is_a_late = a->role == ROLE_PAD || a->role == ROLE_TERMINATE;
  if (is_a_late != (b->role == ROLE_PAD || b->role == ROLE_TERMINATE))
    return is_a_late ? 1 : -1;
  if (a->address != b->address)
    return a->address < b->address ? -1 : 1;
  return (int)a->role - (int)b->role;
}

static void emit_blocks(struct emission *emission) {
  const struct routine *routine = emission->routine;
  uint32_t *ways_in = xcalloc(routine->blocks.count, sizeof *ways_in);
  uint32_t *order = xcalloc(routine->blocks.count, sizeof *order), count = 0;
  emission->first_label = (label)emission->emitter.labels.count;
  for (uint32_t i = 0; i < routine->blocks.count; i++) {
    const struct block *block = &routine->blocks.at[i];
    emit_label(&emission->emitter);
    if (block->is_reached)
      order[count++] = i;
    BLOCK_EDGES(edge, routine, block)
    ways_in[edge->block] += block->is_reached;
  }
  qsort_r(order + 1, count - 1, sizeof *order, compare_blocks, routine->blocks.at);
  for (size_t i = 0; i < count; i++) {
    emission->block = &routine->blocks.at[order[i]];
    emit_place(&emission->emitter, emission->first_label + order[i]);
    emit_block(emission, ways_in, i + 1 < count ? order[i + 1] : 0);
  }
  free(order);
  free(ways_in);
}

static struct emission start_emission(struct machine_link *link, const struct routine *routine,
                                      enum variant variant, struct emitter emitter) {
  size_t count = routine->graph.nodes.count;
  struct emission emission = {.emitter = emitter,
                              .link = link,
                              .routine = routine,
                              .graph = &routine->graph,
                              .variant = variant,
                              .marks = xcalloc(count, 1),
                              .operands = xcalloc(count, sizeof(operand)),
                              .last_uses = xcalloc(count, sizeof(ref)),
                              .destinations = xcalloc(count, 1)};
  emission.emitter.result_register = new_temporary;
  VECTOR_EACH (block, routine->blocks)
    if (block->is_reached)
      mark_block(routine, block, variant, emission.marks);
  plan_frame(&emission);
  return emission;
}

static void emission_free(struct emission *emission) {
  VECTOR_FREE(emission->spare);
  VECTOR_FREE(emission->scratch);
  free(emission->marks);
  free(emission->operands);
  free(emission->last_uses);
  free(emission->destinations);
}

void emit_routine(struct machine_link *link, uint32_t function, struct routine *routine,
                  enum variant variant) {
  struct program *program = link->program;
  struct emission emission =
      start_emission(link, routine, variant, (struct emitter){.program = program});
  emission.name = program->functions.at[function].name;
  emit_open(&emission.emitter, function);
  struct parts parameters = routine_parameters(routine, variant);
  PARTS_EACH(part, parameters)
  home_of(&emission, part);
  emit_from(&emission, (uint32_t)(routine->address - routine->image->range.start));
  PARTS_EACH(part, parameters)
  if (routine->is_door)
    derive_half(&emission, part, home_of(&emission, part), routine->variants[variant].reads.live);
  program->functions.at[function].stack_bytes = emit_frame(&emission);
  emit_blocks(&emission);
  emit_end(&emission.emitter);
  emitter_free(&emission.emitter);
  emission_free(&emission);
}

// A part's register is taken before any temporary is, since a loop may come back to where that
// temporary is written.
static void give_homes(struct emission *emission) {
  struct parts live = {0};
  VECTOR_EACH (block, emission->routine->blocks)
    parts_grow(&live, block->before[emission->variant].live);
  PARTS_EACH(part, live)
  if (emission->spare.count)
    emission->homes[part] = VECTOR_POP(emission->spare) + 1;
  PARTS_EACH(part, emission->routine->blocks.at[0].before[emission->variant].live)
  emit_move(&emission->emitter, part_width(part), home_of(emission, part),
            emit_number(&emission->emitter, 0));
}

void emit_fragment(struct machine_link *link, struct routine *routine, struct emitter *emitter,
                   u32_vector *spare) {
  struct emission emission = start_emission(link, routine, VARIANT_PLAIN, *emitter);
  VECTOR_EACH (each, *spare)
    VECTOR_PUSH(emission.spare, *each);
  emission.emitter.busy = UINT64_MAX;
  emission.location = emitter->location;
  emission.end = emit_label(&emission.emitter);
  give_homes(&emission);
  operand mark = emit_fragment_frame(&emission);
  emit_blocks(&emission);
  emit_place(&emission.emitter, emission.end);
  emission.emitter.location = emitter->location;
  if (mark)
    emit(&emission.emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = mark - 1});
  for (uint32_t i = emitter->next_register; i < emission.emitter.next_register; i++)
    VECTOR_PUSH(*spare, operand_register(i));
  emission.emitter.busy = emitter->busy;
  emission.emitter.result_register = emitter->result_register;
  *emitter = emission.emitter;
  emission_free(&emission);
}
