// Asks Z3, whose rewriter settles most identities by putting polynomials in a normal form.
#include "solver/real/real.h"

#include "base/alloc.h"
#include "solver/real/translate.h"
#include "term/node.h"

#include <stdlib.h>
#include <string.h>

// Some of Z3's steps on polynomials count no resources, so there is a limit on time too.
enum { RESOURCE_LIMIT = 20 * 1000 * 1000, MILLISECONDS = 10 * 1000, DIGITS = 20 };

struct real_question {
  struct real_translation translation;
  Z3_ast formula;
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

struct real_question *real_question_new(struct terms *terms, term_t condition, term_t a, term_t b) {
  struct real_question *question = xcalloc(1, sizeof *question);
  struct real_translation *translation = &question->translation;
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, NULL);
  *translation = (struct real_translation){.terms = terms, .context = context};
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

static term_t nearest_float(struct real_question *question, Z3_ast value, unsigned width) {
  Z3_context context = question->translation.context;
  struct terms *terms = question->translation.terms;
  if (!Z3_is_numeral_ast(context, value) && !Z3_is_algebraic_number(context, value))
    return TERM_NONE;
  double number = strtod(Z3_get_numeral_decimal_string(context, value, DIGITS), NULL);
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return term_convert(terms, TERM_FLOAT_TO_FLOAT, term_constant(terms, 64, bits), width);
}

static void read_solution(struct real_question *question, Z3_model model) {
  const struct real_translation *translation = &question->translation;
  Z3_model_inc_ref(translation->context, model);
  for (size_t i = 0; i < translation->unknowns.count; i++) {
    unsigned width = term_width(translation->terms, translation->unknowns.at[i]);
    Z3_ast value;
    bool is_float = width > 1 && Z3_model_eval(translation->context, model, unknown_at(question, i),
                                               true, &value);
    VECTOR_PUSH(question->solution, is_float ? nearest_float(question, value, width) : TERM_NONE);
  }
  Z3_model_dec_ref(translation->context, model);
}

// `binding` may be NULL, and then the solution is kept.
static Z3_lbool check(struct real_question *question, Z3_ast binding) {
  Z3_context context = question->translation.context;
  Z3_solver solver = Z3_mk_solver(context);
  Z3_solver_inc_ref(context, solver);
  Z3_params limits = Z3_mk_params(context);
  Z3_params_inc_ref(context, limits);
  Z3_params_set_uint(context, limits, Z3_mk_string_symbol(context, "rlimit"), RESOURCE_LIMIT);
  Z3_params_set_uint(context, limits, Z3_mk_string_symbol(context, "timeout"), MILLISECONDS);
  Z3_params_set_bool(context, limits, Z3_mk_string_symbol(context, "ctrl_c"), false);
  Z3_solver_set_params(context, solver, limits);
  Z3_solver_assert(context, solver, real_both(context, question->formula, binding));
  VECTOR_EACH (axiom, question->translation.axioms)
    Z3_solver_assert(context, solver, *axiom);
  Z3_lbool answer = Z3_solver_check(context, solver);
  if (answer == Z3_L_TRUE && !binding)
    read_solution(question, Z3_solver_get_model(context, solver));
  Z3_params_dec_ref(context, limits);
  Z3_solver_dec_ref(context, solver);
  return answer;
}

bool real_may_hold(struct real_question *question) {
  Z3_context context = question->translation.context;
  return Z3_get_bool_value(context, Z3_simplify(context, question->formula)) != Z3_L_FALSE &&
         check(question, NULL) != Z3_L_FALSE;
}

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
  return check(question, binding) == Z3_L_TRUE;
}
