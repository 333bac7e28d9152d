// Lowers the arithmetic of addresses, with its checks.
//
// An index into an array member or a row is checked at once if the element is only accessed. A
// pointer that goes further is limited to that array, and the engine checks each access through it.
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"
#include "frontends/llvm/lower/subobjects.h"
#include "ir/checks.h"

static operand index_pointer(struct builder *builder, operand pointer, operand index,
                             unsigned index_width, uint64_t scale, uint8_t flags) {
  unsigned width = builder->unit->pointer_width;
  if (index_width > width || scale > INT32_MAX) {
    index = emit_with(&builder->emitter, OP_MUL, width,
                      emit_resize(&builder->emitter, index, index_width, width, true), scale);
    index_width = width;
    scale = 1;
  }
  return emit_compute(&builder->emitter, (struct instruction){.op = OP_INDEX,
                                                              .flags = flags,
                                                              .width = (uint16_t)width,
                                                              .extra = (uint16_t)index_width,
                                                              .a = pointer,
                                                              .b = index,
                                                              .c = (uint32_t)scale});
}

static operand add_offset(struct builder *builder, operand pointer, uint64_t offset,
                          uint8_t flags) {
  unsigned width = builder->unit->pointer_width;
  return index_pointer(builder, pointer, program_integer(builder->program, width, offset), width, 1,
                       flags);
}

operand offset_pointer(struct builder *builder, operand pointer, uint64_t offset) {
  return add_offset(builder, pointer, offset, 0);
}

operand limit_pointer(struct builder *builder, operand pointer, struct subobject array) {
  unsigned width = builder->unit->pointer_width;
  return emit_compute(
      &builder->emitter,
      (struct instruction){.op = OP_NARROW,
                           .width = (uint16_t)width,
                           .a = pointer,
                           .b = program_integer(builder->program, width, array.size),
                           .c = array.is_row,
                           .extra = array.tail});
}

static void check_below(struct builder *builder, enum check check, operand index, unsigned width,
                        uint64_t count) {
  // A negative index is above every count, if the count is positive at the index's own width.
  count = min_u64(count, UINT64_C(1) << ((min_u64(width, 64) - 1) & 63));
  emit_check(builder, check, width, index, program_integer(builder->program, width, count));
}

static enum check index_check(struct subobject array) {
  return array.is_row ? CHECK_ROW_INDEX : CHECK_MEMBER_INDEX;
}

static uint8_t wrap_flags(const struct builder *builder) {
  LLVMValueRef address = builder->current;
  if (!checks_language(builder) || !LLVMIsInBounds(address))
    return 0;
  return FLAG_CHECKED | FLAG_POISON | (source_mark_is_on(address, MARK_ADDS) ? FLAG_ADDS : 0) |
         (source_mark_is_on(address, MARK_SUBTRACTS) ? FLAG_SUBTRACTS : 0);
}

static bool is_byte_access(LLVMValueRef address) {
  return is_only_accessed(address) &&
         !LLVMIsAGetElementPtrInst(LLVMGetUser(LLVMGetFirstUse(address)));
}

// container_of moves a pointer to a member back by some bytes, which may be none.
static bool may_lead_to_container(const struct builder *builder) {
  LLVMValueRef address = builder->current, offset = LLVMGetOperand(address, 1);
  if (!checks_language(builder) || LLVMGetNumOperands(address) != 2 ||
      type_size(builder->unit, LLVMGetGEPSourceElementType(address)) != 1 ||
      input_width(builder, 1) != builder->unit->pointer_width || is_byte_access(address) ||
      name_starts_with(address, "incdec.") ||
      (name_starts_with(address, "arrayidx") && LLVMIsNull(offset)))
    return false;
  if (LLVMIsAConstantInt(offset))
    return LLVMConstIntGetSExtValue(offset) <= 0;
  return LLVMGetInstructionOpcode(offset) == LLVMSub && LLVMIsNull(LLVMGetOperand(offset, 0));
}

// An index, with an extension that was just made of it taken off. A negative one that was then made
// unsigned stays wide, since it wraps.
static operand narrow_index(struct builder *builder, unsigned position, uint32_t lane,
                            unsigned *width) {
  const struct instruction *producer =
      producer_of(builder, LLVMGetOperand(builder->current, position));
  *width = input_width(builder, position);
  if (!producer || producer->op != OP_SIGN_EXTEND || *width > builder->unit->pointer_width ||
      type_lanes(LLVMTypeOf(builder->current)) > 1 || wrap_flags(builder) & FLAG_ADDS)
    return input(builder, position, lane);
  *width = producer->extra;
  return retract(builder).a;
}

// Returns the pointer to go on from.
static operand check_element(struct builder *builder, struct subobject array, operand pointer,
                             operand index, unsigned width) {
  LLVMValueRef address = builder->current;
  if (!is_only_accessed(address))
    return limit_pointer(builder, pointer, array);
  uint64_t count =
      array.size / type_size(builder->unit, type_element(LLVMGetGEPSourceElementType(address), 0));
  if (!array.tail) {
    check_below(builder, index_check(array), index, width, count);
    return pointer;
  }
  LLVMValueRef written = LLVMGetOperand(address, 2);
  if (LLVMIsAConstantInt(written) && LLVMConstIntGetZExtValue(written) < count)
    return pointer;
  if (!LLVMIsAZExtInst(written))
    check_below(builder, CHECK_NEGATIVE_INDEX, index, width, UINT64_MAX);
  return limit_pointer(builder, pointer, array);
}

// Adds the indices that vary to the pointer, and the constant ones to `offset`.
static operand add_indices(struct builder *builder, operand pointer, uint32_t lane, operand last,
                           unsigned last_width, uint64_t *offset, uint8_t *flags) {
  struct unit *unit = builder->unit;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(builder->current);
  unsigned count = (unsigned)LLVMGetNumOperands(builder->current);
  for (unsigned i = 1; i < count; i++) {
    operand index = i == count - 1 ? last : input(builder, i, lane);
    unsigned width = i == count - 1 ? last_width : input_width(builder, i);
    struct value known =
        builder->program->constants.at[operand_is_constant(index) ? operand_index(index) : 0];
    if (operand_is_constant(index) && !known.tag) {
      uint64_t number = (uint64_t)word_signed(known.bits, width);
      if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind && checks_language(builder))
        *flags |= FLAG_FIELD;
      *offset += i == 1 ? number * type_size(unit, type) : type_element_offset(unit, type, number);
      type = i == 1 ? type : type_element(type, number);
      continue;
    }
    type = i == 1 ? type : type_element(type, 0);
    pointer =
        index_pointer(builder, pointer, index, width, type_size(unit, type), *flags & ~FLAG_FIELD);
  }
  return pointer;
}

static operand address_lane(struct builder *builder, uint32_t lane) {
  LLVMValueRef address = builder->current;
  struct subobject array = subobject_indexed(builder, address);
  bool is_checked = array.size && !array.tail && is_only_accessed(address);
  bool retreats = may_lead_to_container(builder);
  uint8_t flags = is_checked ? 0 : wrap_flags(builder) | (retreats ? FLAG_RETREATS : 0);
  unsigned count = (unsigned)LLVMGetNumOperands(address), last_width = 0;
  operand last = count > 1 ? narrow_index(builder, count - 1, lane, &last_width) : 0;
  operand start = input(builder, 0, lane);
  uint64_t offset = 0, length = retreats ? 0 : subobject_stray_length(builder, address);
  if (length)
    check_below(builder, CHECK_STRAY_POINTER, last, last_width, length + 1);
  operand pointer = array.size ? check_element(builder, array, start, last, last_width) : start;
  pointer = add_indices(builder, pointer, lane, last, last_width, &offset, &flags);
  if (retreats && !offset && pointer == start)
    return limit_pointer(builder, pointer, (struct subobject){0});
  if (offset || pointer == start)
    pointer = add_offset(builder, pointer, offset, flags);
  array = subobject_addressed(builder, address);
  return array.size ? limit_pointer(builder, pointer, array) : pointer;
}

void lower_address(struct builder *builder) { finish_lanes(builder, address_lane); }

// The size of the struct that an argument of the current call shows itself to point to; else 0.
static uint64_t pointed_struct_size(struct builder *builder, unsigned position) {
  LLVMValueRef pointer = LLVMGetOperand(builder->current, position);
  LLVMValueRef load = LLVMIsALoadInst(pointer);
  uint64_t variable = load ? map_get(&builder->variables, (uintptr_t)LLVMGetOperand(load, 0)) : 0;
  uint64_t size = variable ? debug_target_struct_size(builder->unit, (LLVMMetadataRef)variable) : 0;
  // An assignment of structs states their alignment, where a copy of bytes has none.
  LLVMValueRef other = LLVMIsAAllocaInst(LLVMGetOperand(builder->current, !position));
  LLVMAttributeRef align = attribute_of(builder->current, position, "align");
  if (size || !(load || LLVMIsACallInst(pointer)) || !other || !align ||
      LLVMGetEnumAttributeValue(align) == 1 ||
      LLVMGetTypeKind(LLVMGetAllocatedType(other)) != LLVMStructTypeKind)
    return size;
  return type_size(builder->unit, LLVMGetAllocatedType(other));
}

// A pointer to a struct may have been cast from one to its first member. To copy or fill the struct
// is then as to take a field at its last byte.
operand block_pointer(struct builder *builder, unsigned position) {
  LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(builder->current, 2));
  operand pointer = input(builder, position, 0);
  uint64_t size = length && checks_language(builder) ? pointed_struct_size(builder, position) : 0;
  if (!size || size != LLVMConstIntGetZExtValue(length))
    return pointer;
  return offset_pointer(builder, add_offset(builder, pointer, size - 1, FLAG_FIELD), 1 - size);
}

operand limit_constant(struct builder *builder, LLVMValueRef constant, operand pointer) {
  struct constant_subobject found = subobject_of_constant(builder, constant);
  if (!found.array.size)
    return pointer;
  if (found.is_accessed) {
    if (found.index >= found.count)
      check_below(builder, index_check(found.array),
                  program_integer(builder->program, 64, found.index), 64, found.count);
    return pointer;
  }
  struct value start = builder->program->constants.at[operand_index(pointer)];
  start.bits = (start.bits - found.offset) & width_mask(builder->unit->pointer_width);
  pointer = limit_pointer(builder, program_constant(builder->program, start), found.array);
  return found.offset ? offset_pointer(builder, pointer, found.offset) : pointer;
}
