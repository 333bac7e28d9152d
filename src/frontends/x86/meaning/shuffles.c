// The instructions that move vectors and their lanes. Most work on each 128 bits apart.
#include "frontends/x86/meaning/lifter.h"

enum { LOW, HIGH };

static bool is_memory(const struct lifter *lifter, unsigned number) {
  return lifter->operands[number].type == ZYDIS_OPERAND_TYPE_MEMORY;
}

LIFT(move) {
  struct lanes lanes = last_source(lifter, 64);
  write_lanes(lifter, 0, &lanes);
}

LIFT(move_and_clear) {
  struct lanes lanes = last_source(lifter, meaning->width);
  lanes.count = 1;
  write_lanes(lifter, 0, &lanes);
}

// `op` is the lane that is written, and `detail` the one that is read from a register.
LIFT(merge) {
  struct lanes source = last_source(lifter, meaning->width);
  if (is_memory(lifter, 0)) {
    write_lanes(lifter, 0, &(struct lanes){{source.at[meaning->op]}, 1});
    return;
  }
  struct lanes lanes = first_source(lifter, meaning->width);
  lanes.at[meaning->op] = source.at[meaning->detail];
  write_lanes(lifter, 0, &lanes);
}

LIFT(move_scalar) { (is_memory(lifter, 1) ? move_and_clear : merge)(lifter, meaning); }

// `op` is the lane of each pair that is taken.
LIFT(duplicate) {
  struct lanes lanes = last_source(lifter, meaning->width);
  lanes.count = vector_bits(lifter) / meaning->width;
  for (unsigned i = 0; i < lanes.count; i++)
    lanes.at[i] = lanes.at[(i & ~1U) + meaning->op];
  write_lanes(lifter, 0, &lanes);
}

// `op` is how many lanes repeat.
LIFT(broadcast) {
  struct lanes lanes = last_source(lifter, meaning->width);
  lanes.count = vector_bits(lifter) / meaning->width;
  for (unsigned i = 0; i < lanes.count; i++)
    lanes.at[i] = lanes.at[i % meaning->op];
  write_lanes(lifter, 0, &lanes);
}

// `op` is the new width, and `detail` says whether the lanes have signs.
LIFT(widen) {
  struct lanes lanes = last_source(lifter, meaning->width);
  lanes.count = vector_bits(lifter) / meaning->op;
  for (unsigned i = 0; i < lanes.count; i++)
    lanes.at[i] = node_extend(lifter->graph, lanes.at[i], meaning->op, meaning->detail);
  write_lanes(lifter, 0, &lanes);
}

// `op` says whether the results have signs.
LIFT(pack) {
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  struct lanes result = {.count = 2 * a.count};
  unsigned each = 128 / meaning->width;
  for (unsigned i = 0; i < result.count; i++)
    result.at[i] = saturate(lifter, (i / each % 2 ? b : a).at[i / (2 * each) * each + i % each],
                            meaning->width / 2, meaning->op);
  write_lanes(lifter, 0, &result);
}

LIFT(interleave) {
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  struct lanes result = {.count = a.count};
  unsigned each = 128 / meaning->width;
  for (unsigned i = 0; i < a.count; i++)
    result.at[i] = (i % 2 ? b : a).at[i / each * each + meaning->op * each / 2 + i % each / 2];
  write_lanes(lifter, 0, &result);
}

// The immediate chooses among each four lanes, or each two if `detail` is 1. Where `op` is 1, the
// first half of those come from the first source.
LIFT(shuffle) {
  struct lanes b = last_source(lifter, meaning->width), result = b;
  struct lanes a = meaning->op ? first_source(lifter, meaning->width) : b;
  unsigned control = immediate_byte(lifter), group = meaning->detail ? 2 : 4;
  for (unsigned i = 0; i < b.count; i++) {
    unsigned chosen = meaning->detail ? control >> i & 1 : control >> 2 * (i % 4) & 3;
    result.at[i] = (i % group < group / 2 ? a : b).at[i / group * group + chosen];
  }
  write_lanes(lifter, 0, &result);
}

LIFT(shuffle_half) {
  struct lanes source = last_source(lifter, 16), result = source;
  for (unsigned i = 0; i < source.count; i++)
    if (i / 4 % 2 == meaning->op)
      result.at[i] = source.at[i / 4 * 4 + (immediate_byte(lifter) >> 2 * (i % 4) & 3)];
  write_lanes(lifter, 0, &result);
}

// By the bits of the index from `low` on.
static ref choose(struct lifter *lifter, const ref *lanes, unsigned count, ref index,
                  unsigned low) {
  if (count == 1)
    return *lanes;
  ref is_upper = EXTRACT(index, low + (unsigned)__builtin_ctz(count) - 1, 1);
  if (node_is_known(lifter->graph, is_upper))
    return choose(lifter, lanes + node_at(lifter->graph, is_upper)->value * count / 2, count / 2,
                  index, low);
  ref lower = choose(lifter, lanes, count / 2, index, low);
  return SELECT(is_upper, choose(lifter, lanes + count / 2, count / 2, index, low), lower);
}

// `op` says whether it crosses the halves, and then the indexes come first.
LIFT(permute) {
  if (operand_count(lifter) < lifter->instruction.operand_count_visible) {
    shuffle(lifter, meaning);
    return;
  }
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  const struct lanes *values = meaning->op ? &b : &a;
  struct lanes result = meaning->op ? a : b;
  unsigned each = meaning->op ? a.count : 128 / meaning->width;
  for (unsigned i = 0; i < a.count; i++) {
    ref index = result.at[i];
    ref chosen = choose(lifter, values->at + i / each * each, each, index, meaning->detail);
    result.at[i] =
        meaning->width == 8 ? SELECT(EXTRACT(index, 7, 1), NUMBER(8, 0), chosen) : chosen;
  }
  write_lanes(lifter, 0, &result);
}

LIFT(permute_halves) {
  struct lanes a = first_source(lifter, 64), b = last_source(lifter, 64), result = a;
  for (unsigned i = 0; i < 4; i++) {
    unsigned control = immediate_byte(lifter) >> 4 * (i / 2);
    result.at[i] = control & 8 ? NUMBER(64, 0) : (control & 2 ? b : a).at[control % 2 * 2 + i % 2];
  }
  write_lanes(lifter, 0, &result);
}

// Each result is 16 bytes of the pair, with zeros round it.
static void slide(struct lifter *lifter, const struct lanes *high, const struct lanes *low,
                  int distance) {
  struct lanes result = *low;
  for (unsigned i = 0; i < low->count; i++) {
    int from = (int)(i % 16) + distance;
    const struct lanes *source = from < 0 || from >= 32 ? NULL : from < 16 ? low : high;
    result.at[i] = source ? source->at[i / 16 * 16 + (unsigned)from % 16] : NUMBER(8, 0);
  }
  write_lanes(lifter, 0, &result);
}

LIFT(align) {
  struct lanes a = first_source(lifter, 8), b = last_source(lifter, 8);
  slide(lifter, &a, &b, (int)immediate_byte(lifter));
}

// `op` is the way that the bytes go.
LIFT(shift_bytes) {
  struct lanes bytes = last_source(lifter, 8);
  slide(lifter, NULL, &bytes, (meaning->op == HIGH ? -1 : 1) * (int)immediate_byte(lifter));
}

LIFT(blend) {
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] = immediate_byte(lifter) >> i % 8 & 1 ? b.at[i] : a.at[i];
  write_lanes(lifter, 0, &a);
}

// In SSE the mask is XMM0.
LIFT(blend_by_signs) {
  unsigned first = is_vex(lifter);
  struct lanes a = read_lanes(lifter, first, meaning->width);
  struct lanes b = read_lanes(lifter, first + 1, meaning->width);
  struct lanes mask = read_lanes(lifter, first + 2, meaning->width);
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] = SELECT(EXTRACT(mask.at[i], meaning->width - 1U, 1), b.at[i], a.at[i]);
  write_lanes(lifter, 0, &a);
}

// `op` is how many lanes go together.
LIFT(insert) {
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  for (unsigned i = 0; i < meaning->op; i++)
    a.at[(immediate_byte(lifter) * meaning->op + i) % a.count] = b.at[i];
  write_lanes(lifter, 0, &a);
}

LIFT(extract) {
  struct lanes source = last_source(lifter, meaning->width), result = {.count = meaning->op};
  for (unsigned i = 0; i < result.count; i++)
    result.at[i] = source.at[(immediate_byte(lifter) * meaning->op + i) % source.count];
  write_lanes(lifter, 0, &result);
}

LIFT(insert_single) {
  struct lanes a = first_source(lifter, 32), b = last_source(lifter, 32);
  unsigned control = immediate_byte(lifter);
  a.at[control >> 4 & 3] = b.at[(control >> 6) % b.count];
  for (unsigned i = 0; i < 4; i++)
    a.at[i] = control >> i & 1 ? NUMBER(32, 0) : a.at[i];
  write_lanes(lifter, 0, &a);
}

LIFT(collect_signs) {
  struct lanes lanes = last_source(lifter, meaning->width);
  for (unsigned i = 0; i < lanes.count; i++)
    lanes.at[i] = EXTRACT(lanes.at[i], meaning->width - 1U, 1);
  write_lanes(lifter, 0,
              &(struct lanes){{ZERO_EXTEND(join_lanes(lifter, lanes.at, lanes.count), 32)}, 1});
}

// A lane that the mask leaves out uses no memory of the program's.
static ref masked_address(struct lifter *lifter, ref mask, ref address) {
  return SELECT(sign_of(lifter, mask), address, node_leaf(lifter->graph, NODE_SPARE, 64, 0));
}

LIFT(move_masked) {
  bool stores = is_memory(lifter, 0);
  struct lanes mask = read_lanes(lifter, 1, meaning->width);
  struct lanes values = stores ? read_lanes(lifter, 2, meaning->width) : mask;
  ref start = operand_address(lifter, stores ? 0 : 2, 0);
  for (unsigned i = 0; i < mask.count; i++) {
    ref address = masked_address(lifter, mask.at[i], WITH(ADD, start, i * meaning->width / 8));
    ref value = stores ? values.at[i] : load_from(lifter, meaning->width, address, 0);
    values.at[i] = SELECT(sign_of(lifter, mask.at[i]), value, NUMBER(meaning->width, 0));
    if (stores)
      store_to(lifter, address, values.at[i], 0);
  }
  if (!stores)
    write_lanes(lifter, 0, &values);
}

LIFT(store_masked_bytes) {
  struct lanes bytes = read_lanes(lifter, 0, 8), mask = read_lanes(lifter, 1, 8);
  ref start = ZERO_EXTEND(get_general(lifter, RDI, lifter->instruction.address_width), 64);
  for (unsigned i = 0; i < bytes.count; i++)
    store_to(lifter, masked_address(lifter, mask.at[i], WITH(ADD, start, i)), bytes.at[i], 0);
}

// `op` is the width of an index.
LIFT(gather) {
  struct lanes values = read_lanes(lifter, 0, meaning->width);
  struct lanes mask = read_lanes(lifter, 2, meaning->width);
  unsigned indexes = vector_register(lifter->operands[1].mem.index);
  values.count =
      lifter->instruction.avx.vector_length / (unsigned)max_u64(meaning->width, meaning->op);
  for (unsigned i = 0; i < values.count; i++) {
    ref word = get_part(lifter, vector_word(indexes, i * meaning->op / 64));
    ref index = SIGN_EXTEND(EXTRACT(word, i * meaning->op % 64, meaning->op), 64);
    ref address = masked_address(lifter, mask.at[i], operand_address(lifter, 1, index));
    ref value = load_from(lifter, meaning->width, address, 0);
    values.at[i] = SELECT(sign_of(lifter, mask.at[i]), value, values.at[i]);
  }
  write_lanes(lifter, 0, &values);
  write_lanes(lifter, 2, &(struct lanes){{NUMBER(64, 0)}, 1});
}

// `op` is the first word that is cleared.
LIFT(clear_all) {
  for (unsigned i = 0; i < 16 * VECTOR_WORDS; i++)
    if (i % VECTOR_WORDS >= meaning->op)
      set_part(lifter, VECTORS + i, NUMBER(64, 0));
}

#define WIDENINGS(name, is_signed)                                                       \
  ROWS(name##BW, widen, 16, 8, is_signed), ROWS(name##BD, widen, 32, 8, is_signed),      \
      ROWS(name##BQ, widen, 64, 8, is_signed), ROWS(name##WD, widen, 32, 16, is_signed), \
      ROWS(name##WQ, widen, 64, 16, is_signed), ROWS(name##DQ, widen, 64, 32, is_signed)
#define INTERLEAVINGS(letter, half)                                                              \
  ROWS(PUNPCK##letter##BW, interleave, half, 8), ROWS(PUNPCK##letter##WD, interleave, half, 16), \
      ROWS(PUNPCK##letter##DQ, interleave, half, 32),                                            \
      ROWS(PUNPCK##letter##QDQ, interleave, half, 64),                                           \
      ROWS(UNPCK##letter##PS, interleave, half, 32), ROWS(UNPCK##letter##PD, interleave, half, 64)
#define ONE_LANE(letter, width)                                                  \
  ROWS(PINSR##letter, insert, 1, width), ROWS(PEXTR##letter, extract, 1, width), \
      ROW(VPBROADCAST##letter, broadcast, 1, width)
#define HALVES(letter)                                                                  \
  ROW(VINSERT##letter##128, insert, 2, 64), ROW(VEXTRACT##letter##128, extract, 2, 64), \
      ROW(VBROADCAST##letter##128, broadcast, 2, 64), ROW(VPERM2##letter##128, permute_halves)
#define GATHERS(letter, index)                                                              \
  ROW(VPGATHER##letter##D, gather, index, 32), ROW(VPGATHER##letter##Q, gather, index, 64), \
      ROW(VGATHER##letter##PS, gather, index, 32), ROW(VGATHER##letter##PD, gather, index, 64)

MEANINGS(shuffle_meanings) = {
    ROWS(MOVAPS, move),
    ROWS(MOVAPD, move),
    ROWS(MOVUPS, move),
    ROWS(MOVUPD, move),
    ROWS(MOVDQA, move),
    ROWS(MOVDQU, move),
    ROWS(LDDQU, move),
    ROWS(MOVNTPS, move),
    ROWS(MOVNTPD, move),
    ROWS(MOVNTDQ, move),
    ROWS(MOVNTDQA, move),
    ROWS(MOVD, move_and_clear, .width = 32),
    ROWS(MOVQ, move_and_clear, .width = 64),
    ROWS(MOVSS, move_scalar, LOW, 32),
    ROWS(MOVSD, move_scalar, LOW, 64),
    ROWS(MOVLPS, merge, LOW, 64),
    ROWS(MOVLPD, merge, LOW, 64),
    ROWS(MOVHPS, merge, HIGH, 64),
    ROWS(MOVHPD, merge, HIGH, 64),
    ROWS(MOVLHPS, merge, HIGH, 64),
    ROWS(MOVHLPS, merge, LOW, 64, HIGH),
    ROWS(MOVDDUP, duplicate, LOW, 64),
    ROWS(MOVSLDUP, duplicate, LOW, 32),
    ROWS(MOVSHDUP, duplicate, HIGH, 32),
    ROW(VBROADCASTSS, broadcast, 1, 32),
    ROW(VBROADCASTSD, broadcast, 1, 64),
    ROW(VZEROALL, clear_all, 0),
    ROW(VZEROUPPER, clear_all, 2),

    WIDENINGS(PMOVZX, false),
    WIDENINGS(PMOVSX, true),
    INTERLEAVINGS(L, LOW),
    INTERLEAVINGS(H, HIGH),
    ROWS(PACKSSWB, pack, true, 16),
    ROWS(PACKSSDW, pack, true, 32),
    ROWS(PACKUSWB, pack, false, 16),
    ROWS(PACKUSDW, pack, false, 32),

    ROWS(PSHUFD, shuffle, 0, 32),
    ROWS(SHUFPS, shuffle, 1, 32),
    ROWS(SHUFPD, shuffle, 1, 64, 1),
    ROW(VPERMQ, shuffle, 0, 64),
    ROW(VPERMPD, shuffle, 0, 64),
    ROWS(PSHUFLW, shuffle_half, LOW),
    ROWS(PSHUFHW, shuffle_half, HIGH),
    ROWS(PSHUFB, permute, 0, 8),
    ROW(VPERMILPS, permute, 0, 32),
    ROW(VPERMILPD, permute, 0, 64, 1),
    ROW(VPERMD, permute, 1, 32),
    ROW(VPERMPS, permute, 1, 32),
    ROWS(PALIGNR, align),
    ROWS(PSLLDQ, shift_bytes, HIGH),
    ROWS(PSRLDQ, shift_bytes, LOW),

    ROWS(PBLENDW, blend, .width = 16),
    ROW(VPBLENDD, blend, .width = 32),
    ROWS(BLENDPS, blend, .width = 32),
    ROWS(BLENDPD, blend, .width = 64),
    ROWS(PBLENDVB, blend_by_signs, .width = 8),
    ROWS(BLENDVPS, blend_by_signs, .width = 32),
    ROWS(BLENDVPD, blend_by_signs, .width = 64),

    ONE_LANE(B, 8),
    ONE_LANE(W, 16),
    ONE_LANE(D, 32),
    ONE_LANE(Q, 64),
    HALVES(I),
    HALVES(F),
    ROWS(EXTRACTPS, extract, 1, 32),
    ROWS(INSERTPS, insert_single),
    ROWS(PMOVMSKB, collect_signs, .width = 8),
    ROWS(MOVMSKPS, collect_signs, .width = 32),
    ROWS(MOVMSKPD, collect_signs, .width = 64),

    ROWS(MASKMOVDQU, store_masked_bytes),
    ROW(VMASKMOVPS, move_masked, .width = 32),
    ROW(VMASKMOVPD, move_masked, .width = 64),
    ROW(VPMASKMOVD, move_masked, .width = 32),
    ROW(VPMASKMOVQ, move_masked, .width = 64),
    GATHERS(D, 32),
    GATHERS(Q, 64),
};
