// Decides where a symbolic index is worth forking on: on its value, or on whether a load meets an
// earlier store. The solver's work on a condition is charged to the choices that are in it, and
// forks are paid for out of that, at what they have cost in this run.
#include "exec/ask.h"
#include "exec/branch.h"
#include "features/table.h"

enum {
  FIRST_EXPERIMENT_WORK = 1 << 14, // that choices cost before the first fork on a value
  EXPERIMENT_SHARE = 16,           // experiments may cost that many times less than choices have
  SITE_SHARE = 8,                  // a site forks only if it has this share of the blame
  QUERIES_PER_FORK = 32,           // on the extra paths, before they are judged
  FEWER_CHOICES = 4,               // how many times fewer they must have met
  FORKS_PER_NARROW_FORK = 2,
  LEAST_PATH_EFFORT = 2000,
  ALIAS_GAIN = 16,      // forks on aliases may cost that many times what kept ones have
  ALIASES_PER_FORK = 8, // and be that many times the program's own forks
  SHALLOW_FACTOR = 4,   // aliases that do not nest must cost that many times more than a path
  NARROW_PERCENT = 75,  // of all effort that choices must take, before forks on narrow indexes
  ALIAS_PERCENT = 33,   // and before forks on aliases
  FEW_VISITS = 16,
  ADDRESS_VISITS = 64,
  WORK_PER_VISIT = 64, // so that charging costs little beside what is charged
  MOST_VISITS = 1024,
  FEW_VALUES = 16,
  WIDEST_STRIDE = 1 << 20, // a larger factor in an index scrambles it
  ALIAS = 1,               // the number of the account of all aliases
};

struct account {
  uint64_t work, kept; // charged to its choices, and how many of those there were
  uint64_t charged_at; // so that one condition is charged once
};

struct tally {
  uint64_t work, queries, choices;
};

struct index_forks {
  VECTOR(struct account) accounts;
  struct map site_numbers;       // from an instruction to its account, counted from 1
  struct map makers;             // from a term that chooses among places, to its account's number
  uint64_t work;                 // that was charged to any account
  uint64_t earned;               // the work charged to sites, on paths that are not extra
  uint64_t prices;               // of the extra paths, each at the mean effort of a path by then
  struct tally extra, all;       // what the extra paths have done, and all paths
  uint64_t own_effort, own_work; // on paths that were not added: in all, and charged to choices
  uint64_t effort;               // when that was last brought up to date
  uint64_t value_forks, narrow_forks, alias_forks;
  uint64_t experiments; // forks on values that were made while such forks had not paid
  bool has_chased;      // an address has depended on whether an earlier load met a store
  uint64_t collections;
  struct map visited;
  u32_vector stack, found; // terms to visit, and the accounts of the choices in them
};

static struct index_forks *forks_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_index_fork);
}

// Of the two sides of a fork on an index, the running one is new. The other goes on as the path
// would have.
struct path_kind {
  bool is_added; // by any such fork
  bool is_extra; // by one on the value of a wide index
};

static struct path_kind *kind_of(struct exec *exec) {
  return state_part(exec, exec->state, FEATURE_index_fork);
}

static void keep_tally(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  if (kind_of(exec)->is_extra) {
    forks->extra.work += exec->counters->work - forks->all.work;
    forks->extra.queries += exec->counters->queries - forks->all.queries;
  }
  uint64_t effort = counters_effort(exec->counters);
  forks->own_effort += kind_of(exec)->is_added ? 0 : effort - forks->effort;
  forks->effort = effort;
  forks->all.work = exec->counters->work;
  forks->all.queries = exec->counters->queries;
}

static uint64_t site_number(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  uint64_t *number = map_slot(&forks->site_numbers, exec_index(exec, exec->at));
  if (!*number) {
    VECTOR_PUSH(forks->accounts, (struct account){0});
    *number = forks->accounts.count;
  }
  return *number;
}

static struct account *account_of(struct exec *exec, uint64_t number) {
  return &forks_of(exec)->accounts.at[number - 1];
}

// What one more path costs, apart from the choices in it.
static uint64_t path_effort(const struct exec *exec) {
  uint64_t effort = counters_effort(exec->counters) - forks_of(exec)->work;
  return max_u64(effort / (exec->counters->forks + 1), LEAST_PATH_EFFORT);
}

// The forks that the program has made by itself, and that were seen at once to be feasible.
static uint64_t own_forks(const struct exec *exec) {
  uint64_t all = exec->counters->forks;
  return all - min_u64(all, exec->counters->index_forks + exec->deferrals);
}

// Forks multiply the paths, so they can gain only where choices take most of the time. The added
// paths are no evidence of that, or else forks would call for more of themselves.
static bool choices_dominate(const struct index_forks *forks, unsigned percent) {
  return 100 * forks->own_work >= percent * forks->own_effort;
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

static void forget_reclaimed_terms(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  if (forks->collections != exec->counters->collections)
    map_clear(&forks->makers);
  forks->collections = exec->counters->collections;
}

static void note_maker(struct exec *exec, term_t choice, uint64_t number) {
  forget_reclaimed_terms(exec);
  map_put(&forks_of(exec)->makers, choice, number);
}

// Visits up to `most` of the terms on the stack and below them, and empties it.
static void find_choices(struct exec *exec, uint64_t most) {
  struct index_forks *forks = forks_of(exec);
  forget_reclaimed_terms(exec);
  map_clear(&forks->visited);
  forks->found.count = 0;
  while (forks->stack.count && forks->visited.count < most) {
    term_t term = VECTOR_POP(forks->stack);
    const struct term_node *node = term_node(exec->terms, term);
    if (node->op <= TERM_INPUT || (*map_slot(&forks->visited, term))++)
      continue;
    uint32_t maker = (uint32_t)map_get(&forks->makers, term);
    if (maker)
      VECTOR_PUSH(forks->found, maker);
    for (uint32_t i = 0; i < node_child_count(node); i++)
      VECTOR_PUSH(forks->stack, node_children(node)[i]);
  }
  forks->stack.count = 0;
}

// Each value of a hash is a constraint as hard as the choice that it would remove.
static bool is_hash(struct exec *exec, term_t index) {
  struct index_forks *forks = forks_of(exec);
  VECTOR_PUSH(forks->stack, index);
  find_choices(exec, ADDRESS_VISITS);
  MAP_EACH (entry, forks->visited) {
    const struct term_node *node = term_node(exec->terms, (term_t)entry->key);
    if (node->op == TERM_MUL && node->width <= 64 &&
        term_is_constant(exec->terms, node->operands[1]) &&
        llabs(word_signed(term_constant_value(exec->terms, node->operands[1]), node->width) / 2) >
            WIDEST_STRIDE / 2)
      return true;
  }
  return false;
}

// Whether the extra paths have met far fewer choices than the others, for each query. In a maze,
// one fork fixes every later index; in a chain of lengths, each index brings a new one.
static bool have_paid(const struct index_forks *forks) {
  const struct tally *extra = &forks->extra, *all = &forks->all;
  return extra->queries >= QUERIES_PER_FORK * forks->value_forks &&
         FEWER_CHOICES * (double)extra->choices * (double)(all->queries - extra->queries) <
             (double)(all->choices - extra->choices) * (double)extra->queries;
}

// Most of a path's cost comes long after its fork, so each experiment also waits until choices have
// cost four times as much as before the last.
static bool is_affordable(const struct index_forks *forks) {
  if (have_paid(forks))
    return forks->earned > forks->prices;
  return forks->earned > EXPERIMENT_SHARE * (forks->prices + forks->extra.work) &&
         forks->earned >> min_u64(2 * forks->experiments, 63) > FIRST_EXPERIMENT_WORK;
}

// A choice among a few places, such as merging leaves, needs no experiment once it costs far more
// than the paths would. Its forks may be followed by as many again, so their number is squared.
// Where forks on aliases are at work, they are the cheaper cure.
static bool is_narrow_and_costly(struct exec *exec, const struct account *site, uint64_t places) {
  struct index_forks *forks = forks_of(exec);
  return places <= FEW_VALUES && choices_dominate(forks, NARROW_PERCENT) &&
         forks->alias_forks <= forks->narrow_forks &&
         FORKS_PER_NARROW_FORK * forks->narrow_forks < own_forks(exec) &&
         site->work / (site->kept + 1) > path_effort(exec) * places * places;
}

static bool keeps_choice(struct exec *exec, term_t index, uint64_t places) {
  if (places > feature_options(exec)->max_index_forks || state_is(exec->state, STATE_NO_FORKS))
    return true;
  struct index_forks *forks = forks_of(exec);
  keep_tally(exec);
  forks->all.choices++;
  forks->extra.choices += kind_of(exec)->is_extra;
  struct account *site = account_of(exec, site_number(exec));
  bool is_narrow = is_narrow_and_costly(exec, site, places);
  bool is_due = is_narrow || (is_affordable(forks) && SITE_SHARE * site->work >= forks->earned);
  if (!is_due || is_hash(exec, index)) {
    site->kept++;
    return true;
  }
  uint64_t before = exec->counters->forks;
  split(exec, index);
  exec->counters->index_forks += exec->counters->forks - before;
  kind_of(exec)->is_added |= exec->counters->forks > before;
  if (is_narrow) {
    forks->narrow_forks += exec->counters->forks - before;
  } else if (exec->counters->forks > before) {
    kind_of(exec)->is_extra = true;
    forks->experiments += !have_paid(forks);
    forks->prices += counters_effort(exec->counters) / exec->counters->forks;
    forks->value_forks++;
  }
  return false;
}

// Choices nest only where one gives the address for the next, as along the links of a list. Others
// stay as shallow as the chain, so forks on them pay less often.
static bool chases_links(struct exec *exec, term_t condition) {
  struct index_forks *forks = forks_of(exec);
  if (forks->has_chased)
    return true;
  const struct term_node *node = term_node(exec->terms, condition);
  for (uint32_t i = 0; node->op > TERM_INPUT && i < node_child_count(node); i++)
    VECTOR_PUSH(forks->stack, node_children(node)[i]);
  find_choices(exec, ADDRESS_VISITS);
  VECTOR_EACH (maker, forks->found)
    forks->has_chased |= *maker == ALIAS;
  return forks->has_chased;
}

// These forks leave nothing to charge, so they stop now and then, to see what aliases cost by now.
// A program that hardly forks by itself is one long proof, which each fork would repeat.
static void fork_on_alias(struct exec *exec, term_t *condition) {
  struct index_forks *forks = forks_of(exec);
  struct account *aliases = account_of(exec, ALIAS);
  uint64_t price = path_effort(exec), before = exec->counters->forks;
  if (state_is(exec->state, STATE_NO_FORKS | STATE_TRIAL) || exec->options.runs_ahead ||
      feature_options(exec)->max_index_forks < 2)
    return;
  keep_tally(exec);
  bool is_deep = chases_links(exec, *condition);
  if (!choices_dominate(forks, ALIAS_PERCENT) ||
      aliases->work <= price * aliases->kept * (is_deep ? 1 : SHALLOW_FACTOR) ||
      ALIAS_GAIN * aliases->work <= price * forks->alias_forks ||
      forks->alias_forks >= ALIASES_PER_FORK * own_forks(exec) ||
      (!is_deep && is_hash(exec, *condition))) {
    aliases->kept++;
    note_maker(exec, *condition, ALIAS);
    return;
  }
  *condition = decide(exec, *condition) ? TERM_TRUE : TERM_FALSE;
  kind_of(exec)->is_added |= exec->counters->forks > before;
  forks->alias_forks += exec->counters->forks - before;
  exec->counters->index_forks += exec->counters->forks - before;
}

static void note_choice(struct exec *exec, struct value choice, uint64_t places) {
  if (places <= feature_options(exec)->max_index_forks && value_is_term(choice))
    note_maker(exec, choice.term, site_number(exec));
}

static void charge(struct exec *exec, term_t condition, uint64_t work) {
  struct index_forks *forks = forks_of(exec);
  if (!forks->makers.count)
    return;
  // A question is as hard as the constraints that it needs.
  VECTOR_EACH (constraint, *solver_gathered(exec->solver))
    VECTOR_PUSH(forks->stack, *constraint);
  VECTOR_PUSH(forks->stack, condition);
  find_choices(exec, min_u64(FEW_VISITS + work / WORK_PER_VISIT, MOST_VISITS));
  bool has_index = false;
  VECTOR_EACH (maker, forks->found) {
    struct account *account = account_of(exec, *maker);
    if (account->charged_at != exec->counters->work)
      account->work += work;
    account->charged_at = exec->counters->work;
    has_index |= *maker > ALIAS;
  }
  forks->work += forks->found.count ? work : 0;
  forks->own_work += forks->found.count && !kind_of(exec)->is_added ? work : 0;
  forks->earned += has_index && !kind_of(exec)->is_extra ? work : 0;
}

static bool start(struct exec *exec) {
  VECTOR_PUSH(forks_of(exec)->accounts, (struct account){0}); // for ALIAS
  return feature_options(exec)->max_index_forks;
}

static void free_own(struct exec *exec) {
  struct index_forks *forks = forks_of(exec);
  VECTOR_FREE(forks->accounts);
  VECTOR_FREE(forks->stack);
  VECTOR_FREE(forks->found);
  map_free(&forks->site_numbers);
  map_free(&forks->makers);
  map_free(&forks->visited);
}

const struct feature index_fork_feature = {
    .name = "index-fork",
    .size = sizeof(struct index_forks),
    .start = start,
    .free = free_own,
    .part = {sizeof(struct path_kind), .agree = parts_always_agree},
    .on = {.keeps_index = keeps_index,
           .keeps_choice = keeps_choice,
           .may_alias = fork_on_alias,
           .leaves = keep_tally,
           .made_choice = note_choice,
           .solved = charge},
};
