// Query count estimation, after Kuznetsov, Kinder, Bucur and Candea. Merging makes a register
// symbolic, so each later branch or address that depends on it becomes a query. That pays while
// those are few beside all the function's own, of which merging saves one copy.
#include "ir/analysis/analysis.h"
#include "ir/growth.h"

enum {
  LOOP_WEIGHT = 8,
  ADDRESS_WEIGHT = 2,
  DIVISION_WEIGHT = 4, // it is no query, but makes those that follow hard
  FREE_QUERIES = 8,
  MOST_VISITS = 1 << 14,
  TOO_MANY = 1 << 20,
};

// A register whose value depends on the merged one, before an instruction.
struct taint {
  const struct function *function;
  uint32_t instruction, index;
  bool is_repeated; // the function was called in a loop
};

struct estimate {
  struct analysis *analysis;
  struct taint first;
  VECTOR(struct taint) work;
  struct map seen, counted;
  register_use_vector uses;
  u32_vector successors;
  uint64_t added;
};

// Loops are taken to be the code between a backward jump and its target.
static const struct function_facts *loop_facts(struct estimate *estimate,
                                               const struct function *function) {
  const struct program *program = estimate->analysis->program;
  struct function_facts *facts = analysis_facts(estimate->analysis, function);
  if (facts->in_loop)
    return facts;
  facts->in_loop = xcalloc(function->end - function->entry, sizeof(bool));
  for (uint32_t i = function->end, head = UINT32_MAX; i-- > function->entry;) {
    estimate->successors.count = 0;
    flow_successors(program, i, &estimate->successors);
    VECTOR_EACH (next, estimate->successors)
      head = (uint32_t)min_u64(head, *next);
    const struct instruction *at = &program->code.at[i];
    facts->in_loop[i - function->entry] = head <= i;
    if (flow_is_choice(at) || at->op == OP_CALL)
      facts->queries += head <= i ? LOOP_WEIGHT : 1;
  }
  return facts;
}

static void add_taint(struct estimate *estimate, struct taint taint) {
  if (taint.instruction < taint.function->end &&
      !(*map_slot(&estimate->seen, (uint64_t)taint.instruction << 32 | taint.index))++)
    VECTOR_PUSH(estimate->work, taint);
}

static void count_use(struct estimate *estimate, struct taint taint, struct register_use use) {
  const struct program *program = estimate->analysis->program;
  const struct function *function = taint.function;
  const struct instruction *at = &program->code.at[taint.instruction];
  bool in_loop = taint.is_repeated ||
                 loop_facts(estimate, function)->in_loop[taint.instruction - function->entry];
  if (at->op == OP_CALL && !(at->flags & FLAG_INDIRECT)) {
    const struct function *callee = &program->functions.at[at->a];
    if (use.position < program->shapes.at[callee->parameters].count &&
        program_lower(estimate->analysis->program, callee))
      add_taint(estimate, (struct taint){callee, callee->entry, use.position, in_loop});
  }
  bool is_query = use.is_address || flow_is_choice(at) || at->op == OP_BUILTIN;
  bool divides = at->op >= OP_UDIV && at->op <= OP_SREM;
  if (!(is_query || divides) || (*map_slot(&estimate->counted, taint.instruction))++)
    return;
  if (divides) {
    estimate->added += DIVISION_WEIGHT;
    return;
  }
  // A store through a choice of pointers makes a choice of all that is later loaded from there.
  if (at->op == OP_STORE && use.is_address && function == estimate->first.function &&
      taint.index == estimate->first.index)
    estimate->added += TOO_MANY;
  // A symbolic address or count in a loop makes each turn of it costly, or adds turns.
  if (flow_is_choice(at) ? branch_ends_loop(estimate->analysis, function, taint.instruction)
                         : in_loop)
    estimate->added += TOO_MANY;
  estimate->added += flow_is_choice(at) ? (in_loop ? LOOP_WEIGHT : 1) : ADDRESS_WEIGHT;
}

static void spread(struct estimate *estimate, struct taint taint) {
  const struct program *program = estimate->analysis->program;
  const struct instruction *at = &program->code.at[taint.instruction];
  bool flows = false;
  flow_uses(program, at, &estimate->uses);
  VECTOR_EACH (use, estimate->uses)
    if (use->index == taint.index) {
      count_use(estimate, taint, *use);
      flows = true;
    }
  estimate->successors.count = 0;
  flow_successors(program, taint.instruction, &estimate->successors);
  VECTOR_EACH (next, estimate->successors) {
    struct taint later = taint;
    later.instruction = *next;
    if (!flow_writes(program, at, taint.index))
      add_taint(estimate, later);
    for (uint32_t i = 0; flows && i < flow_result_count(program, at); i++) {
      later.index = operand_index(at->result) + i;
      add_taint(estimate, later);
    }
  }
}

static bool find_heat(struct analysis *analysis, struct taint first) {
  struct estimate estimate = {.analysis = analysis, .first = first};
  uint64_t allowed = max_u64(FREE_QUERIES, loop_facts(&estimate, first.function)->queries / 2);
  add_taint(&estimate, first);
  while (estimate.work.count && estimate.added <= allowed && estimate.seen.count < MOST_VISITS)
    spread(&estimate, VECTOR_POP(estimate.work));
  VECTOR_FREE(estimate.work);
  VECTOR_FREE(estimate.uses);
  VECTOR_FREE(estimate.successors);
  map_free(&estimate.seen);
  map_free(&estimate.counted);
  return estimate.added > allowed;
}

bool register_is_hot(struct analysis *analysis, const struct function *function,
                     uint32_t instruction, uint32_t index) {
  uint64_t *known = map_slot(&analysis->hot, (uint64_t)instruction << 32 | index);
  if (!*known)
    *known = 1 + find_heat(analysis, (struct taint){function, instruction, index, false});
  return *known == 2;
}
