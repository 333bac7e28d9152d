// Lowers allocas, loads and stores.
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"
#include "frontends/llvm/lower/subobjects.h"

operand load_at(struct builder *builder, unsigned width, operand pointer, int64_t offset) {
  return emit_compute(&builder->emitter, (struct instruction){.op = OP_LOAD,
                                                              .width = (uint16_t)width,
                                                              .a = pointer,
                                                              .c = (uint32_t)offset});
}

void store_at(struct builder *builder, unsigned width, operand pointer, int64_t offset,
              operand value) {
  emit(&builder->emitter, (struct instruction){.op = OP_STORE,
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

// Where a load or a store goes.
struct place {
  operand base;
  int64_t offset;
  uint8_t flags;
};

// A constant that was just added to the pointer of a scalar is taken off.
static struct place split_address(struct builder *builder, LLVMValueRef pointer,
                                  LLVMValueRef moved) {
  const struct instruction *producer = producer_of(builder, pointer);
  if (producer && producer->op == OP_INDEX && producer->c == 1 &&
      operand_is_constant(producer->b) &&
      type_leaves(builder->unit, LLVMTypeOf(moved))->count == 1) {
    struct value added = builder->program->constants.at[operand_index(producer->b)];
    if (!added.tag && added.bits <= INT32_MAX && producer->extra == producer->width) {
      struct instruction index = retract(builder);
      return (struct place){index.a, (int64_t)added.bits, index.flags & FLAG_FIELD};
    }
  }
  return (struct place){.base = use(builder, pointer, 0)};
}

// The processor faults on a misaligned vector, where it puts up with any scalar.
static void check_vector_alignment(struct builder *builder, LLVMValueRef pointer,
                                   LLVMValueRef moved) {
  if (LLVMGetTypeKind(LLVMTypeOf(moved)) == LLVMVectorTypeKind &&
      LLVMGetAlignment(builder->current) >= 16)
    check_aligned(builder, CHECK_ALIGNED_VECTOR, pointer, LLVMGetAlignment(builder->current));
}

// Completes the first load or store from `first` on, which has the access's own address.
static void mark_access(struct builder *builder, size_t first, struct place place) {
  const struct program *program = builder->program;
  while (first < program->code.count && program->code.at[first].op != OP_LOAD &&
         program->code.at[first].op != OP_STORE)
    first++;
  if (first == program->code.count)
    return;
  struct instruction *access = &program->code.at[first];
  access->flags |= place.flags;
  bool is_volatile = LLVMGetVolatile(builder->current) && !builder->in_runtime;
  for (size_t i = first; is_volatile && i < program->code.count; i++)
    if (program->code.at[i].op == OP_LOAD || program->code.at[i].op == OP_STORE)
      program->code.at[i].flags |= FLAG_VOLATILE;
  if (builder->in_runtime || builder->unit->keeps_klee_checks)
    return;
  access->alignment = (uint8_t)(min_u64(LLVMGetAlignment(builder->current), PAGE_BYTES) - 1);
  access->flags |= access->alignment ? FLAG_CHECKED : 0;
}

// A 32-bit processor moves such a value in two halves, between which a handler may run.
static bool is_torn(struct builder *builder, LLVMValueRef moved) {
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(moved));
  return builder->program->pointer_bytes == 4 && !builder->in_runtime &&
         LLVMGetVolatile(builder->current) && !LLVMGetOrdering(builder->current) &&
         leaves->count == 1 && leaves->at[0].width == 64;
}

static void load_halves(struct builder *builder, struct place place) {
  struct emitter *emitter = &builder->emitter;
  operand low = emit_resize(emitter, load_at(builder, 32, place.base, place.offset), 32, 64, false);
  operand high =
      emit_resize(emitter, load_at(builder, 32, place.base, place.offset + 4), 32, 64, false);
  finish(builder, 0,
         emit_binary(emitter, OP_OR, 64, low, emit_with(emitter, OP_SHL, 64, high, 32)));
}

static void store_halves(struct builder *builder, operand value, struct place place) {
  struct emitter *emitter = &builder->emitter;
  store_at(builder, 32, place.base, place.offset, emit_resize(emitter, value, 64, 32, false));
  operand high = emit_resize(emitter, emit_with(emitter, OP_LSHR, 64, value, 32), 64, 32, false);
  store_at(builder, 32, place.base, place.offset + 4, high);
}

static void lower_load(struct builder *builder) {
  LLVMValueRef pointer = LLVMGetOperand(builder->current, 0);
  struct value_info *variable = variable_at(builder, pointer);
  struct value_info *loaded = info_of(builder, builder->current);
  if (!variable) {
    check_vector_alignment(builder, pointer, builder->current);
    struct place place = split_address(builder, pointer, builder->current);
    size_t first = builder->program->code.count;
    if (is_torn(builder, builder->current))
      load_halves(builder, place);
    else
      finish_loaded(builder, place.base, place.offset);
    mark_access(builder, first, place);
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
    check_vector_alignment(builder, pointer, value);
    struct place place = split_address(builder, pointer, value);
    size_t first = builder->program->code.count;
    if (is_torn(builder, value))
      store_halves(builder, use(builder, value, 0), place);
    else
      store_value(builder, value, place.base, place.offset);
    mark_access(builder, first, place);
    mark_if_atomic(builder);
  } else if (producer &&
             builder->program->locations.at[VECTOR_LAST(builder->program->code_locations)].line ==
                 builder->program->locations.at[builder->emitter.location].line) {
    producer->result = variable->first;
    builder->produced = NULL;
  } else {
    emit(&builder->emitter, (struct instruction){.op = OP_MOVE,
                                                 .width = (uint16_t)input_width(builder, 0),
                                                 .result = variable->first,
                                                 .a = use(builder, value, 0)});
  }
}

operand stack_object(struct builder *builder, operand size, uint64_t alignment, struct site site) {
  return emit_compute(&builder->emitter,
                      (struct instruction){.op = OP_ALLOCA,
                                           .width = (uint16_t)builder->unit->pointer_width,
                                           .a = size,
                                           .b = symbol_site(builder->unit, site),
                                           .c = (uint32_t)max_u64(alignment, 1)});
}

static struct site site_of(struct builder *builder, LLVMValueRef alloca) {
  LLVMMetadataRef described = (LLVMMetadataRef)map_get(&builder->variables, (uintptr_t)alloca);
  struct site site =
      described
          ? debug_variable_site(builder->unit, described,
                                builder->program->locations.at[builder->emitter.location].function)
          : (struct site){.name = "", .layout = "", .location = builder->emitter.location};
  site.enclosed_tails =
      subobject_enclosed_tails(builder->unit, LLVMGetAllocatedType(alloca), false);
  return site;
}

void unset_variable(struct builder *builder, LLVMValueRef alloca) {
  struct unit *unit = builder->unit;
  unsigned width = type_width(unit, LLVMGetAllocatedType(alloca));
  emit(&builder->emitter,
       (struct instruction){
           .op = OP_MOVE,
           .width = (uint16_t)width,
           .result = info_of(builder, alloca)->first,
           .a = program_constant(unit->program, value_unset(unit->program->terms, width)),
           .c = builder->in_runtime ? 0 : symbol_site(unit, site_of(builder, alloca))});
}

void make_deferred(struct builder *builder, LLVMValueRef alloca) {
  struct unit *unit = builder->unit;
  uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0)) *
                  type_size(unit, LLVMGetAllocatedType(alloca));
  emit(&builder->emitter,
       (struct instruction){.op = OP_ALLOCA,
                            .flags = FLAG_SCOPED,
                            .width = (uint16_t)unit->pointer_width,
                            .result = use(builder, alloca, 0),
                            .a = program_integer(unit->program, unit->pointer_width, size),
                            .b = info_of(builder, alloca)->site,
                            .c = (uint32_t)max_u64(LLVMGetAlignment(alloca), 1)});
}

// A native frame has room for its inner blocks from the start. A large share is an object that is
// never used, so that an overflow of the stack is reported with its size.
static void defer_alloca(struct builder *builder, operand size, struct site site) {
  enum { LARGE = 1 << 16 };
  struct value_info *info = info_of(builder, builder->current);
  uint64_t bytes = builder->program->constants.at[operand_index(size)].bits;
  info->is_deferred = true;
  info->site = symbol_site(builder->unit, site);
  use(builder, builder->current, 0);
  if (bytes < LARGE)
    builder->stack_bytes += (uint32_t)bytes;
  else
    stack_object(builder, size, 1, site);
}

static void lower_alloca(struct builder *builder) {
  struct unit *unit = builder->unit;
  LLVMValueRef alloca = builder->current, count = LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
  LLVMTypeRef type = LLVMGetAllocatedType(alloca);
  struct value_info *variable = variable_at(builder, alloca);
  if (variable) {
    variable->assigned = true;
    variable->first = emit_registers(&builder->emitter, 1);
    if (!variable->starts_set)
      unset_variable(builder, alloca);
    return;
  }
  unsigned width = unit->pointer_width;
  operand size = count ? program_integer(unit->program, width,
                                         LLVMConstIntGetZExtValue(count) * type_size(unit, type))
                       : emit_with(&builder->emitter, OP_MUL, width,
                                   emit_resize(&builder->emitter, input(builder, 0, 0),
                                               input_width(builder, 0), width, false),
                                   type_size(unit, type));
  struct site site = site_of(builder, alloca);
  site.ends_unseen = !count || builder->returns_twice;
  if (!count && checks_language(builder) && (*site.name || name_starts_with(alloca, "vla")) &&
      !source_marks_are_in(LLVMGetBasicBlockParent(LLVMGetInstructionParent(alloca))))
    check_is_not_zero(builder, CHECK_EMPTY_ARRAY, input_width(builder, 0), input(builder, 0, 0));
  if (scope_defers(builder, alloca))
    defer_alloca(builder, size, site);
  else
    finish(builder, 0, stack_object(builder, size, LLVMGetAlignment(alloca), site));
}

bool lower_memory(struct builder *builder) {
  switch (LLVMGetInstructionOpcode(builder->current)) {
  case LLVMAlloca: lower_alloca(builder); return true;
  case LLVMGetElementPtr: lower_address(builder); return true;
  case LLVMLoad: lower_load(builder); return true;
  case LLVMStore: lower_store(builder); return true;
  case LLVMVAArg: finish_loaded(builder, next_variadic_address(builder), 0); return true;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg: {
    size_t first = builder->program->code.count;
    lower_atomic(builder);
    mark_access(builder, first, (struct place){0});
    return true;
  }
  default: return lower_atomic(builder);
  }
}
