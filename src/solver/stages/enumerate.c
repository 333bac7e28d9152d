// Enumeration: a backtracking search over the query's bytes, one level for each. All values of a
// level's byte are evaluated at once, in lanes, and a condition removes lanes at the level where
// its last byte is chosen. A step's tag is its level; level 0 has what depends on no free byte.
#include "solver/classes.h"
#include "solver/path.h"
#include "solver/stages/stages.h"

#include <string.h>

enum {
  MOST_BYTES = 64,
  // Budgets, in lanes computed. Starting a step costs about as much as a few lanes.
  QUICK_WORK = 1 << 16,
  MODEST_WORK = 1 << 19,
  KEEN_WORK = 1 << 26, // once a back end has failed with a modest budget
  LANES_PER_WORK = 4,  // in the solver's own count
  KEEN_OVERDRAFT = 8,  // it starts only on a sure thing, so it may pass its allowance
  STEP_WORK = 8,
  MOST_SWEPT_BYTES = 4,
  FEW_PAIRS = 1024,
};

typedef uint64_t variable_set;

struct variable {
  uint32_t place;
  unsigned count;
  uint8_t values[BYTE_VALUES]; // to try; the model's is first, so that few bytes change
};

struct level {
  const struct variable *variable;
  uint32_t first, end;  // its steps, in the solver's schedule
  unsigned count, next; // the values that survived, and the one to try next
  uint8_t values[BYTE_VALUES];
};

struct enumeration {
  struct solver *solver;
  struct tape *tape;
  unsigned count;
  int64_t work_left;
  variable_set *reads;                // for each step
  bool refuted[TAPE_MOST_LANE_STEPS]; // the roots that have removed a lane
  struct variable variables[MOST_BYTES];
  struct level levels[MOST_BYTES + 1];
};

static variable_set only(unsigned variable) { return (variable_set)1 << variable; }
static unsigned first_of(variable_set set) { return (unsigned)__builtin_ctzll(set); }

// Finds the free bytes among `inputs`, and which of them each step reads. Any other byte keeps its
// value. False if there are too many.
static bool find_variables(struct enumeration *run, struct interval inputs) {
  struct tape *tape = run->tape;
  run->count = 0;
  memset(run->reads, 0, tape->steps.count * sizeof *run->reads); // a constant entry may come later
  for (uint32_t place = 0; place < tape->steps.count; place++) {
    const struct step *step = &tape->steps.at[place];
    const struct term_node *node = step_node(tape, step);
    variable_set reads = run->reads[step->operands[0]] | run->reads[step->operands[1]] |
                         run->reads[step->operands[2]];
    for (uint32_t i = 0; step->reads_entries && i < node_table_count(node); i++)
      reads |= run->reads[tape_place(tape, node_table_entries(node)[i])];
    if (step->op == TERM_INPUT && inputs.first <= node_input_index(node) &&
        node_input_index(node) <= inputs.last) {
      domain_t name = path_domain(run->solver->query.path, node_input_index(node));
      const struct domain *domain = domain_at(&run->solver->domains, name);
      if (domain->size > 1) {
        if (run->count == MOST_BYTES)
          return false;
        reads = only(run->count);
        struct variable *variable = &run->variables[run->count++];
        variable->place = place;
        variable->count = byte_set_list(&domain->set, variable->values);
        *(uint8_t *)memchr(variable->values, (int)step->value, variable->count) =
            variable->values[0];
        variable->values[0] = (uint8_t)step->value;
      }
    }
    run->reads[place] = reads;
  }
  return true;
}

static variable_set reads_of(const struct enumeration *run, term_t condition) {
  return run->reads[tape_place(run->tape, condition)];
}

static void note_use(const struct enumeration *run, uint32_t user, uint32_t used, bool *is_seen) {
  is_seen[used] |= run->reads[used] != run->reads[user];
}

// Leaves each byte one value from each class that the query can tell apart.
static void thin_variables(struct enumeration *run) {
  struct tape *tape = run->tape;
  bool is_seen[TAPE_MOST_LANE_STEPS];
  for (uint32_t place = 0; place < tape->steps.count; place++)
    is_seen[place] = tape->steps.at[place].is_root;
  for (uint32_t place = 0; place < tape->steps.count; place++) {
    const struct step *step = &tape->steps.at[place];
    for (size_t i = 0; i < COUNT_OF(step->operands); i++)
      note_use(run, place, step->operands[i], is_seen);
    for (uint32_t i = 0; step->reads_entries && i < node_table_count(step_node(tape, step)); i++)
      note_use(run, place, tape_place(tape, node_table_entries(step_node(tape, step))[i]), is_seen);
  }
  u32_vector *own = &run->solver->schedule, seen = {0};
  for (unsigned i = 0; i < run->count; i++) {
    struct variable *variable = &run->variables[i];
    bool is_whole = is_seen[variable->place];
    own->count = seen.count = 0;
    for (uint32_t place = variable->place; place < tape->steps.count && !is_whole; place++) {
      if (run->reads[place] != only(i))
        continue;
      struct step *step = &tape->steps.at[place];
      step->tag = i + 1;
      VECTOR_PUSH(*own, place);
      if (is_seen[place])
        VECTOR_PUSH(seen, place);
      is_whole = is_seen[place] && (step->op == TERM_ZEXT || step->op == TERM_SEXT) &&
                 step->operands[0] == variable->place;
    }
    if (!is_whole)
      variable->count = classes_thin(tape, own, &seen, variable->values, variable->count);
  }
  VECTOR_FREE(seen);
}

// Whether there are far more combinations than the budget could try. Only the goal's own bytes
// count, as others are often settled one by one; but a large budget is risked only on a sure thing.
static bool is_hopeless(const struct enumeration *run) {
  bool is_keen = run->work_left > MODEST_WORK;
  uint64_t combinations = 1,
           most = is_keen ? (uint64_t)run->work_left / 8 : (uint64_t)run->work_left * 4;
  variable_set goal = reads_of(run, query_goal(&run->solver->query));
  for (unsigned i = 0; i < run->count && combinations <= most; i++)
    combinations *= is_keen || goal & only(i) ? run->variables[i].count : 1;
  return combinations > most;
}

// The next byte comes from the goal while it has any left, and then from the condition that is
// nearest to being decided. Small domains go first.
static unsigned choose_variable(const struct enumeration *run, variable_set chosen) {
  const struct query *query = &run->solver->query;
  variable_set candidates = reads_of(run, query_goal(query)) & ~chosen;
  int fewest = candidates ? 0 : MOST_BYTES + 1;
  for (size_t i = 1; fewest && i < query->conditions.count; i++) {
    variable_set missing = reads_of(run, query->conditions.at[i]) & ~chosen;
    int count = __builtin_popcountll(missing);
    if (count && count <= fewest) {
      candidates = count < fewest ? missing : candidates | missing;
      fewest = count;
    }
  }
  unsigned best = first_of(candidates);
  for (; candidates; candidates &= candidates - 1)
    if (run->variables[first_of(candidates)].count < run->variables[best].count)
      best = first_of(candidates);
  return best;
}

static void plan_levels(struct enumeration *run) {
  struct tape *tape = run->tape;
  u32_vector *schedule = &run->solver->schedule;
  schedule->count = 0;
  variable_set chosen = 0;
  for (unsigned depth = 1; depth <= run->count; depth++) {
    unsigned variable = choose_variable(run, chosen);
    struct level *level = &run->levels[depth];
    chosen |= only(variable);
    level->variable = &run->variables[variable];
    level->first = (uint32_t)schedule->count;
    for (uint32_t place = level->variable->place; place < tape->steps.count; place++)
      if (run->reads[place] & only(variable) && !(run->reads[place] & ~chosen)) {
        tape->steps.at[place].tag = depth;
        VECTOR_PUSH(*schedule, place);
      }
    level->end = (uint32_t)schedule->count;
  }
}

static void keep_true_lanes(struct enumeration *run, struct level *level, uint32_t root) {
  const uint64_t *results = tape_lanes(run->tape, root);
  unsigned kept = 0;
  for (unsigned i = 0; i < level->count; i++) {
    uint8_t value = level->values[i];
    level->values[kept] = value;
    kept += (unsigned)results[value];
  }
  run->refuted[root] |= kept < level->count;
  level->count = kept;
}

static void enter(struct enumeration *run, struct level *level) {
  level->next = 0;
  level->count = level->variable->count;
  memcpy(level->values, level->variable->values, level->count);
  for (uint32_t i = level->first; i < level->end && level->count; i++) {
    uint32_t place = run->solver->schedule.at[i];
    tape_run_lanes(run->tape, place, level->values, level->count);
    run->work_left -= level->count + STEP_WORK;
    if (run->tape->steps.at[place].is_root)
      keep_true_lanes(run, level, place);
  }
}

static void choose_next_value(struct enumeration *run, struct level *level) {
  uint8_t value = level->values[level->next++];
  for (uint32_t i = level->first; i < level->end; i++) {
    uint32_t place = run->solver->schedule.at[i];
    run->tape->steps.at[place].value = tape_lanes(run->tape, place)[value];
  }
  run->work_left -= level->end - level->first;
}

static enum answer backtrack(struct enumeration *run) {
  unsigned depth = 1;
  enter(run, &run->levels[depth]);
  while (depth && run->work_left > 0) {
    struct level *level = &run->levels[depth];
    if (level->next == level->count) {
      depth--;
      continue;
    }
    choose_next_value(run, level);
    if (depth == run->count)
      return ANSWER_FEASIBLE;
    enter(run, &run->levels[++depth]);
  }
  return depth ? ANSWER_UNKNOWN : ANSWER_INFEASIBLE;
}

static void report_core(const struct enumeration *run) {
  struct query *query = &run->solver->query;
  variable_set needed = 0;
  VECTOR_EACH (condition, query->conditions)
    if (run->refuted[tape_place(run->tape, *condition)]) {
      VECTOR_PUSH(query->core, *condition);
      needed |= reads_of(run, *condition);
    }
  VECTOR_EACH (place, run->tape->inputs)
    if (!(run->reads[*place] & ~needed))
      VECTOR_PUSH(query->core_inputs,
                  node_input_index(step_node(run->tape, &run->tape->steps.at[*place])));
}

// False if the query does not fit on a tape with lanes.
static bool start(struct enumeration *run, struct solver *solver) {
  if (!query_load_tape(solver) || solver->tape.steps.count > TAPE_MOST_LANE_STEPS)
    return false;
  VECTOR_RESERVE(solver->step_words, solver->tape.steps.count);
  run->solver = solver;
  run->tape = &solver->tape;
  run->work_left = solver->query.effort == EFFORT_QUICK ? QUICK_WORK : MODEST_WORK;
  run->reads = solver->step_words.at;
  tape_run(run->tape);
  tape_reserve_lanes(run->tape);
  return true;
}

static enum answer enumerate(struct enumeration *run) {
  memset(run->refuted, 0, run->tape->steps.count);
  // The goal is false under the model, so it stays false if none of its bytes is free.
  if (!run->count || !reads_of(run, query_goal(&run->solver->query)))
    return ANSWER_INFEASIBLE;
  plan_levels(run);
  int64_t budget = run->work_left;
  enum answer answer = backtrack(run);
  run->solver->counters->work += (uint64_t)(budget - run->work_left) / LANES_PER_WORK;
  if (answer == ANSWER_FEASIBLE)
    query_change_to_tape(run->solver);
  return answer;
}

enum answer enumerate_domains(struct solver *solver) {
  struct enumeration run;
  if (!query_load_tape(solver))
    return enumerate_wide(solver);
  if (!start(&run, solver) || !find_variables(&run, (struct interval){0, UINT32_MAX}))
    return ANSWER_UNKNOWN;
  if (solver->query.effort >= EFFORT_KEEN)
    run.work_left = (int64_t)min_u64(KEEN_WORK, KEEN_OVERDRAFT * solver->allowance);
  if (run.count > 2 ||
      (run.count == 2 && run.variables[0].count * run.variables[1].count > FEW_PAIRS))
    thin_variables(&run);
  if (is_hopeless(&run))
    return ANSWER_UNKNOWN;
  enum answer answer = enumerate(&run);
  if (answer == ANSWER_INFEASIBLE)
    report_core(&run);
  return answer;
}

// Whether the goal reads every free byte that the condition does.
static bool is_within_goal(struct solver *solver, term_t condition) {
  const struct query *query = &solver->query;
  struct input_set inputs = inputs_of(&solver->inputs, condition);
  for (const struct interval *at = inputs.at; at != inputs.at + inputs.count; at++)
    for (uint32_t block = at->first / BLOCK_BYTES; block <= at->last / BLOCK_BYTES; block++) {
      const struct path_node *leaf = path_leaf(query->path, block);
      uint8_t others = interval_mask(*at, block) & (uint8_t)~(leaf ? leaf->fixed : 0);
      for (size_t i = 0; i < query->goal_blocks; i++)
        others &= query->bytes.at[i].block == block ? (uint8_t)~query->bytes.at[i].mask : UINT8_MAX;
      if (others)
        return false;
    }
  return true;
}

// A goal with no solution often has none because of the constraints on its own bytes. Those are
// fewer, and tell fewer values apart.
enum answer enumerate_own_bytes(struct solver *solver) {
  struct query *query = &solver->query;
  u32_vector all = query->conditions, own = {0};
  for (size_t i = 0; i < all.count && query->goal_blocks <= MOST_BYTES / BLOCK_BYTES; i++)
    if (is_within_goal(solver, all.at[i]))
      VECTOR_PUSH(own, all.at[i]);
  enum answer answer = ANSWER_UNKNOWN;
  if (own.count && own.count < all.count) {
    query->conditions = own;
    query->tape_state = TAPE_STALE;
    answer = enumerate_domains(solver) == ANSWER_INFEASIBLE ? ANSWER_INFEASIBLE : ANSWER_UNKNOWN;
    query->conditions = all;
    query->tape_state = TAPE_STALE;
  }
  VECTOR_FREE(own);
  return answer;
}

static bool finds_model_within(struct solver *solver, struct interval inputs) {
  struct enumeration run;
  return start(&run, solver) && find_variables(&run, inputs) && enumerate(&run) == ANSWER_FEASIBLE;
}

// A program that reads its input in order has constrained the latest bytes least.
enum answer enumerate_latest_bytes(struct solver *solver) {
  struct input_set inputs = inputs_of(&solver->inputs, query_goal(&solver->query));
  if (!inputs.count)
    return ANSWER_UNKNOWN;
  struct interval latest = inputs.at[inputs.count - 1];
  for (uint32_t back = 0; back < MOST_SWEPT_BYTES && back <= latest.last - latest.first; back++)
    if (finds_model_within(solver, (struct interval){latest.last - back, latest.last - back}))
      return ANSWER_FEASIBLE;
  if (latest.first < latest.last &&
      finds_model_within(solver, (struct interval){latest.last - 1, latest.last}))
    return ANSWER_FEASIBLE;
  return ANSWER_UNKNOWN;
}
