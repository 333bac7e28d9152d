// Decides when the run stops going round a loop that has an invariant.
//
// While the proof has a gap or an open alarm, the run goes on for a while in search of a real
// fault, and what it then cuts is lost. Otherwise it takes a few turns for the sake of tests, and
// the proof stands for the rest.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/turn.h"
#include "features/concolic/seeds.h"
#include "features/induction/proof.h"
#include "features/induction/prover.h"
#include "features/threads/threads.h"

enum {
  FEW_TURNS = 3, // of one loop, in which the path had a choice
  FEW_TURNS_IN_ALL = 9,
  FEW_FORCED_TURNS = 64,
  TESTING_EFFORT = 1 << 23,
  SEARCH_EFFORT = 1 << 26,
};

enum { TURN_COUNTERS = 6 };

// A state's part.
struct turns {
  uint32_t mark;                 // its forks and inputs, when it last passed an invariant
  uint8_t chosen[TURN_COUNTERS]; // the turns in which it had a choice; loops share these
  uint8_t all_chosen, all;
  bool are_enough; // for the sake of tests
};

static struct turns *turns_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_induction);
}

static void count_up(uint8_t *count) { *count += *count < UINT8_MAX; }

// Returns whether the path has had its few turns.
static bool count_turn(const struct exec *exec, struct state *state, uint64_t loop) {
  struct turns *turns = turns_of(exec, state);
  uint8_t *chosen = &turns->chosen[loop % TURN_COUNTERS];
  uint32_t mark = state->depth + state->past.input_bytes;
  count_up(&turns->all);
  if (mark != turns->mark) {
    count_up(chosen);
    count_up(&turns->all_chosen);
  }
  turns->mark = mark;
  return *chosen > FEW_TURNS || turns->all_chosen > FEW_TURNS_IN_ALL;
}

static const struct alarm *open_alarm(const struct exec *exec) {
  VECTOR_EACH (alarm, feature_options(exec)->proof->alarms)
    if (exec->hooks.wanted(exec->hooks.context, alarm->kind, alarm->location))
      return alarm;
  return NULL;
}

static void note_alarm(struct exec *exec, const struct alarm *alarm) {
  char *where = location_words(exec->program, alarm->location);
  char *text = xformat("they do not rule out %s%s, %s",
                       alarm->kind == FINDING_INVARIANT ? "a false invariant"
                                                        : finding_kind_name(alarm->kind),
                       where, alarm->text);
  note_loss(exec, LOSS_UNPROVED_LOOP, text);
  free(text);
  free(where);
}

static uint64_t effort_since_first_turn(struct exec *exec) {
  struct proof *proof = feature_options(exec)->proof;
  uint64_t effort = counters_effort(exec->counters) + 1;
  proof->effort = proof->effort && proof->effort <= effort ? proof->effort : effort;
  return effort - proof->effort;
}

// The running state has had its turns. Returns whether it ends, and notes what that loses.
static bool cut(struct exec *exec) {
  const struct proof *proof = feature_options(exec)->proof;
  const struct alarm *alarm = open_alarm(exec);
  if (!alarm && !proof->gap) {
    // Nothing is lost, but only the whole proof vouches for that.
    stand_apart(exec);
    lineage_spoil(exec->state->lineage);
    return true;
  }
  if (feature_options(exec)->reduce.loop_bound ||
      (effort_since_first_turn(exec) < SEARCH_EFFORT &&
       turns_of(exec, exec->state)->all_chosen < UINT8_MAX))
    return false;
  if (proof->gap)
    note_loss(exec, LOSS_UNPROVED_LOOP, proof->gap);
  else
    note_alarm(exec, alarm);
  return true;
}

// Drops a state that waits for a hard query, if it would be cut at its next turn.
static bool cut_pending(struct exec *exec, struct state *state) {
  if (!state->pending || state->effort <= EFFORT_MODEST || !turns_of(exec, state)->are_enough ||
      threads_of(exec, state))
    return true;
  exec_switch(exec, state);
  return !cut(exec) || exec_end(exec, ENDING_DROPPED);
}

static bool builtin_invariant(struct exec *exec) {
  const struct proof *proof = feature_options(exec)->proof;
  struct state *state = exec->state;
  if (!proof || !proof->was_tried || threads_of(exec, state) || state_is(state, STATE_TRIAL) ||
      seeding_of(exec, state)->given || state_is(exec->state, STATE_SUPPOSING))
    return true;
  uint64_t loop = map_get(&proof->loops.invariants, exec_index(exec, exec->thread->frame->call));
  if (!loop)
    return true;
  bool is_late = effort_since_first_turn(exec) >= TESTING_EFFORT;
  turns_of(exec, state)->are_enough =
      count_turn(exec, state, loop) || (is_late && turns_of(exec, state)->all > FEW_FORCED_TURNS);
  return !turns_of(exec, state)->are_enough || !cut(exec) || exec_end(exec, ENDING_LOST);
}

static bool start(struct exec *exec) { return feature_options(exec)->proof; }

static const struct builtin builtins[] = {
    BUILTIN(invariant),
    {0},
};

const struct feature induction_feature = {
    .name = "induction",
    .start = start,
    .part = {.size = sizeof(struct turns), .agree = parts_always_agree},
    .on = {.turn_starts = cut_pending, .defers_pointers = feature_refuses},
    .builtins = builtins,
};
