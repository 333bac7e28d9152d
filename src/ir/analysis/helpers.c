// Follows values through a function's registers, without regard to the order of its instructions.
#include "ir/analysis/helpers.h"

#include "ir/analysis/flow.h"

enum { HELPER_BRANCHES = 4, WRAPPER_BRANCHES = 8, FACT_KNOWN = 1 << 8 };

struct taint {
  const struct program *program;
  const struct function *function;
  bool *is_tainted, *is_local; // for each register; a local one holds a stack object's address
  bool follows_pointers;       // what is loaded through a tainted pointer is tainted
  register_use_vector uses;
};

#define INSTRUCTIONS_EACH(at, taint)                                                        \
  for (const struct instruction *at = (taint)->program->code.at + (taint)->function->entry; \
       (at) < (taint)->program->code.at + (taint)->function->end; (at)++)

static bool has(const bool *registers, operand which) {
  return !operand_is_constant(which) && registers[operand_index(which)];
}

static bool reads_taint(struct taint *taint, const struct instruction *at) {
  flow_uses(taint->program, at, &taint->uses);
  VECTOR_EACH (use, taint->uses)
    if (taint->is_tainted[use->index])
      return true;
  return false;
}

// Returns whether any of them is new.
static bool taint_registers(struct taint *taint, operand first, uint32_t count) {
  bool has_grown = false;
  for (uint32_t i = operand_index(first); count; count--, i++) {
    has_grown |= !taint->is_tainted[i];
    taint->is_tainted[i] = true;
  }
  return has_grown;
}

static bool passes_taint(struct taint *taint, const struct instruction *at) {
  if (!taint->follows_pointers && at->op == OP_LOAD && !has(taint->is_local, at->a))
    return false;
  // A function of libc may return its argument, as memset does.
  if (!taint->follows_pointers && at->op == OP_CALL &&
      (at->flags & FLAG_INDIRECT || !taint->program->functions.at[at->a].in_runtime))
    return false;
  return reads_taint(taint, at);
}

static void spread(struct taint *taint) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    INSTRUCTIONS_EACH(at, taint) {
      if (at->op == OP_STORE && has(taint->is_local, at->a) && has(taint->is_tainted, at->b))
        has_grown |= taint_registers(taint, at->a, 1);
      else if (passes_taint(taint, at))
        has_grown |= taint_registers(taint, at->result, flow_result_count(taint->program, at));
    }
  }
}

static bool is_from_parameters(struct taint *taint, const struct instruction *at) {
  uint32_t parameters = taint->program->shapes.at[taint->function->parameters].count;
  for (uint32_t i = 0; i < taint->function->registers; i++)
    taint->is_tainted[i] = i < parameters;
  taint->follows_pointers = true;
  spread(taint);
  if (at->op >= OP_UDIV && at->op <= OP_SREM)
    return has(taint->is_tainted, at->b);
  return at->op == OP_STORE ? has(taint->is_tainted, at->a) : reads_taint(taint, at);
}

static void taint_result(struct taint *taint, const struct instruction *call) {
  taint->follows_pointers = false;
  taint_registers(taint, call->result, flow_result_count(taint->program, call));
  flow_uses(taint->program, call, &taint->uses);
  VECTOR_EACH (use, taint->uses) // as posix_memalign's first argument is
    taint->is_tainted[use->index] |= taint->is_local[use->index];
  spread(taint);
}

static bool is_stored_through(const struct taint *taint, const bool *pointers) {
  INSTRUCTIONS_EACH(at, taint)
  if (at->op == OP_STORE && has(taint->is_tainted, at->b) && has(pointers, at->a) &&
      !has(taint->is_tainted, at->a))
    return true;
  return false;
}

// A function that may return something else instead, for a reason of its own, may lose the result.
static bool is_returned(struct taint *taint, const struct instruction *call) {
  const struct program *program = taint->program;
  bool returns = false, has_other_result = false, has_other_branch = false;
  INSTRUCTIONS_EACH(at, taint) {
    bool is_tainted = reads_taint(taint, at);
    returns |= at->op == OP_RETURN && is_tainted &&
               program_widths(program, at->c)[0] == 8 * program->pointer_bytes;
    if (at <= call || is_tainted)
      continue;
    has_other_branch |= flow_is_choice(at) && !(at->flags & FLAG_IMPLICIT);
    has_other_result |=
        at->op == OP_RETURN || (at->op == OP_MOVE && has(taint->is_tainted, at->result));
  }
  return returns && !(has_other_result && has_other_branch);
}

static unsigned find_facts(const struct program *program, const struct function *function,
                           const struct instruction *subject) {
  struct taint taint = {program, function, xcalloc(function->registers + 1, sizeof(bool)),
                        .is_local = xcalloc(function->registers + 1, sizeof(bool))};
  uint32_t branches = 0;
  INSTRUCTIONS_EACH(at, &taint) {
    branches += flow_is_choice(at) && !(at->flags & FLAG_IMPLICIT);
    if (at->op == OP_ALLOCA)
      taint.is_local[operand_index(at->result)] = true;
  }
  unsigned facts = (branches <= HELPER_BRANCHES ? FACT_SMALL : 0) | (branches ? 0 : FACT_STRAIGHT);
  if (is_from_parameters(&taint, subject))
    facts |= FACT_FROM_PARAMETERS;
  if (subject->op == OP_CALL) {
    bool *from_parameters = taint.is_tainted;
    taint.is_tainted = xcalloc(function->registers + 1, sizeof(bool));
    taint_result(&taint, subject);
    facts |= branches <= WRAPPER_BRANCHES && is_returned(&taint, subject) ? FACT_RETURNS_RESULT : 0;
    facts |= is_stored_through(&taint, from_parameters) ? FACT_FILLS_PARAMETER : 0;
    free(from_parameters);
  }
  free(taint.is_tainted);
  free(taint.is_local);
  VECTOR_FREE(taint.uses);
  return facts;
}

unsigned helper_facts(const struct program *program, struct map *known, uint32_t instruction) {
  uint64_t *facts = map_slot(known, (uint64_t)instruction + 1);
  const struct function *function = *facts ? NULL : program_function_of(program, instruction);
  if (function)
    *facts = FACT_KNOWN | find_facts(program, function, &program->code.at[instruction]);
  return (unsigned)*facts;
}
