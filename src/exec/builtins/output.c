// The builtins for the program's output, and for messages to the user; see runtime/engine.h.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "exec/memory/concrete.h"
#include "exec/witness.h"
#include "store/sources/module_place.h"

#include <inttypes.h>

static bool builtin_output(struct exec *exec) {
  struct block block;
  uint32_t stream = (uint32_t)concrete_argument(exec, 0);
  if (!block_check(exec, exec_argument(exec, 1), exec_argument(exec, 2), ACCESS_READ, &block))
    return false;
  if (!block.most)
    return true;
  // What stdio flushes was checked when the user's code handed it over.
  if (!origins_agree(block.object->origin, value_origin(watched_pointer(exec, exec->state, 0))))
    block_check_set(exec, &block);
  struct log_entry *entry = state_log(exec->pool, exec->state,
                                      (struct log_entry){.kind = LOGGED_OUTPUT,
                                                         .number = stream,
                                                         .count = (uint32_t)block.most,
                                                         .term = block.length});
  struct tracker tracker = pager_untrack(&exec->pager); // nothing that follows depends on them
  for (uint32_t i = 0; i < entry->count; i++)
    entry->bytes[i] =
        value_term(exec->terms, object_read(&exec->pager, block.object, block.offset + i, 1), 8);
  exec->pager.tracker = tracker;
  return true;
}

// The fuzzer's runs get no test, so their output is only checked.
static bool concrete_output(struct exec *exec, const struct value *arguments,
                            struct value *result) {
  (void)result;
  return exec->options.counts_edges &&
         !(concrete_states(exec, arguments[1], arguments[2].bits) & (BYTE_TERM | BYTE_UNSET));
}

static bool builtin_watch_output(struct exec *exec) {
  for (uint32_t i = 0; i < 3; i++)
    exec->watched_output[i] = exec_argument(exec, i);
  return true;
}

static bool builtin_unpredictable(struct exec *exec) {
  const char *why;
  if (!block_text(exec, exec_argument(exec, 0), &why))
    return false;
  note_unpredictable(exec, TERM_TRUE, why);
  return true;
}

// Only a path's first reason counts.
static bool concrete_unpredictable(struct exec *exec, const struct value *arguments,
                                   struct value *result) {
  (void)arguments, (void)result;
  return exec->state->past.unpredictable;
}

static void say(struct exec *exec, const char *text) {
  exec->hooks.message(exec->hooks.context, user_location(exec), text);
}

static bool builtin_warn(struct exec *exec) {
  const char *message;
  bool once = concrete_argument(exec, 1);
  if (!block_text(exec, exec_argument(exec, 0), &message))
    return false;
  if (!once || !(*map_slot(&exec->warned, (uintptr_t)message))++)
    say(exec, message);
  return true;
}

// Says what `print` writes about the term.
static void say_printed(struct exec *exec, const char *label, term_t term,
                        void (*print)(struct exec *, term_t, FILE *)) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return;
  fprintf(out, "%s:", label);
  print(exec, term, out);
  fclose(out);
  say(exec, text);
  free(text);
}

static bool say_argument(struct exec *exec, void (*print)(struct exec *, term_t, FILE *)) {
  const char *label;
  if (!block_text(exec, exec_argument(exec, 0), &label))
    return false;
  say_printed(exec, label, value_term(exec->terms, exec_argument(exec, 1), argument_width(exec, 1)),
              print);
  return true;
}

static void print_value(struct exec *exec, term_t term, FILE *out) {
  fputc(' ', out);
  term_print(exec->terms, term, out);
}

static void print_range(struct exec *exec, term_t term, FILE *out) {
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, term);
  uint64_t low = bounds.low, high = bounds.high;
  for (uint64_t above = high; low < above;) {
    uint64_t middle = low + (above - low) / 2;
    if (may_hold(exec, term_within(exec->terms, term, low, middle), EFFORT_FULL))
      above = middle;
    else
      low = middle + 1;
  }
  for (uint64_t below = low; below < high;) {
    uint64_t middle = high - (high - below) / 2;
    if (may_hold(exec, term_within(exec->terms, term, middle, high), EFFORT_FULL))
      below = middle;
    else
      high = middle - 1;
  }
  fprintf(out, " from %" PRIu64 " to %" PRIu64, low, high);
}

static void print_stack(struct exec *exec, term_t unused, FILE *out) {
  (void)unused;
  u32_vector stack = {0};
  exec_fault_stack(exec, exec->state, &(struct fault){0}, &stack);
  const char *separator = "";
  VECTOR_EACH (index, stack) {
    const struct location *location = &exec->program->locations.at[*index];
    if (!location->in_runtime) {
      fprintf(out, "%s %s at " PLACE_FORMAT, separator, location->function,
              PLACE_WORDS(location->file, location->line));
      separator = ", called from";
    }
  }
  VECTOR_FREE(stack);
}

static bool builtin_print_value(struct exec *exec) { return say_argument(exec, print_value); }

static bool builtin_print_range(struct exec *exec) { return say_argument(exec, print_range); }

static bool builtin_print_stack(struct exec *exec) {
  say_printed(exec, "stack", TERM_NONE, print_stack);
  return true;
}

const struct builtin output_builtins[] = {
    CONCRETE_BUILTIN(output),
    BUILTIN(watch_output),
    CONCRETE_BUILTIN(unpredictable),
    BUILTIN(warn),
    BUILTIN(print_value),
    BUILTIN(print_range),
    BUILTIN(print_stack),
    {0},
};
