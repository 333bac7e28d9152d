// Finds a routine's blocks by following its jumps. A block is lifted with what is known of the
// stack pointer and of addresses, and again whenever less turns out to be known.
#include "frontends/x86/flow/routine.h"
#include "x86/machine/tables.h"

#include <string.h>

struct routine *routine_at(struct machine_code *code, uint64_t address, bool is_door) {
  uint64_t *known = map_slot(&code->routines, 2 * address + is_door);
  if (!*known) {
    struct routine *routine = xcalloc(1, sizeof *routine);
    struct image *image = code_image_at(code, address);
    routine->address = address;
    routine->image = image ? image : code->images.at[0];
    routine->is_door = is_door;
    routine->is_entry = image && image->is_program && address == image->entry;
    *known = (uintptr_t)routine;
  }
  return (struct routine *)*known;
}

void routines_forget(struct machine_code *code) {
  MAP_EACH (entry, code->routines) {
    struct routine *routine = (struct routine *)entry->value;
    nodes_free(&routine->graph);
    VECTOR_FREE(routine->blocks);
    VECTOR_FREE(routine->updates);
    VECTOR_FREE(routine->edges);
    free(routine);
  }
  MAP_EACH (entry, code->prototypes) {
    prototype_free((struct prototype *)entry->value);
    free((void *)entry->value);
  }
  map_free(&code->routines);
  map_free(&code->prototypes);
  map_free(&code->bound_slots);
  map_free(&code->replaced);
}

static uint64_t key_of(enum role role, uint64_t address) {
  return (address & width_mask(56)) | (uint64_t)(role + 1) << 56;
}

const struct block *survey_find(const struct survey *survey, enum role role, uint64_t address) {
  uint64_t number = map_get(&survey->numbers, key_of(role, address));
  return number ? &survey->routine->blocks.at[number - 1] : NULL;
}

static void enqueue(struct survey *survey, uint32_t number) {
  if (!survey->routine->blocks.at[number].is_queued)
    VECTOR_PUSH(survey->queue, number);
  survey->routine->blocks.at[number].is_queued = true;
}

struct facts survey_facts(const struct survey *survey) {
  const struct lifter *lifter = &survey->lifter;
  struct facts facts = {.unsaved = lifter->unsaved, .saves = lifter->saves};
  for (enum part part = 0; part < GENERAL_HALVES; part++) {
    const struct node *node = node_at(lifter->graph, lifter->values[part]);
    if (parts_have(lifter->clobbered, part) ||
        (node->kind != NODE_FRAME && node->kind != NODE_ADDRESS))
      continue;
    facts.values[part] = node->value;
    *(node->kind == NODE_FRAME ? &facts.frames : &facts.addresses) |= 1U << part;
  }
  return facts;
}

// Returns whether less is known than before.
static bool join(struct facts *known, const struct facts *other) {
  struct facts old = *known;
  uint16_t equal = 0;
  for (enum part part = 0; part < GENERAL_HALVES; part++)
    equal |= (known->values[part] == other->values[part]) << part;
  known->frames &= other->frames & equal;
  known->addresses &= other->addresses & equal;
  known->unsaved &= other->unsaved;
  known->saves = other->saves > old.saves ? other->saves : old.saves;
  return known->frames != old.frames || known->addresses != old.addresses ||
         known->unsaved != old.unsaved || known->saves != old.saves;
}

uint32_t survey_reach(struct survey *survey, enum role role, uint64_t address, struct facts facts) {
  struct routine *routine = survey->routine;
  uint64_t *known = map_slot(&survey->numbers, key_of(role, address));
  if (*known) {
    if (join(&routine->blocks.at[*known - 1].facts, &facts))
      enqueue(survey, (uint32_t)*known - 1);
    return (uint32_t)*known - 1;
  }
  VECTOR_PUSH(routine->blocks, (struct block){.role = role, .address = address, .facts = facts});
  *known = routine->blocks.count;
  enqueue(survey, (uint32_t)routine->blocks.count - 1);
  uint64_t owner = role == ROLE_CODE ? map_get(&survey->owners, address | UINT64_C(1) << 63) : 0;
  if (owner) // it now ends here
    enqueue(survey, (uint32_t)owner - 1);
  return (uint32_t)routine->blocks.count - 1;
}

void survey_add_edge(struct survey *survey, enum role role, uint64_t address, uint64_t value) {
  VECTOR_PUSH(survey->routine->edges,
              (struct edge){value, survey_reach(survey, role, address, survey_facts(survey))});
}

void survey_give_up(struct survey *survey, const char *why) {
  survey->block.exit = EXIT_UNSUPPORTED;
  survey->block.why = why;
}

bool survey_is_balanced(struct survey *survey) {
  struct lifter *lifter = &survey->lifter;
  ref pointer = get_part(lifter, RSP);
  if (node_at(lifter->graph, pointer)->kind == NODE_FRAME)
    return !node_at(lifter->graph, pointer)->value;
  survey->may_switch_stacks = true;
  lifter_require(lifter, APPLY(EQ, pointer, node_leaf(lifter->graph, NODE_FRAME, 64, 0)),
                 "leaving a function with another stack pointer than it started with");
  return true;
}

static void branch(struct survey *survey, enum role role, uint64_t yes, uint64_t no) {
  struct lifter *lifter = &survey->lifter;
  struct block *block = &survey->block;
  ref condition = lifter->condition;
  if (node_is_known(lifter->graph, condition)) {
    bool holds = node_at(lifter->graph, condition)->value;
    survey_add_edge(survey, holds ? role : ROLE_CODE, holds ? yes : no, 0);
    return;
  }
  struct node test = *node_at(lifter->graph, condition);
  bool is_negated =
      node_is(lifter->graph, condition, OP_XOR) && node_is_known(lifter->graph, test.in[1]);
  condition = is_negated ? test.in[0] : condition;
  test = *node_at(lifter->graph, condition);
  bool compares = test.kind == NODE_OPERATION && test.op >= OP_EQ && test.op <= OP_SLT;
  block->exit = EXIT_BRANCH;
  block->op = !compares || test.op == OP_EQ ? OP_BRANCH_EQ
              : test.op == OP_ULT           ? OP_BRANCH_ULT
                                            : OP_BRANCH_SLT;
  block->subjects[0] = compares ? test.in[0] : condition;
  block->subjects[1] = compares ? test.in[1] : NUMBER(1, 1);
  survey_add_edge(survey, is_negated ? ROLE_CODE : role, is_negated ? no : yes, 0);
  survey_add_edge(survey, is_negated ? role : ROLE_CODE, is_negated ? yes : no, 0);
}

// A part of a function that is seldom run may have an extent of its own, and share the frame.
static bool is_tail_call(struct survey *survey, uint64_t target) {
  struct lifter *lifter = &survey->lifter;
  const struct node *pointer = node_at(lifter->graph, get_part(lifter, RSP));
  if (resolve_target(lifter->link->code, target) != target ||
      code_image_at(lifter->link->code, target) != lifter->image)
    return true;
  const struct extent *extent = image_extent(lifter->image, target);
  return extent && extent->range.start == target && target != lifter->routine &&
         pointer->kind == NODE_FRAME && !pointer->value && !lifter->stack->has_red_zone &&
         extent != image_extent(lifter->image, lifter->address);
}

static void jump(struct survey *survey) {
  struct lifter *lifter = &survey->lifter;
  uint64_t target = node_at(lifter->graph, lifter->target)->value;
  if (!node_is_known(lifter->graph, lifter->target))
    lift_computed_jump(survey, lifter->target);
  else if (is_tail_call(survey, target))
    lift_call(survey, lifter->target, true);
  else
    survey_add_edge(survey, ROLE_CODE, target, 0);
}

static void end_by_transfer(struct survey *survey) {
  struct lifter *lifter = &survey->lifter;
  switch (lifter->transfer) {
  case TRANSFER_NONE: survey_add_edge(survey, ROLE_CODE, lifter->next, 0); break;
  case TRANSFER_JUMP: jump(survey); break;
  case TRANSFER_BRANCH:
    branch(survey, ROLE_CODE, node_at(lifter->graph, lifter->target)->value, lifter->next);
    break;
  case TRANSFER_REPEAT: branch(survey, ROLE_REPEAT, lifter->address, lifter->next); break;
  case TRANSFER_CALL: lift_call(survey, lifter->target, false); break;
  case TRANSFER_RETURN:
    if (survey_is_balanced(survey))
      survey->block.exit = EXIT_RETURN;
    else
      survey_give_up(survey, "a return to an address that no call has pushed");
    break;
  case TRANSFER_TRAP: survey->block.exit = EXIT_TRAP; break;
  case TRANSFER_UNSUPPORTED:
    survey_give_up(
        survey, lifter->why
                    ? lifter->why
                    : names_adopt(&lifter->link->code->names,
                                  xformat("the instruction %s",
                                          ZydisMnemonicGetString(lifter->instruction.mnemonic))));
  }
}

static void lift_code(struct survey *survey, uint32_t number) {
  struct lifter *lifter = &survey->lifter;
  enum role role = survey->block.role;
  for (;; lifter->address = lifter->next) {
    if (role == ROLE_CODE && call_needs_own_block(survey)) {
      map_put(&survey->owners, lifter->address | UINT64_C(1) << 63, number + 1);
      survey_add_edge(survey, ROLE_CALL, lifter->address, 0);
      return;
    }
    lift_instruction(lifter);
    if (role == ROLE_CODE)
      map_put(&survey->owners, lifter->address | UINT64_C(1) << 63, number + 1);
    if (lifter->transfer || role != ROLE_CODE || survey_find(survey, ROLE_CODE, lifter->next))
      break;
  }
  end_by_transfer(survey);
}

static void lift_role(struct survey *survey, uint32_t number) {
  struct lifter *lifter = &survey->lifter;
  const struct routine *routine = survey->routine;
  uint64_t address = survey->block.address;
  switch (survey->block.role) {
  case ROLE_START:
    set_part(lifter, RSP,
             node_leaf(lifter->graph, NODE_FRAME, 64,
                       routine->is_entry && !routine->is_door ? 8 + ENTRY_STACK_ROOM : 0));
    survey_add_edge(survey, routine->is_door ? ROLE_DOOR : ROLE_CODE, address, 0);
    break;
  case ROLE_DOOR:
    lift_call(survey, node_leaf(lifter->graph, NODE_ADDRESS, 64, address), true);
    break;
  case ROLE_ELSEWHERE: lift_call(survey, get_part(lifter, JUMP_TARGET), true); break;
  case ROLE_PAST_TABLE: survey_give_up(survey, "a jump past the end of its table"); break;
  case ROLE_RETURN: survey->block.exit = EXIT_RETURN; break;
  case ROLE_PAD:
  case ROLE_TERMINATE: lift_pad(survey); break;
  default: lift_code(survey, number);
  }
}

static void start_block(struct survey *survey, const struct block *block) {
  struct lifter *lifter = &survey->lifter;
  struct routine *routine = survey->routine;
  survey->block = (struct block){.role = block->role,
                                 .address = block->address,
                                 .first = routine->graph.first = (ref)routine->graph.nodes.count,
                                 .first_update = (uint32_t)routine->updates.count,
                                 .first_edge = (uint32_t)routine->edges.count};
  memset(lifter->values, 0, sizeof lifter->values);
  lifter->changed = lifter->clobbered = (struct parts){0};
  lifter->flags = (struct pending_flags){0};
  lifter->unsaved = block->facts.unsaved;
  lifter->saves = block->facts.saves;
  lifter->address = block->address;
  lifter->is_repeating = block->role == ROLE_REPEAT;
  routine->graph.place = (uint32_t)(block->address - routine->image->range.start);
  for (enum part part = 0; part < GENERAL_HALVES; part++)
    if ((block->facts.frames | block->facts.addresses) >> part & 1)
      lifter->values[part] =
          node_leaf(lifter->graph, block->facts.frames >> part & 1 ? NODE_FRAME : NODE_ADDRESS, 64,
                    block->facts.values[part]);
}

static void end_block(struct survey *survey, struct block *stored) {
  struct lifter *lifter = &survey->lifter;
  struct routine *routine = survey->routine;
  struct block *block = &survey->block;
  lifter_settle(lifter);
  PARTS_EACH(part, lifter->changed) {
    const struct node *node = node_at(lifter->graph, lifter->values[part]);
    if (node->kind != NODE_ENTRY || node->value != part)
      VECTOR_PUSH(routine->updates, (struct update){part, lifter->values[part]});
  }
  block->end = (ref)routine->graph.nodes.count;
  block->update_count = (uint32_t)routine->updates.count - block->first_update;
  block->edge_count = (uint32_t)routine->edges.count - block->first_edge;
  block->clobbers = lifter->clobbered;
  block->place = routine->graph.place;
  block->facts = stored->facts;
  block->is_queued = stored->is_queued;
  *stored = *block;
}

// It would look for return addresses, find none, and end the program. Only an unwinder's entries
// both save RAX, to hand it to a landing pad, and leave on another stack.
static void refuse_unwinder(const struct survey *survey) {
  struct routine *routine = survey->routine;
  VECTOR_EACH (block, routine->blocks)
    if (survey->may_switch_stacks && block->exit == EXIT_CALL &&
        image_saves_result(routine->image, routine->image->range.start + block->place)) {
      routine->blocks.at[0].exit = EXIT_UNSUPPORTED;
      routine->blocks.at[0].why = "an exception in a program that has its own unwinder";
      routine->blocks.at[0].edge_count = 0;
      return;
    }
}

void routine_lift(struct machine_link *link, struct routine *routine) {
  enum { PRESERVED = 1 << RBX | 1 << RBP | 0xf << R12 };
  struct survey *survey = xcalloc(1, sizeof *survey);
  survey->routine = routine;
  survey->lifter = (struct lifter){.link = link,
                                   .image = routine->image,
                                   .graph = &routine->graph,
                                   .stack = &routine->stack,
                                   .routine = routine->address};
  routine->stack.top = INT64_MIN;
  routine->graph.frame_alignment = 16;
  routine->graph.recent = memset(link->code->recent, 0, sizeof link->code->recent);
  VECTOR_PUSH(routine->graph.nodes, (struct node){.kind = NODE_SPARE});
  survey_reach(survey, ROLE_START, routine->address, (struct facts){.unsaved = PRESERVED});
  while (survey->queue.count) {
    uint32_t number = VECTOR_POP(survey->queue);
    routine->blocks.at[number].is_queued = false;
    start_block(survey, &routine->blocks.at[number]);
    lift_role(survey, number);
    end_block(survey, &routine->blocks.at[number]);
  }
  refuse_unwinder(survey);
  if (survey->may_switch_stacks) // it pops what it has saved through an unknown pointer
    routine->stack.top = 0;
  VECTOR_EACH (block, routine->blocks)
    routine->stack.is_dynamic |= block->role != ROLE_START && block->role != ROLE_RETURN &&
                                 !(block->facts.frames >> RSP & 1);
  map_free(&survey->numbers);
  map_free(&survey->owners);
  map_free(&survey->boundaries);
  VECTOR_FREE(survey->constants);
  VECTOR_FREE(survey->queue);
  free(survey);
}
