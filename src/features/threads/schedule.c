// Picks the thread that goes on from a point, and switches to it.
#include "exec/checks/fault.h"
#include "exec/turn.h"
#include "features/threads/system/system.h"

enum {
  LONGEST_STREAK = 1 << 10, // of one thread's moves, while others could go on
  EXIT_PATIENCE = 1 << 14,  // the moves that others may make while one waits to exit
  MOST_PUT_OFF = 256, // the turns of a loop with a sleep in it that are tried before another's move
};

static bool is_out_of_patience(const struct threads *threads) {
  return threads->exit_since && threads->moves->length > threads->exit_since + EXIT_PATIENCE;
}

static bool can_go_on(struct exec *exec, const struct member *member) {
  const struct threads *threads = running_threads(exec);
  const struct operation *operation = &member->operation;
  if (operation->flags & STEP_OUTLIVES)
    return __builtin_popcountll(threads_in(threads, member->process) &
                                ~threads_with(threads, STATUS_ENDED)) == 1;
  return !is_blocked_in_call(member) &&
         (!operation->mask || (operation->flags & (STEP_TRIES | STEP_IS_PATIENT)) == STEP_TRIES ||
          gate_is_open(operation, gate_of(exec, operation)));
}

// An exit only cuts its process's other threads short, so it comes when they have done all that
// they can.
thread_set enabled_threads(struct exec *exec) {
  struct threads *threads = running_threads(exec);
  thread_set enabled = threads_with(threads, STATUS_NEW), exiting = 0;
  for (thread_set rest = threads_with(threads, STATUS_WAITING); rest; rest &= rest - 1) {
    const struct member *member = &threads->members[first_thread(rest)];
    if (member->operation.flags & STEP_EXITS)
      exiting |= rest & -rest;
    else if (can_go_on(exec, member))
      enabled |= rest & -rest;
  }
  if (threads->members[threads->current].is_isolated &&
      (enabled | exiting) & thread_bit(threads->current))
    return thread_bit(threads->current);
  if (!exiting || !threads->exit_since)
    threads->exit_since = exiting ? threads->moves->length : 0;
  for (thread_set rest = exiting; rest; rest &= rest - 1) {
    thread_set own = threads_in(threads, threads->members[first_thread(rest)].process);
    if (!(enabled & own) || is_out_of_patience(threads))
      enabled = (enabled & ~own) | (exiting & own);
  }
  return enabled;
}

// Those whose timeouts may end, now that no other thread can go on.
static thread_set timed_out_threads(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  thread_set patient = 0;
  for (thread_set rest = threads_with(threads, STATUS_WAITING); rest; rest &= rest - 1)
    if (threads->members[first_thread(rest)].operation.flags & STEP_IS_PATIENT)
      patient |= rest & -rest;
  return patient;
}

static bool drop(struct exec *exec) {
  flip_waiting(exec);
  return exec_end(exec, ENDING_DROPPED);
}

// No thread can go on, but some have spun. What they wait for may have come since, and then another
// schedule has them see it at once. So each gets one more turn, to tell whether it is stuck.
static thread_set retry_spinners(struct exec *exec) {
  struct threads *threads = running_threads(exec);
  flip_waiting(exec);
  threads->retried = threads_with(threads, STATUS_SPINNING);
  threads->asleep = 0;
  for (thread_set rest = threads->retried; rest; rest &= rest - 1) {
    struct member *member = &threads->members[first_thread(rest)];
    member->status = STATUS_WAITING;
    member->spun_digest = member->digest;
    member->has_changed = true;
  }
  return enabled_threads(exec);
}

static bool spinners_are_stuck(const struct threads *threads) {
  for (thread_set rest = threads->retried; rest; rest &= rest - 1) {
    const struct member *member = &threads->members[first_thread(rest)];
    if (member->digest != member->spun_digest)
      return false;
  }
  return true;
}

static bool spinner_got_out(const struct threads *threads) {
  const struct member *member = &threads->members[threads->current];
  return threads->retried && (member->has_changed || member->status == STATUS_ENDED ||
                              member->operation.flags & STEP_EXITS ||
                              !(threads->retried & thread_bit(threads->current)));
}

// The thread that can go on with no preemption, plus 1; or 0 if any can.
static uint32_t undisturbed(const struct threads *threads, thread_set enabled) {
  bool yields = threads->members[threads->current].operation.flags & STEP_YIELDS ||
                threads->streak >= LONGEST_STREAK;
  return enabled & thread_bit(threads->current) && !yields ? threads->current + 1 : 0;
}

static uint32_t usual_choice(const struct threads *threads, thread_set awake) {
  if (undisturbed(threads, awake))
    return threads->current;
  thread_set later = awake >> threads->current >> 1 << threads->current << 1;
  return first_thread(later ? later : awake);
}

bool script_choice(const struct state *state, uint32_t *value) {
  *value = state->past.script ? state->past.script->value : 0;
  return state->past.script && state->past.script->kind == STEP_CHOICE;
}

// The threads that other states take from here.
static thread_set take_told_asleep(struct exec *exec) {
  thread_set told = 0;
  for (uint32_t value;
       script_choice(exec->state, &value) && value >= CHOICE_ASLEEP && value < CHOICE_REST;)
    told |= thread_bit(lineage_take(exec, STEP_CHOICE, 0) - CHOICE_ASLEEP);
  return told;
}

static void switch_to(struct exec *exec, uint32_t number) {
  struct threads *threads = running_threads(exec);
  struct member *next = &threads->members[number];
  next->status = next->status == STATUS_NEW ? STATUS_RUNNING : STATUS_GRANTED;
  threads->streak = number == threads->current ? threads->streak + 1 : 0;
  if (number == threads->current)
    return;
  if (next->process != running_member(exec)->process)
    process_switch(exec, next->process);
  threads->members[threads->current].parked = *exec->thread;
  *exec->thread = next->parked;
  next->parked.frame = NULL;
  threads->current = number;
  if (exec->thread->frame->references > 1) {
    exec->thread->frame->references--;
    exec->thread->frame = frame_copy(exec->pool, exec->thread->frame);
  }
  exec->counters->switches++;
}

static void note_if_done(struct threads *threads) {
  const struct move *move = threads->members[threads->current].move;
  threads->is_done = true;
  // A thread's last move starts with the release that its joiner acquires.
  for (uint32_t i = 0; i < threads->count; i++)
    threads->is_done &= i == threads->current ||
                        (threads->members[i].status == STATUS_ENDED &&
                         move_time(move, CLOCK_KNOWN, i) + 1 >= threads->members[i].ordinal);
  if (threads->is_done) // its changes are no longer seen
    threads->members[threads->current].spurious_digest = 0;
}

static void note_put_off(struct threads *threads, uint32_t number, thread_set enabled,
                         thread_set woken) {
  if (threads->members[number].operation.flags & STEP_YIELDS)
    threads->passed |= enabled;
  threads->passed &= ~thread_bit(number);
  threads->members[number].put_off = 0;
  for (thread_set rest = woken & threads->passed; rest; rest &= rest - 1)
    threads->members[first_thread(rest)].put_off++;
  threads->passed &= ~woken;
}

static bool is_unfair(const struct threads *threads) {
  for (uint32_t i = 0; i < threads->count; i++)
    if (threads->members[i].put_off > MOST_PUT_OFF)
      return true;
  return false;
}

// A system call can be put off only if it is known what would make a difference to it.
static bool can_sleep(struct threads *threads, uint32_t number, thread_set sleeping,
                      const struct backtrack_point *backtrack_point) {
  struct member *member = &threads->members[number];
  if (!(sleeping & thread_bit(number)))
    member->foreseen = backtrack_point ? tree_get(&backtrack_point->foreseen, number) : NULL;
  return member->foreseen || !is_system_call(&member->operation);
}

static void go_on(struct exec *exec, uint32_t number, thread_set enabled, thread_set asleep,
                  struct backtrack_point *backtrack_point) {
  struct state *state = exec->state;
  struct threads *threads = threads_of(exec, state);
  const struct operation *operation = &threads->members[number].operation;
  thread_set sleeping = threads->asleep;
  threads->asleep = 0;
  for (thread_set rest = feature_options(exec)->bounds_preemptions ? 0 : asleep; rest;
       rest &= rest - 1)
    if (operations_commute(operation, &threads->members[first_thread(rest)].operation) &&
        can_sleep(threads, first_thread(rest), sleeping, backtrack_point))
      threads->asleep |= rest & -rest;
  note_put_off(threads, number, enabled, asleep & ~threads->asleep);
  uint32_t usual = undisturbed(threads, enabled);
  threads->preemptions += usual && usual != number + 1;
  TELL(exec, way_taken, state, (struct way_name){TERM_TRUE, number}, false);
  if (operation->flags & STEP_EXITS && is_out_of_patience(threads))
    note_loss(exec, LOSS_UNSUPPORTED, "threads that keep running while the process exits");
  move_make(exec, number, backtrack_point);
  switch_to(exec, number);
  note_if_done(threads);
  if (state->past.script)
    exec->request = exec_follow_script;
}

// Follows a script or a given schedule. Other states see to the threads that do not go.
static bool go_as_told(struct exec *exec, uint32_t number, thread_set enabled, thread_set told) {
  struct threads *threads = running_threads(exec);
  thread_set able = enabled;
  for (thread_set rest = threads_with(threads, STATUS_SPINNING); rest; rest &= rest - 1) {
    const struct operation *operation = &threads->members[first_thread(rest)].operation;
    if (operation->flags & STEP_TRIES || gate_is_open(operation, gate_of(exec, operation)))
      able |= rest & -rest;
  }
  if (number >= threads->count || !(able & thread_bit(number)))
    return lose(exec, LOSS_UNSUPPORTED, "a schedule that does not fit the program");
  lineage_take(exec, STEP_CHOICE, number);
  struct backtrack_point *backtrack_point = threads->resumed;
  threads->resumed = NULL;
  go_on(exec, number, enabled, threads->asleep | told, backtrack_point);
  return true;
}

static thread_set harmless_threads(const struct threads *threads, thread_set among) {
  thread_set set = 0;
  for (; among; among &= among - 1)
    set |= next_may_race(&threads->members[first_thread(among)]) ? 0 : among & -among;
  return set;
}

static bool go_freely(struct exec *exec, thread_set enabled, thread_set told, bool takes_all) {
  struct state *state = exec->state;
  struct threads *threads = threads_of(exec, state);
  thread_set awake = enabled & ~threads->asleep & ~told;
  if (!awake) {
    exec->counters->repeated_schedules++;
    return drop(exec);
  }
  bool may_branch = awake & (awake - 1) && !follows_one_schedule(exec, state) &&
                    !threads->retried && !threads->epoch->survivor;
  bool reduces = may_branch && !told && !takes_all && reductions_are_on(exec);
  // Moves that cannot race go first, so that schedules meet in fewer states.
  thread_set harmless = reduces ? harmless_threads(threads, awake) : 0;
  thread_set needed = reduces && !harmless ? state_cache_visit(exec, awake) : awake;
  if (needed != awake)
    flip_everything(exec);
  if (!needed)
    return exec_end(exec, ENDING_DROPPED);
  uint32_t number = usual_choice(threads, harmless ? harmless : needed),
           usual = undisturbed(threads, enabled);
  struct backtrack_point *backtrack_point = NULL;
  if (may_branch && needed & (needed - 1)) {
    backtrack_point = backtrack_point_new(exec, threads->epoch);
    backtrack_point->enabled = enabled;
    backtrack_point->asleep = threads->asleep | told;
    backtrack_point->taken = thread_bit(number);
    backtrack_point->preemptions = threads->preemptions;
    backtrack_point->undisturbed = usual;
    backtrack_point->refused = awake & ~needed;
    if (takes_all || needed != awake)
      backtrack_point_take(exec, backtrack_point, enabled);
  }
  lineage_take(exec, STEP_CHOICE, number);
  go_on(exec, number, enabled, threads->asleep | told, backtrack_point);
  return true;
}

bool schedule(struct exec *exec) {
  struct state *state = exec->state;
  struct threads *threads = threads_of(exec, state);
  // On concrete inputs a loop may be seen to spin a turn sooner than when its test was made.
  if (threads->given.at && spinner_got_out(threads))
    threads->retried = 0;
  if ((threads->epoch->survivor && threads->epoch->survivor != state &&
       !follows_one_schedule(exec, state)) ||
      spinner_got_out(threads))
    return exec_end(exec, ENDING_DROPPED);
  if (is_unfair(threads))
    return lose(
        exec, LOSS_UNSUPPORTED,
        "more than 256 turns of a loop that sleeps or times out while another thread could run");
  thread_set enabled = enabled_threads(exec);
  if (!enabled && has_supposed_signal(threads))
    return drop(exec);
  if (!enabled && !threads->retried && let_time_pass(exec))
    enabled = enabled_threads(exec);
  if (!enabled && !threads->retried && !threads_with(threads, STATUS_SPINNING))
    enabled = timed_out_threads(exec);
  if (!enabled && !threads->retried)
    enabled = retry_spinners(exec);
  if (!enabled)
    return spinners_are_stuck(threads) ? report_deadlock(exec) : exec_end(exec, ENDING_DROPPED);
  thread_set told = take_told_asleep(exec);
  uint32_t number;
  if (given_schedule_thread(&threads->given, &number))
    return go_as_told(exec, number, enabled, 0);
  if (!script_choice(state, &number))
    return go_freely(exec, enabled, told, false);
  if (number != CHOICE_REST)
    return go_as_told(exec, number, enabled, told);
  script_skip(exec, state);
  return go_freely(exec, enabled, told, true);
}
