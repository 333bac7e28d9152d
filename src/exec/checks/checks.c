#include "exec/checks/checks.h"

#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/tracing/waypoints.h"
#include "ir/checks.h"

#include <inttypes.h>

static const struct {
  enum finding_kind kind;
  bool ends_path;
  const char *message;
} checks[] = {
#define X(NAME, kind, ends_path, message) {FINDING_##kind, ends_path, message},
    CHECKS(X)
#undef X
};

static const char only_ubsan[] = "only UBSan checks an index against an array inside an object";

term_t if_set(struct exec *exec, term_t condition, struct value value) {
  return value_has_unset(value)
             ? term_and(exec->terms, condition, term_with(exec->terms, TERM_EQ, value.shadow, 0))
             : condition;
}

bool check_is_wanted(struct exec *exec, enum finding_kind kind) {
  if (fault_thrower(exec, kind) || finding_set_has(exec->options.ending_kinds, kind) ||
      exec->hooks.wanted(exec->hooks.context, kind, user_location(exec)))
    return true;
  uint32_t own = exec->program->code_locations.at[exec_index(exec, exec->at)];
  if (program_user_location(exec->program, own)) {
    exec->at->flags &= ~FLAG_CHECKED;
    coverage_renew_handler(exec, exec->at);
  }
  return false;
}

static bool report_index(struct exec *exec, struct fault *fault, term_t index, uint64_t count) {
  unsigned width = exec->at->width;
  if (!fault_prefer(exec, fault, term_with(exec->terms, TERM_EQ, index, count)))
    fault_prefer(exec, fault, term_with(exec->terms, TERM_EQ, index, width_mask(width)));
  fault->unconfirmable = only_ubsan;
  return fault_report(exec, fault, "index %" PRId64 " is outside the %" PRIu64 "-element %s",
                      word_signed(fault_value(exec, fault, index), width), count,
                      checks[exec->at->c].message);
}

// A harness that makes a bool an input means false or true, though its byte can be anything.
static bool is_harness_input(const struct exec *exec, struct value value) {
  return value_is_term(value) && term_node(exec->terms, value.term)->op == TERM_INPUT &&
         !exec->program->is_fuzz_target;
}

// Most pointers that leave their array go on to an access, which is the one finding for them. So
// the path remembers the others until it exits.
static void note_stray_pointer(struct exec *exec, term_t is_stray) {
  const struct log_entry *last = exec->state->past.log;
  uint32_t instruction = exec_index(exec, exec->at);
  if ((last && last->kind == LOGGED_STRAY_POINTER && last->number == instruction &&
       (last->term == TERM_TRUE || last->term == is_stray)) ||
      !may_hold(exec, is_stray, EFFORT_MODEST))
    return;
  state_set(exec->state, STATE_HAS_STRAYS, true);
  state_log(
      exec->pool, exec->state,
      (struct log_entry){.kind = LOGGED_STRAY_POINTER, .number = instruction, .term = is_stray});
}

void report_stray_pointers(struct exec *exec) {
  for (const struct log_entry *entry =
           state_is(exec->state, STATE_HAS_STRAYS) ? exec->state->past.log : NULL;
       entry; entry = entry->earlier) {
    struct fault fault = {.kind = checks[CHECK_STRAY_POINTER].kind,
                          .culprit = entry->number,
                          .unconfirmable =
                              "only UBSan checks it, where it knows the array's length"};
    if (entry->kind == LOGGED_STRAY_POINTER && fault_find(exec, &fault, entry->term))
      fault_report(exec, &fault, "%s", checks[CHECK_STRAY_POINTER].message);
  }
}

bool run_check(struct exec *exec) {
  const struct instruction *at = exec->at;
  struct terms *terms = exec->terms;
  struct value a = *exec_operand(exec, at->a), b = *exec_operand(exec, at->b);
  struct fault fault = {.kind = checks[at->c].kind, .ends_path = checks[at->c].ends_path};
  term_t subject = value_term(terms, a, at->width);
  term_t holds = term_binary(terms, TERM_ULT, subject, value_term(terms, b, at->width));
  term_t wrong = if_set(exec, term_not(terms, holds), a);
  if (wrong == TERM_FALSE || (at->c == CHECK_BOOLEAN && is_harness_input(exec, a)) ||
      (!fault.ends_path && !check_is_wanted(exec, fault.kind)))
    return true;
  if (at->c == CHECK_MEMBER_INDEX || at->c == CHECK_ROW_INDEX) {
    use_poison(exec, a);
    return !fault_find(exec, &fault, wrong) || report_index(exec, &fault, subject, b.bits);
  }
  if (at->c == CHECK_STRAY_POINTER) {
    note_stray_pointer(exec, wrong);
    return true;
  }
  if (at->c == CHECK_INDEX)
    fault.unconfirmable = only_ubsan;
  if (at->c == CHECK_NEGATIVE_INDEX)
    fault.unconfirmable = "no sanitizer checks an index into a struct's last member";
  if (at->c == CHECK_PRINTED_STRING)
    fault.unconfirmable = "it crashes only where the compiler calls puts, fputs or strcpy instead";
  if (at->c == CHECK_ASSUMPTION)
    fault.unconfirmable = "no sanitizer checks __builtin_assume";
  return !fault_find(exec, &fault, wrong) ||
         fault_report(exec, &fault, "%s", checks[at->c].message);
}
