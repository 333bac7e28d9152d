#include "solver/integer/translate.h"

#include "solver/integer/input_words.h"

enum { MOST_TABLE_ENTRIES = 16 };

// A wider term cannot be wrapped, so it is read only if its span shows that it need not be.
enum { MOST_WRAPPED_WIDTH = 120 };

// `is_signed` says how the term will be read, so that new variables can be given that range.
static struct form form_of(struct translation *it, term_t term, bool is_signed);

static number power_of_two(unsigned exponent) { return (number)1 << exponent; }

static struct span span_of_width(unsigned width, bool is_signed) {
  width = min_u64(width, MOST_WRAPPED_WIDTH);
  number low = is_signed ? -power_of_two(width - 1) : 0;
  return (struct span){low, low + power_of_two(width) - 1};
}

static number reading_of_word(uint64_t word, unsigned width, bool is_signed) {
  return is_signed ? (number)word_signed(word, width) : (number)word;
}

// What is equal to the form modulo 2 to the width, and is among that many integers from `low` on.
static struct form wrapped(struct system *system, const struct form *form, number low,
                           unsigned width) {
  if (span_within(form->span, (struct span){low, low + power_of_two(width) - 1}))
    return *form;
  struct form moved = form_affine(system, 1, form, -low);
  moved = form_remainder(system, &moved, power_of_two(width));
  return form_affine(system, 1, &moved, low);
}

// Values past 128 bits are misread, so a solution that may have one is checked.
static struct form noting_size(struct translation *it, struct form form) {
  it->is_relaxed |= form.span.low <= -UNBOUNDED || form.span.high >= UNBOUNDED;
  return form;
}

static struct form unbounded_unknown(struct translation *it) {
  return noting_size(it, form_variable(&it->system, SPAN_ANY, 0, 0));
}

struct form translate_value(struct translation *it, term_t term, bool is_signed) {
  struct form form = form_of(it, term, is_signed);
  unsigned width = node_of(it, term)->width;
  struct span span = span_of_width(width, is_signed);
  if (it->probes && !span_within(form.span, span)) {
    form_probe(&it->system, &form, span);
    if (slots_have(&it->places, term))
      it->forms.at[slots_get(&it->places, term)] = form;
  }
  if (width > MOST_WRAPPED_WIDTH && !span_within(form.span, span))
    return unbounded_unknown(it);
  return wrapped(&it->system, &form, span.low, min_u64(width, MOST_WRAPPED_WIDTH));
}

// It is signed as the caller expects, unless the other range is much the narrower.
struct form translate_as_variable(struct translation *it, term_t term, const struct span spans[2],
                                  bool is_signed) {
  unsigned width = node_of(it, term)->width;
  const struct premise *premise = premise_of(it, term);
  if (premise && premise->arc.span < width_sign(width) &&
      arc_wraps(premise->arc, width) != arc_wraps_signed(premise->arc, width))
    is_signed = arc_wraps(premise->arc, width);
  else if (2 * (spans[!is_signed].high - spans[!is_signed].low) <
           spans[is_signed].high - spans[is_signed].low)
    is_signed = !is_signed;
  uint64_t value = path_evaluate(it->solver, it->solver->query.path, term);
  return form_variable(&it->system, spans[is_signed], 0, reading_of_word(value, width, is_signed));
}

static struct form unknown(struct translation *it, term_t term, bool is_signed) {
  const struct term_node *node = node_of(it, term);
  if (node->width > 64)
    return unbounded_unknown(it);
  struct signed_range range = node_signed_range(node, node->bounds);
  struct span spans[2] = {{node->bounds.low, node->bounds.high}, {range.low, range.high}};
  it->is_relaxed = true;
  return translate_as_variable(it, term, spans, is_signed && node->width > 1);
}

static struct form choice_by_sign(struct system *system, const struct form *tested,
                                  const struct form *if_negative, const struct form *otherwise) {
  struct test test = {form_affine(system, 1, tested, 1), false};
  return form_choice(system, &test, if_negative, otherwise);
}

static struct form negated_if_negative(struct system *system, const struct form *form,
                                       const struct form *tested) {
  struct form negated = form_affine(system, -1, form, 0);
  return choice_by_sign(system, tested, &negated, form);
}

// Rounds towards zero. The divisor is not 0.
static struct form divide_by_constant(struct system *system, const struct form *a, number divisor,
                                      bool wants_rest) {
  struct form bias = form_constant(number_abs(divisor) - 1), none = form_constant(0);
  bias = choice_by_sign(system, a, &bias, &none);
  struct form biased = form_sum(system, a, 1, &bias);
  if (wants_rest) {
    struct form rest = form_remainder(system, &biased, number_abs(divisor));
    return form_sum(system, &rest, -1, &bias);
  }
  struct form quotient = form_quotient(system, &biased, number_abs(divisor));
  return form_affine(system, number_sign(divisor), &quotient, 0);
}

// A difference often has a sign that only the conditions show, and the lemmas on products need it.
static void probe_sign(struct translation *it, struct form *form, number least) {
  if (!it->probes || form->span.low >= least || form->span.high < least)
    return;
  form_probe(&it->system, form, span_at_least(least));
}

static struct form division(struct translation *it, const struct term_node *node) {
  struct system *system = &it->system;
  bool is_signed = node->op == TERM_SDIV || node->op == TERM_SREM;
  bool wants_rest = node->op == TERM_UREM || node->op == TERM_SREM;
  struct form a = translate_value(it, node->operands[0], is_signed);
  struct form b = translate_value(it, node->operands[1], is_signed);
  if (!b.count && b.constant) {
    a.why |= b.why;
    return divide_by_constant(system, &a, b.constant, wants_rest);
  }
  if (a.span.high >= UNBOUNDED || b.span.high >= UNBOUNDED)
    return unbounded_unknown(it);
  probe_sign(it, &a, 0);
  probe_sign(it, &b, 0);
  probe_sign(it, &b, 1);
  struct form size = negated_if_negative(system, &a, &a), one = form_constant(1);
  struct form divisor = negated_if_negative(system, &b, &b);
  struct test is_zero = {divisor, false};
  divisor = form_choice(system, &is_zero, &one, &divisor);
  struct form result = form_division(system, &size, &divisor, wants_rest);
  struct form by_zero = wants_rest ? size : form_constant(-1);
  result = form_choice(system, &is_zero, &by_zero, &result);
  result = negated_if_negative(system, &result, &a);
  return wants_rest ? result : negated_if_negative(system, &result, &b);
}

// A form that is exact, if that costs no more than a reading, since products of equal forms are
// known to be equal.
static struct form factor_of(struct translation *it, term_t term, bool is_signed) {
  struct form form = form_of(it, term, is_signed);
  bool is_exact = span_within(form.span, span_of_width(node_of(it, term)->width, !is_signed));
  return is_exact || node_of(it, term)->width > 64 ? form : translate_value(it, term, is_signed);
}

static struct form product(struct translation *it, const struct term_node *node, bool is_signed) {
  const struct term_node *right = node_of(it, node->operands[1]);
  if (right->op == TERM_CONSTANT && right->width <= 64) {
    struct form a = form_of(it, node->operands[0], is_signed);
    return form_affine(&it->system, word_signed(right->value, right->width), &a, 0);
  }
  struct form a = factor_of(it, node->operands[0], is_signed);
  struct form b = factor_of(it, node->operands[1], is_signed);
  probe_sign(it, &a, 0);
  probe_sign(it, &b, 0);
  return form_product(&it->system, &a, &b);
}

struct form translate_unwrapped(struct translation *it, const struct term_node *node,
                                struct span *fitting) {
  bool is_signed = node->op != TERM_UMUL_OVERFLOWS;
  struct form a = translate_value(it, node->operands[0], is_signed);
  struct form b = translate_value(it, node->operands[1], is_signed);
  *fitting = span_of_width(node_operand_width(node), is_signed);
  if (node->op == TERM_SADD_OVERFLOWS || node->op == TERM_SSUB_OVERFLOWS)
    return form_sum(&it->system, &a, node->op == TERM_SADD_OVERFLOWS ? 1 : -1, &b);
  return noting_size(it, form_product(&it->system, &a, &b));
}

static struct form overflow_flag(struct translation *it, const struct term_node *node) {
  struct system *system = &it->system;
  struct span fitting;
  struct form result = translate_unwrapped(it, node, &fitting);
  struct form below =
      form_flag(system, &(struct test){.form = form_affine(system, 1, &result, 1 - fitting.low)});
  struct form above =
      form_flag(system, &(struct test){.form = form_affine(system, -1, &result, fitting.high + 1)});
  struct form either = form_sum(system, &below, 1, &above);
  system_require(system, &either, span_at_most(1), 0);
  return either;
}

static struct test equality(struct translation *it, const struct term_node *node) {
  struct system *system = &it->system;
  struct form a = form_of(it, node->operands[0], false);
  struct form b = form_of(it, node->operands[1], a.span.low < 0);
  struct form gap = form_sum(system, &a, -1, &b);
  if (node_operand_width(node) > MOST_WRAPPED_WIDTH)
    return (struct test){span_within(gap.span, span_of_width(MOST_WRAPPED_WIDTH, true))
                             ? gap
                             : unbounded_unknown(it),
                         true};
  number period = power_of_two(node_operand_width(node));
  struct span multiples = span_solved(gap.span, period, 0);
  if (multiples.low >= multiples.high)
    return (struct test){form_affine(system, 1, &gap, -multiples.low * period), true};
  return (struct test){form_remainder(system, &gap, period), true};
}

struct test translate_test(struct translation *it, term_t condition) {
  struct system *system = &it->system;
  const struct term_node *node = node_of(it, condition);
  if (!is_comparison(node)) {
    struct form flag = translate_value(it, condition, false);
    return (struct test){form_affine(system, -1, &flag, 1), false};
  }
  if (node->op == TERM_EQ)
    return equality(it, node);
  struct form a = translate_value(it, node->operands[0], node->op == TERM_SLT);
  struct form b = translate_value(it, node->operands[1], node->op == TERM_SLT);
  struct form gap = form_sum(system, &a, -1, &b);
  return (struct test){form_affine(system, 1, &gap, 1), false};
}

// a | b is a + b - (a & b), and a ^ b is that less a & b again.
static struct form bitwise_of(struct system *system, enum term_op op, const struct form *a,
                              const struct form *b) {
  struct form both = form_common_bits(system, a, b);
  if (op == TERM_AND)
    return both;
  struct form sum = form_sum(system, a, 1, b);
  struct form result = form_sum(system, &sum, op == TERM_OR ? -1 : -2, &both);
  system_require(system, &result, (struct span){0, all_bits_of(a, b)}, a->why | b->why);
  return result;
}

// a ^ b is a only if b is 0, and the other way round. That is what a checksum relies on when a
// message is changed by a mask.
static void require_change(struct system *system, const struct form *result,
                           const struct form *kept, const struct form *mask) {
  struct test is_same = {form_sum(system, result, -1, kept), true};
  struct form none = form_constant(0);
  struct form rest = form_choice(system, &is_same, mask, &none);
  system_require(system, &rest, span_only(0), result->why);
}

// The bounds on a & b make it exact for one bit. So a sign is computed apart from the other bits,
// which are only known to be within those bounds.
static struct form bitwise(struct translation *it, const struct term_node *node, bool is_signed) {
  struct system *system = &it->system;
  it->is_relaxed |= node->width > 1;
  is_signed &= node->width > 1;
  number sign_value = power_of_two(node->width - 1);
  struct form rests[2], signs[2];
  for (unsigned i = 0; i < 2; i++) {
    rests[i] = translate_value(it, node->operands[i], is_signed);
    if (!is_signed)
      continue;
    signs[i] = form_quotient(system, &rests[i], sign_value);
    signs[i] = form_affine(system, -1, &signs[i], 0);
    rests[i] = form_remainder(system, &rests[i], sign_value);
  }
  struct form rest = bitwise_of(system, node->op, &rests[0], &rests[1]);
  for (unsigned i = 0; i < 2 && node->op == TERM_XOR && node->width > 1; i++)
    require_change(system, &rest, &rests[i], &rests[!i]);
  if (!is_signed)
    return rest;
  struct form sign = bitwise_of(system, node->op, &signs[0], &signs[1]);
  return form_sum(system, &rest, -sign_value, &sign);
}

// An arm is given as it will be read, where that is free, so that the choice has a narrow span.
static struct form arm_of(struct translation *it, term_t term, bool is_signed) {
  const struct term_node *node = node_of(it, term);
  return node->op == TERM_CONSTANT ? translate_value(it, term, is_signed && node->width > 1)
                                   : form_of(it, term, is_signed);
}

static struct form choice(struct translation *it, const struct term_node *node, bool is_signed) {
  struct test test = translate_test(it, node->operands[0]);
  is_signed |= node_of(it, node->operands[0])->op == TERM_SLT;
  struct form then = arm_of(it, node->operands[1], is_signed);
  struct form otherwise = arm_of(it, node->operands[2], is_signed);
  return form_choice(&it->system, &test, &then, &otherwise);
}

static struct form table(struct translation *it, const struct term_node *node, bool is_signed) {
  struct form index = translate_value(it, node_table_index(node), false);
  uint32_t place = node_table_count(node) - 1;
  struct form result = arm_of(it, node_table_entries(node)[place], is_signed);
  while (place--) {
    struct form entry = arm_of(it, node_table_entries(node)[place], is_signed);
    struct test test = {form_affine(&it->system, 1, &index, -(number)place), false};
    result = form_choice(&it->system, &test, &entry, &result);
  }
  return result;
}

static struct form operation(struct translation *it, term_t term, bool is_signed) {
  struct system *system = &it->system;
  const struct term_node *node = node_of(it, term);
  struct form a, b;
  switch (node->op) {
  case TERM_EXTRACT:
    // A shift to the right will be read as its operand is, so that is where any carry belongs.
    a = node_extract_low(node) + node->width == node_of(it, node->operands[0])->width &&
                node_of(it, node->operands[0])->width <= 64
            ? translate_value(it, node->operands[0], is_signed)
            : form_of(it, node->operands[0], is_signed);
    return node_extract_low(node) ? form_quotient(system, &a, power_of_two(node_extract_low(node)))
                                  : a;
  case TERM_CONCAT:
    a = form_of(it, node->operands[0], is_signed);
    b = translate_value(it, node->operands[1], false);
    return form_sum(system, &b, power_of_two(node->width - node_operand_width(node)), &a);
  case TERM_ADD:
  case TERM_SUB:
    a = form_of(it, node->operands[0], is_signed);
    b = form_of(it, node->operands[1], is_signed);
    return form_sum(system, &a, node->op == TERM_ADD ? 1 : -1, &b);
  case TERM_NOT:
    a = form_of(it, node->operands[0], is_signed);
    return form_affine(system, -1, &a,
                       is_signed || node->width > 64 ? -1 : (number)width_mask(node->width));
  case TERM_ZEXT:
  case TERM_SEXT: return translate_value(it, node->operands[0], node->op == TERM_SEXT);
  case TERM_MUL: return product(it, node, is_signed);
  case TERM_UDIV:
  case TERM_SDIV:
  case TERM_UREM:
  case TERM_SREM: return division(it, node);
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR: return bitwise(it, node, is_signed);
  case TERM_ITE: return choice(it, node, is_signed);
  case TERM_TABLE:
    return node_table_count(node) <= MOST_TABLE_ENTRIES ? table(it, node, is_signed)
                                                        : unknown(it, term, is_signed);
  default:
    if (is_comparison(node)) {
      struct test test = translate_test(it, term);
      return form_flag(system, &test);
    }
    return is_overflow_test(node) ? overflow_flag(it, node) : unknown(it, term, is_signed);
  }
}

// Narrows a term's form before anything is built on it, which is what rules out most wrapping.
static void apply_premise(struct translation *it, struct form *form, const struct premise *premise,
                          unsigned width) {
  struct system *system = &it->system;
  struct span arc = {premise->arc.first, (number)premise->arc.first + premise->arc.span};
  number period = power_of_two(width);
  struct span copies = span_solved(span_sum(form->span, span_scaled(arc, -1)), period, 0);
  if (copies.low >= copies.high) {
    system_require(system, form, span_sum(arc, span_only(copies.low * period)), premise->why);
  } else if (premise->arc.span < width_sign(width) / 2) {
    if (arc.low >= period / 2)
      arc = span_sum(arc, span_only(-period));
    if (it->probes)
      form_probe(system, form, (struct span){arc.low, arc.low + period - 1});
    *form = wrapped(system, form, arc.low, width);
    system_require(system, form, arc, premise->why);
  }
}

static struct form constant(struct translation *it, const struct term_node *node) {
  if (node->width <= 64)
    return form_constant(reading_of_word(node->value, node->width, node->width > 1));
  if (node->width > 128)
    return unbounded_unknown(it);
  number value = word_signed(node->words[1], node->width - 64) * power_of_two(64) + node->words[0];
  return span_has(span_of_width(MOST_WRAPPED_WIDTH, true), value) ? form_constant(value)
                                                                  : unbounded_unknown(it);
}

static bool can_look_into(const struct translation *it, const struct term_node *node) {
  if (it->depth > MOST_TERM_DEPTH || it->system.simplex.column_count > MOST_OPEN_COLUMNS)
    return false;
  switch (node->op) {
  case TERM_EXTRACT: return node_extract_low(node) <= MOST_WRAPPED_WIDTH;
  case TERM_CONCAT: return node->width - node_operand_width(node) <= MOST_WRAPPED_WIDTH;
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR: return node->width <= 64;
  default: return true;
  }
}

static struct form form_of(struct translation *it, term_t term, bool is_signed) {
  const struct term_node *node = node_of(it, term);
  if (node->op == TERM_CONSTANT)
    return constant(it, node);
  if (slots_have(&it->places, term)) {
    struct form *known = &it->forms.at[slots_get(&it->places, term)];
    form_refresh(&it->system, known);
    return *known;
  }
  struct simplex *simplex = &it->system.simplex;
  simplex->has_failed |= simplex->work > simplex->most_work;
  if (simplex->has_failed)
    return form_constant(0);
  it->depth++;
  struct form form = input_words_are_one(it, term) ? input_words_add(it, term, is_signed)
                     : can_look_into(it, node)     ? operation(it, term, is_signed)
                                                   : unknown(it, term, is_signed);
  it->depth--;
  const struct premise *premise = premise_of(it, term);
  if (premise)
    apply_premise(it, &form, premise, node->width);
  slots_put(&it->places, term, (uint32_t)it->forms.count);
  VECTOR_PUSH(it->forms, noting_size(it, form));
  return form;
}
