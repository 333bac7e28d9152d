#include "frontends/llvm/lower/builder.h"

struct value_info *info_of(struct builder *builder, LLVMValueRef value) {
  uint64_t *slot = map_slot(&builder->infos, (uintptr_t)value);
  if (!*slot)
    *slot = (uintptr_t)xcalloc(1, sizeof(struct value_info));
  return (struct value_info *)*slot;
}

static uint64_t register_bit(operand which) {
  return operand_index(which) < 64 ? UINT64_C(1) << operand_index(which) : 0;
}

static operand take_temporary(struct builder *builder) {
  operand taken =
      builder->spare.count ? VECTOR_POP(builder->spare) : emit_registers(&builder->emitter, 1);
  builder->temporaries |= register_bit(taken);
  builder->emitter.busy |= register_bit(taken);
  return taken;
}

static void give_temporary(struct builder *builder, operand given) {
  builder->emitter.busy &= ~register_bit(given);
  VECTOR_PUSH(builder->spare, given);
}

operand new_scratch(struct builder *builder) {
  VECTOR_PUSH(builder->scratch, take_temporary(builder));
  return VECTOR_LAST(builder->scratch);
}

void release_scratch(struct builder *builder) {
  while (builder->scratch.count)
    give_temporary(builder, VECTOR_POP(builder->scratch));
}

void note_spare_temporaries(struct builder *builder) {
  VECTOR_EACH (spare, builder->spare)
    builder->temporaries |= register_bit(*spare);
}

static void release_if_last(struct builder *builder, LLVMValueRef value, LLVMValueRef user) {
  struct value_info *info = (struct value_info *)map_get(&builder->infos, (uintptr_t)value);
  if (info && info->temporary && info->last_user == user) {
    info->temporary = false;
    give_temporary(builder, info->first);
  }
}

void release_operands(struct builder *builder) {
  LLVMValueRef current = builder->current;
  for (int i = 0; i < LLVMGetNumOperands(current); i++)
    release_if_last(builder, LLVMGetOperand(current, (unsigned)i), current);
  release_if_last(builder, current, NULL);
}

static void assign(struct builder *builder, LLVMValueRef value, struct value_info *info) {
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(value));
  // Optimised code has no variables left, so a new block's pointer is kept as a root for leaks.
  bool is_root =
      builder->optimised && leaves->count && leaves->at[0].is_pointer && LLVMIsACallInst(value);
  info->assigned = true;
  info->temporary = info->local && leaves->count == 1 && !builder->returns_twice && !is_root;
  info->first =
      info->temporary ? take_temporary(builder) : emit_registers(&builder->emitter, leaves->count);
}

static operand use_constant(struct builder *builder, struct value value) {
  operand constant = program_constant(builder->program, value);
  if (!origin_names_object(value.tag) || !map_find(&builder->unit->thread_locals, value.tag))
    return constant;
  return emit_compute(&builder->emitter,
                      (struct instruction){.op = OP_MOVE,
                                           .width = (uint16_t)builder->unit->pointer_width,
                                           .extra = MOVE_THREAD_LOCAL,
                                           .a = constant});
}

// An optimiser hands poison to an unused parameter, even from a function that it leaves alone.
static bool tolerates_poison(LLVMValueRef user, LLVMValueRef value) {
  if (!LLVMIsACallInst(user))
    return LLVMIsASelectInst(user) || LLVMIsAFreezeInst(user);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
    if (LLVMGetOperand(user, i) == value && attribute_of(user, i, "noundef"))
      return false;
  return true;
}

// In unoptimised code, integer poison is what clang leaves of constants that it cannot compute
// with.
static bool is_undefined_result(const struct builder *builder, LLVMValueRef value) {
  return LLVMIsPoison(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
         !builder->optimised && !builder->in_runtime && !tolerates_poison(builder->current, value);
}

operand use(struct builder *builder, LLVMValueRef value, uint32_t leaf) {
  if (is_undefined_result(builder, value)) {
    if (!builder->checks_constants)
      unit_unsupported(builder->unit, "an undefined division, shift or conversion of constants");
    return program_integer(builder->program, type_width(builder->unit, LLVMTypeOf(value)), 0);
  }
  if (LLVMIsConstant(value)) {
    operand constant = use_constant(builder, constant_leaf(builder->unit, value, leaf));
    bool is_address = (LLVMIsAConstantExpr(value) || LLVMIsAGlobalVariable(value)) &&
                      LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    return is_address && operand_is_constant(constant) && builder->current
               ? limit_constant(builder, value, constant)
               : constant;
  }
  struct value_info *info = info_of(builder, value);
  if (!info->assigned)
    assign(builder, value, info);
  return info->first + operand_register(leaf);
}

operand input(struct builder *builder, unsigned position, uint32_t lane) {
  LLVMValueRef value = LLVMGetOperand(builder->current, position);
  return use(builder, value, type_leaves(builder->unit, LLVMTypeOf(value))->count > 1 ? lane : 0);
}

unsigned input_width(const struct builder *builder, unsigned position) {
  return type_width(builder->unit, LLVMTypeOf(LLVMGetOperand(builder->current, position)));
}

void finish(struct builder *builder, uint32_t leaf, operand computed) {
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(builder->current));
  if (leaf >= leaves->count)
    return;
  operand result = use(builder, builder->current, leaf);
  struct instruction *newest = &VECTOR_LAST(builder->program->code);
  bool is_fresh = builder->scratch.count && VECTOR_LAST(builder->scratch) == computed;
  if (is_fresh && newest->result == computed && newest->op != OP_STORE && newest->op != OP_CHECK &&
      newest->op != OP_SCOPE_END)
    newest->result = result;
  else
    emit(&builder->emitter, (struct instruction){.op = OP_MOVE,
                                                 .width = (uint16_t)leaves->at[leaf].width,
                                                 .result = result,
                                                 .a = computed});
  note_produced(builder);
}

void finish_lanes(struct builder *builder, operand (*compute_lane)(struct builder *, uint32_t)) {
  uint32_t count = type_leaves(builder->unit, LLVMTypeOf(builder->current))->count;
  for (uint32_t lane = 0; lane < count && !builder->unit->unsupported; lane++) {
    finish(builder, lane, compute_lane(builder, lane));
    release_scratch(builder);
  }
}

void note_produced(struct builder *builder) {
  builder->produced = builder->current;
  builder->produced_end = emit_position(&builder->emitter);
}

struct instruction *producer_of(struct builder *builder, LLVMValueRef value) {
  if (value != builder->produced || builder->produced_end != emit_position(&builder->emitter))
    return NULL;
  bool only_use = !LLVMGetNextUse(LLVMGetFirstUse(value));
  return info_of(builder, value)->temporary && only_use ? &VECTOR_LAST(builder->program->code)
                                                        : NULL;
}

// A temporary that was freed after its last use is in use again, as scratch.
static void reclaim(struct builder *builder, operand which) {
  VECTOR_EACH (spare, builder->spare)
    if (*spare == which) {
      *spare = VECTOR_LAST(builder->spare);
      VECTOR_LAST(builder->spare) = which;
      new_scratch(builder);
      return;
    }
}

struct instruction retract(struct builder *builder) {
  reclaim(builder, VECTOR_LAST(builder->program->code).a);
  builder->produced = NULL;
  builder->program->code_locations.count--;
  return VECTOR_POP(builder->program->code);
}

static operand constant_of_term(struct builder *builder, term_t term, unsigned width) {
  return program_constant(
      builder->program, width <= 64 ? value_word(term_constant_value(builder->program->terms, term))
                                    : (struct value){.term = term, .tag = TAG_TERM});
}

operand all_ones(struct builder *builder, unsigned width) {
  return constant_of_term(builder, term_ones(builder->program->terms, width), width);
}

operand sign_bit(struct builder *builder, unsigned width) {
  struct terms *terms = builder->program->terms;
  term_t bit = width == 1 ? TERM_TRUE : term_concat(terms, TERM_TRUE, term_zeros(terms, width - 1));
  return constant_of_term(builder, bit, width);
}

uint8_t check_flags(const struct builder *builder) {
  if (builder->in_runtime)
    return 0;
  // An optimiser computes values that the source would not have, and so may a vector's idle lanes.
  bool speculative = builder->optimised || type_lanes(LLVMTypeOf(builder->current)) > 1;
  return FLAG_CHECKED | (speculative ? FLAG_POISON : 0);
}
