// Lowers allocas, addresses, loads and stores.
#include "front/llvm/builder.h"
#include "front/llvm/inlining.h"

operand load_at(struct builder *builder, unsigned width, operand pointer, int64_t offset) {
  return compute(builder,
                 (struct instruction){
                     .op = OP_LOAD, .width = (uint16_t)width, .a = pointer, .c = (uint32_t)offset});
}

void store_at(struct builder *builder, unsigned width, operand pointer, int64_t offset,
              operand value) {
  emit(builder, (struct instruction){.op = OP_STORE,
                                     .width = (uint16_t)width,
                                     .a = pointer,
                                     .b = value,
                                     .c = (uint32_t)offset});
}

static unsigned packed_width(const struct leaves *leaves) {
  return leaves->count * leaves->at[0].width;
}

void store_value(struct builder *builder, LLVMValueRef value, operand pointer, int64_t offset) {
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(value));
  if (leaves->bit_packed) {
    store_at(builder, packed_width(leaves), pointer, offset, pack_lanes(builder, value));
    return;
  }
  for (uint32_t i = 0; i < leaves->count; i++)
    store_at(builder, leaves->at[i].width, pointer, offset + (int64_t)leaves->at[i].offset,
             use(builder, value, i));
}

static void finish_loaded(struct builder *builder, operand pointer, int64_t offset) {
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(builder->current));
  if (leaves->bit_packed) {
    finish_unpacked(builder, load_at(builder, packed_width(leaves), pointer, offset));
    return;
  }
  for (uint32_t i = 0; i < leaves->count; i++)
    finish(builder, i,
           load_at(builder, leaves->at[i].width, pointer, offset + (int64_t)leaves->at[i].offset));
}

static operand index_pointer(struct builder *builder, operand pointer, operand index,
                             unsigned index_width, uint64_t scale) {
  unsigned width = builder->unit->pointer_width;
  if (index_width > width || scale > INT32_MAX) {
    index = binary_constant(builder, OP_MUL, width,
                            resize(builder, index, index_width, width, true), scale);
    index_width = width;
    scale = 1;
  }
  return compute(builder, (struct instruction){.op = OP_INDEX,
                                               .width = (uint16_t)width,
                                               .extra = (uint16_t)index_width,
                                               .a = pointer,
                                               .b = index,
                                               .c = (uint32_t)scale});
}

operand offset_pointer(struct builder *builder, operand pointer, uint64_t offset) {
  unsigned width = builder->unit->pointer_width;
  return index_pointer(builder, pointer, constant_integer(builder->unit, width, offset), width, 1);
}

static operand address_lane(struct builder *builder, uint32_t lane) {
  struct unit *unit = builder->unit;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(builder->current);
  operand pointer = input(builder, 0, lane);
  uint64_t offset = 0;
  bool indexed = false;
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(builder->current); i++) {
    operand index = input(builder, i, lane);
    unsigned width = input_width(builder, i);
    struct value known =
        builder->program->constants.at[operand_is_constant(index) ? operand_index(index) : 0];
    if (operand_is_constant(index) && !known.tag) {
      uint64_t number = (uint64_t)word_signed(known.bits, width);
      offset += i == 1 ? number * type_size(unit, type) : type_element_offset(unit, type, number);
      type = i == 1 ? type : type_element(type, number);
      continue;
    }
    type = i == 1 ? type : type_element(type, 0);
    const struct instruction *producer = producer_of(builder, LLVMGetOperand(builder->current, i));
    if (producer && producer->op == OP_SIGN_EXTEND && width <= unit->pointer_width &&
        type_lanes(LLVMTypeOf(builder->current)) == 1) {
      width = producer->extra;
      index = retract(builder).a;
    }
    pointer = index_pointer(builder, pointer, index, width, type_size(unit, type));
    indexed = true;
  }
  return offset || !indexed ? offset_pointer(builder, pointer, offset) : pointer;
}

// The pointer of a scalar load or store, with a constant that was just added to it taken off.
static operand split_address(struct builder *builder, LLVMValueRef pointer, LLVMValueRef moved,
                             int64_t *offset) {
  const struct instruction *producer = producer_of(builder, pointer);
  *offset = 0;
  if (producer && producer->op == OP_INDEX && producer->c == 1 &&
      operand_is_constant(producer->b) &&
      type_leaves(builder->unit, LLVMTypeOf(moved))->count == 1) {
    struct value added = builder->program->constants.at[operand_index(producer->b)];
    if (!added.tag && added.bits <= INT32_MAX && producer->extra == producer->width) {
      *offset = (int64_t)added.bits;
      return retract(builder).a;
    }
  }
  return use(builder, pointer, 0);
}

static struct value_info *variable_at(struct builder *builder, LLVMValueRef pointer) {
  return LLVMIsAAllocaInst(pointer) && info_of(builder, pointer)->is_variable
             ? info_of(builder, pointer)
             : NULL;
}

static void lower_load(struct builder *builder) {
  LLVMValueRef pointer = LLVMGetOperand(builder->current, 0);
  struct value_info *variable = variable_at(builder, pointer);
  struct value_info *loaded = info_of(builder, builder->current);
  if (!variable) {
    int64_t offset;
    operand base = split_address(builder, pointer, builder->current, &offset);
    finish_loaded(builder, base, offset);
    mark_if_atomic(builder);
  } else if (loaded->is_alias) {
    loaded->assigned = true;
    loaded->first = variable->first;
  } else {
    finish(builder, 0, variable->first);
  }
}

static void lower_store(struct builder *builder) {
  LLVMValueRef value = LLVMGetOperand(builder->current, 0);
  LLVMValueRef pointer = LLVMGetOperand(builder->current, 1);
  struct value_info *variable = variable_at(builder, pointer);
  struct instruction *producer = producer_of(builder, value);
  if (!variable) {
    int64_t offset;
    operand base = split_address(builder, pointer, value, &offset);
    store_value(builder, value, base, offset);
    mark_if_atomic(builder);
  } else if (producer &&
             builder->program->locations.at[VECTOR_LAST(builder->program->code_locations)].line ==
                 builder->program->locations.at[builder->location].line) {
    producer->result = variable->first;
    builder->produced = NULL;
  } else {
    emit(builder, (struct instruction){.op = OP_MOVE,
                                       .width = (uint16_t)input_width(builder, 0),
                                       .result = variable->first,
                                       .a = use(builder, value, 0)});
  }
}

operand stack_object(struct builder *builder, operand size, uint64_t alignment, struct site site) {
  return compute(builder, (struct instruction){.op = OP_ALLOCA,
                                               .width = (uint16_t)builder->unit->pointer_width,
                                               .a = size,
                                               .b = symbol_site(builder->unit, site),
                                               .c = (uint32_t)max_u64(alignment, 1)});
}

static void unset_variable(struct builder *builder, LLVMValueRef alloca) {
  struct unit *unit = builder->unit;
  unsigned width = type_width(unit, LLVMGetAllocatedType(alloca));
  emit(builder,
       (struct instruction){.op = OP_MOVE,
                            .width = (uint16_t)width,
                            .result = info_of(builder, alloca)->first,
                            .a = constant_operand(unit, value_unset(unit->program->terms, width))});
}

static void lower_alloca(struct builder *builder) {
  struct unit *unit = builder->unit;
  LLVMValueRef alloca = builder->current, count = LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
  LLVMTypeRef type = LLVMGetAllocatedType(alloca);
  struct value_info *variable = variable_at(builder, alloca);
  if (variable) {
    variable->assigned = true;
    variable->first = new_registers(builder, 1);
    if (!variable->starts_set)
      unset_variable(builder, alloca);
    return;
  }
  unsigned width = unit->pointer_width;
  operand size =
      count ? constant_integer(unit, width, LLVMConstIntGetZExtValue(count) * type_size(unit, type))
            : binary_constant(
                  builder, OP_MUL, width,
                  resize(builder, input(builder, 0, 0), input_width(builder, 0), width, false),
                  type_size(unit, type));
  LLVMMetadataRef described = (LLVMMetadataRef)map_get(&builder->variables, (uintptr_t)alloca);
  struct site site = {.name = "", .layout = "", .location = builder->location};
  if (described)
    site = debug_variable_site(unit, described,
                               builder->program->locations.at[builder->location].function);
  finish(builder, 0, stack_object(builder, size, LLVMGetAlignment(alloca), site));
}

// The alloca whose scope the current instruction marks, or NULL if marks are to be ignored: an
// optimiser may move a load out of its variable's scope, and longjmp may come back into one.
static LLVMValueRef scoped_alloca(const struct builder *builder) {
  return builder->in_runtime || builder->optimised || builder->returns_twice
             ? NULL
             : LLVMIsAAllocaInst(lifetime_subject(builder->current));
}

// Whether the rest of the current block stores to the variable before it loads from it.
static bool is_stored_first(const struct builder *builder, LLVMValueRef alloca) {
  for (LLVMValueRef at = builder->current; at; at = LLVMGetNextInstruction(at)) {
    bool stores = LLVMIsAStoreInst(at);
    if ((stores || LLVMIsALoadInst(at)) && LLVMGetOperand(at, stores) == alloca)
      return stores;
  }
  return false;
}

// Each time round a loop, a variable that is declared in it starts unset again.
void lower_scope_start(struct builder *builder) {
  LLVMValueRef alloca = scoped_alloca(builder);
  if (!alloca || (!LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(builder->current)) &&
                  !inlining_owns(alloca)))
    return;
  if (!variable_at(builder, alloca))
    emit(builder, (struct instruction){.op = OP_SCOPE, .a = use(builder, alloca, 0), .c = 1});
  else if (!is_stored_first(builder, alloca))
    unset_variable(builder, alloca);
}

// Whether the function returns before it can touch memory again.
static bool is_about_to_return(struct builder *builder) {
  LLVMValueRef at = builder->current;
  while (calls_named(at, "llvm.lifetime.end") ||
         (LLVMIsALoadInst(at) && variable_at(builder, LLVMGetOperand(at, 0))))
    at = LLVMGetNextInstruction(at);
  return LLVMIsAReturnInst(at);
}

void lower_scope_end(struct builder *builder) {
  LLVMValueRef alloca = scoped_alloca(builder);
  if (alloca && !variable_at(builder, alloca) && !is_about_to_return(builder))
    emit(builder, (struct instruction){.op = OP_SCOPE, .a = use(builder, alloca, 0)});
}

bool lower_memory(struct builder *builder) {
  switch (LLVMGetInstructionOpcode(builder->current)) {
  case LLVMAlloca: lower_alloca(builder); return true;
  case LLVMGetElementPtr: finish_lanes(builder, address_lane); return true;
  case LLVMLoad: lower_load(builder); return true;
  case LLVMStore: lower_store(builder); return true;
  case LLVMVAArg: finish_loaded(builder, next_variadic_address(builder), 0); return true;
  default: return lower_atomic(builder);
  }
}
