// The circuit for each operation.
#include "solver/backend/blast.h"

#include "solver/backend/arithmetic.h"

#include <assert.h>

enum { MOST_BITS = 1 << 25 };

void blaster_init(struct blaster *blaster, const struct terms *terms) {
  *blaster = (struct blaster){.terms = terms};
  circuit_init(&blaster->circuit);
}

void blaster_free(struct blaster *blaster) {
  circuit_free(&blaster->circuit);
  map_free(&blaster->places);
  VECTOR_FREE(blaster->bits);
  VECTOR_FREE(blaster->stack);
  *blaster = (struct blaster){0};
}

// A tree of choices on the index's bits. Sharing equal gates makes it a decision diagram, which for
// a table of constants is far smaller than the table.
static void blast_table(struct blaster *blaster, const struct term_node *node, literal *result) {
  struct circuit *circuit = &blaster->circuit;
  const literal *index = blasted(blaster, node_table_index(node));
  unsigned index_width = term_node(blaster->terms, node_table_index(node))->width;
  uint32_t count = node_table_count(node);
  const literal **entries = (const literal **)xcalloc(count, sizeof *entries);
  literal *layer = xcalloc(count, sizeof *layer);
  for (uint32_t i = 0; i < count; i++)
    entries[i] = blasted(blaster, node_table_entries(node)[i]);
  unsigned levels = (unsigned)min_u64(32 - (unsigned)__builtin_clz(count - 1), index_width);
  literal beyond = LITERAL_FALSE;
  for (unsigned level = levels; level < index_width; level++)
    beyond = circuit_or(circuit, beyond, index[level]);
  for (unsigned bit = 0; bit < node->width && !circuit->is_abandoned; bit++) {
    literal last = entries[count - 1][bit];
    for (uint32_t i = 0; i < count; i++)
      layer[i] = entries[i][bit];
    for (uint32_t level = 0, size = count; level < levels; level++, size = (size + 1) / 2)
      for (uint32_t i = 0; i < size; i += 2)
        layer[i / 2] =
            circuit_choose(circuit, index[level], i + 1 < size ? layer[i + 1] : last, layer[i]);
    result[bit] = circuit_choose(circuit, beyond, last, layer[0]);
  }
  free(layer);
  free((void *)entries);
}

static void take_magnitude(struct circuit *circuit, literal *result, const literal *word,
                           unsigned width, bool is_signed) {
  unsigned length = word_length(word, width, is_signed);
  word_extend(result, width, word, length, LITERAL_FALSE);
  if (is_signed)
    word_negate_if(circuit, result, length, word[width - 1]);
}

static void blast_division(struct circuit *circuit, const struct term_node *node, literal *result,
                           const literal *a, const literal *b) {
  unsigned width = node->width;
  bool is_signed = node->op == TERM_SDIV || node->op == TERM_SREM;
  bool is_quotient = node->op == TERM_UDIV || node->op == TERM_SDIV;
  literal a_sign = is_signed ? a[width - 1] : LITERAL_FALSE;
  literal b_sign = is_signed ? b[width - 1] : LITERAL_FALSE;
  literal *unused = xcalloc((size_t)3 * width, sizeof *unused);
  literal *dividend = unused + width, *divisor = dividend + width;
  take_magnitude(circuit, dividend, a, width, is_signed);
  take_magnitude(circuit, divisor, b, width, is_signed);
  word_divide(circuit, is_quotient ? result : unused, is_quotient ? unused : result, dividend,
              divisor, width);
  if (is_signed)
    word_negate_if(circuit, result, width,
                   is_quotient ? circuit_xor(circuit, a_sign, b_sign) : a_sign);
  free(unused);
}

static literal blast_predicate(struct circuit *circuit, const struct term_node *node,
                               const literal *a, const literal *b) {
  unsigned width = node_operand_width(node);
  switch (node->op) {
  case TERM_EQ: return word_equal(circuit, a, b, width);
  case TERM_ULT:
  case TERM_SLT: return word_less(circuit, a, b, width, node->op == TERM_SLT);
  case TERM_SADD_OVERFLOWS:
  case TERM_SSUB_OVERFLOWS:
    return word_sum_overflows(circuit, a, b, width, node->op == TERM_SSUB_OVERFLOWS);
  default:
    assert(node->op == TERM_SMUL_OVERFLOWS || node->op == TERM_UMUL_OVERFLOWS);
    return word_product_overflows(circuit, a, b, width, node->op == TERM_SMUL_OVERFLOWS);
  }
}

// For the operations whose bits can each be made alone.
static literal blast_bit(struct circuit *circuit, const struct term_node *node,
                         const literal *const operands[3], unsigned i) {
  const literal *a = operands[0], *b = operands[1];
  unsigned from = node_operand_width(node);
  switch (node->op) {
  case TERM_CONSTANT: return node_words(node)[i / 64] >> i % 64 & 1 ? LITERAL_TRUE : LITERAL_FALSE;
  case TERM_INPUT: return circuit_input(circuit);
  case TERM_EXTRACT: return a[node_extract_low(node) + i];
  case TERM_CONCAT: return i < node->width - from ? b[i] : a[i - (node->width - from)];
  case TERM_ITE: return circuit_choose(circuit, a[0], b[i], operands[2][i]);
  case TERM_AND: return circuit_and(circuit, a[i], b[i]);
  case TERM_OR: return circuit_or(circuit, a[i], b[i]);
  case TERM_XOR: return circuit_xor(circuit, a[i], b[i]);
  case TERM_NOT: return -a[i];
  case TERM_ZEXT: return i < from ? a[i] : LITERAL_FALSE;
  case TERM_SEXT: return a[i < from ? i : from - 1];
  default: return blast_predicate(circuit, node, a, b);
  }
}

static void blast_node(struct blaster *blaster, const struct term_node *node, literal *result) {
  struct circuit *circuit = &blaster->circuit;
  unsigned width = node->width;
  const literal *operands[3] = {result, result, result};
  for (unsigned i = 0; i < node->arity; i++)
    operands[i] = blasted(blaster, node->operands[i]);
  const literal *a = operands[0], *b = operands[1];
  switch (node->op) {
  case TERM_TABLE: blast_table(blaster, node, result); break;
  case TERM_ADD:
  case TERM_SUB: word_add(circuit, result, a, b, width, node->op == TERM_SUB); break;
  case TERM_MUL: word_multiply(circuit, result, a, b, width); break;
  case TERM_UDIV:
  case TERM_SDIV:
  case TERM_UREM:
  case TERM_SREM: blast_division(circuit, node, result, a, b); break;
  case TERM_SHL:
  case TERM_LSHR:
  case TERM_ASHR:
    word_extend(result, width, a, width, 0);
    word_shift(circuit, result, b, width, node->op == TERM_SHL,
               node->op == TERM_ASHR ? a[width - 1] : LITERAL_FALSE);
    break;
  default:
    for (unsigned i = 0; i < width; i++)
      result[i] = blast_bit(circuit, node, operands, i);
  }
}

void narrow_bits(literal *bits, unsigned width, struct bounds bounds, struct signed_range limits) {
  unsigned sign =
      63 - (unsigned)min_u64(__builtin_clrsbll(limits.low), __builtin_clrsbll(limits.high));
  for (unsigned i = 0; i < width; i++)
    if ((bounds.zeros | bounds.ones) >> i & 1)
      bits[i] = bounds.ones >> i & 1 ? LITERAL_TRUE : LITERAL_FALSE;
    else if (i > sign)
      bits[i] = bits[sign];
}

static bool is_blasted(void *blaster, term_t term) { return blasted(blaster, term); }

bool blast(struct blaster *blaster, term_t term) {
  VECTOR_PUSH(blaster->stack, term);
  for (term_t next;
       !blaster->circuit.is_abandoned &&
       (next = term_walk_next(blaster->terms, &blaster->stack, is_blasted, blaster));) {
    const struct term_node *node = term_node(blaster->terms, next);
    size_t place = blaster->bits.count;
    VECTOR_RESERVE(blaster->bits, place + node->width);
    blaster->bits.count += node->width;
    blast_node(blaster, node, blaster->bits.at + place);
    if (node->width <= 64)
      narrow_bits(blaster->bits.at + place, node->width, node->bounds,
                  node_signed_range(node, node->bounds));
    if (!blaster->circuit.is_abandoned)
      map_put(&blaster->places, next, place);
    blaster->circuit.is_abandoned |= blaster->bits.count > MOST_BITS;
  }
  return !blaster->circuit.is_abandoned;
}
