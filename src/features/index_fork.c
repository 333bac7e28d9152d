// Decides where a symbolic index is worth forking on. The solver's work on a condition is charged
// to the instructions whose look-ups, conditional stores and shifts are in it, and an instruction
// forks once it has cost more than the forks would have.
#include "exec/ask.h"
#include "features/table.h"

enum {
  FORK_WORK = 2000, // the solver's work that one more path is worth
  FORKS_PER_INDEX_FORK = 4,
  FIRST_FORKS = 256,
  MOST_VISITS = 1024,
  FEW_VALUES = 16,
};

struct index_site {
  uint64_t work, forks_saved;
  uint64_t charged_at; // so that one condition is charged once
};

struct index_forks {
  VECTOR(struct index_site) sites;
  struct map site_numbers; // from an instruction, counted from 1
  struct map makers;       // from a term that chooses among places, to its site's number
  uint64_t collections;
  struct map visited;
  u32_vector stack;
};

static struct index_forks *forks_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_index_fork);
}

static struct index_site *site_at(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  uint64_t *number = map_slot(&forks->site_numbers, exec_index(exec, exec->at));
  if (!*number) {
    VECTOR_PUSH(forks->sites, (struct index_site){0});
    *number = forks->sites.count;
  }
  return &forks->sites.at[*number - 1];
}

static bool has_few_values(struct exec *exec, term_t index) {
  uint64_t most = min_u64(feature_options(exec)->max_index_forks, FEW_VALUES), count = 0;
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

// Nothing bounds an index into flat memory, so the solver is asked how many values it has.
static bool keeps_index(struct exec *exec, term_t index, const struct object *object,
                        enum access_kind kind) {
  (void)kind;
  return !object || !object->is_flat || !has_few_values(exec, index);
}

static bool keeps_choice(struct exec *exec, uint64_t places) {
  if (places > feature_options(exec)->max_index_forks || state_is(exec->state, STATE_NO_FORKS))
    return true;
  struct index_site *site = site_at(exec);
  // Forks that do not make the queries easy only make more of them, so they stay a minority.
  const struct counters *counters = exec->counters;
  bool is_affordable = FORKS_PER_INDEX_FORK * counters->index_forks < counters->forks + FIRST_FORKS;
  if (is_affordable && site->work > FORK_WORK * (site->forks_saved + places - 1)) {
    exec->counters->index_forks++;
    return false;
  }
  site->forks_saved += places - 1;
  return true;
}

static void forget_reclaimed_terms(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  if (forks->collections != exec->counters->collections)
    map_clear(&forks->makers);
  forks->collections = exec->counters->collections;
}

static void note_choice(struct exec *exec, struct value choice, uint64_t places) {
  if (places > feature_options(exec)->max_index_forks || !value_is_term(choice))
    return;
  forget_reclaimed_terms(exec);
  struct index_site *site = site_at(exec);
  map_put(&forks_of(exec)->makers, choice.term, (uint64_t)(site - forks_of(exec)->sites.at) + 1);
}

static void charge(struct exec *exec, term_t condition, uint64_t work) {
  struct index_forks *forks = forks_of(exec);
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
    if (site && site->charged_at != exec->counters->work) {
      site->work += work;
      site->charged_at = exec->counters->work;
    }
    for (uint32_t i = 0; i < node_child_count(node); i++)
      VECTOR_PUSH(forks->stack, node_children(node)[i]);
  }
}

static bool start(struct exec *exec) { return feature_options(exec)->max_index_forks; }

static void free_own(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  VECTOR_FREE(forks->sites);
  VECTOR_FREE(forks->stack);
  map_free(&forks->site_numbers);
  map_free(&forks->makers);
  map_free(&forks->visited);
}

const struct feature index_fork_feature = {
    .name = "index-fork",
    .size = sizeof(struct index_forks),
    .start = start,
    .free = free_own,
    .on = {.keeps_index = keeps_index,
           .keeps_choice = keeps_choice,
           .made_choice = note_choice,
           .solved = charge},
};
