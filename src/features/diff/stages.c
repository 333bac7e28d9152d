// Which version a path is running, how that ends, and which inputs it gets.
#include "base/text.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/checks/leaks.h"
#include "exec/checks/use.h"
#include "exec/interpreter/call.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "features/diff/diff.h"
#include "features/obstacle.h"
#include "features/threads/threads.h"
#include "kernel/unnamed_inputs.h"

#include <string.h>

// The guest's function that takes the place of a version's exit.
static const struct function **catcher_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_diff);
}

// The entry that started the present stage, or NULL.
static const struct log_entry *stage_of(const struct log_entry *entry) {
  while (entry && !is_stage(entry))
    entry = entry->earlier;
  return entry;
}

static bool builtin_enter_stage(struct exec *exec) {
  uint32_t stage = (uint32_t)concrete_argument(exec, 0);
  if (stage != STAGE_COMPARING)
    *catcher_of(exec) = program_function_at(exec->program, exec_argument(exec, 1).bits);
  // Pruning does not see that what follows depends on the path's log and on whole objects.
  stand_apart(exec);
  state_log(exec->pool, exec->state, (struct log_entry){.kind = LOGGED_DIFF, .number = stage});
  if (stage == VERSION_NEW)
    state_log(exec->pool, exec->state, (struct log_entry){.kind = LOGGED_RESTART});
  if (!feature_listens(exec, FEATURE_diff))
    obstacle_met(exec, MODE(DIFF));
  feature_listen(exec, FEATURE_diff, true);
  return true;
}

static bool builtin_check_leaks(struct exec *exec) {
  check_leaks(exec);
  return true;
}

static bool version_is_running(const struct exec *exec) {
  const struct log_entry *stage = stage_of(exec->state->past.log);
  return stage && stage->number != STAGE_COMPARING;
}

static bool catch_exit(struct exec *exec) {
  if (!version_is_running(exec))
    return true;
  if (has_parked_threads(exec, exec->state))
    return lose(exec, LOSS_UNSUPPORTED, "a version that ends before all its threads have");
  struct value status = use_value(exec, exec_argument(exec, 0), "is the exit status");
  struct value checks_leaks = exec_argument(exec, 1);
  struct value *parameters = call_guest(exec, *catcher_of(exec));
  parameters[0] = status;
  parameters[1] = checks_leaks;
  return false;
}

// Not an object of the driver's or the kernel's, nor a stub's result.
static bool is_named_by_harness(const char *name) {
  return name[0] != '#' && !text_starts_with(name, UNNAMED_PREFIX) && name[strlen(name) - 1] != ')';
}

static void repeat(struct exec *exec, const struct block *block, const struct log_entry *input) {
  if (input->count != block->most) {
    lose(exec, LOSS_HARNESS_ERROR, "the two versions give one input different sizes");
    return;
  }
  stand_apart(exec);
  state_log(exec->pool, exec->state,
            (struct log_entry){.kind = LOGGED_DIFF, .count = 1, .number = input->number});
  struct object *owned = own_object(exec, block->object);
  for (uint32_t i = 0; i < input->count; i++)
    block_write(
        exec, block, owned, i,
        (struct value){.term = term_input(exec->terms, input->number + i), .tag = TAG_TERM});
}

// Fills the block with what the old version was given, if it was given this input.
static bool repeat_input(struct exec *exec, const struct block *block, const char *name) {
  const struct log_entry *stage = stage_of(exec->state->past.log), *first = NULL;
  if (!stage || stage->number != VERSION_NEW || !block->most)
    return true;
  struct map repeated = {0};
  bool is_known = false, has_spare = false;
  for (const struct log_entry *entry = exec->state->past.log; entry != stage;
       entry = entry->earlier)
    if (entry->kind == LOGGED_DIFF)
      map_put(&repeated, entry->number + 1, true);
  for (const struct log_entry *entry = stage->earlier; !is_stage(entry); entry = entry->earlier) {
    if (entry->kind != LOGGED_INPUT || !entry->count)
      continue;
    bool is_free = !map_find(&repeated, entry->number + 1), matches = !strcmp(entry->text, name);
    is_known |= matches;
    has_spare |= is_free && is_named_by_harness(entry->text);
    first = matches && is_free ? entry : first;
  }
  map_free(&repeated);
  if (first)
    repeat(exec, block, first);
  else if (!is_known && has_spare && is_named_by_harness(name))
    lose(exec, LOSS_HARNESS_ERROR, "the two versions give their inputs different names");
  return !first && !exec->state->ending;
}

static const struct builtin builtins[] = {
    BUILTIN(enter_stage),
    BUILTIN(check_leaks),
    BUILTIN(next_object),
    BUILTIN(clone),
    BUILTIN(exchange),
    BUILTIN(locate),
    BUILTIN(content),
    BUILTIN(alike),
    BUILTIN(are_twins),
    BUILTIN(differs),
    BUILTIN(outputs_differ),
    BUILTIN(report_difference),
    {0},
};

const struct feature diff_feature = {
    .name = "diff",
    .size = sizeof(const struct function *),
    .on = {.exits = catch_exit, .input_asked = repeat_input},
    .builtins = builtins,
};
