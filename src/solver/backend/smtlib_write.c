// Each term is defined once, children first. A term of width 1 is a Bool.
#include "solver/backend/smtlib.h"

#include "base/text.h"

#include <inttypes.h>

#define PRINT(...) text_append_format(&writer->text, __VA_ARGS__)

static const char *const on_bits[TERM_OP_COUNT] = {
    [TERM_CONCAT] = "concat", [TERM_ADD] = "bvadd",   [TERM_SUB] = "bvsub",
    [TERM_MUL] = "bvmul",     [TERM_UDIV] = "bvudiv", [TERM_SDIV] = "bvsdiv",
    [TERM_UREM] = "bvurem",   [TERM_SREM] = "bvsrem", [TERM_AND] = "bvand",
    [TERM_OR] = "bvor",       [TERM_XOR] = "bvxor",   [TERM_SHL] = "bvshl",
    [TERM_LSHR] = "bvlshr",   [TERM_ASHR] = "bvashr", [TERM_EQ] = "=",
    [TERM_ULT] = "bvult",     [TERM_SLT] = "bvslt",   [TERM_NOT] = "bvnot",
};

static const char *const on_booleans[TERM_OP_COUNT] = {
    [TERM_AND] = "and", [TERM_OR] = "or", [TERM_XOR] = "xor", [TERM_NOT] = "not"};

// Each of the next functions prints a space first.
static void print_name(struct smtlib_writer *writer, term_t term) {
  const struct term_node *node = term_node(writer->terms, term);
  if (node->op == TERM_INPUT) {
    PRINT(" in%" PRIu32, node_input_index(node));
  } else if (node->op != TERM_CONSTANT) {
    PRINT(" t%" PRIu32, slots_get(&writer->written, term));
  } else if (node->width == 1) {
    PRINT(node->value ? " true" : " false");
  } else if (node->width <= 64) {
    PRINT(" (_ bv%" PRIu64 " %u)", node->value, node->width);
  } else {
    PRINT(" #b");
    for (unsigned bit = node->width; bit--;)
      text_append(&writer->text, &"01"[node_words(node)[bit / 64] >> bit % 64 & 1], 1);
  }
}

static void print_bits(struct smtlib_writer *writer, term_t term) {
  bool is_boolean = term_width(writer->terms, term) == 1;
  if (is_boolean)
    PRINT(" (ite");
  print_name(writer, term);
  if (is_boolean)
    PRINT(" #b1 #b0)");
}

static void print_extended(struct smtlib_writer *writer, term_t term, bool is_signed,
                           unsigned extra) {
  PRINT(" ((_ %s_extend %u)", is_signed ? "sign" : "zero", extra);
  print_bits(writer, term);
  PRINT(")");
}

static void print_slice(struct smtlib_writer *writer, term_t term, unsigned low, unsigned width) {
  PRINT(" ((_ extract %u %u)", low + width - 1, low);
  print_bits(writer, term);
  PRINT(")");
}

// Chooses among the entries from `first` on by the index's lowest bits, which are at most 32.
static void print_entries(struct smtlib_writer *writer, const struct term_node *table,
                          uint64_t first, unsigned bits) {
  uint32_t last = node_table_count(table) - 1;
  if (!bits || first >= last) {
    print_name(writer, node_table_entries(table)[min_u64(first, last)]);
    return;
  }
  PRINT(" (ite (= #b1");
  print_slice(writer, node_table_index(table), bits - 1, 1);
  PRINT(")");
  print_entries(writer, table, first + width_sign(bits), bits - 1);
  print_entries(writer, table, first, bits - 1);
  PRINT(")");
}

static void print_table(struct smtlib_writer *writer, const struct term_node *table) {
  uint32_t last = node_table_count(table) - 1;
  PRINT(" (ite (bvult");
  print_bits(writer, node_table_index(table));
  PRINT(" (_ bv%" PRIu32 " %u))", last, term_width(writer->terms, node_table_index(table)));
  print_entries(writer, table, 0, 32 - (unsigned)__builtin_clz(last));
  print_name(writer, node_table_entries(table)[last]);
  PRINT(")");
}

// Computes with room to spare, and sees whether the result is its own low part, extended.
static void print_overflow(struct smtlib_writer *writer, const struct term_node *node) {
  unsigned width = node_operand_width(node);
  bool is_signed = node->op != TERM_UMUL_OVERFLOWS;
  enum term_op op = node->op == TERM_SADD_OVERFLOWS   ? TERM_ADD
                    : node->op == TERM_SSUB_OVERFLOWS ? TERM_SUB
                                                      : TERM_MUL;
  unsigned spare = op == TERM_MUL ? width : 1;
  PRINT(" (let ((exact (%s", on_bits[op]);
  print_extended(writer, node->operands[0], is_signed, spare);
  print_extended(writer, node->operands[1], is_signed, spare);
  PRINT("))) (not (= exact ((_ %s_extend %u) ((_ extract %u 0) exact)))))",
        is_signed ? "sign" : "zero", spare, width - 1);
}

static void print_application(struct smtlib_writer *writer, const char *function,
                              const struct term_node *node,
                              void (*print_operand)(struct smtlib_writer *, term_t)) {
  PRINT(" (%s", function);
  for (unsigned i = 0; i < node->arity; i++)
    print_operand(writer, node->operands[i]);
  PRINT(")");
}

static void print_bit_operation(struct smtlib_writer *writer, const struct term_node *node) {
  if (node->op == TERM_EXTRACT)
    print_slice(writer, node->operands[0], node_extract_low(node), node->width);
  else if (node->op == TERM_ZEXT || node->op == TERM_SEXT)
    print_extended(writer, node->operands[0], node->op == TERM_SEXT,
                   node->width - node_operand_width(node));
  else
    print_application(writer, on_bits[node->op], node, print_bits);
}

static void print_value(struct smtlib_writer *writer, const struct term_node *node) {
  if (node->op == TERM_TABLE) {
    print_table(writer, node);
  } else if (node->op == TERM_ITE) {
    print_application(writer, "ite", node, print_name);
  } else if (node->op >= TERM_SADD_OVERFLOWS && node->op <= TERM_UMUL_OVERFLOWS) {
    print_overflow(writer, node);
  } else if (node->width > 1 || (node->op >= TERM_EQ && node->op <= TERM_SLT)) {
    print_bit_operation(writer, node);
  } else if (on_booleans[node->op]) {
    print_application(writer, on_booleans[node->op], node, print_name);
  } else {
    PRINT(" (= #b1");
    print_bit_operation(writer, node);
    PRINT(")");
  }
}

static void define(struct smtlib_writer *writer, term_t term) {
  const struct term_node *node = term_node(writer->terms, term);
  bool is_declared = node->op == TERM_INPUT || writer->lacks_define_fun;
  PRINT(is_declared ? "(declare-fun" : "(define-fun");
  print_name(writer, term);
  if (node->width == 1)
    PRINT(" () Bool");
  else
    PRINT(" () (_ BitVec %u)", node->width);
  if (node->op == TERM_INPUT) {
    VECTOR_PUSH(writer->inputs, node_input_index(node));
  } else if (is_declared) {
    PRINT(")\n(assert (=");
    print_name(writer, term);
    print_value(writer, node);
    PRINT(")");
  } else {
    print_value(writer, node);
  }
  PRINT(")\n");
}

bool smtlib_write_problem(struct smtlib_writer *writer, const term_t *conditions, size_t count) {
  slots_reset(&writer->written);
  writer->inputs.count = writer->stack.count = 0;
  PRINT("(set-logic QF_BV)\n");
  uint32_t defined = 0;
  for (size_t i = 0; i < count; i++) {
    VECTOR_PUSH(writer->stack, conditions[i]);
    for (term_t term;
         (term = term_walk_next(writer->terms, &writer->stack, slots_visited, &writer->written));) {
      enum term_op op = term_node(writer->terms, term)->op;
      if (term_op_is_float(op))
        return false;
      slots_put(&writer->written, term, op > TERM_INPUT ? ++defined : 0);
      if (op != TERM_CONSTANT)
        define(writer, term);
    }
    PRINT("(assert");
    print_name(writer, conditions[i]);
    PRINT(")\n");
  }
  PRINT("(check-sat)\n");
  return true;
}

void smtlib_write_model_request(struct smtlib_writer *writer) {
  PRINT("(get-value (");
  VECTOR_EACH (input, writer->inputs)
    PRINT(" in%" PRIu32, *input);
  PRINT("))\n");
}

void smtlib_writer_free(struct smtlib_writer *writer) {
  VECTOR_FREE(writer->text);
  VECTOR_FREE(writer->inputs);
  VECTOR_FREE(writer->stack);
  slots_free(&writer->written);
}
