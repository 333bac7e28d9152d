// Decides where a symbolic index is worth forking on. The solver's work on a condition is charged
// to the instructions whose look-ups, conditional stores and shifts are in it, and an instruction
// forks once it has cost more than the forks would have.
#include "exec/ask.h"

enum {
  FORK_WORK = 2000, // the solver's work that one more path is worth
  FORKS_PER_INDEX_FORK = 4,
  FIRST_FORKS = 256,
  MOST_VISITS = 1024,
  MOST_CHOICES = 24,
  FEW_VALUES = 16,
};

static struct index_site *site_at(struct exec *exec) {
  struct index_forks *forks = &exec->index_forks;
  uint64_t *number = map_slot(&forks->site_numbers, exec_index(exec, exec->at));
  if (!*number) {
    VECTOR_PUSH(forks->sites, (struct index_site){0});
    *number = forks->sites.count;
  }
  return &forks->sites.at[*number - 1];
}

static bool has_few_values(struct exec *exec, term_t index) {
  uint64_t most = min_u64(exec->options.max_index_forks, FEW_VALUES), count = 0;
  struct path *path = path_share(exec->state->path);
  enum answer more = ANSWER_FEASIBLE;
  for (; more == ANSWER_FEASIBLE && count < most; count++) {
    struct path *rest = NULL;
    term_t other = term_is_not(exec->terms, index, path_evaluate(exec->solver, path, index));
    more = ask_extend(exec, path, other, EFFORT_MODEST, &rest);
    path_release(exec->solver, path);
    path = rest;
  }
  path_release(exec->solver, path);
  exec->counters->index_forks += more == ANSWER_INFEASIBLE && count > 1;
  return more == ANSWER_INFEASIBLE;
}

// A concolic run goes far, and look-ups by what earlier ones gave would soon be beyond any solver.
// Only a table of constants is read without a fork: always by one byte, and by more at first.
bool index_should_pin(struct exec *exec, term_t index, bool reads_constants) {
  // A program with occurrences is LC-3's, whose one array is all of memory and bounds no index.
  if (exec->options.occurrences)
    return has_few_values(exec, index);
  if (!exec->options.is_concolic || exec->state->forking_off)
    return false;
  if (!reads_constants)
    return true;
  if (solver_reads_one_byte(exec->solver, index))
    return false;
  exec->state->choices += exec->state->choices < MOST_CHOICES;
  return exec->state->choices == MOST_CHOICES;
}

bool index_should_fork(struct exec *exec, uint64_t places) {
  if (places > exec->options.max_index_forks || exec->state->forking_off)
    return false;
  struct index_site *site = site_at(exec);
  // Forks that do not make the queries easy only make more of them, so they stay a minority.
  const struct counters *counters = exec->counters;
  bool is_affordable = FORKS_PER_INDEX_FORK * counters->index_forks < counters->forks + FIRST_FORKS;
  if (is_affordable && site->work > FORK_WORK * (site->forks_saved + places - 1)) {
    exec->counters->index_forks++;
    return true;
  }
  site->forks_saved += places - 1;
  return false;
}

static void forget_reclaimed_terms(struct exec *exec) {
  struct index_forks *forks = &exec->index_forks;
  if (forks->collections != exec->counters->collections)
    map_clear(&forks->makers);
  forks->collections = exec->counters->collections;
}

void index_note_choice(struct exec *exec, struct value choice, uint64_t places) {
  if (places > exec->options.max_index_forks || !value_is_term(choice))
    return;
  forget_reclaimed_terms(exec);
  struct index_site *site = site_at(exec);
  map_put(&exec->index_forks.makers, choice.term,
          (uint64_t)(site - exec->index_forks.sites.at) + 1);
}

void index_charge(struct exec *exec, term_t condition) {
  struct index_forks *forks = &exec->index_forks;
  uint64_t work = exec->counters->work - forks->work_charged;
  forks->work_charged = exec->counters->work;
  merge_charge(exec, work);
  forget_reclaimed_terms(exec);
  if (!forks->makers.count)
    return;
  map_clear(&forks->visited);
  forks->stack.count = 0;
  VECTOR_PUSH(forks->stack, condition);
  while (forks->stack.count && forks->visited.count < MOST_VISITS) {
    term_t term = VECTOR_POP(forks->stack);
    const struct term_node *node = term_node(exec->terms, term);
    if (node->op <= TERM_INPUT || (*map_slot(&forks->visited, term))++)
      continue;
    uint64_t maker = map_get(&forks->makers, term);
    struct index_site *site = maker ? &forks->sites.at[maker - 1] : NULL;
    if (site && site->charged_at != forks->work_charged) {
      site->work += work;
      site->charged_at = forks->work_charged;
    }
    for (uint32_t i = 0; i < node_child_count(node); i++)
      VECTOR_PUSH(forks->stack, node_children(node)[i]);
  }
}

void index_forks_free(struct index_forks *forks) {
  VECTOR_FREE(forks->sites);
  VECTOR_FREE(forks->stack);
  map_free(&forks->site_numbers);
  map_free(&forks->makers);
  map_free(&forks->visited);
}
