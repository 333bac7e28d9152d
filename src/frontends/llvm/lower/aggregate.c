// Lowers the instructions that rearrange the leaves of vectors, structs and arrays.
#include "frontends/llvm/lower/builder.h"

static LLVMValueRef operand_at(const struct builder *builder, unsigned position) {
  return LLVMGetOperand(builder->current, position);
}

// Joins `count` lanes from `first` on.
static operand pack_range(struct builder *builder, LLVMValueRef value, uint32_t first,
                          uint32_t count) {
  unsigned lane_width = type_width(builder->unit, LLVMTypeOf(value)), width = lane_width * count;
  if (width > TERM_MAX_WIDTH / 2) {
    unit_unsupported(builder->unit, "a vector of %u bits", width);
    return 0;
  }
  operand packed =
      emit_resize(&builder->emitter, use(builder, value, first), lane_width, width, false);
  for (uint32_t i = 1; i < count; i++) {
    operand part =
        emit_resize(&builder->emitter, use(builder, value, first + i), lane_width, width, false);
    part = emit_with(&builder->emitter, OP_SHL, width, part, (uint64_t)i * lane_width);
    packed = emit_binary(&builder->emitter, OP_OR, width, packed, part);
  }
  return packed;
}

operand pack_lanes(struct builder *builder, LLVMValueRef value) {
  return pack_range(builder, value, 0, type_lanes(LLVMTypeOf(value)));
}

static operand slice(struct builder *builder, operand whole, unsigned from, unsigned low,
                     unsigned width) {
  return emit_resize(&builder->emitter,
                     low ? emit_with(&builder->emitter, OP_LSHR, from, whole, low) : whole, from,
                     width, false);
}

void finish_unpacked(struct builder *builder, operand packed) {
  LLVMTypeRef type = LLVMTypeOf(builder->current);
  unsigned width = type_width(builder->unit, type), lanes = type_lanes(type);
  for (uint32_t lane = 0; lane < lanes; lane++)
    finish(builder, lane, slice(builder, packed, width * lanes, lane * width, width));
}

// Only the lanes that overlap this one are joined, which mostly keeps the work within a word.
static operand bitcast_lane(struct builder *builder, uint32_t lane) {
  unsigned from = input_width(builder, 0),
           to = type_width(builder->unit, LLVMTypeOf(builder->current));
  if (!from) {
    unit_unsupported(builder->unit, "an MMX value");
    return 0;
  }
  uint32_t first = lane * to / from, count = ((lane + 1) * to - 1) / from + 1 - first;
  operand packed = pack_range(builder, operand_at(builder, 0), first, count);
  return slice(builder, packed, count * from, lane * to - first * from, to);
}

// Whether the index in an operand is `lane`; a constant, if the index is one.
static operand index_is(struct builder *builder, unsigned position, uint32_t lane) {
  LLVMValueRef index = LLVMIsAConstantInt(operand_at(builder, position));
  if (index)
    return program_integer(builder->program, 1, LLVMConstIntGetZExtValue(index) == lane);
  return emit_with(&builder->emitter, OP_EQ, input_width(builder, position),
                   input(builder, position, 0), lane);
}

static operand pick(struct builder *builder, operand condition, operand a, operand b) {
  if (operand_is_constant(condition))
    return builder->program->constants.at[operand_index(condition)].bits ? a : b;
  return emit_select(&builder->emitter, input_width(builder, 0), condition, a, b);
}

static operand extract_element(struct builder *builder, uint32_t unused) {
  (void)unused;
  operand result = program_constant(builder->program,
                                    value_unset(builder->program->terms, input_width(builder, 0)));
  for (uint32_t lane = 0; lane < type_lanes(LLVMTypeOf(operand_at(builder, 0))); lane++)
    result = pick(builder, index_is(builder, 1, lane), input(builder, 0, lane), result);
  return result;
}

static operand insert_element_lane(struct builder *builder, uint32_t lane) {
  operand here = index_is(builder, 2, lane);
  return pick(builder, here, input(builder, 1, 0), input(builder, 0, lane));
}

static operand shuffle_lane(struct builder *builder, uint32_t lane) {
  int source = LLVMGetMaskValue(builder->current, lane);
  uint32_t lanes = type_lanes(LLVMTypeOf(operand_at(builder, 0)));
  if (source == LLVMGetUndefMaskElem())
    return program_constant(builder->program,
                            value_unset(builder->program->terms, input_width(builder, 0)));
  return input(builder, (uint32_t)source / lanes, (uint32_t)source % lanes);
}

// The first leaf of the member that an extractvalue or insertvalue names.
static uint32_t member_leaf(struct builder *builder) {
  LLVMTypeRef type = LLVMTypeOf(operand_at(builder, 0));
  const unsigned *indices = LLVMGetIndices(builder->current);
  uint32_t leaf = 0;
  for (unsigned depth = 0; depth < LLVMGetNumIndices(builder->current); depth++) {
    for (unsigned i = 0; i < indices[depth]; i++)
      leaf += type_leaves(builder->unit, type_element(type, i))->count;
    type = type_element(type, indices[depth]);
  }
  return leaf;
}

static operand extract_value_leaf(struct builder *builder, uint32_t leaf) {
  return input(builder, 0, member_leaf(builder) + leaf);
}

static operand insert_value_leaf(struct builder *builder, uint32_t leaf) {
  uint32_t inside = leaf - member_leaf(builder);
  return inside < type_leaves(builder->unit, LLVMTypeOf(operand_at(builder, 1)))->count
             ? input(builder, 1, inside)
             : input(builder, 0, leaf);
}

bool lower_aggregate(struct builder *builder) {
  switch (LLVMGetInstructionOpcode(builder->current)) {
  case LLVMBitCast: finish_lanes(builder, bitcast_lane); return true;
  case LLVMExtractElement: finish_lanes(builder, extract_element); return true;
  case LLVMInsertElement: finish_lanes(builder, insert_element_lane); return true;
  case LLVMShuffleVector: finish_lanes(builder, shuffle_lane); return true;
  case LLVMExtractValue: finish_lanes(builder, extract_value_leaf); return true;
  case LLVMInsertValue: finish_lanes(builder, insert_value_leaf); return true;
  default: return false;
  }
}
