// Asks Z3, whose rewriter settles most identities by putting polynomials in a normal form.
#include "solver/real/real.h"

#include "base/alloc.h"
#include "base/wire.h"
#include "solver/backend/subprocess.h"
#include "solver/context.h"
#include "solver/real/translate.h"
#include "term/node.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Some of Z3's steps on polynomials count no resources, and heed no interrupt. So there is a limit
// on time too, and Z3 runs in a subprocess.
enum { RESOURCE_LIMIT = 20 * 1000 * 1000, MOST_SECONDS = 10, DIGITS = 20 };

struct real_question {
  struct real_translation translation;
  struct solver *solver;
  Z3_ast formula;
  Z3_ast binding; // of the check under way; if it is NULL, the solution is kept
  bool was_cut_short;
  u32_vector hidden, solution;
};

static Z3_ast are_different(Z3_context context, struct exact a, struct exact b) {
  Z3_ast gap = Z3_mk_sub(context, 2, (Z3_ast[]){a.value, b.value});
  Z3_ast differs = Z3_mk_not(context, Z3_mk_eq(context, gap, Z3_mk_real(context, 0, 1)));
  if (!a.is_defined && !b.is_defined)
    return differs;
  Z3_ast first = real_is_defined(context, a), second = real_is_defined(context, b);
  return Z3_mk_ite(context, real_both(context, first, second), differs,
                   Z3_mk_xor(context, first, second));
}

static bool is_comparison(const struct term_node *node) {
  return node->op == TERM_FEQ || node->op == TERM_FLT;
}

static bool rounds(const struct term_node *node) {
  return (node->op >= TERM_FADD && node->op <= TERM_FDIV) || node->op == TERM_FSQRT ||
         (node->op == TERM_FLOAT_TO_FLOAT && node->width < node_operand_width(node));
}

// Translating a hidden term may give more unknowns.
static void find_hidden(struct real_question *question) {
  struct real_translation *translation = &question->translation;
  struct map seen = {0};
  u32_vector stack = {0};
  for (size_t i = 0; i < translation->unknowns.count; i++) {
    if (!is_comparison(term_node(translation->terms, translation->unknowns.at[i])))
      VECTOR_PUSH(stack, translation->unknowns.at[i]);
    while (stack.count) {
      term_t term = VECTOR_POP(stack);
      const struct term_node *node = term_node(translation->terms, term);
      if ((*map_slot(&seen, term))++)
        continue;
      if (is_comparison(node) || rounds(node)) {
        VECTOR_PUSH(question->hidden, term);
        real_translate(translation, term);
      } else {
        for (uint32_t child = 0; child < node_child_count(node); child++)
          VECTOR_PUSH(stack, node_children(node)[child]);
      }
    }
  }
  VECTOR_FREE(stack);
  map_free(&seen);
}

void real_assume(struct real_question *question, term_t condition) {
  question->formula = real_both(question->translation.context, question->formula,
                                real_translate(&question->translation, condition).value);
}

struct real_question *real_question_new(struct solver *solver, term_t condition, term_t a,
                                        term_t b) {
  struct real_question *question = xcalloc(1, sizeof *question);
  struct real_translation *translation = &question->translation;
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, NULL);
  *translation = (struct real_translation){.terms = solver->terms, .context = context};
  question->solver = solver;
  if (a) {
    struct exact first = real_translate(translation, a);
    question->formula = are_different(context, first, real_translate(translation, b));
  }
  real_assume(question, condition);
  find_hidden(question);
  return question;
}

void real_question_free(struct real_question *question) {
  Z3_del_context(question->translation.context);
  real_translation_free(&question->translation);
  VECTOR_FREE(question->hidden);
  VECTOR_FREE(question->solution);
  free(question);
}

// The hidden terms follow the unknowns.
static Z3_ast unknown_at(struct real_question *question, size_t index) {
  const u32_vector *unknowns = &question->translation.unknowns;
  term_t term =
      index < unknowns->count ? unknowns->at[index] : question->hidden.at[index - unknowns->count];
  return real_translate(&question->translation, term).value;
}

// The bits of a double, which is NaN if the unknown has no number.
static uint64_t nearest_double(struct real_question *question, Z3_model model, size_t index) {
  Z3_context context = question->translation.context;
  Z3_ast value;
  double number = NAN;
  if (Z3_model_eval(context, model, unknown_at(question, index), true, &value) &&
      (Z3_is_numeral_ast(context, value) || Z3_is_algebraic_number(context, value)))
    number = strtod(Z3_get_numeral_decimal_string(context, value, DIGITS), NULL);
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

// This runs in the subprocess, so it frees nothing.
static void check_and_reply(void *argument, byte_vector *reply) {
  struct real_question *question = argument;
  Z3_context context = question->translation.context;
  if (!question->binding &&
      Z3_get_bool_value(context, Z3_simplify(context, question->formula)) == Z3_L_FALSE) {
    wire_put(reply, ANSWER_INFEASIBLE);
    return;
  }
  Z3_solver solver = Z3_mk_solver(context);
  Z3_solver_inc_ref(context, solver);
  Z3_params limits = Z3_mk_params(context);
  Z3_params_inc_ref(context, limits);
  Z3_params_set_uint(context, limits, Z3_mk_string_symbol(context, "rlimit"), RESOURCE_LIMIT);
  Z3_params_set_bool(context, limits, Z3_mk_string_symbol(context, "ctrl_c"), false);
  Z3_solver_set_params(context, solver, limits);
  Z3_solver_assert(context, solver, real_both(context, question->formula, question->binding));
  VECTOR_EACH (axiom, question->translation.axioms)
    Z3_solver_assert(context, solver, *axiom);
  Z3_lbool result = Z3_solver_check(context, solver);
  wire_put(reply, result == Z3_L_TRUE    ? ANSWER_FEASIBLE
                  : result == Z3_L_FALSE ? ANSWER_INFEASIBLE
                                         : ANSWER_UNKNOWN);
  if (result != Z3_L_TRUE || question->binding)
    return;
  Z3_model model = Z3_solver_get_model(context, solver);
  Z3_model_inc_ref(context, model);
  for (size_t i = 0; i < question->translation.unknowns.count; i++)
    wire_put(reply, nearest_double(question, model, i));
}

static void read_solution(struct real_question *question, struct wire *reply) {
  struct terms *terms = question->translation.terms;
  for (size_t i = 0; wire_left(reply); i++) {
    unsigned width = term_width(terms, question->translation.unknowns.at[i]);
    uint64_t bits = wire_get(reply);
    double number;
    memcpy(&number, &bits, sizeof number);
    VECTOR_PUSH(question->solution, width == 1 || isnan(number)
                                        ? TERM_NONE
                                        : term_convert(terms, TERM_FLOAT_TO_FLOAT,
                                                       term_constant(terms, 64, bits), width));
  }
}

static enum answer check(struct real_question *question, Z3_ast binding) {
  struct deadline given = solver_deadline(question->solver);
  struct deadline deadline = deadline_within(given, MOST_SECONDS);
  byte_vector reply = {0};
  enum answer answer = ANSWER_UNKNOWN;
  question->binding = binding;
  question->solver->lacks_memory = false;
  if (subprocess_call(check_and_reply, question, &deadline, &reply)) {
    struct wire wire = wire_of(&reply);
    answer = wire_get(&wire);
    read_solution(question, &wire);
  }
  question->was_cut_short = answer == ANSWER_UNKNOWN && deadline_has_passed(&given);
  VECTOR_FREE(reply);
  return answer;
}

bool real_may_hold(struct real_question *question) {
  return check(question, NULL) != ANSWER_INFEASIBLE;
}

bool real_was_cut_short(const struct real_question *question) { return question->was_cut_short; }

const u32_vector *real_hidden(const struct real_question *question) { return &question->hidden; }

const u32_vector *real_unknowns(const struct real_question *question) {
  return &question->translation.unknowns;
}

const u32_vector *real_solution(const struct real_question *question) {
  return &question->solution;
}

bool real_holds_at(struct real_question *question, const u32_vector *values) {
  Z3_context context = question->translation.context;
  Z3_ast binding = Z3_mk_true(context);
  for (size_t i = 0; i < values->count; i++) {
    Z3_ast value = real_constant(&question->translation, values->at[i]);
    if (!value)
      return false;
    binding = real_both(context, binding, Z3_mk_eq(context, unknown_at(question, i), value));
  }
  return check(question, binding) == ANSWER_FEASIBLE;
}
