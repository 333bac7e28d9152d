// Works out where a computed jump may go. A guess that is too wide costs nothing, since the run
// still chooses by the real value. One that is too narrow makes a tail call, or loses the path.
#include "frontends/x86/flow/routine.h"

enum { MOST_ENTRIES = 1 << 16, LONGEST_UNKNOWN_FUNCTION = 1 << 14 };

struct table {
  uint64_t start;
  bool is_relative; // its entries are 32-bit distances from its start, and not addresses
};

static struct range own_range(const struct survey *survey) {
  const struct lifter *lifter = &survey->lifter;
  const struct extent *extent = image_extent(lifter->image, lifter->address);
  if (extent && extent->range.end > extent->range.start)
    return extent->range;
  uint64_t start = min_u64(lifter->routine, lifter->address);
  return (struct range){start, min_u64(lifter->address + LONGEST_UNKNOWN_FUNCTION,
                                       image_code(lifter->image, lifter->address)->end)};
}

static void note_constants(struct survey *survey, uint64_t next,
                           const ZydisDecodedInstruction *at) {
  const struct image *image = survey->lifter.image;
  uint64_t displacement = (uint64_t)at->raw.disp.value;
  if (at->mnemonic == ZYDIS_MNEMONIC_LEA && !at->raw.modrm.mod && at->raw.modrm.rm == RBP)
    VECTOR_PUSH(survey->constants, next + displacement);
  else if (!image->is_movable && image_segment(image, displacement))
    VECTOR_PUSH(survey->constants, displacement);
  if (!image->is_movable && !at->raw.imm[0].is_relative &&
      image_segment(image, at->raw.imm[0].value.u))
    VECTOR_PUSH(survey->constants, at->raw.imm[0].value.u);
}

// Notes where the function's instructions start, and which addresses they name.
static void sweep(struct survey *survey) {
  struct range range = own_range(survey);
  ZydisDecodedInstruction instruction;
  if (map_find(&survey->boundaries, survey->lifter.address))
    return;
  for (uint64_t at = range.start; at < range.end; at++) {
    if (!decode(survey->lifter.image, at, &instruction, NULL))
      continue;
    map_put(&survey->boundaries, at, true);
    note_constants(survey, at + instruction.length, &instruction);
    at += instruction.length - 1U;
  }
  map_put(&survey->boundaries, survey->lifter.address, true);
}

static uint64_t entry_address(struct table table, uint64_t index) {
  return table.start + index * (table.is_relative ? 4 : 8);
}

static uint64_t entry_of(const struct image *image, struct table table, uint64_t index) {
  uint64_t word = image_number(image, entry_address(table, index), table.is_relative ? 4 : 8);
  return table.is_relative ? table.start + (uint64_t)(int32_t)word : word;
}

static bool is_named(const struct survey *survey, uint64_t address) {
  VECTOR_EACH (constant, survey->constants)
    if (*constant == address)
      return true;
  return false;
}

static bool is_in_frame(struct survey *survey) {
  const struct node *pointer = node_at(survey->lifter.graph, get_part(&survey->lifter, RSP));
  return pointer->kind != NODE_FRAME || pointer->value;
}

// An entry may also lead to a part of the function that lies apart, or just past its end if it
// cannot happen. A table of functions is none of this kind.
static uint64_t count_entries(struct survey *survey, struct table table, uint64_t bound) {
  struct image *image = survey->lifter.image;
  bool may_leave = table.is_relative || is_in_frame(survey);
  if (!bound || !may_leave)
    sweep(survey);
  uint64_t count = 0;
  for (uint64_t i = 0; i < (bound ? bound : MOST_ENTRIES); i++) {
    uint64_t target = entry_of(image, table, i);
    if (!image_code(image, target) || (!bound && i && is_named(survey, entry_address(table, i))))
      break;
    const struct extent *extent = image_extent(image, target);
    if ((bound && may_leave) ||
        (map_find(&survey->boundaries, target) && (may_leave || target != survey->lifter.routine)))
      count = i + 1;
    else if (extent && extent->range.start == target && !may_leave)
      break;
    else if (!bound && i > count + 64)
      break;
  }
  return count;
}

static ref without_resizing(const struct graph *graph, ref which) {
  while (node_is(graph, which, OP_ZERO_EXTEND) || node_is(graph, which, OP_SIGN_EXTEND) ||
         (node_at(graph, which)->kind == NODE_EXTRACT && !node_at(graph, which)->value))
    which = node_at(graph, which)->in[0];
  return which;
}

// Whether the index is what the earlier block has compared. Unoptimised code loads it twice.
static bool is_compared(const struct routine *routine, const struct block *earlier, ref compared,
                        const struct node *index) {
  const struct graph *graph = &routine->graph;
  const struct node *subject = node_at(graph, without_resizing(graph, compared));
  if (index->kind != NODE_ENTRY)
    return index->kind == NODE_LOAD && subject->kind == NODE_LOAD &&
           index->value == subject->value &&
           node_at(graph, index->in[0])->value == node_at(graph, subject->in[0])->value;
  BLOCK_UPDATES(update, routine, earlier)
  if (update->part == whole_of(index->value)) {
    const struct node *value = node_at(graph, without_resizing(graph, update->value));
    return value == subject || (value->kind == NODE_ENTRY && subject->kind == NODE_ENTRY &&
                                whole_of(value->value) == whole_of(subject->value));
  }
  return subject->kind == NODE_ENTRY && whole_of(subject->value) == whole_of(index->value);
}

// How many values the index can have, as far as the branches just before show; or 0.
static uint64_t bound_of(const struct survey *survey, ref index) {
  const struct routine *routine = survey->routine;
  const struct graph *graph = &routine->graph;
  const struct node *node = node_at(graph, index = without_resizing(graph, index));
  uint64_t bound = 0;
  if (node_is(graph, index, OP_AND) && node_is_known(graph, node->in[1]))
    bound = node_at(graph, node->in[1])->value + 1;
  VECTOR_EACH (earlier, routine->blocks)
    for (unsigned side = 0;
         earlier->exit == EXIT_BRANCH && earlier->op == OP_BRANCH_ULT && side < 2; side++) {
      const struct block *target =
          &routine->blocks.at[routine->edges.at[earlier->first_edge + side].block];
      ref limit = earlier->subjects[!side];
      if (target->address == survey->block.address && node_is_known(graph, limit) &&
          is_compared(routine, earlier, earlier->subjects[side], node))
        bound = max_u64(bound, node_at(graph, limit)->value + side);
    }
  return bound <= MOST_ENTRIES ? bound : 0;
}

// The index, if the load is of an entry of a table that stays as it is; else 0.
static ref match_entry(const struct survey *survey, ref load, struct table *table) {
  const struct graph *graph = survey->lifter.graph;
  const struct image *image = survey->lifter.image;
  const struct node *node = node_at(graph, load), *sum = node_at(graph, node->in[0]);
  if (node->kind != NODE_LOAD || node->width != (table->is_relative ? 32 : 64) ||
      !node_is(graph, node->in[0], OP_ADD))
    return 0;
  bool is_second = node_is_known(graph, sum->in[1]);
  ref scaled = sum->in[!is_second];
  table->start = node_at(graph, sum->in[is_second])->value + node->value;
  bool is_scaled =
      (node_is(graph, scaled, OP_MUL) || node_is(graph, scaled, OP_SHL)) &&
      node_is_number(graph, node_at(graph, scaled)->in[1],
                     node_is(graph, scaled, OP_MUL) ? node->width / 8 : 2 + (node->width == 64));
  return is_scaled && node_is_known(graph, sum->in[is_second]) &&
                 (image_is_constant(image, table->start, 1) ||
                  range_holds(image->relocated_constants, table->start))
             ? node_at(graph, scaled)->in[0]
             : 0;
}

static ref match_table(const struct survey *survey, ref target, struct table *table, ref *load) {
  const struct graph *graph = survey->lifter.graph;
  const struct node *sum = node_at(graph, target);
  *table = (struct table){.is_relative = node_is(graph, target, OP_ADD)};
  if (!table->is_relative)
    return match_entry(survey, *load = target, table);
  bool is_second = node_is_known(graph, sum->in[1]);
  if (!node_is_known(graph, sum->in[is_second]) ||
      !node_is(graph, sum->in[!is_second], OP_SIGN_EXTEND))
    return 0;
  ref index = match_entry(survey, *load = node_at(graph, sum->in[!is_second])->in[0], table);
  return table->start == node_at(graph, sum->in[is_second])->value ? index : 0;
}

static void add_target(struct survey *survey, struct map *seen, uint64_t target) {
  if (map_find(&survey->boundaries, target) && !(*map_slot(seen, target))++)
    survey_add_edge(survey, ROLE_CODE, target, target);
}

// Any label or table that the function names may be meant, and any label that data points at.
static void guess_targets(struct survey *survey) {
  struct map seen = {0};
  sweep(survey);
  map_put(&seen, survey->lifter.routine, true);
  for (size_t i = 0; i < survey->constants.count; i++) {
    uint64_t constant = survey->constants.at[i];
    if (image_code(survey->lifter.image, constant) &&
        image_extent(survey->lifter.image, survey->lifter.address))
      add_target(survey, &seen, constant);
    for (int is_relative = 0; is_relative < 2; is_relative++) {
      struct table table = {constant, is_relative};
      for (uint64_t entry = count_entries(survey, table, 0); entry--;)
        add_target(survey, &seen, entry_of(survey->lifter.image, table, entry));
    }
  }
  VECTOR_EACH (root, survey->lifter.link->roots)
    if (image_extent(survey->lifter.image, survey->lifter.address))
      add_target(survey, &seen, *root);
  map_free(&seen);
}

void lift_computed_jump(struct survey *survey, ref target) {
  struct lifter *lifter = &survey->lifter;
  struct block *block = &survey->block;
  struct table table;
  ref load, index = match_table(survey, target, &table, &load);
  uint64_t count = index ? count_entries(survey, table, bound_of(survey, index)) : 0;
  const struct node *node = node_at(lifter->graph, target);
  bool is_stub = node->kind == NODE_LOAD && node_is_known(lifter->graph, node->in[0]);
  for (uint64_t i = 0; i < count; i++)
    if (!survey->boundaries.count ||
        map_find(&survey->boundaries, entry_of(lifter->image, table, i)) ||
        image_extent(lifter->image, entry_of(lifter->image, table, i)) !=
            image_extent(lifter->image, lifter->address))
      survey_add_edge(survey, ROLE_CODE, entry_of(lifter->image, table, i), i);
  if (!count && !is_stub)
    guess_targets(survey);
  if (survey->routine->edges.count == block->first_edge) {
    lift_call(survey, target, true);
    return;
  }
  bool is_closed = count && (table.is_relative || is_in_frame(survey));
  if (is_closed)
    lifter->graph->nodes.at[load].flags &= ~NODE_IS_EFFECT;
  else
    set_part(lifter, JUMP_TARGET, target);
  block->exit = EXIT_SWITCH;
  block->subjects[0] = count ? index : target;
  survey_add_edge(survey, is_closed ? ROLE_PAST_TABLE : ROLE_ELSEWHERE, lifter->address, 0);
}
