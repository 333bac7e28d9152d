// Every rewrite, by name. In the examples, c and d are constants.
#pragma once
#include "term/term.h"

// X(NAME, example)
#define REWRITE_RULES(X)                                                      \
  X(FOLD, "2 + 3 -> 5")                                                       \
  X(BOUNDS, "zext(byte) < 256 -> true")                                       \
  X(LIFT_ITE, "(p ? c : d) + 1 -> p ? c + 1 : d + 1")                         \
  X(TABLE_RANGES, "table[i] == c -> i - 48 < 10")                             \
  X(EXTRACT_EXTRACT, "x[8:24][0:8] -> x[8:16]")                               \
  X(EXTRACT_PART, "concat(x, y)[0:4] -> y[0:4]")                              \
  X(EXTRACT_ACROSS, "concat(x, y)[4:12] -> concat(x[0:4], y[4:8])")           \
  X(EXTRACT_EXTENSION, "zext(x)[4:12] -> zext(x[4:8])")                       \
  X(EXTRACT_SIGN, "sext(x)[31] -> x[7]")                                      \
  X(EXTRACT_NOT, "(~x)[3] -> ~x[3]")                                          \
  X(EXTRACT_BITWISE, "(x ^ c)[0:8] -> x[0:8] ^ d")                            \
  X(EXTRACT_ARITHMETIC, "(zext(x) + c)[0:8] -> x + d")                        \
  X(EXTRACT_ITE, "(p ? zext(x) : c)[0:8] -> p ? x : d")                       \
  X(CONCAT_ZERO, "concat(0, x) -> zext(x)")                                   \
  X(CONCAT_ADJACENT, "concat(x[8:16], x[0:8]) -> x[0:16]")                    \
  X(CONCAT_KNOWN, "concat(c, x[0:8]) -> x[0:16], if x[8:16] is c")            \
  X(CONCAT_CONSTANTS, "concat(c, concat(d, x)) -> concat(cd, x)")             \
  X(CONCAT_INNER, "concat(x[8:16], concat(x[0:8], y)) -> concat(x[0:16], y)") \
  X(CONCAT_ASSOCIATE, "concat(concat(x, y), z) -> concat(x, concat(y, z))")   \
  X(CONCAT_EXTENSION, "concat(zext(x), y) -> zext(concat(x, y))")             \
  X(EXTEND_TWICE, "zext(zext(x)) -> zext(x)")                                 \
  X(EXTEND_POSITIVE, "sext(x) -> zext(x), if x is not negative")              \
  X(ZEXT_RESTORE, "zext(x[0:8]) -> x, if x fits")                             \
  X(SEXT_RESTORE, "sext(x[0:8]) -> x, if x fits")                             \
  X(SHIFT_CONSTANT, "x >> 8 -> zext(x[8:32])")                                \
  X(NOT_NOT, "~~x -> x")                                                      \
  X(BITWISE_CONSTANT, "x | 0 -> x")                                           \
  X(BITWISE_SAME, "x & x -> x")                                               \
  X(BITWISE_OPPOSITE, "x & ~x -> 0")                                          \
  X(BITWISE_KNOWN, "x & y -> x, if y has every bit that x can have")          \
  X(BITWISE_ABSORB, "x & (x | y) -> x")                                       \
  X(BITWISE_NARROW, "zext(x) ^ zext(y) -> zext(x ^ y)")                       \
  X(XOR_NOT, "~x ^ y -> ~(x ^ y)")                                            \
  X(AND_MASK, "x & 255 -> zext(x[0:8])")                                      \
  X(DISJOINT, "zext(x) << 8 | zext(y) -> concat(x, y)")                       \
  X(GATHER, "(x + c) + d -> x + (c + d)")                                     \
  X(ADD_ZERO, "x + 0 -> x")                                                   \
  X(ADD_SAME, "x + x -> x << 1")                                              \
  X(ADD_TO_DIFFERENCE, "(c - x) + y -> (c + y) - x")                          \
  X(HOIST, "(x + c) + y -> (x + y) + c")                                      \
  X(CANCEL, "(x + y) - x -> y")                                               \
  X(CANCEL_ADDENDS, "(x + y + z) - y -> x + z")                               \
  X(SUB_CONSTANT, "x - c -> x + -c")                                          \
  X(SUB_DIFFERENCE, "x - (c - y) -> (x + y) - c")                             \
  X(MUL_CONSTANT, "x * 8 -> x << 3")                                          \
  X(MUL_DISTRIBUTE, "(x + c) * d -> x * d + c * d")                           \
  X(MUL_NARROW, "zext(x) * zext(y) -> zext(16-bit product)")                  \
  X(DIVIDE_POWER, "x / 8 -> x >> 3")                                          \
  X(DIVIDE_UNSIGNED, "sdiv(x, y) -> udiv(x, y), if neither is negative")      \
  X(DIVIDE_NARROW, "zext(x) % zext(y) -> zext(x % y)")                        \
  X(REMAINDER_SMALL, "x % y -> x, if x < y")                                  \
  X(COMPARE_SAME, "x < x -> false")                                           \
  X(COMPARE_EXTENSIONS, "zext(x) < zext(y) -> x < y")                         \
  X(COMPARE_EXTENSION, "zext(x) == c -> x == d")                              \
  X(COMPARE_CONCATS, "concat(x, z) < concat(y, z) -> x < y")                  \
  X(COMPARE_CONCAT, "concat(x, 0) < c -> x < d")                              \
  X(COMPARE_ITE, "(p ? c : x) == c -> p | x == c")                            \
  X(EQ_BOOLEAN, "p == false -> ~p")                                           \
  X(EQ_INVERT, "x + 1 == 10 -> x == 9")                                       \
  X(EQ_DIFFERENCE, "x - y == 0 -> x == y")                                    \
  X(EQ_CANCEL, "x + y == x -> y == 0")                                        \
  X(LESS_FLIP, "c < x -> ~(x < c + 1)")                                       \
  X(LESS_EDGE, "x < 1 -> x == 0")                                             \
  X(LESS_OFFSET, "x + 1 < 10 -> x < 9, if the sum cannot wrap")               \
  X(LESS_UNSIGNED, "slt(x, y) -> ult(x, y), if they have one sign")           \
  X(OVERFLOW_CONSTANT, "x + 1 overflows -> x > greatest - 1")                 \
  X(ITE_DECIDED, "p ? x : x -> x")                                            \
  X(ITE_NOT, "~p ? x : y -> p ? y : x")                                       \
  X(ITE_NESTED, "p ? (p ? x : y) : z -> p ? x : z")                           \
  X(ITE_BOOLEAN, "p ? q : false -> p & q")                                    \
  X(ITE_FLAG, "p ? 1 : 0 -> zext(p)")                                         \
  X(ITE_EQUAL, "x == y ? x : y -> y")                                         \
  X(TABLE_UNIFORM, "{x, x, x}[i] -> x")                                       \
  X(TABLE_PAIR, "{x, y}[i] -> i < 1 ? x : y")                                 \
  X(TABLE_IDENTITY, "{5, 6, 7, 8}[i] -> i + 5")                               \
  X(TABLE_NARROW, "table[zext(i)] -> table[i]")

enum rewrite_rule {
#define X(NAME, example) RULE_##NAME,
  REWRITE_RULES(X)
#undef X
      RULE_COUNT
};

// How often the rule has been applied. A result that was remembered does not count again.
uint64_t terms_rule_hits(const struct terms *terms, enum rewrite_rule rule);
