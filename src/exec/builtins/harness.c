// The builtins that constrain a path, make values concrete, and end a path; see runtime/engine.h.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/checks.h"
#include "exec/checks/fault.h"
#include "exec/checks/leaks.h"
#include "exec/checks/use.h"
#include "exec/memory/block.h"

static void add_condition(struct exec *exec, enum log_kind kind, term_t condition) {
  if (!term_is_constant(exec->terms, condition))
    state_log(exec->pool, exec->state, (struct log_entry){.kind = kind, .term = condition});
}

static bool builtin_assume(struct exec *exec) {
  return assume(exec, term_is_not(exec->terms, argument_term(exec, 0, "is assumed"), 0));
}

static bool concrete_assume(struct exec *exec, const struct value *arguments,
                            struct value *result) {
  (void)exec, (void)result;
  return arguments[0].bits;
}

static bool builtin_require(struct exec *exec) {
  term_t condition = term_is_not(exec->terms, argument_term(exec, 0, "is assumed"), 0);
  if (exec->options.false_assumptions_fail && !may_hold(exec, condition, EFFORT_FULL))
    return lose(exec, LOSS_HARNESS_ERROR, "invalid klee_assume call (provably false)");
  return assume(exec, condition);
}

static bool builtin_prefer(struct exec *exec) {
  term_t term = value_term(exec->terms, exec_argument(exec, 0), argument_width(exec, 0));
  term_t condition = term_is_not(exec->terms, term, 0);
  add_condition(exec, LOGGED_PREFERENCE, condition);
  solver_prefer(exec->solver, condition);
  return true;
}

static bool concrete_prefer(struct exec *exec, const struct value *arguments,
                            struct value *result) {
  (void)exec, (void)arguments, (void)result;
  return true;
}

static bool builtin_is_symbolic(struct exec *exec) {
  struct value value = exec_argument(exec, 0);
  bool symbolic = value_is_term(value) && !term_is_constant(exec->terms, value.term);
  return give(exec, value_word(symbolic));
}

bool concrete_is_symbolic(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)exec, (void)arguments;
  *result = value_word(0);
  return true;
}

static bool builtin_example(struct exec *exec) {
  term_t term = before_concretizing(exec, argument_term(exec, 0, "is made concrete"));
  uint64_t example = path_evaluate(exec->solver, exec->state->path, term);
  if (may_hold(exec, term_is_not(exec->terms, term, example), EFFORT_FULL)) {
    note_loss(exec, LOSS_CONCRETIZED, "the harness asked for one value");
    add_condition(exec, LOGGED_EXAMPLE, term_with(exec->terms, TERM_EQ, term, example));
  }
  return give(exec, value_pointer(example, value_origin(exec_argument(exec, 0))));
}

static bool builtin_settle(struct exec *exec) {
  const char *why;
  term_t term = before_concretizing(exec, argument_term(exec, 0, "is made concrete"));
  if (!block_text(exec, exec_argument(exec, 1), &why))
    return false;
  if (!term_is_constant(exec->terms, term) &&
      path_fix_inputs(exec->solver, &exec->state->path, term))
    note_loss(exec, LOSS_CONCRETIZED, why);
  return give(exec, value_word(path_evaluate(exec->solver, exec->state->path, term)));
}

static bool builtin_fix(struct exec *exec) {
  struct terms *terms = exec->terms;
  struct value value = use_poison(exec, exec_argument(exec, 0));
  if (!value_is_term(value))
    return give(exec, value);
  before_concretizing(exec, value.term);
  uint64_t example = path_evaluate(exec->solver, exec->state->path, value.term);
  term_t is_example = term_with(terms, TERM_EQ, value.term, example);
  if (concrete_argument(exec, 1)) {
    decide(exec, is_example);
  } else {
    if (may_hold(exec, term_not(terms, is_example), EFFORT_MODEST))
      note_loss(exec, LOSS_CONCRETIZED, "the harness asked for one value");
    if (!assume(exec, is_example))
      return false;
  }
  return give(exec, value_from(terms, term_constant(terms, argument_width(exec, 0), example),
                               value.shadow, value_origin(value)));
}

static bool builtin_split(struct exec *exec) {
  return give(exec,
              value_pointer(concrete_argument(exec, 0), value_origin(exec_argument(exec, 0))));
}

bool concrete_split(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)exec;
  *result = arguments[0];
  return true;
}

static bool builtin_set_forking(struct exec *exec) {
  state_set(exec->state, STATE_NO_FORKS, !concrete_argument(exec, 0));
  return true;
}

static bool builtin_await_signal(struct exec *exec) {
  state_set(exec->state, STATE_AWAITS_SIGNAL, concrete_argument(exec, 0));
  return true;
}

bool builtin_exit(struct exec *exec) {
  if (!ALL_AGREE(exec, exits))
    return false;
  exec->state->exit_status = argument_term(exec, 0, "is the exit status");
  if (concrete_argument(exec, 1))
    check_leaks(exec);
  report_stray_pointers(exec);
  return exec_end(exec, ENDING_EXIT);
}

static bool builtin_silent_exit(struct exec *exec) { return exec_end(exec, ENDING_DROPPED); }

static bool builtin_fail(struct exec *exec) {
  const char *name, *message;
  enum finding_kind kind;
  if (!block_text(exec, exec_argument(exec, 0), &name) ||
      !block_text(exec, exec_argument(exec, 1), &message))
    return false;
  if (!finding_kind_named(exec->options.frontend, name, &kind))
    return lose(exec, LOSS_HARNESS_ERROR, message);
  struct fault fault = {.kind = kind, .ends_path = true};
  return fault_find(exec, &fault, TERM_TRUE) &&
         fault_report(exec, &fault, "%s%s", kind == FINDING_ASSERTION ? "assertion failed: " : "",
                      message);
}

static bool builtin_will_fail(struct exec *exec) {
  const char *name;
  struct fault fault = {.ends_path = true};
  if (!block_text(exec, exec_argument(exec, 0), &name) ||
      !finding_kind_named(exec->options.frontend, name, &fault.kind))
    return false;
  fault_locate(exec, &fault);
  if (!fault.wanted) // so it needs no message
    return fault_find(exec, &fault, TERM_TRUE) && fault_report(exec, &fault, "%s", name);
  stand_apart(exec);
  state_set(exec->state, STATE_ALONE, true);
  path_freeze(exec->solver, &exec->state->path);
  return true;
}

bool concrete_check(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)exec, (void)result;
  return !arguments[1].bits;
}

static bool builtin_check(struct exec *exec) {
  term_t is_wrong = term_is_not(exec->terms, argument_term(exec, 1, "is passed to libc"), 0);
  if (is_wrong == TERM_FALSE)
    return true;
  const char *name, *message;
  struct fault fault = {0};
  if (!block_text(exec, exec_argument(exec, 0), &name) ||
      !block_text(exec, exec_argument(exec, 2), &message))
    return false;
  if (!finding_kind_named(exec->options.frontend, name, &fault.kind))
    return lose(exec, LOSS_HARNESS_ERROR, message);
  return !fault_find(exec, &fault, is_wrong) || fault_report(exec, &fault, "%s", message);
}

static bool builtin_report(struct exec *exec) {
  const char *message;
  struct fault fault = {.kind = FINDING_REPORTED};
  return block_text(exec, exec_argument(exec, 0), &message) &&
         block_text(exec, exec_argument(exec, 1), &fault.label) &&
         fault_find(exec, &fault, TERM_TRUE) && fault_report(exec, &fault, "%s", message);
}

static bool builtin_unsupported(struct exec *exec) {
  const char *what;
  return block_text(exec, exec_argument(exec, 0), &what) && lose(exec, LOSS_UNSUPPORTED, what);
}

const struct builtin harness_builtins[] = {
    CONCRETE_BUILTIN(assume),
    BUILTIN(require),
    CONCRETE_BUILTIN(prefer),
    CONCRETE_BUILTIN(is_symbolic, .traits = BUILTIN_PURE),
    BUILTIN(example),
    BUILTIN(settle),
    BUILTIN(fix, .activity = ACTIVITY_SPLIT),
    CONCRETE_BUILTIN(split, .traits = BUILTIN_PURE),
    BUILTIN(set_forking),
    BUILTIN(await_signal),
    BUILTIN(exit),
    BUILTIN(silent_exit),
    CONCRETE_BUILTIN(check, .traits = BUILTIN_PURE),
    BUILTIN(fail),
    BUILTIN(will_fail),
    BUILTIN(report),
    BUILTIN(unsupported),
    {0},
};
