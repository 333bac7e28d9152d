// Traces a member of the corpus, and tries what the solver makes of the trace's forks and faults.
#include "explore/fuzzer/fuzzer.h"
#include "features/concolic/seeds.h"
#include "features/fuzz/traces.h"

enum {
  TRACE_TURN = 2000,
  LEAST_EFFORT = 1 << 26, // that one trace may take
  EFFORT_PER_INSTRUCTION = 256,
  FORK_INSTRUCTIONS = 4 * TRACE_TURN,
  PADDING = 16,
  TRACES_PER_EARLY = 16,
};

struct tracing {
  struct fuzzer *fuzzer;
  const struct member *member;
  struct seed seed;
  struct witness witness;
  byte_vector proposals; // lists of inputs
  state_vector forks;
  uint64_t end; // of its effort
};

// The inputs that the state has not made yet stay as they are.
static void propose(void *context, const struct state *state, struct path *path) {
  struct tracing *tracing = context;
  struct exec *exec = tracing->fuzzer->runner.exec;
  struct witness *witness = &tracing->witness;
  byte_vector list = {0};
  witness_fill_inputs(witness, exec, state, path);
  witness_put_inputs(witness, &list);
  const struct given_inputs *rest = &tracing->seed.inputs;
  for (size_t i = seeding_of(exec, state)->inputs_made; i < rest->values.count; i++)
    input_put(&list, rest->values.at[i].name, rest->values.at[i].bytes, rest->values.at[i].count);
  wire_put_bytes(&tracing->proposals, list.at, list.count);
  VECTOR_FREE(list);
}

static void switch_tracing(struct tracing *tracing, bool is_on) {
  struct runner *runner = &tracing->fuzzer->runner;
  traces_switch(runner->exec, is_on);
  runner->suspects = is_on ? propose : NULL;
  runner->context = tracing;
}

static void try_proposals(struct tracing *tracing) {
  struct fuzzer *fuzzer = tracing->fuzzer;
  struct given_inputs inputs = {0};
  uint64_t before = runner_effort(&fuzzer->runner);
  switch_tracing(tracing, false);
  for (struct wire rest = wire_of(&tracing->proposals);
       wire_left(&rest) && !fuzzer_must_stop(fuzzer);) {
    inputs_get(wire_get_bytes(&rest), &inputs);
    fuzzer->run->recorder.totals.counters.solved_inputs++;
    fuzzer_try(fuzzer, &inputs, tracing->member);
  }
  tracing->proposals.count = 0;
  tracing->end += runner_effort(&fuzzer->runner) - before;
  VECTOR_FREE(inputs.values);
}

static bool may_go_on(const struct tracing *tracing, const struct state *state) {
  return !state->ending && runner_effort(&tracing->fuzzer->runner) < tracing->end &&
         !fuzzer_must_stop(tracing->fuzzer);
}

// A fork goes on for a little, since what is new there is often followed by more.
static void follow_forks(struct tracing *tracing) {
  struct exec *exec = tracing->fuzzer->runner.exec;
  while (tracing->forks.count) {
    struct state *fork = VECTOR_POP(tracing->forks);
    if (may_go_on(tracing, fork) && fork->effort <= EFFORT_MODEST &&
        (!fork->pending || exec_solve_pending(exec, fork))) {
      state_vector more = {0};
      trace_note_solved(exec, fork);
      propose(tracing, fork, fork->path);
      if (!state_is(fork, STATE_PROBE))
        exec_run(exec, fork, FORK_INSTRUCTIONS, &more);
      VECTOR_EACH (each, more)
        VECTOR_PUSH(tracing->forks, *each);
      VECTOR_FREE(more);
    }
    exec_release(exec, fork);
  }
}

// The solver can only change the bytes that there are, so a few more are there half of the time.
static const struct given_inputs *padded(struct fuzzer *fuzzer, const struct member *member,
                                         struct draft *draft) {
  const struct given_inputs *inputs = &member->inputs;
  size_t last = inputs->values.count - 1, most = fuzzer->run->options->max_length;
  draft_start(draft, inputs);
  if (most && input_is_resizable(inputs, last) &&
      (!member->is_traced || random_below(&fuzzer->random, 2))) {
    byte_vector *bytes = draft_edit(draft, last);
    for (size_t end = min_u64(bytes->count + PADDING, most); bytes->count < end;)
      VECTOR_PUSH(*bytes, 'a');
  }
  return draft_finish(draft);
}

void fuzzer_trace(struct fuzzer *fuzzer) {
  struct runner *runner = &fuzzer->runner;
  struct exec *exec = runner->exec;
  struct member *member = fuzz_corpus_pick_to_trace(&fuzzer->corpus, &fuzzer->random);
  struct draft draft = {0};
  struct tracing tracing = {
      fuzzer, member, .seed = {SEED_NAMED, .inputs = *padded(fuzzer, member, &draft)},
      .end = runner_effort(runner) + LEAST_EFFORT + EFFORT_PER_INSTRUCTION * member->instructions +
             INSTRUCTION_EFFORT * runner->skipped};
  member->is_traced = true;
  fuzzer->run->recorder.totals.counters.traces++;
  traces_of(exec)->taken = fuzzer->corpus.limits;
  map_clear(&traces_of(exec)->costly);
  // Some start early all the same, for the branches before the late start.
  bool starts_late = runner->late.state && fuzzer->traces++ % TRACES_PER_EARLY &&
                     late_start_fits(&runner->late, exec, &tracing.seed);
  struct state *state =
      starts_late ? late_start_follow(&runner->late, exec) : exec_copy(exec, runner->start);
  state_give_seed(exec, state, &tracing.seed);
  for (uint64_t left = fuzzer_limit(fuzzer) + member->instructions + runner->skipped;
       left >= TRACE_TURN && !state->pending && may_go_on(&tracing, state); left -= TRACE_TURN) {
    switch_tracing(&tracing, true);
    exec_run(exec, state, TRACE_TURN, &tracing.forks);
    follow_forks(&tracing);
    if (tracing.proposals.count)
      try_proposals(&tracing);
  }
  switch_tracing(&tracing, false);
  exec_release(exec, state);
  witness_free(&tracing.witness);
  VECTOR_FREE(tracing.proposals);
  VECTOR_FREE(tracing.forks);
  draft_free(&draft);
}
