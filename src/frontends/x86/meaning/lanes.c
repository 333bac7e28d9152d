// Vector operands, as lanes of any width.
#include "frontends/x86/meaning/lifter.h"

unsigned operand_count(const struct lifter *lifter) {
  unsigned count = lifter->instruction.operand_count_visible;
  while (count && lifter->operands[count - 1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    count--;
  return count;
}

unsigned vector_register(ZydisRegister name) { return (unsigned)ZydisRegisterGetId(name); }

static unsigned register_bits(const ZydisDecodedOperand *of) {
  if (of->type != ZYDIS_OPERAND_TYPE_REGISTER)
    return 0;
  ZydisRegisterClass class = ZydisRegisterGetClass(of->reg.value);
  return class == ZYDIS_REGCLASS_YMM ? 256 : class == ZYDIS_REGCLASS_XMM ? 128 : 0;
}

unsigned vector_bits(const struct lifter *lifter) {
  for (unsigned i = 0; i < lifter->instruction.operand_count_visible; i++)
    if (register_bits(&lifter->operands[i]) == 256 || lifter->operands[i].size == 256)
      return 256;
  return 128;
}

static bool is_unaligned_move(const struct lifter *lifter) {
  switch (lifter->instruction.mnemonic) {
  case ZYDIS_MNEMONIC_MOVUPS:
  case ZYDIS_MNEMONIC_MOVUPD:
  case ZYDIS_MNEMONIC_MOVDQU:
  case ZYDIS_MNEMONIC_LDDQU:
  case ZYDIS_MNEMONIC_PCMPESTRI:
  case ZYDIS_MNEMONIC_PCMPESTRM:
  case ZYDIS_MNEMONIC_PCMPISTRI:
  case ZYDIS_MNEMONIC_PCMPISTRM: return true;
  default: return false;
  }
}

// Only an aligned vector is sure not to cross a page, so only that may be read past an object's
// end.
static ref vector_address(struct lifter *lifter, unsigned number, unsigned *flags) {
  unsigned bytes = lifter->operands[number].size / 8;
  ref address = operand_address(lifter, number, 0);
  const struct node *node = node_at(lifter->graph, address);
  bool is_aligned = is_vex(lifter)
                        ? lifter->instruction.meta.exception_class == ZYDIS_EXCEPTION_CLASS_AVX1
                        : bytes == 16 && !is_unaligned_move(lifter);
  *flags = is_aligned ? NODE_OVERREADS : 0;
  if (is_aligned && node->kind != NODE_FRAME && (node->kind != NODE_ADDRESS || node->value % bytes))
    lifter_check(lifter, CHECK_ALIGNED_VECTOR, WITH(ULT, WITH(AND, address, bytes - 1), 1));
  return address;
}

static void cut(struct lifter *lifter, struct lanes *lanes, ref word, unsigned width) {
  for (unsigned low = 0; low + width <= WIDTH(word); low += width)
    lanes->at[lanes->count++] = EXTRACT(word, low, width);
}

struct lanes read_lanes(struct lifter *lifter, unsigned number, unsigned width) {
  const ZydisDecodedOperand *of = &lifter->operands[number];
  struct lanes lanes = {0};
  for (unsigned word = 0; word < register_bits(of) / 64; word++)
    cut(lifter, &lanes, get_part(lifter, vector_word(vector_register(of->reg.value), word)), width);
  if (lanes.count)
    return lanes;
  if (of->type == ZYDIS_OPERAND_TYPE_REGISTER) {
    cut(lifter, &lanes, get_part(lifter, general_register(of->reg.value)), width);
    return lanes;
  }
  unsigned flags, step = (unsigned)min_u64(width == 32 ? 32 : 64, of->size);
  ref address = vector_address(lifter, number, &flags);
  for (unsigned low = 0; low < of->size; low += step)
    cut(lifter, &lanes, load_from(lifter, step, WITH(ADD, address, low / 8), flags), width);
  return lanes;
}

struct lanes first_source(struct lifter *lifter, unsigned width) {
  return read_lanes(lifter, operand_count(lifter) - 2, width);
}

struct lanes last_source(struct lifter *lifter, unsigned width) {
  return read_lanes(lifter, operand_count(lifter) - 1, width);
}

struct lanes pair_members(struct lifter *lifter, unsigned width, unsigned member) {
  struct lanes a = first_source(lifter, width), b = last_source(lifter, width);
  struct lanes members = {.count = a.count};
  unsigned half = 64 / width;
  for (unsigned i = 0; i < a.count; i++)
    members.at[i] = (i / half % 2 ? &b : &a)->at[i / (2 * half) * 2 * half + i % half * 2 + member];
  return members;
}

ref join_lanes(struct lifter *lifter, const ref *lanes, unsigned count) {
  if (count == 1)
    return *lanes;
  ref low = join_lanes(lifter, lanes, count / 2);
  return CONCAT(join_lanes(lifter, lanes + count / 2, count - count / 2), low);
}

// Zeros, past the last lane.
static ref word_of(struct lifter *lifter, const struct lanes *lanes, unsigned word) {
  unsigned each = 64 / WIDTH(lanes->at[0]), first = word * each;
  return first < lanes->count
             ? join_lanes(lifter, lanes->at + first, (unsigned)min_u64(each, lanes->count - first))
             : NUMBER(64, 0);
}

void set_vector(struct lifter *lifter, unsigned vector, const struct lanes *lanes) {
  for (unsigned word = 0; word < (is_vex(lifter) ? 4 : 2); word++)
    set_part(lifter, vector_word(vector, word), ZERO_EXTEND(word_of(lifter, lanes, word), 64));
}

void write_lanes(struct lifter *lifter, unsigned number, const struct lanes *lanes) {
  const ZydisDecodedOperand *of = &lifter->operands[number];
  if (register_bits(of)) {
    set_vector(lifter, vector_register(of->reg.value), lanes);
  } else if (of->type == ZYDIS_OPERAND_TYPE_REGISTER) {
    set_general(lifter, general_register(of->reg.value),
                ZERO_EXTEND(word_of(lifter, lanes, 0), 64));
  } else {
    unsigned flags;
    ref address = vector_address(lifter, number, &flags);
    for (unsigned low = 0; low < of->size; low += 64)
      store_to(lifter, WITH(ADD, address, low / 8),
               EXTRACT(word_of(lifter, lanes, low / 64), 0, min_u64(of->size, 64)), 0);
  }
}

// The value has a sign.
ref saturate(struct lifter *lifter, ref value, unsigned width, bool is_signed) {
  ref most = NUMBER(WIDTH(value), width_mask(width - is_signed));
  ref least = is_signed ? NOT(most) : NUMBER(WIDTH(value), 0);
  ref below_most = SELECT(APPLY(SLT, most, value), most, value);
  return EXTRACT(SELECT(APPLY(SLT, value, least), least, below_most), 0, width);
}
