// Local search from the path's model. A move takes a false condition and passes the wish that it
// were true down through the inverse of each operation, until it reaches input bytes. Where there
// is a choice it changes the operand that has been left alone longest, so that a repair is pushed
// on through the other conditions instead of being undone.
//
// A step's tag is the move that last changed its value, or FROZEN if nothing can.
#include "solver/path.h"
#include "solver/stages/invert.h"
#include "solver/stages/stages.h"

#define FROZEN UINT32_MAX

enum { MOST_WISHES_PER_MOVE = 256, TABLE_TRIES = 64 };

struct search {
  struct solver *solver;
  struct tape *tape;
  struct step *steps;
  uint32_t move;
  bool is_bold, has_long_sum, may_invert_sum;
};

struct budget {
  uint32_t rounds, moves_per_round;
  size_t steps; // computed in all
};

static const struct domain *domain_of(const struct search *search, const struct step *input) {
  uint32_t index = node_input_index(step_node(search->tape, input));
  return domain_at(&search->solver->domains, path_domain(search->solver->query.path, index));
}

static void start_round(struct search *search) {
  VECTOR_EACH (step, search->tape->steps) {
    const struct step *steps = search->steps;
    step->value = tape_compute(search->tape, step);
    if (step->op == TERM_INPUT)
      step->tag = domain_of(search, step)->size == 1 ? FROZEN : 0;
    else if (step->op == TERM_CONSTANT)
      step->tag = FROZEN;
    else if (!step->reads_entries)
      step->tag = steps[step->operands[0]].tag & steps[step->operands[1]].tag &
                  steps[step->operands[2]].tag;
  }
  search->move = 0;
}

// Brings the steps up to date after a move, and picks a false condition; 0 if there is none.
static uint32_t update(struct search *search) {
  struct step *steps = search->steps;
  uint32_t move = search->move, picked = 0, false_count = 0;
  for (uint32_t place = 1; place < search->tape->steps.count; place++) {
    struct step *step = &steps[place];
    if ((steps[step->operands[0]].tag == move) | (steps[step->operands[1]].tag == move) |
        (steps[step->operands[2]].tag == move) | step->reads_entries) {
      uint64_t value = tape_compute(search->tape, step);
      step->tag = value == step->value ? step->tag : move;
      step->value = value;
    }
    if (step->is_root && !step->value && !random_below(&search->solver->random, ++false_count))
      picked = place;
  }
  return picked;
}

static void wish(struct search *search, uint32_t place, uint64_t value) {
  if (search->steps[place].tag != FROZEN && search->steps[place].value != value)
    VECTOR_PUSH(search->solver->wishes, (struct wish){place, value});
}

static bool one_in(const struct search *search, uint64_t chances) {
  return !random_below(&search->solver->random, chances);
}

static void assign(struct search *search, struct step *input, unsigned value) {
  const struct domain *domain = domain_of(search, input);
  if (!byte_set_has(&domain->set, value)) {
    // Going on in the direction of the change keeps the sense of a comparison.
    int direction = value > input->value ? 1 : -1;
    while (!byte_set_has(&domain->set, value))
      value = (uint8_t)((int)value + direction);
  }
  input->value = value;
  input->tag = search->move;
}

static void pass_through_table(struct search *search, const struct step *step, uint64_t wanted) {
  const struct term_node *node = step_node(search->tape, step);
  const struct step *index = &search->steps[step->operands[0]];
  uint32_t chosen = tape_place(search->tape, node_table_select(node, index->value));
  if (search->steps[chosen].tag != FROZEN && (index->tag == FROZEN || !one_in(search, 3))) {
    wish(search, chosen, wanted);
    return;
  }
  uint32_t count = node_table_count(node);
  uint32_t at = (uint32_t)random_below(&search->solver->random, count);
  for (uint64_t tries = min_u64(count, TABLE_TRIES); tries; tries--, at = (at + 1) % count)
    if (tape_entry(search->tape, node_table_entries(node)[at]) == wanted)
      break;
  wish(search, step->operands[0], at & width_mask(step_node(search->tape, index)->width));
}

static void pass_through_choice(struct search *search, const struct step *step, uint64_t wanted) {
  const struct step *condition = &search->steps[step->operands[0]];
  uint32_t chosen = step->operands[condition->value ? 1 : 2];
  uint32_t other = step->operands[condition->value ? 2 : 1];
  bool flips = search->steps[other].value == wanted || search->steps[chosen].tag == FROZEN ||
               one_in(search, 4);
  if (flips && condition->tag != FROZEN)
    wish(search, step->operands[0], !condition->value);
  else
    wish(search, chosen, wanted);
}

static uint64_t guess_operand(struct search *search, const struct step *step, unsigned side,
                              uint64_t wanted) {
  const struct step *operand = &search->steps[step->operands[side]];
  struct inversion inversion = {
      .node = step_node(search->tape, step),
      .side = side,
      .width = step_node(search->tape, operand)->width,
      .own = operand->value,
      .other = search->steps[step->operands[!side]].value,
      .wanted = wanted,
      .is_bold = search->is_bold,
      .random = &search->solver->random,
  };
  uint64_t guess =
      term_op_is_float(step->op) ? invert_float(&inversion) : invert_integer(&inversion);
  return guess & width_mask(inversion.width);
}

// Whether the guess is a change that the operand could make, as far as is easily seen.
static bool is_plausible(const struct search *search, uint32_t place, uint64_t guess) {
  const struct step *step = &search->steps[place];
  if (step->tag == FROZEN || guess == step->value)
    return false;
  if (step->op == TERM_INPUT)
    return byte_set_has(&domain_of(search, step)->set, (unsigned)guess);
  return bounds_contain(step_node(search->tape, step)->bounds, guess);
}

static void pass_through_operation(struct search *search, const struct step *step,
                                   uint64_t wanted) {
  uint32_t left = search->steps[step->operands[0]].tag,
           right = search->steps[step->operands[1]].tag;
  bool has_choice = left != FROZEN && right != FROZEN;
  unsigned side = right < left;
  if (has_choice && (left == right || (search->is_bold && one_in(search, 4))))
    side = one_in(search, 2);
  uint64_t guess = guess_operand(search, step, side, wanted);
  if (has_choice && !is_plausible(search, step->operands[side], guess)) {
    uint64_t other_guess = guess_operand(search, step, !side, wanted);
    if (guess == search->steps[step->operands[side]].value ||
        is_plausible(search, step->operands[!side], other_guess)) {
      side = !side;
      guess = other_guess;
    }
  }
  wish(search, step->operands[side], guess);
}

// Each operand of a bitwise operation gives the bits that its bounds allow, so that fields which
// were shifted and joined come apart again.
static bool pass_to_both(struct search *search, const struct step *step, uint64_t wanted) {
  struct bounds a = step_node(search->tape, &search->steps[step->operands[0]])->bounds;
  struct bounds b = step_node(search->tape, &search->steps[step->operands[1]])->bounds;
  uint64_t mask = width_mask(step_node(search->tape, step)->width);
  bool joins = step->op == TERM_OR || step->op == TERM_XOR || step->op == TERM_ADD;
  bool is_forced = (step->op == TERM_OR && !wanted) || (step->op == TERM_AND && wanted == mask);
  if (!is_forced && !(joins && (a.zeros | b.zeros) == mask))
    return false;
  wish(search, step->operands[0], wanted & ~a.zeros);
  wish(search, step->operands[1], wanted & ~b.zeros);
  return true;
}

// It reads the whole tape, so it is tried only on the first sum that a round meets.
static bool pass_to_all_addends(struct search *search, struct wish next) {
  uint8_t op = search->steps[next.place].op;
  if ((op != TERM_ADD && op != TERM_SUB) || !search->may_invert_sum)
    return false;
  search->may_invert_sum = false;
  search->has_long_sum =
      invert_sum(search->solver, next.place, next.value, search->is_bold, search->move);
  return search->has_long_sum;
}

static void pass_down(struct search *search, struct wish next) {
  struct step *step = &search->steps[next.place];
  switch (step->op) {
  case TERM_INPUT: assign(search, step, (unsigned)next.value); break;
  case TERM_TABLE: pass_through_table(search, step, next.value); break;
  case TERM_ITE: pass_through_choice(search, step, next.value); break;
  case TERM_CONCAT: {
    unsigned low_width = step_node(search->tape, &search->steps[step->operands[1]])->width;
    wish(search, step->operands[0], next.value >> low_width);
    wish(search, step->operands[1], next.value & width_mask(low_width));
    break;
  }
  default:
    if (!pass_to_all_addends(search, next) && !pass_to_both(search, step, next.value))
      pass_through_operation(search, step, next.value);
  }
}

static void make_move(struct search *search, uint32_t condition) {
  struct solver *solver = search->solver;
  search->move++;
  // Later moves are the ordinary kind, which can mend what the inverse left over.
  search->may_invert_sum = search->move == 1 && search->tape->inputs.count >= LONG_SUM;
  solver->wishes.count = 0;
  wish(search, condition, 1);
  for (unsigned i = 0; i < MOST_WISHES_PER_MOVE && solver->wishes.count; i++)
    pass_down(search, VECTOR_POP(solver->wishes));
}

// A back end takes so long over floating point that much more searching pays.
static struct budget budget_for(const struct solver *solver) {
  uint32_t moves = 4 + 2 * (uint32_t)min_u64(solver->query.conditions.count, 64);
  if (!solver->tape.has_floats)
    return (struct budget){3, moves, 1 << 15};
  if (solver->query.effort == EFFORT_QUICK)
    return (struct budget){16, moves, 1 << 16};
  return (struct budget){1024, moves, 1 << 21};
}

enum answer search_nearby(struct solver *solver) {
  if (!query_load_tape(solver))
    return ANSWER_UNKNOWN;
  struct tape *tape = &solver->tape;
  struct search search = {.solver = solver, .tape = tape, .steps = tape->steps.at};
  struct budget budget = budget_for(solver);
  size_t work = 0;
  for (uint32_t round = 0;
       round < budget.rounds && (work < budget.steps || (round == 1 && search.has_long_sum));
       round++) {
    if (round)
      query_load_tape(solver);
    search.is_bold = round > 0;
    start_round(&search);
    uint32_t condition = tape_place(tape, query_goal(&solver->query));
    for (; search.move < budget.moves_per_round && (work < budget.steps || !search.move);
         work += tape->steps.count) {
      make_move(&search, condition);
      condition = update(&search);
      if (!condition) {
        query_change_to_tape(solver);
        return ANSWER_FEASIBLE;
      }
    }
  }
  return ANSWER_UNKNOWN;
}
