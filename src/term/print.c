// Terms as S-expressions, for people.
#include "term/float.h"
#include "term/node.h"

#include <inttypes.h>

enum { MAX_DEPTH = 12, MAX_NODES = 200, MAX_CHILDREN = 9, MAX_WORDS = 4 };

static const char *const op_names[TERM_OP_COUNT] = {
    [TERM_EXTRACT] = "extract",
    [TERM_CONCAT] = "concat",
    [TERM_ITE] = "ite",
    [TERM_TABLE] = "table",
    [TERM_ADD] = "add",
    [TERM_SUB] = "sub",
    [TERM_MUL] = "mul",
    [TERM_UDIV] = "udiv",
    [TERM_SDIV] = "sdiv",
    [TERM_UREM] = "urem",
    [TERM_SREM] = "srem",
    [TERM_AND] = "and",
    [TERM_OR] = "or",
    [TERM_XOR] = "xor",
    [TERM_SHL] = "shl",
    [TERM_LSHR] = "lshr",
    [TERM_ASHR] = "ashr",
    [TERM_FADD] = "fadd",
    [TERM_FSUB] = "fsub",
    [TERM_FMUL] = "fmul",
    [TERM_FDIV] = "fdiv",
    [TERM_EQ] = "eq",
    [TERM_ULT] = "ult",
    [TERM_SLT] = "slt",
    [TERM_SADD_OVERFLOWS] = "sadd-overflows",
    [TERM_SSUB_OVERFLOWS] = "ssub-overflows",
    [TERM_SMUL_OVERFLOWS] = "smul-overflows",
    [TERM_UMUL_OVERFLOWS] = "umul-overflows",
    [TERM_FEQ] = "feq",
    [TERM_FLT] = "flt",
    [TERM_NOT] = "not",
    [TERM_FSQRT] = "fsqrt",
    [TERM_ZEXT] = "zext",
    [TERM_SEXT] = "sext",
    [TERM_FLOAT_TO_FLOAT] = "float-to-float",
    [TERM_SIGNED_TO_FLOAT] = "signed-to-float",
    [TERM_UNSIGNED_TO_FLOAT] = "unsigned-to-float",
    [TERM_FLOAT_TO_SIGNED] = "float-to-signed",
    [TERM_FLOAT_ROUNDED] = "rounded",
    [TERM_FLOAT_EXCEPTIONS] = "exceptions",
    [TERM_FLOAT_DIGITS] = "digits",
};

static void print_constant(const struct term_node *node, FILE *out) {
  if (node->width <= 64) {
    fprintf(out, "%" PRIu64, node->value);
  } else {
    unsigned count = width_words(node->width);
    fputs(count > MAX_WORDS ? "0x..." : "0x", out);
    for (unsigned i = min_u64(count, MAX_WORDS); i--;)
      fprintf(out, "%016" PRIx64, node->words[i]);
  }
  fprintf(out, ":%u", node->width);
}

static void print_head(const struct term_node *node, FILE *out) {
  fprintf(out, "(%s", op_names[node->op]);
  if (node->op == TERM_EXTRACT)
    fprintf(out, " %u", node_extract_low(node));
  if (node_has_float_operation(node))
    fprintf(out, " %s mode%u", op_names[float_operation_unpack(node->detail).op],
            float_operation_unpack(node->detail).mode);
  if (node->op == TERM_EXTRACT || node->op >= TERM_ZEXT)
    fprintf(out, " %u", node->width);
}

// Recurses to MAX_DEPTH at most.
static void print(const struct terms *terms, term_t term, unsigned depth, int *budget, FILE *out) {
  const struct term_node *node = term_node(terms, term);
  --*budget;
  if (node->op == TERM_CONSTANT) {
    print_constant(node, out);
  } else if (node->op == TERM_INPUT) {
    fprintf(out, "input%" PRIu32, node_input_index(node));
  } else {
    print_head(node, out);
    uint32_t i = 0;
    for (; i < min_u64(node_child_count(node), MAX_CHILDREN) && depth < MAX_DEPTH && *budget > 0;
         i++) {
      fputc(' ', out);
      print(terms, node_children(node)[i], depth + 1, budget, out);
    }
    fputs(i < node_child_count(node) ? " ...)" : ")", out);
  }
}

void term_print(const struct terms *terms, term_t term, FILE *out) {
  int budget = MAX_NODES;
  print(terms, term, 0, &budget, out);
}
