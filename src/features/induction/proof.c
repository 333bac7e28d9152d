#include "features/induction/proof.h"

#include "features/induction/prover.h"

// Findings are told apart by their lines, so alarms are too.
static bool is_new(void *context, enum finding_kind kind, uint32_t location) {
  const struct proof *proof = context;
  const struct location *all = proof->program->locations.at;
  VECTOR_EACH (alarm, proof->alarms)
    if (alarm->kind == kind && all[alarm->location].line == all[location].line &&
        all[alarm->location].file == all[location].file &&
        all[alarm->location].function == all[location].function)
      return false;
  return !finding_set_has(proof->unchecked, kind);
}

static void add_alarm(void *context, struct prover *prover, const struct fault *given) {
  struct proof *proof = context;
  struct fault fault = *given;
  fault.witness = path_share(given->witness);
  struct alarm alarm = {fault.kind, fault.location, counterexample_describe(prover, &fault),
                        .is_at_head = prover->visit && prover->trip->phase != PHASE_TURN &&
                                      prover->trip->depth == prover->visit->depth + 1,
                        .is_on_entry = prover->trip->phase == PHASE_ENTRY};
  if (fault.kind == FINDING_INVARIANT)
    witness_fill(&alarm.witness, prover->exec, prover->exec->state, fault.witness);
  path_release(prover->solver, fault.witness);
  VECTOR_PUSH(proof->alarms, alarm);
}

struct proof *proof_new(struct program *program, const struct exec_options *options,
                        const struct solver_options *solver, const string_vector *arguments,
                        uint64_t max_paths) {
  struct proof *proof = xcalloc(1, sizeof *proof);
  proof->program = program;
  proof->unchecked = options->unchecked;
  loops_find(&proof->loops, program, false);
  if (!proof->loops.invariants.count) {
    proof_free(proof);
    return NULL;
  }
  if (!max_paths)
    return proof;
  struct prover prover = {.program = program,
                          .loops = &proof->loops,
                          .hooks = {.context = proof, .wanted = is_new, .fault = add_alarm},
                          .max_paths = max_paths};
  prover_start(&prover, options, solver);
  prover_run(&prover, arguments);
  proof->was_tried = !prover.has_met_threads;
  proof->gap = prover.gap ? xstrdup(prover.gap) : NULL;
  prover_free(&prover);
  return proof;
}

void proof_free(struct proof *proof) {
  if (!proof)
    return;
  VECTOR_EACH (alarm, proof->alarms) {
    free(alarm->text);
    witness_free(&alarm->witness);
  }
  VECTOR_FREE(proof->alarms);
  loops_free(&proof->loops);
  free(proof->gap);
  free(proof);
}
