// What each arithmetic instruction means for concrete operands.
//
// The rows are written with the macros at the end, on the operands x and y, their origins x_origin
// and y_origin, and their `width`. The interpreter's macros compute. The compiler defines its own
// first, which build nodes.
#pragma once
#include "ir/value.h"
#include "term/eval.h"

#define IS_ZERO(a) WIDE(EQ, a, NUMBER(0))
#define NEGATED(condition) WIDE(XOR, condition, NUMBER(1))
#define EITHER(a, b) WIDE(OR, a, b)

// A sum or an OR keeps a pointer in its object.
#define SUM_ORIGIN                                                                 \
  CHOICE(EITHER(IS_ZERO(x_origin), IS_ZERO(y_origin)), EITHER(x_origin, y_origin), \
         NUMBER(ORIGIN_MIXED))
#define IS_SAME_OBJECT \
  IS_ZERO(WIDE(AND, WIDE(XOR, x_origin, y_origin), NUMBER(width_mask(IDENTITY_BITS))))
#define DIFFERENCE_ORIGIN             \
  CHOICE(IS_ZERO(y_origin), x_origin, \
         EITHER(NEGATED(IS_SAME_OBJECT), WIDE(EQ, x_origin, NUMBER(ORIGIN_MIXED))))
#define MIXED_ORIGIN NEGATED(IS_ZERO(EITHER(x_origin, y_origin)))
// A small mask leaves only some low bits of an address, which lead nowhere.
#define MASKED_ORIGIN \
  CHOICE(WIDE(ULT, CHOICE(IS_ZERO(x_origin), x, y), NUMBER(1 << 30)), MIXED_ORIGIN, SUM_ORIGIN)
#define NO_ORIGIN NUMBER(0)

#define NEVER NUMBER(0)
#define OF(op) WORD(op, x, y)
#define IS_ODD_DIVISOR EITHER(IS_ZERO(y), WORD(EQ, y, NUMBER(width_mask(width))))
#define IS_LONG_SHIFT WIDE(ULT, NUMBER(width - 1), y)
#define SHIFTS_INTO_SIGN NEGATED(IS_ZERO(WORD(LSHR, x, WORD(SUB, NUMBER(width - 1), y))))

// F(X, handler, when `step` must do it, result, its origin, whether it depends on where objects
// lie)
// clang-format off
#define ARITHMETIC(F, X)                                                             \
  F(X, add, NEVER, OF(ADD), SUM_ORIGIN, false)                                       \
  F(X, sub, NEVER, OF(SUB), DIFFERENCE_ORIGIN, true)                                 \
  F(X, mul, NEVER, OF(MUL), MIXED_ORIGIN, true)                                      \
  F(X, add_checked, OF(SADD_OVERFLOWS), OF(ADD), SUM_ORIGIN, false)                  \
  F(X, sub_checked, OF(SSUB_OVERFLOWS), OF(SUB), DIFFERENCE_ORIGIN, true)            \
  F(X, mul_checked, OF(SMUL_OVERFLOWS), OF(MUL), MIXED_ORIGIN, true)                 \
  F(X, udiv, IS_ZERO(y), OF(UDIV), MIXED_ORIGIN, true)                               \
  F(X, urem, IS_ZERO(y), OF(UREM), MIXED_ORIGIN, true)                               \
  F(X, sdiv, IS_ODD_DIVISOR, OF(SDIV), MIXED_ORIGIN, true)                           \
  F(X, srem, IS_ODD_DIVISOR, OF(SREM), MIXED_ORIGIN, true)                           \
  F(X, and, NEVER, OF(AND), MASKED_ORIGIN, true)                                     \
  F(X, or, NEVER, OF(OR), SUM_ORIGIN, false)                                         \
  F(X, xor, NEVER, OF(XOR), MIXED_ORIGIN, true)                                      \
  F(X, shl, IS_LONG_SHIFT, OF(SHL), MIXED_ORIGIN, true)                              \
  F(X, lshr, IS_LONG_SHIFT, OF(LSHR), MIXED_ORIGIN, true)                            \
  F(X, ashr, IS_LONG_SHIFT, OF(ASHR), MIXED_ORIGIN, true)                            \
  F(X, shl_signed, EITHER(IS_LONG_SHIFT, SHIFTS_INTO_SIGN), OF(SHL), MIXED_ORIGIN, true)

// F(X, handler, whether it holds, whether that depends on where objects lie)
#define BRANCHED_COMPARISONS(F, X) \
  F(X, eq, OF(EQ), false) F(X, ult, OF(ULT), true) F(X, slt, OF(SLT), true)
#define COMPARISONS(F, X)                   \
  BRANCHED_COMPARISONS(F, X)                \
  F(X, ne, NEGATED(OF(EQ)), false)          \
  F(X, ule, NEGATED(WORD(ULT, y, x)), true) \
  F(X, sle, NEGATED(WORD(SLT, y, x)), true)
// clang-format on

#ifndef WORD
#define WORD(op, a, b) word_apply(TERM_##op, width, width, a, b, 0)
#define WIDE(op, a, b) word_apply(TERM_##op, 64, 64, a, b, 0)
#define NUMBER(number) ((uint64_t)(number))
#define CHOICE(condition, a, b) ((condition) ? (a) : (b))
#endif
