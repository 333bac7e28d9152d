#include "solver/joint/sweep.h"

#include <string.h>

enum {
  LANE_BITS = 11,
  WORDS = (1 << LANE_BITS) / 64,
  MOST_LEVELS = 63,
  HELD = 1,           // in a set of levels: variables that are held, or for which no level was left
  PLANNING_WORK = 12, // for each gate
  SEGMENT_WORK = 3,
  WORK_PER_POLL = 1 << 16,
  OPTIMISM = 2, // how far the estimate of a search's length may be off
};

typedef uint64_t lanes __attribute__((vector_size(WORDS * sizeof(uint64_t))));

// A gate or an input that some check reads.
struct cone_gate {
  literal wire;
  uint32_t operands[3]; // places in the cone
  uint32_t segment, last_user, slot;
  uint64_t reads; // a bit for each level
  bool is_pinned; // its slot is its own for good
  bool is_negated;
};

struct sweep_step {
  uint32_t result, test, then, otherwise; // slots
  int64_t negation;                       // of `otherwise`
};

// The steps up to a check. A level's last has no check, and computes what deeper levels need.
struct sweep_segment {
  uint32_t end;
  struct sweep_check *check;
};

// Every gate is a choice: `test ? then : otherwise`.
static void operands_of(const struct circuit *circuit, literal wire, literal operands[3]) {
  const literal *gate = circuit->netlist.at[wire].operands;
  operands[0] = gate[0];
  operands[1] = gate[2] == LITERAL_TRUE ? -gate[1] : gate[1];
  operands[2] = gate[2] == LITERAL_TRUE ? gate[1] : gate[2];
}

static struct cone_gate *find(const struct sweep *sweep, literal wire) {
  uint32_t place = sweep->places.at[abs(wire)];
  return place < sweep->cone.count && sweep->cone.at[place].wire == abs(wire)
             ? &sweep->cone.at[place]
             : NULL;
}

static void add_to_cone(struct sweep *sweep, struct cone_gate gate) {
  sweep->places.at[gate.wire] = (uint32_t)sweep->cone.count;
  gate.segment = UINT32_MAX;
  VECTOR_PUSH(sweep->cone, gate);
  sweep->work_left -= PLANNING_WORK;
}

// Adds the gate on top of the stack, or else stacks the operands that must come first.
static void visit(struct sweep *sweep, const struct circuit *circuit) {
  struct cone_gate gate = {.wire = (literal)VECTOR_LAST(sweep->stack)};
  size_t depth = sweep->stack.count;
  if (!find(sweep, gate.wire)) {
    literal operands[3];
    operands_of(circuit, gate.wire, operands);
    for (unsigned i = 0; operands[0] && i < 3; i++)
      if (find(sweep, operands[i]))
        gate.operands[i] = sweep->places.at[abs(operands[i])];
      else
        VECTOR_PUSH(sweep->stack, (uint32_t)abs(operands[i]));
    if (sweep->stack.count > depth)
      return;
    add_to_cone(sweep, gate);
    if (!operands[0])
      VECTOR_PUSH(sweep->variables, (struct sweep_variable){.wire = gate.wire});
  }
  sweep->stack.count--;
}

bool sweep_prepare(struct sweep *sweep, const struct circuit *circuit) {
  sweep->cone.count = sweep->variables.count = sweep->stack.count = 0;
  return sweep_extend(sweep, circuit);
}

bool sweep_extend(struct sweep *sweep, const struct circuit *circuit) {
  while (sweep->places.count <= (size_t)circuit->variables)
    VECTOR_PUSH(sweep->places, 0);
  if (!sweep->cone.count)
    add_to_cone(sweep, (struct cone_gate){.wire = LITERAL_TRUE});
  VECTOR_EACH (check, sweep->checks)
    VECTOR_PUSH(sweep->stack, (uint32_t)abs(check->wire));
  while (sweep->stack.count && sweep->work_left > 0)
    visit(sweep, circuit);
  return !sweep->stack.count;
}

bool sweep_reads(const struct sweep *sweep, literal wire) {
  return (size_t)abs(wire) < sweep->places.count && find(sweep, wire);
}

// No gate's test is the constant, which is first in the cone.
static bool is_gate(const struct cone_gate *gate) { return gate->operands[0]; }
static unsigned level_of(const struct cone_gate *gate) {
  return 63 - (unsigned)__builtin_clzll(gate->reads | 1);
}

struct search {
  struct sweep *sweep;
  lanes *slots;
  unsigned levels, lane_count;
  struct sweep_variable *by_level[MOST_LEVELS + 1], *by_lane[LANE_BITS];
  uint32_t starts[MOST_LEVELS + 2]; // each level's first segment
  int64_t first_work_left, poll_at;
  uint64_t progress; // the part of the tree that lies behind, out of 2 to the power of MOST_LEVELS
  bool is_solved, is_late;
};

static bool is_tried(const struct sweep_variable *variable) {
  return !variable->is_fixed && !variable->is_held;
}

static int compare_variables(const void *left, const void *right) {
  const struct sweep_variable *a = left, *b = right;
  return is_tried(a) != is_tried(b) ? is_tried(b) - is_tried(a)
                                    : (a->rank < b->rank) - (a->rank > b->rank);
}

static void assign_levels(struct search *search) {
  struct sweep *sweep = search->sweep;
  struct sweep_variable *variables = sweep->variables.at;
  if (variables)
    qsort(variables, sweep->variables.count, sizeof *variables, compare_variables);
  unsigned count = 0;
  VECTOR_EACH (variable, sweep->variables) {
    count += is_tried(variable);
    find(sweep, variable->wire)->reads = variable->is_held && !variable->is_fixed ? HELD : 0;
  }
  search->lane_count = (unsigned)min_u64(count, LANE_BITS);
  search->levels = (unsigned)min_u64(count - search->lane_count, MOST_LEVELS);
  for (unsigned i = 0; i < count; i++) {
    if (i < LANE_BITS) {
      search->by_lane[i] = &variables[i];
      continue;
    }
    unsigned level = i - LANE_BITS < search->levels ? search->levels - (i - LANE_BITS) : 0;
    search->by_level[level] = &variables[i];
    find(sweep, variables[i].wire)->reads = (uint64_t)1 << level;
  }
  VECTOR_EACH (gate, sweep->cone)
    for (unsigned i = 0; i < 3; i++)
      gate->reads |= sweep->cone.at[gate->operands[i]].reads;
}

// A gate is computed just before the first check that needs it, if that is on its own level.
static void assign_segments(struct search *search) {
  struct sweep *sweep = search->sweep;
  sweep->segments.count = 0;
  for (unsigned level = 0; level <= search->levels; level++) {
    VECTOR_EACH (check, sweep->checks) {
      struct cone_gate *root = find(sweep, check->wire);
      if (level_of(root) != level)
        continue;
      root->is_pinned = true;
      root->segment = (uint32_t)min_u64(root->segment, sweep->segments.count);
      VECTOR_PUSH(sweep->segments, (struct sweep_segment){.check = check});
    }
    VECTOR_PUSH(sweep->segments, (struct sweep_segment){0});
    search->starts[level + 1] = (uint32_t)sweep->segments.count;
  }
  for (struct cone_gate *gate = &VECTOR_LAST(sweep->cone); gate != sweep->cone.at; gate--) {
    if (!is_gate(gate))
      continue;
    gate->segment = (uint32_t)min_u64(gate->segment, search->starts[level_of(gate) + 1] - 1);
    sweep->segments.at[gate->segment].end++;
    for (unsigned i = 0; i < 3; i++) {
      struct cone_gate *operand = &sweep->cone.at[gate->operands[i]];
      operand->segment = (uint32_t)min_u64(operand->segment, gate->segment);
      operand->is_pinned |= !is_gate(operand) || level_of(operand) < level_of(gate);
    }
  }
}

static void sort_gates(struct sweep *sweep) {
  uint32_t total = 0;
  VECTOR_EACH (segment, sweep->segments) {
    total += segment->end;
    segment->end = total - segment->end;
  }
  VECTOR_RESERVE(sweep->order, total);
  sweep->order.count = total;
  VECTOR_EACH (gate, sweep->cone) {
    if (!is_gate(gate))
      continue;
    uint32_t position = sweep->segments.at[gate->segment].end++;
    sweep->order.at[position] = (uint32_t)(gate - sweep->cone.at);
    for (unsigned i = 0; i < 3; i++) {
      struct cone_gate *operand = &sweep->cone.at[gate->operands[i]];
      operand->last_user = (uint32_t)max_u64(operand->last_user, position);
    }
  }
}

// A slot may hold a wire's negation, so that a step need negate only one operand.
static struct sweep_step step_for(struct sweep *sweep, const struct circuit *circuit,
                                  struct cone_gate *gate) {
  literal wires[3];
  operands_of(circuit, gate->wire, wires);
  uint32_t slots[3];
  bool negated[3];
  for (unsigned i = 0; i < 3; i++) {
    slots[i] = sweep->cone.at[gate->operands[i]].slot;
    negated[i] = sweep->cone.at[gate->operands[i]].is_negated != (wires[i] < 0);
  }
  unsigned then = 1 + negated[0], otherwise = 2 - negated[0];
  gate->is_negated = negated[then];
  return (struct sweep_step){gate->slot, slots[0], slots[then], slots[otherwise],
                             -(int64_t)(negated[then] != negated[otherwise])};
}

// Slots are used again, so that they stay in the processor's cache. Returns how many there are.
static uint32_t make_steps(struct sweep *sweep, const struct circuit *circuit) {
  uint32_t slots = 0;
  u32_vector *unused = &sweep->stack;
  VECTOR_EACH (gate, sweep->cone)
    gate->slot = is_gate(gate) ? 0 : slots++;
  sweep->steps.count = 0;
  VECTOR_EACH (place, sweep->order) {
    struct cone_gate *gate = &sweep->cone.at[*place];
    gate->slot = unused->count && !gate->is_pinned ? VECTOR_POP(*unused) : slots++;
    for (unsigned i = 0; i < 3; i++) {
      struct cone_gate *operand = &sweep->cone.at[gate->operands[i]];
      if (operand->is_pinned || operand->last_user != sweep->steps.count)
        continue;
      operand->is_pinned = true; // so that it is given up only once
      VECTOR_PUSH(*unused, operand->slot);
    }
    VECTOR_PUSH(sweep->steps, step_for(sweep, circuit, gate));
  }
  return slots;
}

#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

// Runs a level's segments, and takes from `alive` the lanes that their checks fail. The levels that
// those checks read are added to `conflict`. False if no lane is left.
WITH_WIDE_VECTORS static bool run_level(struct search *search, unsigned level, lanes *alive,
                                        uint64_t *conflict) {
  struct sweep *sweep = search->sweep;
  lanes *slots = search->slots;
  const struct sweep_segment *segment = &sweep->segments.at[search->starts[level]];
  for (uint32_t next = level ? segment[-1].end : 0;; segment++) {
    sweep->work_left -= SEGMENT_WORK + (segment->end - next);
    for (uint32_t end = segment->end; next < end; next++) {
      const struct sweep_step *step = &sweep->steps.at[next];
      lanes test = slots[step->test], otherwise = slots[step->otherwise] ^ (uint64_t)step->negation;
      slots[step->result] = (test & slots[step->then]) | (~test & otherwise);
    }
    if (!segment->check)
      return true;
    const struct cone_gate *root = &sweep->cone.at[sweep->places.at[abs(segment->check->wire)]];
    uint64_t negation = -(uint64_t)(root->is_negated != (segment->check->wire < 0));
    lanes kept = *alive & (slots[root->slot] ^ negation), lost = *alive ^ kept;
    uint64_t any_kept = 0, any_lost = 0;
    for (unsigned i = 0; i < WORDS; i++) {
      any_kept |= kept[i];
      any_lost |= lost[i];
    }
    *alive = kept;
    segment->check->was_needed |= any_lost != 0;
    *conflict |= any_lost ? root->reads : 0;
    if (!any_kept)
      return false;
  }
}

static lanes *slot_of(const struct search *search, const struct sweep_variable *variable) {
  return &search->slots[find(search->sweep, variable->wire)->slot];
}

// Lane 0 has the values that are to be tried first.
static void fill_inputs(struct search *search) {
  static const uint64_t patterns[] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                      0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  search->slots[0] = ~(lanes){0};
  VECTOR_EACH (variable, search->sweep->variables)
    *slot_of(search, variable) = (lanes){0} - (uint64_t)variable->value;
  for (unsigned bit = 0; bit < search->lane_count; bit++)
    for (unsigned word = 0; word < WORDS; word++)
      (*slot_of(search, search->by_lane[bit]))[word] ^=
          bit < 6 ? patterns[bit] : -(uint64_t)(word >> (bit - 6) & 1);
}

static void read_solution(struct search *search, const lanes *alive) {
  unsigned word = 0;
  while (!(*alive)[word])
    word++;
  VECTOR_EACH (variable, search->sweep->variables)
    variable->value = (*slot_of(search, variable))[word] >> __builtin_ctzll((*alive)[word]) & 1;
  search->is_solved = true;
}

static bool must_stop(struct search *search) {
  struct sweep *sweep = search->sweep;
  if (sweep->work_left < search->poll_at) {
    search->poll_at = sweep->work_left - WORK_PER_POLL;
    uint64_t spent = (uint64_t)(search->first_work_left - sweep->work_left);
    uint64_t parts = ((uint64_t)1 << MOST_LEVELS) / (search->progress + 1);
    search->is_late = parts > OPTIMISM * (uint64_t)search->first_work_left / spent ||
                      deadline_has_passed(&sweep->deadline);
  }
  return search->is_solved || sweep->work_left <= 0 || search->is_late;
}

// Returns levels whose present values leave no solution; or HELD, if it stopped early.
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t descend(struct search *search, unsigned level, const lanes *above,
                        uint64_t conflict) {
  lanes alive = *above;
  if (!run_level(search, level, &alive, &conflict))
    return conflict;
  if (level == search->levels)
    read_solution(search, &alive);
  if (must_stop(search))
    return HELD;
  uint64_t next = (uint64_t)2 << level, first = descend(search, level + 1, &alive, conflict);
  if (!(first & next))
    return first;
  lanes *slot = slot_of(search, search->by_level[level + 1]), before = *slot;
  uint64_t half = (uint64_t)1 << (MOST_LEVELS - 1 - level);
  *slot = ~before;
  search->progress += half;
  uint64_t second = descend(search, level + 1, &alive, conflict);
  search->progress -= half;
  *slot = before;
  return second & next ? (first | second) & ~next : second;
}

enum answer sweep_run(struct sweep *sweep, const struct circuit *circuit) {
  struct search search = {.sweep = sweep,
                          .first_work_left = sweep->work_left,
                          .poll_at = sweep->work_left - WORK_PER_POLL};
  assign_levels(&search);
  assign_segments(&search);
  sort_gates(sweep);
  size_t bytes = (make_steps(sweep, circuit) + 1) * sizeof(lanes);
  if (deadline_forbids(&sweep->deadline, bytes))
    return ANSWER_UNKNOWN;
  char *memory = xmalloc(bytes);
  search.slots = (lanes *)(memory + -(uintptr_t)memory % sizeof(lanes));
  fill_inputs(&search);
  uint64_t conflict = descend(&search, 0, &search.slots[0], 0);
  free(memory);
  return search.is_solved ? ANSWER_FEASIBLE : conflict ? ANSWER_UNKNOWN : ANSWER_INFEASIBLE;
}

void sweep_free(struct sweep *sweep) {
  VECTOR_FREE(sweep->checks);
  VECTOR_FREE(sweep->variables);
  VECTOR_FREE(sweep->places);
  VECTOR_FREE(sweep->cone);
  VECTOR_FREE(sweep->stack);
  VECTOR_FREE(sweep->order);
  VECTOR_FREE(sweep->steps);
  VECTOR_FREE(sweep->segments);
}
