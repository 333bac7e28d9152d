// The generator's grammar leans towards the shapes that compiled C gives.
#include "term/support_generator.h"
#include "solver/backend/z3/bits.h"
#include "solver/backend/z3/translate.h"

enum { MAX_ENTRIES = 12 };

struct generator generator_new(struct terms *terms, uint64_t seed, unsigned input_count,
                               unsigned max_width) {
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  return (struct generator){.terms = terms,
                            .context = context,
                            .random = {seed},
                            .input_count = input_count,
                            .max_width = max_width};
}

void generator_free(struct generator *generator) { Z3_del_context(generator->context); }

static unsigned below(struct generator *generator, unsigned bound) {
  return (unsigned)random_below(&generator->random, bound);
}

unsigned random_width(struct generator *generator) {
  unsigned usual = 8U << below(generator, 5);
  return usual <= generator->max_width && below(generator, 3)
             ? usual
             : 1 + below(generator, generator->max_width);
}

uint64_t random_word(struct random *random, unsigned width) {
  uint64_t power = (uint64_t)1 << random_below(random, width);
  uint64_t small = random_below(random, 4);
  uint64_t any = random_next(random);
  uint64_t words[] = {small,
                      small,
                      -small,
                      power,
                      power - 1,
                      -power,
                      width_sign(width) - small / 2,
                      any & (power - 1),
                      any & 0xFF,
                      any};
  return words[random_below(random, COUNT_OF(words))] & width_mask(width);
}

static struct sample word(struct generator *generator, unsigned width, uint64_t value) {
  return (struct sample){term_constant(generator->terms, width, value),
                         z3_word(generator->context, width, value)};
}

static struct sample concat(struct generator *generator, struct sample high, struct sample low) {
  return (struct sample){term_concat(generator->terms, high.term, low.term),
                         Z3_mk_concat(generator->context, high.mirror, low.mirror)};
}

static struct sample extract(struct generator *generator, struct sample whole, unsigned low,
                             unsigned width) {
  return (struct sample){term_extract(generator->terms, whole.term, low, width),
                         z3_slice(generator->context, whole.mirror, low, width)};
}

static struct sample resize(struct generator *generator, struct sample inner, unsigned width) {
  unsigned from = term_width(generator->terms, inner.term);
  if (width <= from)
    return extract(generator, inner, below(generator, 2) * below(generator, from - width + 1),
                   width);
  bool is_signed = below(generator, 2);
  return (struct sample){
      term_convert(generator->terms, is_signed ? TERM_SEXT : TERM_ZEXT, inner.term, width),
      (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(generator->context, width - from,
                                                    inner.mirror)};
}

static struct sample constant(struct generator *generator, unsigned width) {
  struct sample low =
      word(generator, min_u64(width, 64), random_word(&generator->random, min_u64(width, 64)));
  if (width <= 64)
    return low;
  return below(generator, 2) ? resize(generator, low, width)
                             : concat(generator, constant(generator, width - 64), low);
}

static struct sample variable(struct generator *generator, unsigned width) {
  unsigned index = below(generator, generator->input_count);
  struct sample byte = {term_input(generator->terms, index), z3_input(generator->context, index)};
  return width > 8 && below(generator, 2) ? concat(generator, variable(generator, width - 8), byte)
                                          : resize(generator, byte, width);
}

static Z3_ast mirror_overflows(Z3_context context, enum term_op op, Z3_ast a, Z3_ast b) {
  unsigned width = z3_width(context, a);
  if (op == TERM_UMUL_OVERFLOWS)
    return Z3_mk_not(context, Z3_mk_bvmul_no_overflow(context, a, b, false));
  a = Z3_mk_sign_ext(context, width + 1, a);
  b = Z3_mk_sign_ext(context, width + 1, b);
  Z3_ast exact = (op == TERM_SADD_OVERFLOWS   ? Z3_mk_bvadd
                  : op == TERM_SSUB_OVERFLOWS ? Z3_mk_bvsub
                                              : Z3_mk_bvmul)(context, a, b);
  Z3_ast top = z3_slice(context, exact, width - 1, width + 2);
  return Z3_mk_not(context, z3_either(context, z3_equals_word(context, top, 0),
                                      z3_equals_word(context, Z3_mk_bvnot(context, top), 0)));
}

static struct sample binary(struct generator *generator, enum term_op op, struct sample a,
                            struct sample b) {
  static Z3_ast (*const makers[TERM_OP_COUNT])(Z3_context, Z3_ast,
                                               Z3_ast) = {[TERM_ADD] = Z3_mk_bvadd,
                                                          Z3_mk_bvsub,
                                                          Z3_mk_bvmul,
                                                          Z3_mk_bvudiv,
                                                          Z3_mk_bvsdiv,
                                                          Z3_mk_bvurem,
                                                          Z3_mk_bvsrem,
                                                          Z3_mk_bvand,
                                                          Z3_mk_bvor,
                                                          Z3_mk_bvxor,
                                                          Z3_mk_bvshl,
                                                          Z3_mk_bvlshr,
                                                          Z3_mk_bvashr,
                                                          [TERM_EQ] = Z3_mk_eq,
                                                          Z3_mk_bvult,
                                                          Z3_mk_bvslt};
  Z3_context context = generator->context;
  Z3_ast mirror = makers[op] ? makers[op](context, a.mirror, b.mirror)
                             : mirror_overflows(context, op, a.mirror, b.mirror);
  return (struct sample){term_binary(generator->terms, op, a.term, b.term),
                         op >= TERM_EQ ? z3_bit_of(context, mirror) : mirror};
}

static struct sample choose(struct generator *generator, struct sample condition,
                            struct sample then, struct sample otherwise) {
  Z3_context context = generator->context;
  return (struct sample){term_ite(generator->terms, condition.term, then.term, otherwise.term),
                         Z3_mk_ite(context, z3_equals_word(context, condition.mirror, 1),
                                   then.mirror, otherwise.mirror)};
}

static struct sample grow(struct generator *generator, unsigned width, unsigned depth);

static struct sample operand(struct generator *generator, unsigned width, unsigned depth) {
  return below(generator, 3) ? grow(generator, width, depth) : constant(generator, width);
}

static struct sample operation(struct generator *generator, enum term_op first, enum term_op last,
                               unsigned width, unsigned depth) {
  enum term_op op = first + below(generator, last - first + 1);
  struct sample a = grow(generator, width, depth);
  struct sample b = operand(generator, width, depth);
  return below(generator, 4) ? binary(generator, op, a, b) : binary(generator, op, b, a);
}

static struct sample choice(struct generator *generator, unsigned width, unsigned depth) {
  struct sample condition = grow(generator, 1, depth);
  struct sample then = operand(generator, width, depth);
  struct sample otherwise = operand(generator, width, depth);
  if (!below(generator, 16))
    condition = binary(generator, TERM_EQ, then, otherwise);
  return choose(generator, condition, then, otherwise);
}

static struct sample table(struct generator *generator, unsigned width, unsigned depth) {
  Z3_context context = generator->context;
  struct sample index = grow(generator, 1 + below(generator, below(generator, 4) ? 4 : 64), depth);
  Z3_ast position = Z3_mk_zero_ext(context, 8, index.mirror);
  unsigned count = 1 + below(generator, MAX_ENTRIES);
  unsigned style = below(generator, 4);
  term_t entries[MAX_ENTRIES];
  Z3_ast mirror = NULL;
  for (unsigned i = count; i--;) {
    struct sample entry = style == 0   ? word(generator, width, i + count)
                          : style == 1 ? operand(generator, width, 0)
                                       : constant(generator, width);
    entries[i] = entry.term;
    mirror = mirror ? Z3_mk_ite(context, z3_equals_word(context, position, i), entry.mirror, mirror)
                    : entry.mirror;
  }
  return (struct sample){term_table(generator->terms, entries, count, index.term), mirror};
}

// Two parts, which are sometimes the halves of one value.
static struct sample joined(struct generator *generator, unsigned width, unsigned depth) {
  unsigned split = width > 8 && below(generator, 2) ? 8 : 1 + below(generator, width - 1);
  if (below(generator, 3)) {
    struct sample high = operand(generator, width - split, depth);
    return concat(generator, high, operand(generator, split, depth));
  }
  struct sample whole = grow(generator, width, depth);
  struct sample high = extract(generator, whole, split, width - split);
  return concat(generator, high, extract(generator, whole, 0, split));
}

static struct sample compound(struct generator *generator, unsigned width, unsigned depth) {
  if (width == 1 && below(generator, 3))
    return operation(generator, TERM_EQ, below(generator, 3) ? TERM_SLT : TERM_UMUL_OVERFLOWS,
                     random_width(generator), depth);
  switch (below(generator, 13)) {
  case 0: return choice(generator, width, depth);
  case 1: return table(generator, width, depth);
  case 2: return width > 1 ? joined(generator, width, depth) : choice(generator, width, depth);
  case 3: {
    struct sample whole = grow(generator, width, depth);
    return resize(generator, extract(generator, whole, 0, 1 + below(generator, width)), width);
  }
  case 9:
  case 4: return resize(generator, grow(generator, random_width(generator), depth), width);
  case 5: {
    struct sample inner = grow(generator, width, depth);
    return (struct sample){term_not(generator->terms, inner.term),
                           Z3_mk_bvnot(generator->context, inner.mirror)};
  }
  case 6:
  case 7: return operation(generator, TERM_ADD, TERM_MUL, width, depth);
  case 8: return operation(generator, TERM_AND, TERM_XOR, width, depth);
  default: return operation(generator, TERM_ADD, TERM_ASHR, width, depth);
  }
}

static struct sample grow(struct generator *generator, unsigned width, unsigned depth) {
  if (generator->part_count) {
    struct sample part =
        generator
            ->parts[below(generator, min_u64(generator->part_count, COUNT_OF(generator->parts)))];
    if (term_width(generator->terms, part.term) == width && !below(generator, 3))
      return part;
  }
  struct sample sample = depth && below(generator, 8) ? compound(generator, width, depth - 1)
                                                      : variable(generator, width);
  generator->parts[generator->part_count++ % COUNT_OF(generator->parts)] = sample;
  return sample;
}

struct sample random_sample(struct generator *generator, unsigned width, unsigned depth) {
  generator->part_count = 0;
  return grow(generator, width, depth);
}

term_t input_word(struct terms *terms, uint32_t first, uint32_t bytes) {
  term_t bits = term_input(terms, first);
  for (uint32_t i = 1; i < bytes; i++)
    bits = term_concat(terms, term_input(terms, first + i), bits);
  return bits;
}

uint8_t read_array(const void *bytes, uint32_t index) { return ((const uint8_t *)bytes)[index]; }

void mirror_evaluate(struct generator *generator, Z3_ast mirror, const uint8_t *bytes,
                     uint64_t *words) {
  Z3_context context = generator->context;
  Z3_model model = Z3_mk_model(context);
  Z3_model_inc_ref(context, model);
  for (unsigned i = 0; i < generator->input_count; i++)
    Z3_add_const_interp(context, model,
                        Z3_get_app_decl(context, Z3_to_app(context, z3_input(context, i))),
                        z3_word(context, 8, bytes[i]));
  unsigned width = z3_width(context, mirror);
  for (unsigned bit = 0; bit < width; bit += 64) {
    Z3_ast value = NULL;
    Z3_model_eval(context, model, z3_slice(context, mirror, bit, min_u64(width - bit, 64)), true,
                  &value);
    if (!Z3_get_numeral_uint64(context, value, &words[bit / 64]))
      abort();
  }
  Z3_model_dec_ref(context, model);
}
