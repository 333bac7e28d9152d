// Gathering a query's constraints, and checking what the stages propose.
#include "solver/query.h"

#include "solver/path.h"

enum { CONNECTED_SHIFT = 8, MOST_STEPS = 1 << 19, MINIMISING_WORK = 1 << 17, STEP_WORK = 16 };

static void meet_inputs(struct solver *solver, term_t term, bool connected) {
  struct query *query = &solver->query;
  struct input_set inputs = inputs_of(&solver->inputs, term);
  for (const struct interval *at = inputs.at; at != inputs.at + inputs.count; at++)
    for (uint32_t block = at->first / BLOCK_BYTES; block <= at->last / BLOCK_BYTES; block++) {
      uint64_t *masks = map_slot(&query->masks, block + 1);
      uint8_t fresh = interval_mask(*at, block) & (uint8_t)~*masks;
      if (!fresh)
        continue;
      *masks |= fresh | (uint64_t)(connected ? fresh : 0) << CONNECTED_SHIFT;
      VECTOR_PUSH(query->bytes, (struct block_mask){block, fresh});
    }
}

static void add_found(struct solver *solver, bool connected) {
  struct query *query = &solver->query;
  VECTOR_EACH (constraint, solver->found) {
    if (!slots_add(&query->members, *constraint))
      continue;
    meet_inputs(solver, *constraint, connected);
    if (term_node(solver->terms, *constraint)->width == 1) {
      VECTOR_PUSH(query->conditions, *constraint);
      continue;
    }
    size_t first = query->conditions.count;
    struct claim claim = {*constraint, facts_find(query->path->facts, *constraint)->arc};
    claim_conditions(solver->terms, claim, &query->conditions);
    for (size_t i = first; i < query->conditions.count; i++)
      slots_add(&query->members, query->conditions.at[i]);
  }
}

void query_start(struct solver *solver, const struct path *path, term_t goal, enum effort effort) {
  struct query *query = &solver->query;
  query->path = path;
  query->effort = effort;
  query->conditions.count = query->bytes.count = query->followed = 0;
  map_clear(&query->masks);
  slots_reset(&query->members);
  slots_add(&query->members, goal);
  VECTOR_PUSH(query->conditions, goal);
  meet_inputs(solver, goal, true);
  query->goal_blocks = query->bytes.count;
}

void query_widen(struct solver *solver, size_t wanted) {
  struct query *query = &solver->query;
  bool independent = solver_uses(solver, TECHNIQUE_INDEPENDENCE);
  size_t met = independent ? query->bytes.count : SIZE_MAX;
  while (!query_is_whole(query) && (query->followed < met || query->conditions.count < wanted)) {
    struct block_mask bytes = query->bytes.at[query->followed++];
    // A byte with one value is a constant, and connects nothing.
    const struct path_node *leaf = path_leaf(query->path, bytes.block);
    if (leaf)
      bytes.mask &= (uint8_t)~leaf->fixed;
    solver->found.count = 0;
    path_constraints_on(solver, query->path, bytes, &solver->found);
    add_found(solver, true);
  }
  if (!independent) {
    solver->found.count = 0;
    path_all_constraints(query->path, &solver->found);
    add_found(solver, false);
    query->followed = query->bytes.count;
  }
  query->tape_state = TAPE_STALE;
}

void query_free(struct query *query) {
  VECTOR_FREE(query->conditions);
  VECTOR_FREE(query->bytes);
  VECTOR_FREE(query->changes);
  VECTOR_FREE(query->core);
  VECTOR_FREE(query->core_inputs);
  map_free(&query->masks);
  slots_free(&query->members);
}

static int compare_ages(const void *a, const void *b, void *ages) {
  return (int)map_get(ages, *(const term_t *)a) - (int)map_get(ages, *(const term_t *)b);
}

void query_sort_constraints(const struct query *query, struct map *ages, u32_vector *sorted) {
  sorted->count = 0;
  for (size_t i = query->conditions.count; --i;) {
    uint64_t *age = map_slot(ages, query->conditions.at[i]);
    if (!*age)
      *age = ages->count;
    VECTOR_PUSH(*sorted, query->conditions.at[i]);
  }
  if (sorted->count)
    qsort_r(sorted->at, sorted->count, sizeof *sorted->at, compare_ages, ages);
}

bool query_has_byte(const struct query *query, uint32_t input) {
  struct block_mask byte = block_mask_of_input(input);
  return map_get(&query->masks, byte.block + 1) & byte.mask;
}

void query_change(struct query *query, uint32_t input, uint8_t value) {
  struct block_mask byte = block_mask_of_input(input);
  if (value != path_value(query->path, input) &&
      map_get(&query->masks, byte.block + 1) >> CONNECTED_SHIFT & byte.mask)
    VECTOR_PUSH(query->changes, (struct assignment){input, value});
}

bool query_load_tape(struct solver *solver) {
  struct query *query = &solver->query;
  struct tape *tape = &solver->tape;
  if (query->tape_state == TAPE_STALE) {
    tape_clear(tape);
    query->tape_state = TAPE_READY;
    // Older constraints tend to be cheaper and to rule out more, so they come first.
    for (size_t i = query->conditions.count; i-- && query->tape_state == TAPE_READY;)
      if (!tape_add(tape, query->conditions.at[i], MOST_STEPS))
        query->tape_state = TAPE_IMPOSSIBLE;
  } else {
    VECTOR_EACH (step, tape->steps)
      step->tag = 0;
  }
  solver->counters->work += STEP_WORK * tape->steps.count;
  if (query->tape_state == TAPE_IMPOSSIBLE)
    return false;
  VECTOR_EACH (place, tape->inputs) {
    struct step *step = &tape->steps.at[*place];
    step->value = path_value(query->path, node_input_index(step_node(tape, step)));
  }
  return true;
}

void query_change_to_tape(struct solver *solver) {
  VECTOR_EACH (place, solver->tape.inputs) {
    const struct step *step = &solver->tape.steps.at[*place];
    query_change(&solver->query, node_input_index(step_node(&solver->tape, step)),
                 (uint8_t)step->value);
  }
}

void query_minimise_changes(struct solver *solver) {
  struct query *query = &solver->query;
  struct tape *tape = &solver->tape;
  if (!query_load_tape(solver))
    return;
  VECTOR_EACH (change, query->changes) {
    uint32_t place = tape_place(tape, term_input(solver->terms, change->input));
    if (place)
      tape->steps.at[place].value = change->value;
  }
  // The goal's own bytes are last on the tape, and are the ones that should stay changed.
  size_t work = 0;
  for (size_t i = 0; i < tape->inputs.count && work < MINIMISING_WORK; i++) {
    struct step *step = &tape->steps.at[tape->inputs.at[i]];
    uint64_t changed = step->value;
    step->value = path_value(query->path, node_input_index(step_node(tape, step)));
    if (step->value == changed)
      continue;
    work += tape->steps.count;
    if (!tape_run(tape))
      step->value = changed;
  }
  query->changes.count = 0;
  query_change_to_tape(solver);
}

static bool holds(struct solver *solver, const struct path *path, term_t constraint) {
  uint64_t value = path_evaluate(solver, path, constraint);
  unsigned width = term_node(solver->terms, constraint)->width;
  return width == 1 ? value : arc_has(facts_find(path->facts, constraint)->arc, value, width);
}

static bool changes_fit_domains(struct solver *solver) {
  VECTOR_EACH (change, solver->query.changes) {
    domain_t domain = path_domain(solver->query.path, change->input);
    if (!byte_set_has(&domain_at(&solver->domains, domain)->set, change->value))
      return false;
  }
  return true;
}

struct path *query_check_changes(struct solver *solver) {
  struct query *query = &solver->query;
  if (!changes_fit_domains(solver))
    return NULL;
  struct path *path = path_copy(solver, query->path);
  solver->found.count = 0;
  VECTOR_PUSH(solver->found, query_goal(query));
  struct block_mask run = {0};
  VECTOR_EACH (change, query->changes)
    path_set_value(solver, path, change->input, change->value);
  VECTOR_EACH (change, query->changes) {
    struct block_mask byte = block_mask_of_input(change->input);
    if (byte.block != run.block) {
      path_constraints_to_check(solver, path, run, &solver->found);
      run = byte;
    }
    run.mask |= byte.mask;
  }
  path_constraints_to_check(solver, path, run, &solver->found);
  VECTOR_EACH (constraint, solver->found)
    if (!holds(solver, path, *constraint)) {
      path_release(solver, path);
      return NULL;
    }
  return path;
}
