// The order of the input bits in decision diagrams, on which their size depends.
//
// Words that meet in arithmetic form a group, whose bits are interleaved, most significant first.
// Groups follow the order of the input, except that those which index a table come before the rest.
#pragma once
#include "base/map.h"
#include "term/node.h"

enum { ORDER_BYTE_BITS = 9, ORDER_MOST_BYTES = 1 << ORDER_BYTE_BITS };

// Starts zeroed.
struct bit_order {
  // Single bytes form groups too, unless they are part of an index. This turns that around.
  bool is_second_choice;
  VECTOR(struct ordered_byte {
    uint32_t input;
    uint32_t leader; // a byte of its group, nearer to the one that stands for the group
    uint32_t rank;   // of the group, if this byte stands for it
    uint8_t offset;  // in its word, in bytes
    bool is_wide;    // its word has more bytes
  }) bytes;
  struct map roles; // by term
};

// Places the input bytes among `terms`, which are all new and have operands before their users.
// Bytes that were placed before do not move. False if there would be too many.
bool bit_order_extend(struct bit_order *order, const struct terms *all, const u32_vector *terms);
void bit_order_free(struct bit_order *order);

// `byte` is a place in `bytes`.
uint32_t bit_order_level(const struct bit_order *order, uint32_t byte, unsigned bit);
static inline uint32_t level_byte(uint32_t level) { return level % ORDER_MOST_BYTES; }
static inline unsigned level_bit(uint32_t level) { return ~level >> ORDER_BYTE_BITS & 7; }
