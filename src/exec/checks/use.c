#include "exec/checks/use.h"

#include "exec/branch.h"
#include "exec/checks/arithmetic.h"
#include "exec/checks/fault.h"

static bool is_poison(struct value value) { return value.tag & TAG_POISON; }

struct value add_poison(struct exec *exec, struct value result, unsigned width,
                        struct value source) {
  if (!is_poison(source) || value_has_unset(result))
    return result;
  struct terms *terms = exec->terms;
  term_t culprit = source.shadow;
  if (is_poison(result) && result.shadow != culprit)
    culprit = term_ite(terms, term_with(terms, TERM_EQ, result.shadow, 0), culprit, result.shadow);
  if (culprit == term_zeros(terms, CULPRIT_WIDTH))
    return result;
  return (struct value){.term = value_term(terms, result, width),
                        .shadow = culprit,
                        .tag = result.tag | TAG_TERM | TAG_POISON};
}

static void report_poison(struct exec *exec, uint32_t culprit, term_t condition) {
  struct instruction *instruction = &exec->program->code.at[culprit];
  struct fault fault = {.kind = arithmetic_fault_kind(instruction), .culprit = culprit};
  if (fault_find(exec, &fault, condition)) {
    fault.notes[0] = (struct fault_note){"its result is used here", user_location(exec)};
    fault_report(exec, &fault,
                 fault.kind == FINDING_POINTER_OVERFLOW
                     ? "an %s is added to a null pointer, or wraps round the address space"
                 : fault.kind == FINDING_INVALID_SHIFT ? "a %s by the width of its type, or more"
                                                       : "a signed %s overflows",
                 arithmetic_name(instruction));
  }
}

struct value use_poison(struct exec *exec, struct value value) {
  if (!is_poison(value))
    return value;
  struct terms *terms = exec->terms;
  for (term_t others = term_is_not(terms, value.shadow, 0); others != TERM_FALSE;) {
    struct path *path = find_witness(exec, others);
    if (!path)
      break;
    uint32_t culprit = (uint32_t)path_evaluate(exec->solver, path, value.shadow);
    path_release(exec->solver, path);
    report_poison(exec, culprit, term_with(terms, TERM_EQ, value.shadow, culprit));
    others = term_and(terms, others, term_is_not(terms, value.shadow, culprit));
  }
  return value_from(terms, value.term, TERM_NONE, value_origin(value));
}

struct value use_value(struct exec *exec, struct value value, const char *effect) {
  if (!value_has_unset(value))
    return use_poison(exec, value);
  term_t unset = term_is_not(exec->terms, value.shadow, 0);
  if (!exec->thread->frame->function->is_lifted && ALL_AGREE(exec, unset_used, unset) &&
      may_hold(exec, unset, EFFORT_QUICK)) {
    struct fault fault = {.kind = FINDING_UNINITIALISED_READ};
    if (fault_find(exec, &fault, unset))
      fault_report(exec, &fault, "an uninitialised value %s", effect);
    note_unpredictable(exec, unset, "it uses an uninitialised value");
  }
  return value_from(exec->terms, value.term, TERM_NONE, value_origin(value));
}

bool drop_after_unset(struct exec *exec, struct value value, term_t condition) {
  if (!value_has_unset(value) ||
      finding_set_has(exec->options.unchecked, FINDING_UNINITIALISED_READ))
    return true;
  // It has no kind of its own to be reported as, and the path is counted like any that faults.
  struct fault fault = {.kind = FINDING_UNINITIALISED_READ, .ends_path = true};
  term_t unset = term_is_not(exec->terms, value.shadow, 0);
  return !fault_find(exec, &fault, term_and(exec->terms, unset, condition)) ||
         fault_report(exec, &fault, "an uninitialised value makes the program crash");
}
