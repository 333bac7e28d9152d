// Finds the points at which interrupts are tried, and runs their handlers.
#include "features/firmware/interrupts.h"

#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/interpreter/call.h"
#include "exec/tracing/waypoints.h"
#include "features/concolic/seeds.h"
#include "features/firmware/revisits.h"
#include "features/threads/threads.h"
#include "kernel/tables.h"

#include <stddef.h>
#include <string.h>

enum { LINE_SHARES = 1 << 15 }; // among the flags of a line of the guest's
enum { WAY_AWAITED = MOST_INTERRUPTS + 1, MOST_AWAITED = 1 << 16 };

static struct interrupts **part_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_interrupts);
}

static struct interrupts *running_interrupts(const struct exec *exec) {
  return interrupts_of(exec, exec->state);
}

static uint32_t first_line(line_set lines) { return (uint32_t)__builtin_ctz(lines); }

static line_set lines_with(const struct interrupts *interrupts, unsigned flag) {
  line_set lines = 0;
  for (uint32_t i = 0; i < interrupts->count; i++)
    lines |= (line_set) !!(interrupts->lines[i].flags & flag) << i;
  return lines;
}

// Those that may still be tried. A trial follows one path, and tries none.
static line_set lines_left(const struct exec *exec, const struct state *state) {
  const struct interrupts *interrupts = interrupts_of(exec, state);
  line_set lines = 0;
  for (uint32_t i = 0; i < interrupts->count && !state_is(state, STATE_TRIAL); i++)
    lines |= (line_set)(interrupts->taken[i] < feature_options(exec)->max_interrupts) << i;
  return lines;
}

static line_set lines_certain(const struct interrupts *interrupts) {
  return lines_enabled(interrupts) & lines_with(interrupts, INTERRUPT_IS_CERTAIN);
}

// Those that are bound to come, but now come only when the program waits for them.
static line_set lines_awaited(const struct exec *exec, const struct state *state) {
  return lines_certain(interrupts_of(exec, state)) & ~lines_left(exec, state);
}

bool interrupts_cover(const struct exec *exec, const struct state *earlier,
                      const struct state *later) {
  const struct interrupts *a = interrupts_of(exec, earlier), *b = interrupts_of(exec, later);
  for (uint32_t i = 0; a && i < a->count; i++)
    if (a->taken[i] > b->taken[i])
      return false;
  return !a || a->stretch == b->stretch || !lines_awaited(exec, later);
}

bool interrupt_was_tried(const struct exec *exec) {
  const struct interrupts *interrupts = running_interrupts(exec);
  return interrupts && !interrupts->is_running &&
         lines_certain(interrupts) & lines_with(interrupts, LINE_SHARES) &
             lines_left(exec, exec->state);
}

bool interrupt_is_being_delivered(const struct exec *exec) {
  const struct interrupts *interrupts = running_interrupts(exec);
  const struct frame *frame = interrupts && interrupts->is_running ? exec->thread->frame : NULL;
  for (; frame && frame->function->in_runtime; frame = frame->caller)
    if (frame->function == &exec->program->functions.at[interrupts->entry])
      return true;
  return false;
}

// A handler may have been left by longjmp, or by an exception. One in another thread counts too.
static bool is_in_handler(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  if (!interrupts->is_running || interrupts->thread != exec->thread->number)
    return interrupts->is_running;
  for (const struct frame *frame = exec->thread->frame; frame; frame = frame->caller)
    if (frame->function == &exec->program->functions.at[interrupts->entry])
      return true;
  interrupts->due = interrupts->fresh = lines_below(interrupts->count);
  interrupts->thread = 0;
  return interrupts->is_running = interrupts->is_needed = false;
}

static void forget_recent(struct interrupts *interrupts) {
  interrupts->recent_count = 0;
  memset(interrupts->recent, 0, sizeof interrupts->recent);
}

// No handler runs at this point, or no more. A line that is masked keeps what it has missed.
static void pass_point(struct interrupts *interrupts) {
  interrupts->due &= ~lines_enabled(interrupts);
  interrupts->fresh = interrupts->due;
  forget_recent(interrupts);
}

static void enter_point(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  interrupts->points++;
  interrupts->is_running = true;
  interrupts->thread = exec->thread->number;
  exec->at = exec->thread->next;
  call_guest(exec, &exec->program->functions.at[interrupts->entry]);
}

static void reach_point(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  const struct state *state = exec->state;
  line_set enabled = lines_enabled(interrupts);
  interrupts->is_point_next = false;
  interrupts->point_at = 0;
  if (!enabled || is_in_handler(exec))
    return;
  stand_apart(exec);
  interrupt_search_of(exec)->last_step = exec->steps;
  bool is_given = seeding_of(exec, state)->given;
  if (!schedule_goes_on(exec) && has_been_here(exec, WAITING_FOR_INTERRUPT)) {
    interrupts->is_waiting = !is_given && lines_awaited(exec, state);
    if (!interrupts->is_waiting) {
      if (lines_certain(interrupts) && !is_given)
        drop_as_covered(exec);
      else
        end_waiting(exec);
      return;
    }
  }
  bool repeats = has_company(exec, state) && thread_repeats(exec);
  if (!repeats && (is_given || lines_certain(interrupts) ||
                   enabled & interrupts->due & lines_left(exec, state))) {
    enter_point(exec);
  } else {
    interrupts->points++;
    pass_point(interrupts);
  }
}

// The next point comes once the frame has returned to the user's code.
static void plan_point_after(struct exec *exec, const struct frame *frame) {
  while (frame->caller && frame->caller->function->in_runtime)
    frame = frame->caller;
  if (!frame->caller || frame->call->op != OP_CALL)
    return;
  running_interrupts(exec)->point_at = exec_index(exec, frame->call + 1);
  running_interrupts(exec)->thread = exec->thread->number;
  watch_add(exec, frame->call + 1, FEATURE_interrupts);
}

static void plan_point(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  const struct instruction *at = exec->at;
  interrupts->location = user_location(exec);
  if (exec->thread->frame->function->in_runtime)
    plan_point_after(exec, exec->thread->frame);
  else if (at->op != OP_LOAD || (at->extra & ATOMICITY_MASK) != ATOMIC_UPDATE)
    interrupts->is_point_next = true;
}

void interrupts_note_masks(struct exec *exec, line_set enabled_before) {
  if (lines_enabled(running_interrupts(exec)) & ~enabled_before && !is_in_handler(exec))
    plan_point(exec);
}

static bool meets_recent(const struct interrupts *interrupts, struct touch_range range) {
  for (uint32_t i = 0; i < min_u64(interrupts->recent_count, MOST_RECENT); i++) {
    const struct touch_range *recent = &interrupts->recent[i];
    if (recent->origin == range.origin && recent->start < range.end && range.start < recent->end &&
        (recent->kind == ACCESS_WRITE || range.kind == ACCESS_WRITE))
      return true;
  }
  return interrupts->recent_count > MOST_RECENT;
}

static void add_recent(struct interrupts *interrupts, struct touch_range range) {
  for (uint32_t i = 0; i < min_u64(interrupts->recent_count, MOST_RECENT); i++) {
    struct touch_range *recent = &interrupts->recent[i];
    if (recent->origin == range.origin && recent->kind == range.kind &&
        recent->start <= range.end && range.start <= recent->end) {
      recent->start = min_u64(recent->start, range.start);
      recent->end = max_u64(recent->end, range.end);
      return;
    }
  }
  if (interrupts->recent_count < MOST_RECENT)
    interrupts->recent[interrupts->recent_count] = range;
  interrupts->recent_count += interrupts->recent_count <= MOST_RECENT;
}

// Returns whether it calls for a point.
static bool note_touch(struct exec *exec, const struct object *object, struct touch_range range) {
  struct interrupts *interrupts = running_interrupts(exec);
  if (is_in_handler(exec)) {
    interrupts->is_needed |= meets_recent(interrupts, range);
    return false;
  }
  line_set lines = lines_sharing(exec, object, range.kind);
  if (!lines)
    return false;
  interrupts->due |= lines;
  interrupts->is_unnoticed = false;
  add_recent(interrupts, range);
  return lines & lines_enabled(interrupts);
}

static void note_access(struct exec *exec, struct access *access, struct value size,
                        enum access_kind kind) {
  const struct object *object = access->object;
  if (!object || !object->is_guarded || !running_interrupts(exec))
    return;
  struct touch_range range = {object->origin, 0, object->size, kind};
  if (!value_is_term(access->offset) && !value_is_term(size))
    range = (struct touch_range){object->origin, access->offset.bits,
                                 access->offset.bits + size.bits, kind};
  if (kind == ACCESS_WRITE && lines_sharing(exec, object, kind))
    interrupt_search_of(exec)->written = range;
  if (note_touch(exec, object, range))
    plan_point(exec);
}

static void note_end(struct exec *exec, const struct object *object) {
  if (!object->is_guarded || !running_interrupts(exec) ||
      !note_touch(exec, object, (struct touch_range){object->origin, 0, UINT64_MAX, ACCESS_WRITE}))
    return;
  const struct frame *frame = exec->thread->frame;
  if (frame->caller && !frame->caller->function->in_runtime && frame->call->op == OP_CALL)
    running_interrupts(exec)->location = user_location_at(exec, frame->call);
  if (frame->function->in_runtime || (frame->caller && !frame->caller->function->in_runtime))
    plan_point_after(exec, frame);
}

static void finish_step(struct exec *exec, bool has_run) {
  struct touch_range *written = &interrupt_search_of(exec)->written;
  if (written->origin && has_run)
    share_targets(exec, *written);
  written->origin = 0;
  const struct interrupts *interrupts = running_interrupts(exec);
  if (has_run && interrupts && interrupts->is_point_next && !exec->state->ending &&
      !state_is(exec->state, STATE_PROBE))
    reach_point(exec);
}

static bool arrive(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  const struct program *program = exec->program;
  uint32_t here = exec_index(exec, exec->at);
  if (!interrupts || !is_watched_by(exec, FEATURE_interrupts))
    return true;
  if (!interrupts->has_started && here == program->functions.at[program->firmware.main].entry) {
    interrupts->has_started = true;
    interrupts->location = user_location(exec);
    for (uint32_t i = 0; i < interrupts->count; i++)
      share_with(exec, interrupts->lines[i].observer);
  } else if (here != interrupts->point_at || interrupts->thread != exec->thread->number) {
    return true;
  }
  const struct frame *frame = exec->thread->frame;
  reach_point(exec);
  return exec->thread->frame == frame && !exec->state->ending;
}

// A loop that touches nothing of a handler's has no point of its own.
static bool await_interrupt(struct exec *exec, const struct instruction *loop,
                            uint64_t first_step) {
  struct interrupts *interrupts = running_interrupts(exec);
  if (!interrupts)
    return true;
  if (is_in_handler(exec))
    return exec->program->firmware.handlers.count < 2 ||
           lose(exec, LOSS_UNSUPPORTED, "a handler's loop that only another handler could end");
  if (lines_certain(interrupts)) {
    if (interrupt_search_of(exec)->last_step > first_step)
      return false;
    interrupts->is_waiting = true;
    interrupts->location = user_location_at(exec, loop);
    enter_point(exec);
    return false;
  }
  bool may_come = lines_enabled(interrupts) || interrupt_search_of(exec)->last_step > first_step;
  return !may_come || (!schedule_goes_on(exec) && end_waiting(exec));
}

// False if none runs here.
static bool choose_line(struct exec *exec, uint32_t *line) {
  struct interrupts *interrupts = running_interrupts(exec);
  const struct state *state = exec->state;
  if (seeding_of(exec, state)->given)
    return schedule_take(exec, line);
  line_set lines = lines_enabled(interrupts) & interrupts->due & lines_left(exec, state);
  interrupts->needs_schedule |= !!(lines & lines_with(interrupts, INTERRUPT_IS_SOON));
  // Whether a state is seen to wait depends on the search, so its script must say.
  uint32_t way =
      interrupts->is_waiting || (state->past.script && state->past.script->kind == STEP_CHOICE)
          ? lineage_take(exec, STEP_CHOICE, WAY_AWAITED)
          : choose_freely(exec, 1 + (uint32_t)__builtin_popcount(lines));
  interrupts->is_waiting = way == WAY_AWAITED;
  if (interrupts->is_waiting)
    lines = lines_certain(interrupts);
  for (uint32_t i = 1; i < way && !interrupts->is_waiting; i++)
    lines &= lines - 1;
  *line = lines ? first_line(lines) : 0;
  return way && lines;
}

static void leave_entry(struct exec *exec) {
  exec->at = exec->thread->next = exec->thread->frame->call;
  thread_pop(exec->pool, exec->thread);
  running_interrupts(exec)->is_running = running_interrupts(exec)->is_needed = false;
}

static bool builtin_begin_interrupt(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  uint32_t line;
  bool comes = choose_line(exec, &line), was_waiting = interrupts->is_waiting;
  interrupts->is_waiting = false;
  if (!comes) {
    leave_entry(exec);
    pass_point(interrupts);
    return false;
  }
  if (++interrupts->taken[line] > max_u64(MOST_AWAITED, feature_options(exec)->max_interrupts))
    return lose(exec, LOSS_UNSUPPORTED, "a loop that still waits after 65,536 signals of a timer");
  interrupts->is_needed = was_waiting || interrupts->fresh >> line & 1;
  if (has_company(exec, exec->state)) { // any of its accesses may matter to another thread
    interrupts->is_needed = false;
    interrupts->recent_count = MOST_RECENT + 1;
  }
  interrupts->is_needed |= seeding_of(exec, exec->state)->given != NULL;
  interrupts->needs_schedule = true;
  interrupts->entry_enabled = lines_enabled(interrupts);
  interrupts->stretch = ++interrupt_search_of(exec)->stretches;
  exec->counters->interrupts++;
  masks_enter(exec, interrupts, line);
  program_lower(exec->program, &exec->program->functions.at[interrupts->lines[line].observer]);
  schedule_note(exec, line);
  const struct function *entry = &exec->program->functions.at[interrupts->lines[line].entry];
  return give(exec, value_word(function_address(function_key(exec->program, entry))));
}

static bool builtin_end_interrupt(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  masks_leave(interrupts);
  if (!interrupts->is_needed && !exec->state->past.script &&
      lines_enabled(interrupts) == interrupts->entry_enabled &&
      memcmp(interrupts->registers, interrupts->entry_registers, sizeof interrupts->registers) == 0)
    return drop_as_covered(exec);
  leave_entry(exec);
  forget_recent(interrupts);
  interrupts->due = interrupts->fresh = lines_below(interrupts->count);
  interrupts->is_unnoticed = true;
  reach_point(exec);
  return false;
}

static struct interrupts *add_part(struct exec *exec, struct state *state) {
  struct interrupts *interrupts = *part_of(exec, state) =
      memset(pool_take(exec->pool, sizeof *interrupts), 0, sizeof *interrupts);
  masks_start(exec, interrupts);
  return interrupts;
}

static uint32_t function_argument(struct exec *exec, uint32_t index) {
  const struct function *function =
      program_function_at(exec->program, concrete_argument(exec, index));
  return function ? (uint32_t)(function - exec->program->functions.at) : UINT32_MAX;
}

// Threads and processes share the lines, but not their masks. So while there are several, a line
// stays allowed, and its function does nothing where it should not have come.
static void disallow(struct exec *exec, uint32_t callee, uint32_t but_observer) {
  struct interrupts *interrupts = running_interrupts(exec);
  for (uint32_t i = 0; interrupts && i < interrupts->count; i++) {
    struct interrupt_line *line = &interrupts->lines[i];
    if (line->entry != callee || line->observer == but_observer)
      continue;
    line->flags &= ~INTERRUPT_IS_CERTAIN;
    if (!has_company(exec, exec->state))
      interrupts->allowed &= ~(1U << i);
  }
}

static bool builtin_allow_interrupt(struct exec *exec) {
  uint32_t entry = function_argument(exec, 0), callee = function_argument(exec, 1),
           observer = function_argument(exec, 2), flags = (uint32_t)concrete_argument(exec, 4);
  stand_apart(exec);
  disallow(exec, callee, observer);
  if (observer == UINT32_MAX)
    return true;
  if (feature_options(exec)->proof)
    note_loss(exec, LOSS_UNSUPPORTED, "a timer's handler in a program with invariants");
  feature_listen(exec, FEATURE_interrupts, true);
  feature_listen(exec, FEATURE_interrupt_points, true);
  feature_listen(exec, FEATURE_hang, true);
  struct interrupts *interrupts =
      running_interrupts(exec) ? running_interrupts(exec) : add_part(exec, exec->state);
  uint32_t number = 0;
  while (number < interrupts->count && (interrupts->lines[number].entry != callee ||
                                        interrupts->lines[number].observer != observer))
    number++;
  if (number == MOST_INTERRUPTS)
    return lose(exec, LOSS_UNSUPPORTED, "over 32 handlers of interrupts and timers");
  line_set bit = 1U << number, before = lines_enabled(interrupts);
  if (number == interrupts->count || has_company(exec, exec->state))
    share_with(exec, observer);
  uint64_t given = value_origin(exec_argument(exec, 3));
  if (origin_names_object(given))
    share_object(exec, given);
  flags |= origin_names_object(given) || names_variable(exec, observer) ? LINE_SHARES : 0;
  before &= interrupts->lines[number].flags == flags ? UINT32_MAX : ~bit;
  interrupts->lines[number] = (struct interrupt_line){callee, observer, (uint16_t)flags, -1};
  interrupts->count += number == interrupts->count;
  interrupts->entry = entry;
  interrupts->has_started |= !exec->program->firmware.handlers.count;
  interrupts->allowed |= bit;
  exec->counters->timer_handlers++;
  if (!(before & bit) && flags & (INTERRUPT_IS_SOON | LINE_SHARES)) {
    interrupts->due |= bit;
    interrupts->fresh |= bit;
    interrupts_note_masks(exec, before);
  }
  return true;
}

// A handler that has come unnoticed could as well come during the wait, or after it, as it does on
// another path.
static bool builtin_will_wait(struct exec *exec) {
  struct interrupts *interrupts = running_interrupts(exec);
  if (!interrupts || is_in_handler(exec))
    return true;
  if (interrupts->is_unnoticed)
    return drop_as_covered(exec);
  line_set lines = interrupts->allowed & lines_with(interrupts, LINE_SHARES);
  interrupts->due |= lines;
  interrupts->fresh |= lines;
  if (lines)
    plan_point(exec);
  return true;
}

static void add_handlers(struct exec *exec, struct state *state) {
  const struct firmware *firmware = &exec->program->firmware;
  if (!firmware_needs_engine(firmware))
    return;
  feature_listen(exec, FEATURE_hang, true); // which finds the loops that have no point
  struct interrupts *interrupts = add_part(exec, state);
  interrupts->entry = firmware->interrupt_entry;
  VECTOR_EACH (handler, firmware->handlers)
    interrupts->lines[interrupts->count++] =
        (struct interrupt_line){handler->function, handler->function, 0, -1};
  interrupts->due = interrupts->fresh = lines_below(interrupts->count);
  const struct function *main = &exec->program->functions.at[firmware->main];
  if (interrupts->count && program_lower(exec->program, main))
    watch_add(exec, exec->program->code.at + main->entry, FEATURE_interrupts);
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)kind;
  if (interrupts_of(exec, original))
    *part_of(exec, copy) = memcpy(pool_take(exec->pool, sizeof(struct interrupts)),
                                  interrupts_of(exec, original), sizeof(struct interrupts));
}

static void release_part(struct exec *exec, struct state *state) {
  if (interrupts_of(exec, state))
    pool_give(exec->pool, interrupts_of(exec, state), sizeof(struct interrupts));
}

// The frame that a handler has interrupted waits for no call, so only its own forks can tell which
// of its registers matter. No merge or span goes past a point, so the counts need not agree.
static bool agree(struct exec *exec, const struct state *first, const struct state *second) {
  const struct interrupts *a = interrupts_of(exec, first), *b = interrupts_of(exec, second);
  if (!a || !b)
    return a == b;
  return memcmp(a, b, offsetof(struct interrupts, taken)) == 0 &&
         (!a->is_running || (a->stretch == b->stretch && a->points == b->points));
}

static bool start(struct exec *exec) { return firmware_needs_engine(&exec->program->firmware); }

static const struct builtin builtins[] = {
    BUILTIN(allow_interrupt), BUILTIN(begin_interrupt), BUILTIN(end_interrupt),
    BUILTIN(will_wait),       BUILTIN(system_register), {0},
};

const struct feature interrupts_feature = {
    .name = "interrupts",
    .size = sizeof(struct interrupt_search),
    .start = start,
    .free = sharing_free,
    .part = {sizeof(struct interrupts *), copy_part, release_part, .agree = agree},
    .on = {.program_starts = add_handlers, .witnessed = schedule_add_to_test},
    .builtins = builtins,
};

static bool has_handlers(struct exec *exec) { return exec->program->firmware.handlers.count; }

// These keep compiled code from running, so they are heard only once there is a handler.
const struct feature interrupt_points_feature = {
    .name = "interrupt-points",
    .start = has_handlers,
    .on = {.after_step = finish_step,
           .arrives = arrive,
           .accessed = note_access,
           .object_ends = note_end,
           .repeats = await_interrupt},
};
