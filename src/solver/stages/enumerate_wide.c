// Enumeration for floats that are too wide for a tape, and that cost a back end the most. It
// evaluates the conditions on each combination of their bytes in turn.
#include "solver/path.h"
#include "solver/stages/stages.h"

enum { MOST_BYTES = 64, NODE_WORK = 2 };

struct wheel {
  uint32_t input;
  unsigned count, position;
  uint8_t values[BYTE_VALUES];
};

struct odometer {
  unsigned count;
  struct wheel wheels[MOST_BYTES];
};

static uint8_t read_wheel(const void *context, uint32_t input) {
  const struct wheel *wheel = ((const struct odometer *)context)->wheels;
  while (wheel->input != input)
    wheel++;
  return wheel->values[wheel->position];
}

static bool advance(struct odometer *odometer) {
  for (struct wheel *wheel = odometer->wheels; wheel < odometer->wheels + odometer->count; wheel++)
    if ((wheel->position = (wheel->position + 1) % wheel->count))
      return true;
  return false;
}

static bool is_seen(void *seen, term_t term) { return map_find(seen, term); }

// Gives each byte a wheel. False if there is no float, or if trying all would take over `most`
// work.
static bool plan(struct solver *solver, struct odometer *odometer, uint64_t most, uint64_t *each) {
  struct map seen = {0};
  u32_vector stack = {0};
  uint64_t combinations = 1;
  bool has_floats = false, fits = true;
  VECTOR_EACH (condition, solver->query.conditions)
    VECTOR_PUSH(stack, *condition);
  for (term_t term; fits && (term = term_walk_next(solver->terms, &stack, is_seen, &seen));) {
    const struct term_node *node = term_node(solver->terms, term);
    map_put(&seen, term, true);
    has_floats |= term_op_is_float(node->op);
    if (node->op == TERM_INPUT) {
      struct wheel *wheel = &odometer->wheels[odometer->count++];
      *wheel = (struct wheel){.input = node_input_index(node)};
      domain_t domain = path_domain(solver->query.path, wheel->input);
      wheel->count = byte_set_list(&domain_at(&solver->domains, domain)->set, wheel->values);
      combinations *= wheel->count;
    }
    *each = NODE_WORK * seen.count;
    fits = combinations * *each <= most && odometer->count < MOST_BYTES;
  }
  solver->counters->work += seen.count;
  map_free(&seen);
  VECTOR_FREE(stack);
  return fits && has_floats;
}

enum answer enumerate_wide(struct solver *solver) {
  struct query *query = &solver->query;
  struct odometer odometer;
  odometer.count = 0;
  uint64_t each, most = query->effort == EFFORT_QUICK    ? 1 << 16
                        : query->effort == EFFORT_MODEST ? 1 << 22
                                                         : 1 << 27;
  if (!plan(solver, &odometer, most, &each))
    return ANSWER_UNKNOWN;
  struct evaluator evaluator = {0};
  size_t held = 0, refuter = 0;
  do {
    evaluator_start(&evaluator, solver->terms, read_wheel, &odometer);
    solver->counters->work += each;
    // What ruled out the last combination is the likeliest to rule out this one.
    for (held = 0;
         held < query->conditions.count && evaluate(&evaluator, query->conditions.at[refuter]);
         held++)
      refuter = (refuter + 1) % query->conditions.count;
  } while (held < query->conditions.count && advance(&odometer));
  evaluator_free(&evaluator);
  if (held < query->conditions.count)
    return ANSWER_INFEASIBLE;
  for (unsigned i = 0; i < odometer.count; i++)
    query_change(query, odometer.wheels[i].input, read_wheel(&odometer, odometer.wheels[i].input));
  return ANSWER_FEASIBLE;
}
