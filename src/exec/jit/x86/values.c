// Machine code for the nodes that only compute.
#include "exec/jit/x86/generator.h"

struct place host_place(const struct generator *generator, ref which) {
  const struct placement_of_node *own = &generator->allocation->nodes[which];
  if (is_number(generator->graph, which))
    return immediate(node_of(generator->graph, which)->value);
  return own->reg != NO_REGISTER ? in_register(own->reg) : slot_place(own->slot);
}

int register_of(struct generator *generator, ref which, int scratch) {
  struct place place = host_place(generator, which);
  if (place.kind == IN_REGISTER && (place.base >= XMM0) == (scratch >= XMM0))
    return place.base;
  x86_move(generator->assembler, in_register(scratch), place, RAX);
  return scratch;
}

static struct place register_or_slot(struct generator *generator, ref which, int scratch) {
  struct place place = host_place(generator, which);
  return place.kind == IN_MEMORY ? place : in_register(register_of(generator, which, scratch));
}

struct place integer_of(struct generator *generator, ref which, unsigned width, int scratch) {
  struct place place = host_place(generator, which);
  return place.kind == IMMEDIATE && (width == 32 || fits_32_bits(place.number))
             ? place
             : register_or_slot(generator, which, scratch);
}

void define_value(struct generator *generator, ref which, struct place value) {
  const struct placement_of_node *own = &generator->allocation->nodes[which];
  if (own->reg != NO_REGISTER) {
    x86_move(generator->assembler, in_register(own->reg), value, RAX);
    value = in_register(own->reg);
  }
  if (own->slot)
    x86_move(generator->assembler, slot_place(own->slot), value, RAX);
}

// The register to compute the node in: its own, unless that is of the other sort or holds `later`.
static int target_of(const struct generator *generator, ref which, ref later, int scratch) {
  int reg = generator->allocation->nodes[which].reg;
  return reg == NO_REGISTER || (reg >= XMM0) != (scratch >= XMM0) ||
                 reg == generator->allocation->nodes[later].reg
             ? scratch
             : reg;
}

// A 64-bit operation on small operands has a shorter form, which takes any 32-bit number.
static unsigned width_for(const struct graph *graph, const struct node *node) {
  uint64_t a = most_of(graph, node->in[0]), b = most_of(graph, node->in[1]);
  switch (node->op) {
  case TERM_AND:
  case NODE_TEST: return min_u64(a, b) >> 32 ? 64 : 32;
  case TERM_OR:
  case TERM_XOR:
  case TERM_EQ:
  case TERM_ULT:
  case TERM_UDIV:
  case TERM_UREM: return (a | b) >> 32 ? 64 : 32;
  default: return node->width;
  }
}

static unsigned float_prefix(unsigned width) { return width == 64 ? 0xF20000 : 0xF30000; }

static void multiply(struct generator *generator, unsigned width, int to, ref a, ref b) {
  struct place factor = integer_of(generator, b, width, RCX);
  if (factor.kind == IMMEDIATE) {
    x86_op_number(generator->assembler, X86_IMUL_NUMBER, width, to,
                  register_or_slot(generator, a, RAX), factor.number);
    return;
  }
  x86_move(generator->assembler, in_register(to), host_place(generator, a), RAX);
  x86_op(generator->assembler, X86_IMUL, width, to, factor);
}

static enum condition_code compare_integers(struct generator *generator, const struct node *node) {
  struct assembler *assembler = generator->assembler;
  unsigned width = width_for(generator->graph, node);
  bool swaps = is_number(generator->graph, node->in[0]);
  struct place b = integer_of(generator, node->in[!swaps], width, RCX);
  struct place a = b.kind == IN_MEMORY ? in_register(register_of(generator, node->in[swaps], RAX))
                                       : register_or_slot(generator, node->in[swaps], RAX);
  if (node->op != NODE_TEST)
    x86_alu(assembler, X86_CMP, width, a, b);
  else if (b.kind == IMMEDIATE)
    x86_op_number(assembler, X86_UNARY, width, X86_TEST_NUMBER, a, b.number);
  else
    x86_op(assembler, X86_TEST, width, a.kind == IN_REGISTER ? a.base : b.base,
           a.kind == IN_REGISTER ? b : a);
  return node->op == TERM_ULT   ? (swaps ? CC_A : CC_B)
         : node->op == TERM_SLT ? (swaps ? CC_G : CC_L)
                                : CC_E;
}

static enum condition_code compare(struct generator *generator, const struct node *node) {
  struct assembler *assembler = generator->assembler;
  ref a = node->in[0], b = node->in[1];
  switch (node->op) {
  case TERM_SADD_OVERFLOWS:
  case TERM_SSUB_OVERFLOWS:
    x86_move(assembler, in_register(RAX), host_place(generator, a), RAX);
    x86_alu(assembler, node->op == TERM_SADD_OVERFLOWS ? X86_ADD : X86_SUB, node->width,
            in_register(RAX), integer_of(generator, b, node->width, RCX));
    return CC_O;
  case TERM_SMUL_OVERFLOWS: multiply(generator, node->width, RAX, a, b); return CC_O;
  case TERM_UMUL_OVERFLOWS:
    x86_move(assembler, in_register(RAX), host_place(generator, a), RAX);
    x86_op(assembler, X86_UNARY, node->width, X86_MUL, register_or_slot(generator, b, RCX));
    return CC_O;
  case TERM_FLT: {
    int larger = register_of(generator, b, XMM14);
    x86_op(assembler, X86_UCOMIS | (node->from == 64 ? 0x660000 : 0), 32, larger,
           register_or_slot(generator, a, XMM15));
    return CC_A;
  }
  case TERM_FEQ:
    x86_move(assembler, in_register(XMM14), host_place(generator, a), RAX);
    x86_op(assembler, X86_FCOMPARE | float_prefix(node->from), 32, XMM14,
           register_or_slot(generator, b, XMM15));
    x86_number(assembler, 0, 1);
    x86_op(assembler, X86_FROM_VECTOR, 32, XMM14, in_register(RAX));
    x86_op(assembler, X86_TEST, 32, RAX, in_register(RAX));
    return CC_NE;
  default: return compare_integers(generator, node);
  }
}

enum condition_code generate_comparison(struct generator *generator, const struct node *user) {
  return compare(generator, node_of(generator->graph, user->in[0])) ^ user->is_negated;
}

static int generate_binary(struct generator *generator, ref which) {
  static const uint8_t operations[] = {[TERM_ADD] = X86_ADD,
                                       [TERM_SUB] = X86_SUB,
                                       [TERM_AND] = X86_AND,
                                       [TERM_OR] = X86_OR,
                                       [TERM_XOR] = X86_XOR};
  struct assembler *assembler = generator->assembler;
  const struct node *node = node_of(generator->graph, which);
  const struct placement_of_node *nodes = generator->allocation->nodes;
  unsigned width = width_for(generator->graph, node);
  bool swaps = node->op != TERM_SUB && nodes[which].reg != NO_REGISTER &&
               nodes[which].reg == nodes[node->in[1]].reg;
  ref a = node->in[swaps], b = node->in[!swaps];
  int to = target_of(generator, which, a == b ? 0 : b, RAX);
  if (node->op == TERM_MUL) {
    multiply(generator, width, to, a, b);
    return to;
  }
  struct place left = host_place(generator, a), right = integer_of(generator, b, width, RCX);
  uint64_t mask =
      node->op == TERM_AND && right.kind == IMMEDIATE && width == 32 ? (uint64_t)right.number : 0;
  if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX) {
    x86_load(assembler, (unsigned)__builtin_popcountll(mask), to,
             register_or_slot(generator, a, RAX));
  } else if (node->op == TERM_ADD && is_general(left) && left.base != to &&
             right.kind != IN_MEMORY) {
    x86_op(assembler, X86_LEA, width, to,
           right.kind == IMMEDIATE ? at_offset(left.base, (int32_t)right.number)
                                   : at_index(left.base, right.base, 0, 0));
  } else {
    x86_move(assembler, in_register(to), left, RAX);
    x86_alu(assembler, operations[node->op], width, in_register(to), right);
  }
  return to;
}

static int generate_shift(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  unsigned operation = node->op == TERM_SHL ? X86_SHL : node->op == TERM_LSHR ? X86_SHR : X86_SAR;
  struct place count = host_place(generator, node->in[1]);
  int to = target_of(generator, which, 0, RAX);
  if (count.kind != IMMEDIATE)
    x86_move(generator->assembler, in_register(RCX), count, RAX);
  x86_move(generator->assembler, in_register(to), host_place(generator, node->in[0]), RAX);
  if (count.kind == IMMEDIATE)
    x86_shift(generator->assembler, operation, node->width, to, (uint8_t)count.number);
  else
    x86_op(generator->assembler, X86_SHIFT, node->width, (int)operation, in_register(to));
  return to;
}

static int generate_division(struct generator *generator, const struct node *node) {
  struct assembler *assembler = generator->assembler;
  unsigned width = width_for(generator->graph, node);
  bool is_signed = node->op == TERM_SDIV || node->op == TERM_SREM;
  x86_move(assembler, in_register(RAX), host_place(generator, node->in[0]), RAX);
  x86_move(assembler, in_register(RDX), is_signed ? in_register(RAX) : immediate(0), RAX);
  if (is_signed)
    x86_shift(assembler, X86_SAR, width, RDX, width - 1);
  x86_op(assembler, X86_UNARY, width, is_signed ? X86_IDIV : X86_DIV,
         register_or_slot(generator, node->in[1], RCX));
  return node->op == TERM_UDIV || node->op == TERM_SDIV ? RAX : RDX;
}

static int generate_choice(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  enum condition_code holds = generate_comparison(generator, node);
  int to = target_of(generator, which, node->in[1], RAX);
  x86_move(generator->assembler, in_register(to), host_place(generator, node->in[2]), RAX);
  x86_op(generator->assembler, X86_CMOV + holds, 64, to,
         register_or_slot(generator, node->in[1], RCX));
  return to;
}

// The first operand stays first, since its NaN is the one that survives. The bits of a register
// above a 32-bit float stay zero.
static int generate_float(struct generator *generator, ref which) {
  static const unsigned opcodes[] = {
      [TERM_FADD] = X86_FADD, [TERM_FSUB] = X86_FSUB,  [TERM_FMUL] = X86_FMUL,
      [TERM_FDIV] = X86_FDIV, [TERM_FSQRT] = X86_SQRT, [TERM_FLOAT_TO_FLOAT] = X86_FCONVERT};
  struct assembler *assembler = generator->assembler;
  const struct node *node = node_of(generator->graph, which);
  ref last = node->in[node->op <= TERM_FDIV];
  if (node->op == TERM_FLOAT_TO_SIGNED) {
    x86_op(assembler, X86_TO_INTEGER | float_prefix(node->from), node->width, RAX,
           register_or_slot(generator, last, XMM15));
    return RAX;
  }
  int to =
      target_of(generator, which, last == node->in[0] && node->op <= TERM_FDIV ? 0 : last, XMM14);
  x86_move(assembler, in_register(to),
           node->op <= TERM_FDIV ? host_place(generator, node->in[0]) : immediate(0), RAX);
  if (node->op == TERM_SIGNED_TO_FLOAT)
    x86_op(assembler, X86_FROM_INTEGER | float_prefix(node->width), 64, to,
           register_or_slot(generator, last, RAX));
  else
    x86_op(assembler, opcodes[node->op] | float_prefix(node->from), 32, to,
           register_or_slot(generator, last, XMM15));
  return to;
}

static int generate_unary(struct generator *generator, ref which, unsigned opcode) {
  const struct node *node = node_of(generator->graph, which);
  int to = target_of(generator, which, 0, RAX);
  x86_op(generator->assembler, opcode, node->width, to,
         register_or_slot(generator, node->in[0], RAX));
  return to;
}

// Returns the register that it is in.
static int compute(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  switch (node->op) {
  case TERM_ADD ... TERM_MUL:
  case TERM_AND ... TERM_XOR: return generate_binary(generator, which);
  case TERM_UDIV ... TERM_SREM: return generate_division(generator, node);
  case TERM_SHL ... TERM_ASHR: return generate_shift(generator, which);
  case TERM_ITE: return generate_choice(generator, which);
  case TERM_SEXT:
    return generate_unary(generator, which,
                          node->from == 8    ? X86_MOVSX8
                          : node->from == 16 ? X86_MOVSX16
                                             : X86_MOVSXD);
  case NODE_POPCOUNT: return generate_unary(generator, which, X86_POPCNT);
  case NODE_HIGHEST_ONE: return generate_unary(generator, which, X86_BSR);
  case NODE_LOWEST_ONE: return generate_unary(generator, which, X86_BSF);
  case NODE_SCALED: {
    int base = register_of(generator, node->in[0], RAX),
        index = register_of(generator, node->in[1], RCX);
    int to = target_of(generator, which, 0, RAX);
    x86_op(generator->assembler, X86_LEA, 64, to,
           at_index(base, index, (unsigned)__builtin_ctzll(node->value), 0));
    return to;
  }
  default: break;
  }
  if (!is_comparison(node))
    return generate_float(generator, which);
  x86_op(generator->assembler, X86_SET + compare(generator, node), 32, 0, in_register(RAX));
  x86_load(generator->assembler, 8, RAX, in_register(RAX));
  return RAX;
}

void generate_value(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  if (node->op == NODE_READ || node->op == NODE_FIXED)
    define_value(generator, which,
                 node->in[0]
                     ? at_offset(register_of(generator, node->in[0], RAX), (int64_t)node->value)
                     : executor_word(node->value));
  else
    define_value(generator, which,
                 in_register(node->op == NODE_TAG ? RCX : compute(generator, which)));
}
