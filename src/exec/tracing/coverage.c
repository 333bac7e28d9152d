// Coverage and trails. An instruction that either needs has a handler that comes here first.
#include "exec/tracing/coverage.h"

#include "base/system/clock.h"
#include "exec/interpreter/handlers.h"
#include "exec/tracing/waypoints.h"

// A target that one path passes again and again says little, and is not worth the time.
enum { MOST_REPEATS = 1 << 14, REPEATS_PER_PATH = 32 };
// Some code runs only on paths that are dropped.
enum { MOST_ORPHANINGS = 8, MOST_INSURINGS = 2 };

bool exec_is_coverable(const struct program *program, uint32_t instruction) {
  uint32_t location = program_user_location(program, program->code_locations.at[instruction]);
  return program->code.at[instruction].op != OP_FAULT && location &&
         !program->locations.at[location].is_out_of_focus;
}

const struct coverage *exec_coverage(const struct exec *exec) { return &exec->coverage; }

static void watch_target(struct exec *exec, uint32_t target) {
  if (exec_is_coverable(exec->program, target))
    exec->coverage.waypoints[target].repeats_left = MOST_REPEATS;
}

static void watch_targets(struct exec *exec, const struct instruction *at) {
  if (!flow_is_choice(at))
    return;
  watch_target(exec, at->c);
  if (at->op != OP_SWITCH)
    watch_target(exec, at->result);
  for (uint32_t i = 0; at->op == OP_SWITCH && i < at->result; i++)
    watch_target(exec, exec->program->cases.at[at->b + i].target);
}

void waypoint_apply(struct exec *exec, uint32_t instruction) {
  struct waypoint *waypoint = &exec->coverage.waypoints[instruction];
  bool must_pass =
      !waypoint->has_run || waypoint->repeats_left || !coverage_is_settled(exec, instruction);
  uint8_t handler = waypoint->demand = waypoint->watches ? HANDLER_watch
                                       : must_pass       ? HANDLER_cover
                                                         : waypoint->handler;
  exec->program->code.at[instruction].handler =
      waypoint->is_entry && handler == waypoint->handler ? HANDLER_enter : handler;
  bool is_stale = waypoint->compiled_as && waypoint->compiled_as != handler;
  exec->machine.stale_instructions += is_stale - waypoint->is_stale;
  waypoint->is_stale = is_stale;
}

void coverage_renew_handler(struct exec *exec, struct instruction *at) {
  exec->coverage.waypoints[exec_index(exec, at)].handler = handler_choose(exec, at);
  waypoint_apply(exec, exec_index(exec, at));
}

void watch_add(struct exec *exec, struct instruction *at, unsigned row) {
  exec->coverage.waypoints[exec_index(exec, at)].watches |= 1U << row;
  waypoint_apply(exec, exec_index(exec, at));
}

void watch_remove(struct exec *exec, struct instruction *at, unsigned row) {
  exec->coverage.waypoints[exec_index(exec, at)].watches &= ~(1U << row);
  waypoint_apply(exec, exec_index(exec, at));
}

void watch_call(struct exec *exec, struct instruction *call, bool watches) {
  call->flags = (uint8_t)((call->flags & ~FLAG_WATCHED) | (watches ? FLAG_WATCHED : 0));
  coverage_renew_handler(exec, call);
}

void coverage_free(struct coverage *coverage) { VECTOR_FREE(coverage->discoveries); }

void coverage_add_function(struct exec *exec, const struct function *function) {
  struct program *program = exec->program;
  for (uint32_t i = function->entry; i < function->end; i++) {
    struct instruction *at = &program->code.at[i];
    exec->coverage.uncovered[i] = exec_is_coverable(program, i);
    coverage_renew_handler(exec, at);
    if (exec->coverage.uncovered[i] && exec->options.keeps_trails)
      watch_targets(exec, at);
  }
}

void coverage_start(struct exec *exec) {
  exec->coverage.uncovered = exec_instruction_array(exec, sizeof(bool));
  exec->coverage.first_runs = exec_instruction_array(exec, sizeof(struct first_run));
  exec->coverage.waypoints = exec_instruction_array(exec, sizeof *exec->coverage.waypoints);
  VECTOR_PUSH(exec->coverage.discoveries, (struct discovery){.status = DISCOVERY_TESTED});
  VECTOR_EACH (index, exec->program->lowered)
    coverage_add_function(exec, &exec->program->functions.at[*index]);
}

static void discover(struct exec *exec, uint32_t instruction) {
  struct state *state = exec->state;
  VECTOR_PUSH(exec->coverage.discoveries,
              (struct discovery){instruction, state->coverage.discovery, DISCOVERY_OPEN});
  state->coverage.discovery = (uint32_t)exec->coverage.discoveries.count - 1;
  state->coverage.is_new |= !exec->coverage.waypoints[instruction].is_insured;
}

uint8_t coverage_pass(struct exec *exec, struct instruction *at) {
  struct waypoint *waypoint = &exec->coverage.waypoints[exec_index(exec, at)];
  bool *uncovered = &exec->coverage.uncovered[exec_index(exec, at)];
  struct state *state = exec->state;
  if (state_is(exec->state, STATE_SUPPOSING) && !coverage_is_settled(exec, exec_index(exec, at))) {
    TELL(exec, supposes_new_code, exec_index(exec, at));
    return state->ending ? HANDLER_halt : waypoint->handler;
  }
  if (UNLIKELY(waypoint->is_orphan)) {
    waypoint->is_orphan = false;
    discover(exec, exec_index(exec, at));
  } else if (*uncovered) {
    *uncovered = false;
    exec->coverage.version++;
    exec->coverage.first_runs[exec_index(exec, at)].clock = clock_seconds();
    discover(exec, exec_index(exec, at));
    state->coverage.idle_forks = 0;
    if (!exec->counters->forks && !state_is(state, STATE_TRIAL))
      waypoint->repeats_left = 0;
    if (waypoint->repeats_left)
      waypoint->bit = exec->coverage.trail_bits++ % TRAIL_BITS;
  }
  waypoint->has_run = true;
  if (!waypoint->repeats_left) {
    waypoint_apply(exec, exec_index(exec, at));
  } else if (trail_has(state->coverage.trail, waypoint->bit)) {
    waypoint->repeats_left--;
  } else {
    trail_add(exec->pool, &state->coverage.trail, waypoint->bit);
    waypoint->repeats_left = min_u64(waypoint->repeats_left + REPEATS_PER_PATH, MOST_REPEATS);
  }
  return waypoint->handler;
}

bool coverage_needs_test(const struct exec *exec, const struct state *state) {
  return state->coverage.is_new ||
         exec->coverage.discoveries.at[state->coverage.discovery].status == DISCOVERY_ORPHANED;
}

void coverage_credit_test(struct exec *exec, uint32_t discovery, uint32_t test) {
  struct discovery *all = exec->coverage.discoveries.at;
  for (struct discovery *at = &all[discovery]; at->status != DISCOVERY_TESTED;
       at = &all[at->earlier]) {
    at->status = DISCOVERY_TESTED;
    exec->coverage.waypoints[at->instruction].is_orphan = false;
    if (exec->coverage.waypoints[at->instruction].is_stale)
      waypoint_apply(exec, at->instruction);
    if (!exec->coverage.first_runs[at->instruction].test)
      exec->coverage.first_runs[at->instruction].test = test;
  }
}

// The next path to run the instruction discovers it again.
static void reopen(struct exec *exec, uint32_t instruction, bool is_insurance) {
  struct waypoint *waypoint = &exec->coverage.waypoints[instruction];
  if (exec->coverage.first_runs[instruction].test ||
      waypoint->orphanings >= (is_insurance ? MOST_INSURINGS : MOST_ORPHANINGS))
    return;
  waypoint->is_insured = is_insurance && (waypoint->is_insured || !waypoint->is_orphan);
  waypoint->orphanings += !waypoint->is_orphan;
  waypoint->is_orphan = true;
  waypoint_apply(exec, instruction);
}

void coverage_learn(struct exec *exec, uint32_t instruction, struct first_run first) {
  struct first_run *own = &exec->coverage.first_runs[instruction];
  struct waypoint *waypoint = &exec->coverage.waypoints[instruction];
  if (exec->coverage.uncovered[instruction]) {
    exec->coverage.uncovered[instruction] = false;
    exec->coverage.version++;
    own->clock = first.clock;
    waypoint->bit = waypoint->repeats_left ? exec->coverage.trail_bits++ % TRAIL_BITS : 0;
    waypoint->is_orphan = true;
  }
  own->test = own->test ? own->test : first.test;
  waypoint->is_orphan &= !own->test;
}

void coverage_orphan(struct exec *exec, const struct state *state) {
  struct discovery *all = exec->coverage.discoveries.at;
  for (struct discovery *at = &all[state->coverage.discovery]; at->status == DISCOVERY_OPEN;
       at = &all[at->earlier]) {
    at->status = DISCOVERY_ORPHANED;
    reopen(exec, at->instruction, false);
  }
}

void coverage_insure(struct exec *exec, uint32_t discovery, uint32_t end) {
  const struct discovery *all = exec->coverage.discoveries.at;
  for (; discovery > end; discovery = all[discovery].earlier)
    reopen(exec, all[discovery].instruction, true);
}
