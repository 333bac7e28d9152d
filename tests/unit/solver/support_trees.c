// Random trees of paths.
#include "support_trees.h"

#include "base/random.h"
#include "solver/backend/z3/backend.h"
#include "term/eval.h"

enum {
  INPUTS = 6,
  VALUES_PER_INPUT = 3,
  VALUE_TERMS = 10,
  CONDITIONS = 24,
  MOST_STATES = 12,
  STEPS = 120,
};

// Neighbours, and bytes in other leaves and other subtrees.
static const uint32_t input_indexes[INPUTS] = {0, 1, 7, 8, 70, 100000};

typedef VECTOR(uint64_t) assignments; // byte i of each is the value of input_indexes[i]

struct state {
  struct path *path;
  u32_vector conditions;
  assignments solutions; // for the exhaustive oracle
};

struct tree {
  struct bench bench;
  struct random random;
  enum oracle oracle;
  bool has_keys;
  struct z3_backend *z3;
  struct evaluator evaluator;
  uint8_t values[INPUTS][VALUES_PER_INPUT];
  term_t value_terms[VALUE_TERMS], conditions[CONDITIONS];
  VECTOR(struct state) states;
};

static uint64_t below(struct tree *tree, uint64_t bound) {
  return random_below(&tree->random, bound);
}

static uint8_t read_assignment(const void *assignment, uint32_t index) {
  for (unsigned i = 0; i < INPUTS; i++)
    if (input_indexes[i] == index)
      return (uint8_t)(*(const uint64_t *)assignment >> 8 * i);
  return 0;
}

static uint64_t value_under(struct tree *tree, uint64_t assignment, term_t term) {
  evaluator_start(&tree->evaluator, tree->bench.terms, read_assignment, &assignment);
  return evaluate(&tree->evaluator, term);
}

static uint64_t likely_assignment(struct tree *tree) {
  uint64_t assignment = 0;
  for (unsigned i = 0; i < INPUTS; i++)
    assignment |= (uint64_t)tree->values[i][below(tree, VALUES_PER_INPUT)] << 8 * i;
  return assignment;
}

static term_t resize(struct tree *tree, term_t term, unsigned width) {
  struct terms *terms = tree->bench.terms;
  unsigned own = term_width(terms, term);
  if (own > width)
    return term_extract(terms, term, below(tree, 2) ? 0 : below(tree, own - width + 1), width);
  return term_convert(terms, below(tree, 2) ? TERM_ZEXT : TERM_SEXT, term, width);
}

static term_t some_input(struct tree *tree) {
  return term_input(tree->bench.terms, input_indexes[below(tree, INPUTS)]);
}

static term_t some_value(struct tree *tree) { return tree->value_terms[below(tree, VALUE_TERMS)]; }
static term_t some_condition(struct tree *tree) {
  return tree->conditions[below(tree, CONDITIONS)];
}

// A constant near a value that the term can have, or another term.
static term_t partner_for(struct tree *tree, term_t term) {
  unsigned width = term_width(tree->bench.terms, term);
  if (below(tree, 5) < 2)
    return resize(tree, some_value(tree), width);
  uint64_t near = below(tree, 4) ? value_under(tree, likely_assignment(tree), term) : 1;
  return term_constant(tree->bench.terms, width, near + below(tree, 3) - 1);
}

static term_t new_table(struct tree *tree, term_t index) {
  term_t entries[9];
  for (size_t i = 0; i < COUNT_OF(entries); i++)
    entries[i] =
        below(tree, 6) ? term_constant(tree->bench.terms, 8, below(tree, 256)) : some_input(tree);
  return term_table(tree->bench.terms, entries, COUNT_OF(entries), resize(tree, index, 4));
}

static term_t some_key(struct tree *tree) {
  const uint32_t *pair = &input_indexes[2 * below(tree, INPUTS / 2)];
  struct terms *terms = tree->bench.terms;
  return term_concat(terms, term_input(terms, pair[1]), term_input(terms, pair[0]));
}

// Few functions of few keys, so that the same one meets equal keys.
static term_t new_hash(struct tree *tree) {
  term_t key = some_key(tree);
  if (!below(tree, 3))
    return bench_with(&tree->bench, TERM_UREM, key, 13);
  return term_extract(tree->bench.terms, bench_with(&tree->bench, TERM_MUL, key, 0x9E37), 13, 3);
}

static term_t new_value(struct tree *tree) {
  static const unsigned widths[] = {3, 8, 12, 16, 32, 64};
  struct terms *terms = tree->bench.terms;
  term_t value = some_value(tree), other = TERM_NONE;
  if (tree->has_keys && below(tree, 2))
    return new_hash(tree);
  switch (below(tree, 10)) {
  case 0: return some_input(tree);
  case 1: other = some_input(tree); return term_concat(terms, resize(tree, value, 8), other);
  case 2:
  case 3: return resize(tree, value, widths[below(tree, COUNT_OF(widths))]);
  case 4:
    other = partner_for(tree, value);
    return term_ite(terms, some_condition(tree), value, other);
  case 5: return new_table(tree, value);
  case 6: return below(tree, 2) ? term_not(terms, value) : resize(tree, some_condition(tree), 8);
  default: {
    enum term_op op = TERM_ADD + below(tree, below(tree, 2) ? 3 : TERM_ASHR - TERM_ADD + 1);
    // Wide products and quotients would take Z3 too long.
    if (op >= TERM_MUL && op <= TERM_SREM && tree->oracle == ORACLE_Z3)
      value = resize(tree, value, 8);
    other = partner_for(tree, value);
    return below(tree, 4) ? term_binary(terms, op, value, other)
                          : term_binary(terms, op, other, value);
  }
  }
}

static term_t new_condition(struct tree *tree) {
  struct terms *terms = tree->bench.terms;
  term_t left = some_value(tree), right = partner_for(tree, left);
  enum term_op op = TERM_EQ + below(tree, below(tree, 6) ? 3 : TERM_UMUL_OVERFLOWS - TERM_EQ + 1);
  if (!below(tree, 6)) {
    op = TERM_AND + below(tree, 3);
    left = some_condition(tree);
    right = some_condition(tree);
  } else if (tree->has_keys && !below(tree, 4)) {
    op = TERM_EQ;
    left = some_key(tree);
    right = some_key(tree);
  }
  term_t condition =
      below(tree, 2) ? term_binary(terms, op, left, right) : term_binary(terms, op, right, left);
  return below(tree, 2) ? condition : term_not(terms, condition);
}

static void renew_terms(struct tree *tree, unsigned values, unsigned conditions) {
  while (values--) {
    term_t value = new_value(tree);
    if (!term_is_constant(tree->bench.terms, value))
      tree->value_terms[below(tree, VALUE_TERMS)] = value;
  }
  while (conditions--) {
    term_t condition = new_condition(tree);
    tree->conditions[below(tree, CONDITIONS)] = condition;
  }
}

static bool is_feasible(struct tree *tree, struct state *state, term_t condition) {
  if (tree->oracle == ORACLE_EXHAUSTIVE) {
    VECTOR_EACH (solution, state->solutions)
      if (value_under(tree, *solution, condition))
        return true;
    return false;
  }
  VECTOR_PUSH(state->conditions, condition);
  enum answer answer = z3_backend_check(tree->z3, state->conditions.at, state->conditions.count--,
                                        0, (struct deadline){0});
  assert_int_not_equal(answer, ANSWER_UNKNOWN);
  return answer == ANSWER_FEASIBLE;
}

static uint64_t model_of(const struct path *path) {
  uint64_t model = 0;
  for (unsigned i = 0; i < INPUTS; i++) {
    uint8_t byte = 0;
    path_read_inputs(path, input_indexes[i], 1, &byte);
    model |= (uint64_t)byte << 8 * i;
  }
  return model;
}

// The state of a path that has one more condition than `parent`. Its model must satisfy them all.
static struct state child_of(struct tree *tree, struct state *parent, struct path *path,
                             term_t condition) {
  struct state child = {.path = path};
  VECTOR_EACH (earlier, parent->conditions)
    VECTOR_PUSH(child.conditions, *earlier);
  VECTOR_PUSH(child.conditions, condition);
  VECTOR_EACH (solution, parent->solutions)
    if (value_under(tree, *solution, condition))
      VECTOR_PUSH(child.solutions, *solution);
  VECTOR_EACH (each, child.conditions) {
    assert_true(value_under(tree, model_of(path), *each));
    assert_true(path_evaluate(tree->bench.solver, path, *each));
  }
  term_t opposite = term_not(tree->bench.terms, condition);
  assert_int_equal(solver_extend(tree->bench.solver, path, opposite, EFFORT_QUICK, NULL),
                   ANSWER_INFEASIBLE);
  return child;
}

static void free_state(struct tree *tree, struct state *state) {
  path_release(tree->bench.solver, state->path);
  VECTOR_FREE(state->conditions);
  VECTOR_FREE(state->solutions);
}

static void keep(struct tree *tree, struct state state) {
  VECTOR_PUSH(tree->states, state);
  if (tree->states.count > MOST_STATES) {
    struct state *victim = &tree->states.at[below(tree, MOST_STATES)];
    free_state(tree, victim);
    *victim = VECTOR_POP(tree->states);
  }
}

static void check_branch(struct tree *tree, struct state *state, term_t condition) {
  struct solver *solver = tree->bench.solver;
  enum effort effort = below(tree, EFFORT_FULL + 1);
  uint64_t model = model_of(state->path);
  struct branch branch = solver_branch(solver, &state->path, condition, effort);
  assert_int_equal(model_of(state->path), model);
  assert_int_equal(branch.taken, value_under(tree, model, condition));
  term_t sides[2] = {term_not(tree->bench.terms, condition), condition};
  if (branch.other == ANSWER_UNKNOWN) {
    assert_int_not_equal(effort, EFFORT_FULL);
    struct path *before = branch.other_path;
    branch.other =
        solver_extend(solver, before, sides[!branch.taken], EFFORT_FULL, &branch.other_path);
    path_release(solver, before);
  }
  if (branch.other != ANSWER_FEASIBLE) {
    assert_int_equal(branch.other, ANSWER_INFEASIBLE);
    assert_false(is_feasible(tree, state, sides[!branch.taken]));
    return;
  }
  struct state other = child_of(tree, state, branch.other_path, sides[!branch.taken]);
  struct state taken = child_of(tree, state, path_share(state->path), sides[branch.taken]);
  free_state(tree, state);
  *state = taken;
  keep(tree, other);
}

// The parent stays, and must not be affected.
static void check_extension(struct tree *tree, struct state *state, term_t condition) {
  struct path *path = NULL;
  enum answer answer =
      solver_extend(tree->bench.solver, state->path, condition, EFFORT_FULL, &path);
  if (answer == ANSWER_FEASIBLE) {
    keep(tree, child_of(tree, state, path, condition));
    return;
  }
  assert_int_equal(answer, ANSWER_INFEASIBLE);
  assert_false(is_feasible(tree, state, condition));
}

static void check_bounds(struct tree *tree, struct state *state, term_t value) {
  struct bench *bench = &tree->bench;
  struct bounds bounds = solver_bounds(bench->solver, state->path, value);
  term_t bits = bench_with(bench, TERM_AND, value, bounds.zeros | bounds.ones);
  term_t above_low = bench_with(bench, TERM_SUB, value, bounds.low);
  term_t span =
      term_constant(bench->terms, term_width(bench->terms, value), bounds.high - bounds.low);
  term_t outside = term_binary(
      bench->terms, TERM_OR, term_not(bench->terms, bench_with(bench, TERM_EQ, bits, bounds.ones)),
      term_binary(bench->terms, TERM_ULT, span, above_low));
  assert_false(bounds_are_empty(bounds));
  assert_false(outside != TERM_FALSE && is_feasible(tree, state, outside));
}

// The oracle's own conditions are kept, but not the forms that the solver has turned them into.
static void reclaim_terms(struct tree *tree) {
  struct terms *terms = tree->bench.terms;
  for (unsigned i = 0; i < VALUE_TERMS; i++)
    term_mark(terms, tree->value_terms[i]);
  for (unsigned i = 0; i < CONDITIONS; i++)
    term_mark(terms, tree->conditions[i]);
  VECTOR_EACH (state, tree->states) {
    VECTOR_EACH (condition, state->conditions)
      term_mark(terms, *condition);
    path_mark(tree->bench.solver, state->path);
  }
  solver_purge(tree->bench.solver);
  z3_backend_purge(tree->z3);
  terms_sweep(terms);
}

static void limit_inputs(struct tree *tree, struct state *root) {
  struct bench *bench = &tree->bench;
  VECTOR_PUSH(root->solutions, 0);
  for (unsigned i = 0; i < INPUTS; i++) {
    term_t byte = term_input(bench->terms, input_indexes[i]), allowed = TERM_FALSE;
    size_t earlier = root->solutions.count;
    for (unsigned j = VALUES_PER_INPUT; j--;) {
      uint64_t value = tree->values[i][j];
      allowed =
          term_binary(bench->terms, TERM_OR, allowed, bench_with(bench, TERM_EQ, byte, value));
      for (size_t k = 0; k < earlier; k++)
        if (j)
          VECTOR_PUSH(root->solutions, root->solutions.at[k] | value << 8 * i);
        else
          root->solutions.at[k] |= value << 8 * i;
    }
    bench_assume(bench, allowed);
    VECTOR_PUSH(root->conditions, allowed);
  }
}

static void plant(struct tree *tree) {
  static const uint8_t edges[] = {0, 1, 2, 127, 128, 255};
  for (unsigned i = 0; i < INPUTS; i++)
    for (unsigned j = 0; j < VALUES_PER_INPUT; j++)
      tree->values[i][j] = below(tree, 3) ? edges[below(tree, COUNT_OF(edges))] : below(tree, 256);
  // Small numbers have fixed bits and narrow ranges, and are often equal.
  for (unsigned i = below(tree, 3) ? INPUTS : 0; i < INPUTS; i++)
    for (unsigned j = 0; j < VALUES_PER_INPUT; j++)
      tree->values[i][j] %= 8;
  tree->has_keys = !below(tree, 4);
  for (unsigned i = 0; i < VALUE_TERMS; i++)
    tree->value_terms[i] = some_input(tree);
  for (unsigned i = 0; i < CONDITIONS; i++)
    tree->conditions[i] = TERM_TRUE;
  // Some trees compare plain bytes, and some compare deep terms.
  for (uint64_t rounds = below(tree, 4); rounds--;)
    renew_terms(tree, 2 * VALUE_TERMS, CONDITIONS);
  renew_terms(tree, 0, 3 * CONDITIONS);
  struct state root = {0};
  if (tree->oracle == ORACLE_EXHAUSTIVE)
    limit_inputs(tree, &root);
  root.path = path_share(tree->bench.path);
  VECTOR_PUSH(tree->states, root);
}

static void take_step(struct tree *tree) {
  struct state *state = &tree->states.at[below(tree, tree->states.count)];
  uint64_t choice = below(tree, 100);
  if (choice < 60)
    check_branch(tree, state, some_condition(tree));
  else if (choice < 75)
    check_extension(tree, state, some_condition(tree));
  else if (choice < 87)
    check_bounds(tree, state, some_value(tree));
  else if (choice < 97)
    renew_terms(tree, 1, 4);
  else if (choice < 99)
    reclaim_terms(tree);
  else
    solver_shrink(tree->bench.solver);
}

struct counters check_random_trees(struct solver_options options, enum oracle oracle, uint64_t seed,
                                   unsigned trees) {
  struct tree tree = {.random = {seed}, .oracle = oracle};
  bench_open(&tree.bench, options);
  tree.z3 = z3_backend_new(tree.bench.terms);
  while (trees--) {
    path_release(tree.bench.solver, tree.bench.path);
    tree.bench.path = path_new(tree.bench.solver);
    plant(&tree);
    for (unsigned step = 0; step < STEPS; step++)
      take_step(&tree);
    while (tree.states.count)
      free_state(&tree, &VECTOR_POP(tree.states));
  }
  VECTOR_FREE(tree.states);
  evaluator_free(&tree.evaluator);
  z3_backend_free(tree.z3);
  bench_close(&tree.bench);
  return tree.bench.counters;
}
