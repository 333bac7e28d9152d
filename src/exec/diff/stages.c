// Which version a path is running, how that ends, and which inputs it gets.
#include "exec/diff/diff.h"

#include "base/text.h"
#include "kernel/unnamed_inputs.h"

#include <string.h>

// The event that started the present stage, or NULL.
static const struct event *stage_of(const struct event *event) {
  while (event && event->kind != EVENT_STAGE)
    event = event->earlier;
  return event;
}

bool builtin_enter_stage(struct exec *exec) {
  uint32_t stage = (uint32_t)concrete_argument(exec, 0);
  if (stage != STAGE_COMPARING)
    exec->exit_catcher = program_function_at(exec->program, exec_argument(exec, 1).bits);
  // Pruning does not see that what follows depends on the path's events and on whole objects.
  reduce_note_loss(exec);
  state_add_event(exec->pool, exec->state, (struct event){.kind = EVENT_STAGE, .number = stage});
  return true;
}

bool builtin_check_leaks(struct exec *exec) {
  check_leaks(exec);
  return true;
}

bool version_is_running(const struct exec *exec) {
  const struct event *stage = stage_of(exec->state->events);
  return stage && stage->number != STAGE_COMPARING;
}

static bool has_other_threads(const struct state *state) {
  const struct thread *other;
  for (uint32_t i = 0; state->threads && threads_parked(state->threads, i, &other); i++)
    if (other)
      return true;
  return false;
}

bool version_catch_exit(struct exec *exec) {
  if (has_other_threads(exec->state))
    return lose(exec, LOSS_UNSUPPORTED, "a version that ends before all its threads have");
  struct value status = use_value(exec, exec_argument(exec, 0), "is the exit status");
  struct value checks_leaks = exec_argument(exec, 1);
  struct frame *frame = frame_enter(exec->pool, exec->thread, exec->at, exec->exit_catcher);
  frame->registers[0] = status;
  frame->registers[1] = checks_leaks;
  exec->thread->next = exec->program->code.at + exec->exit_catcher->entry;
  return false;
}

// Not an object of the driver's or the kernel's, nor a stub's result.
static bool is_named_by_harness(const char *name) {
  return name[0] != '#' && !text_starts_with(name, UNNAMED_PREFIX) && name[strlen(name) - 1] != ')';
}

static void repeat(struct exec *exec, const struct block *block, const struct event *input) {
  if (input->count != block->most) {
    lose(exec, LOSS_HARNESS_ERROR, "the two versions give one input different sizes");
    return;
  }
  reduce_note_loss(exec);
  state_add_event(exec->pool, exec->state,
                  (struct event){.kind = EVENT_REPEATED_INPUT, .number = input->number});
  struct object *owned = own_object(exec, block->object);
  for (uint32_t i = 0; i < input->count; i++)
    block_write(
        exec, block, owned, i,
        (struct value){.term = term_input(exec->terms, input->number + i), .tag = TAG_TERM});
}

bool version_repeats_input(struct exec *exec, const struct block *block, const char *name) {
  const struct event *stage = stage_of(exec->state->events), *first = NULL;
  if (!stage || stage->number != VERSION_NEW || !block->most)
    return false;
  struct map repeated = {0};
  bool is_known = false, has_spare = false;
  for (const struct event *event = exec->state->events; event != stage; event = event->earlier)
    if (event->kind == EVENT_REPEATED_INPUT)
      map_put(&repeated, event->number + 1, true);
  for (const struct event *event = stage->earlier; event->kind != EVENT_STAGE;
       event = event->earlier) {
    if (event->kind != EVENT_INPUT || !event->count)
      continue;
    bool is_free = !map_find(&repeated, event->number + 1), matches = !strcmp(event->text, name);
    is_known |= matches;
    has_spare |= is_free && is_named_by_harness(event->text);
    first = matches && is_free ? event : first;
  }
  map_free(&repeated);
  if (first)
    repeat(exec, block, first);
  else if (!is_known && has_spare && is_named_by_harness(name))
    lose(exec, LOSS_HARNESS_ERROR, "the two versions give their inputs different names");
  return first || exec->state->ending;
}
