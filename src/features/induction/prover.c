#include "features/induction/prover.h"

#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/builtins/inputs.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/compare.h"
#include "exec/copy.h"
#include "exec/interpreter/step.h"
#include "exec/tracing/waypoints.h"
#include "exec/turn.h"
#include "features/coroutines.h"
#include "features/threads/threads.h"
#include "store/sources/module_place.h"

#include <inttypes.h>

enum {
  EFFORT_PER_PATH = 40000,
  MOST_RESTARTS = 8, // in a row, of one loop
  MOST_NESTING = 64,
  MOST_TERM_BYTES = 512 << 20, // since none is reclaimed
  STEPS_PER_LOOK = 1024,       // at the budget
};

char *location_words(const struct program *program, uint32_t location) {
  const struct location *at = &program->locations.at[location];
  return at->line ? xformat(" at " PLACE_FORMAT, PLACE_WORDS(at->file, at->line)) : xstrdup("");
}

void prover_note_gap(struct prover *prover, char *text, uint32_t location) {
  char *where = location_words(prover->program, location);
  if (!prover->gap)
    prover->gap = xformat("%s%s", text, where);
  free(where);
  free(text);
}

static void give_up(struct prover *prover, char *text, uint32_t location) {
  prover_note_gap(prover, text, location);
  prover->has_given_up = true;
}

static bool is_assuming(const struct prover *prover) {
  return prover->visit && (prover->visit->is_assumed || prover->trip->phase == PHASE_ASSUMPTION);
}

static bool on_wanted(void *context, enum finding_kind kind, uint32_t location) {
  const struct prover *prover = context;
  if (!prover->hooks.wanted) // it is looked for only so that its path ends
    return finding_kind_goes_on(kind) && finding_set_has(prover->exec->options.ending_kinds, kind);
  // Poison that is made during an assumption may be used after it.
  return (!is_assuming(prover) || prover->exec->at->flags & FLAG_POISON) &&
         prover->hooks.wanted(prover->hooks.context, kind, location);
}

static void on_fault(void *context, struct state *state, const struct fault *fault) {
  (void)state;
  struct prover *prover = context;
  if (fault->wanted && prover->hooks.fault)
    prover->hooks.fault(prover->hooks.context, prover, fault);
}

static void on_loss(void *context, enum loss_reason reason, const char *detail, uint32_t location) {
  prover_note_gap(context,
                  *detail ? xformat("%s (%s)", loss_reason_meaning(reason), detail)
                          : xstrdup(loss_reason_meaning(reason)),
                  location);
}

static void on_message(void *context, uint32_t location, const char *text) {
  (void)context, (void)location, (void)text;
}

void prover_start(struct prover *prover, const struct exec_options *options,
                  const struct solver_options *solver) {
  struct solver_options solver_options = {.backend = solver->backend,
                                          .techniques = solver->techniques,
                                          .max_seconds = solver->max_seconds,
                                          .stop = solver->stop,
                                          .memory = solver->memory};
  prover->solver =
      solver_new(prover->program->terms, &prover->pool, &prover->counters, &solver_options);
  struct exec_options own = *options;
  own.defers_forks = own.keeps_trails = own.profiles = own.runs_ahead = false;
  const struct feature_options *given = options->feature_options;
  own.feature_options = &prover->feature_options;
  prover->feature_options =
      (struct feature_options){.reduce.loop_bound = prover->unrolls ? given->reduce.loop_bound : 0,
                               .allocations_fail = given->allocations_fail};
  prover->exec = exec_new(prover->program, prover->solver, &prover->pool, &prover->counters, &own,
                          &(struct exec_hooks){.context = prover,
                                               .wanted = on_wanted,
                                               .fault = on_fault,
                                               .loss = on_loss,
                                               .message = on_message});
  prover->exec->forks = &prover->forks;
}

void prover_free(struct prover *prover) {
  exec_free(prover->exec);
  solver_free(prover->solver);
  pool_drain(&prover->pool);
  VECTOR_EACH (input, prover->inputs)
    free(*input);
  VECTOR_FREE(prover->inputs);
  VECTOR_FREE(prover->forks);
  free(prover->gap);
}

static bool has_budget(struct prover *prover) {
  enum { NOWHERE };
  if (prover->has_given_up)
    return false;
  if (atomic_load(prover->exec->options.stop))
    give_up(prover, xstrdup("the time ran out, or a signal came"), NOWHERE);
  else if (prover->paths > prover->max_paths ||
           counters_effort(&prover->counters) > prover->most_effort ||
           terms_bytes(prover->program->terms) > MOST_TERM_BYTES)
    give_up(
        prover,
        xformat("it takes more work than --max-proof-paths %" PRIu64 " allows", prover->max_paths),
        NOWHERE);
  return !prover->has_given_up;
}

static void release_all(struct prover *prover, trip_vector *trips, size_t kept) {
  while (trips->count > kept)
    exec_release(prover->exec, VECTOR_POP(*trips).state);
}

static struct state *copy_of(struct prover *prover, const struct state *state) {
  return exec_snapshot(prover->exec, state, path_share(state->path));
}

static void walk(struct prover *prover, struct visit *visit, struct trip first);

// Runs turns from ever more arbitrary states, until they write nothing new.
static void take_turns(struct prover *prover, struct visit *visit, struct trip entry) {
  struct exec *exec = prover->exec;
  bool has_prefix = loop_part(visit->loop, visit->loop->head) == LOOP_PREFIX;
  size_t first_exits = visit->exits.count;
  do {
    release_all(prover, &visit->exits, first_exits);
    release_all(prover, &visit->restarts, 0);
    visit->havoc.has_grown = false;
    struct trip trip = entry;
    trip.state = copy_of(prover, entry.state);
    trip.phase = has_prefix ? PHASE_ASSUMPTION : PHASE_TURN;
    prover->trip = &trip;
    prover->visit = visit;
    exec_switch(exec, trip.state);
    havoc_apply(exec, &visit->havoc);
    if (prover->hooks.assumption)
      assume(exec, prover->hooks.assumption(prover->hooks.context, prover, visit->loop));
    visit->start = copy_of(prover, trip.state);
    walk(prover, visit, trip);
    exec_release(exec, visit->start);
    visit->start = NULL;
  } while (visit->havoc.has_grown && has_budget(prover));
}

// Takes the trip's state over, and appends those that leave the loop. A turn whose change cannot be
// made arbitrary, such as a first allocation, enters the loop anew.
static void visit_loop(struct prover *prover, struct visit model, struct trip entry,
                       unsigned restarts, trip_vector *exits) {
  struct visit visit = model;
  uint32_t location = prover->program->code_locations.at[visit.loop->head];
  visit.havoc.entry = entry.state;
  if (visit.nesting > MOST_NESTING)
    give_up(prover, xstrdup("recursion nests loops too deeply"), location);
  if (loop_part(visit.loop, visit.loop->head) == LOOP_PREFIX)
    walk(
        prover, &visit,
        (struct trip){copy_of(prover, entry.state), entry.inputs, entry.depth, PHASE_ENTRY, false});
  take_turns(prover, &visit, entry);
  VECTOR_EACH (trip, visit.exits)
    VECTOR_PUSH(*exits, (struct trip){trip->state, trip->inputs, trip->depth, entry.phase, true});
  if (visit.restarts.count && restarts == MOST_RESTARTS) {
    char *where = location_words(prover->program, location);
    give_up(prover,
            xformat("what the loop%s writes cannot be bounded, since it %s", where, visit.obstacle),
            0);
    free(where);
  }
  while (visit.restarts.count && has_budget(prover)) {
    struct trip again = VECTOR_POP(visit.restarts);
    again.phase = entry.phase;
    visit_loop(prover, model, again, restarts + 1, exits);
  }
  release_all(prover, &visit.restarts, 0);
  exec_release(prover->exec, entry.state);
  havoc_free(&visit.havoc);
  VECTOR_FREE(visit.exits);
  VECTOR_FREE(visit.restarts);
}

// An arbitrary value is never poison, so any that reaches a head counts as used.
static void use_live_poison(struct exec *exec) {
  struct frame *frame = exec->thread->frame;
  struct live live = live_in_frame(exec, frame, exec->thread->next, false);
  for (uint32_t i = 0; i < frame->function->registers && !exec->state->ending; i++)
    if (live_has(exec, &live, i))
      frame->registers[i] = use_poison(exec, frame->registers[i]);
}

enum fate { FATE_GOES_ON, FATE_ENDS, FATE_HANDED_OVER };

static enum fate come_round(struct prover *prover, struct visit *visit, struct trip *trip) {
  const char *obstacle = havoc_learn(prover->exec, &visit->havoc);
  if (obstacle) {
    visit->obstacle = obstacle;
    VECTOR_PUSH(visit->restarts, *trip);
    return FATE_HANDED_OVER;
  }
  trip->phase = PHASE_CHECK;
  return loop_part(visit->loop, visit->loop->head) == LOOP_PREFIX ? FATE_GOES_ON : FATE_ENDS;
}

// As the failing side of an assertion is, whose values are best told with the turn's.
static bool is_dead_end(const struct program *program, uint32_t instruction) {
  const struct instruction *at = &program->code.at[instruction];
  while (at->op < OP_JUMP || at->op == OP_CALL)
    at++;
  return at->op == OP_FAULT;
}

// The trip is in the frame of the loop that it is visiting, or has left that.
static enum fate move_in_loop(const struct prover *prover, struct visit *visit, struct trip *trip,
                              uint32_t next) {
  enum loop_part part = trip->depth < visit->depth ? LOOP_OUTSIDE : loop_part(visit->loop, next);
  if (part == LOOP_OUTSIDE) {
    if (trip->phase == PHASE_ASSUMPTION)
      return FATE_ENDS;
    if (trip->phase == PHASE_TURN && trip->depth == visit->depth &&
        is_dead_end(prover->program, next))
      return FATE_GOES_ON;
    VECTOR_PUSH(visit->exits, *trip);
    return FATE_HANDED_OVER;
  }
  if (part == LOOP_PREFIX && next != visit->loop->head)
    return FATE_GOES_ON;
  if (trip->phase == PHASE_ENTRY || trip->phase == PHASE_CHECK)
    return FATE_ENDS;
  trip->phase = PHASE_TURN;
  return FATE_GOES_ON;
}

static enum fate arrive(struct prover *prover, struct visit *visit, struct trip *trip,
                        trip_vector *queue) {
  struct exec *exec = prover->exec;
  uint32_t next = exec_index(exec, exec->thread->next);
  uint32_t original = (uint32_t)map_get(&prover->loops->originals, next);
  next = original ? original : next;
  exec->at = exec->thread->next = prover->program->code.at + next;
  trip->has_moved = false;
  if (exec->coverage.waypoints[next].watches)
    (void)ALL_AGREE(exec, arrives);
  enum fate fate =
      visit && trip->depth <= visit->depth ? move_in_loop(prover, visit, trip, next) : FATE_GOES_ON;
  const struct loop *loop = loop_at(prover->loops, next);
  if (fate != FATE_GOES_ON || !(loop || (prover->marks && map_find(prover->marks, next))))
    return fate;
  if (loop && !prover->unrolls)
    use_live_poison(exec);
  if (trip->state->ending ||
      (prover->hooks.arrive && !prover->hooks.arrive(prover->hooks.context, prover, next)))
    return FATE_ENDS;
  if (!loop || prover->unrolls)
    return FATE_GOES_ON;
  if (visit && loop == visit->loop && trip->depth == visit->depth)
    return come_round(prover, visit, trip);
  visit_loop(prover,
             (struct visit){.outer = visit,
                            .loop = loop,
                            .depth = trip->depth,
                            .nesting = visit ? visit->nesting + 1 : 0,
                            .is_assumed = is_assuming(prover)},
             *trip, 0, queue);
  return FATE_HANDED_OVER;
}

// Only a generated driver makes blocks that have no site, and it makes each an input at once.
static void note_input(struct prover *prover, struct trip *trip, uint32_t first) {
  uint64_t origin = value_origin(subobject_widen(prover->exec, exec_argument(prover->exec, 0)));
  if (!origin_names_object(origin) || origin_zone(origin) != ZONE_HEAP || origin_site(origin))
    return;
  for (const struct made_input *known = trip->inputs; known; known = known->earlier)
    if (known->origin == origin)
      return;
  struct made_input *input = xcalloc(1, sizeof *input);
  *input = (struct made_input){trip->inputs, origin, trip->state->past.input_bytes - first, first};
  VECTOR_PUSH(prover->inputs, input);
  trip->inputs = input;
}

// The running state has just forked.
static void limit_recursion(struct prover *prover) {
  struct exec *exec = prover->exec;
  const struct function *function = exec->thread->frame->function;
  uint64_t calls = 0;
  for (const struct frame *frame = exec->thread->frame->caller; frame; frame = frame->caller)
    calls += frame->function == function;
  if (calls < prover->max_recursion || function->in_runtime)
    return;
  prover_note_gap(prover, xstrdup("recursion could go on beyond --loop-bound"),
                  user_location(exec));
  exec_end(exec, ENDING_LOST);
  VECTOR_EACH (fork, prover->forks)
    (*fork)->ending = ENDING_LOST;
}

static void take_step(struct prover *prover, struct trip *trip, trip_vector *queue) {
  struct exec *exec = prover->exec;
  struct instruction *at = exec->at = exec->thread->next;
  uint8_t flags = at->flags;
  const struct frame *frame = exec->thread->frame;
  uint32_t input_bytes = trip->state->past.input_bytes;
  prover->counters.instructions++;
  if (prover->unrolls) // else what it simplifies would look written
    substitute_operands(exec);
  step(exec);
  at->flags = flags; // a check that nobody wanted here must stay, for other trips and for the run
  exec->request = NULL;
  if (prover->forks.count && prover->max_recursion)
    limit_recursion(prover);
  VECTOR_EACH (fork, prover->forks) {
    const struct thread *thread = state_thread(*fork);
    VECTOR_PUSH(*queue, (struct trip){*fork, trip->inputs, frame_depth_of(thread->frame),
                                      trip->phase, thread->next != at});
  }
  prover->paths += prover->forks.count;
  prover->forks.count = 0;
  bool is_builtin = at->op == OP_BUILTIN;
  if (calls_builtin(exec, at, builtin_make_symbolic) && trip->state->past.input_bytes > input_bytes)
    note_input(prover, trip, input_bytes);
  if (at->op == OP_RETURN && !trip->state->ending)
    trip->depth--;
  else if (exec->thread->frame->caller == frame && !is_builtin)
    trip->depth++;
  else if (is_builtin && exec->thread->next != at + 1)
    trip->depth = frame_depth_of(exec->thread->frame);
  // An instruction that runs again, after a fork or a promise, has been looked at.
  trip->has_moved = exec->thread->next != at && !program_calls_builtin(exec->program, at, "resume");
}

static enum fate follow(struct prover *prover, struct visit *visit, struct trip *trip,
                        trip_vector *queue) {
  prover->trip = trip;
  prover->visit = visit;
  if (trip->state->ending || !has_budget(prover) || !exec_enter(prover->exec, trip->state))
    return FATE_ENDS;
  while (!trip->state->ending && !trip->state->pending) {
    if (threads_of(prover->exec, trip->state)) {
      prover->has_met_threads = true;
      give_up(prover, xstrdup("the program has threads"), user_location(prover->exec));
      break;
    }
    if (has_coroutines(prover->exec, trip->state)) {
      give_up(prover, xstrdup("the program has coroutines"), user_location(prover->exec));
      break;
    }
    enum fate fate = trip->has_moved ? arrive(prover, visit, trip, queue) : FATE_GOES_ON;
    if (fate != FATE_GOES_ON)
      return fate;
    take_step(prover, trip, queue);
    if (prover->counters.instructions % STEPS_PER_LOOK == 0 && !has_budget(prover))
      break;
  }
  return FATE_ENDS;
}

// Follows the trip and all its forks, oldest first, until they end or leave the visit.
static void walk(struct prover *prover, struct visit *visit, struct trip first) {
  trip_vector queue = {0};
  VECTOR_PUSH(queue, first);
  for (size_t i = 0; i < queue.count; i++) {
    struct trip trip = queue.at[i];
    if (follow(prover, visit, &trip, &queue) == FATE_ENDS)
      exec_release(prover->exec, trip.state);
  }
  prover->trip = NULL;
  prover->visit = NULL;
  VECTOR_FREE(queue);
}

void prover_run(struct prover *prover, const string_vector *arguments) {
  free(prover->gap);
  prover->gap = NULL;
  prover->has_given_up = false;
  prover->paths = 1;
  prover->most_effort =
      counters_effort(&prover->counters) + min_u64(prover->max_paths, UINT32_MAX) * EFFORT_PER_PATH;
  walk(prover, NULL, (struct trip){.state = exec_start(prover->exec, arguments), .depth = 1});
  has_budget(prover); // a query that a signal cut short has left no other trace
}
