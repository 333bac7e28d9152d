// Lowers the intrinsics for memory, the stack and hints. Those of x86 are lifted from machine
// code, and what no file here knows becomes a call into the runtime.
#include "base/outcomes.h"
#include "base/text.h"
#include "frontends/llvm/machine/fragments.h"

#include <string.h>

bool intrinsic_is(const char *name, const char *stem) {
  size_t length = strlen(stem);
  return strncmp(name, stem, length) == 0 && (!name[length] || name[length] == '.');
}

const char *intrinsic_unconstrained(const char *name) {
  static const char prefix[] = "experimental.constrained.";
  return text_starts_with(name, prefix) ? name + strlen(prefix) : name;
}

static operand as_size(struct builder *builder, unsigned position) {
  return emit_resize(&builder->emitter, input(builder, position, 0), input_width(builder, position),
                     builder->unit->pointer_width, false);
}

static void lower_block_operation(struct builder *builder, const char *builtin) {
  operand length = as_size(builder, 2);
  operand to = block_pointer(builder, 0), from = block_pointer(builder, 1);
  emit_pass(&builder->emitter, to, input_width(builder, 0));
  emit_pass(&builder->emitter, from, input_width(builder, 1));
  emit_pass(&builder->emitter, length, builder->unit->pointer_width);
  call_builtin(builder, builtin);
}

// A copy is checked against the types of its pointers only once it is known to be in bounds.
static void lower_copy_with(struct builder *builder, const char *builtin) {
  lower_block_operation(builder, builtin);
  for (unsigned i = 0; i < 2 && checks_language(builder); i++) {
    LLVMAttributeRef align = attribute_of(builder->current, i, "align");
    check_aligned(builder, CHECK_ALIGNED_COPY, LLVMGetOperand(builder->current, i),
                  align ? LLVMGetEnumAttributeValue(align) : 1);
  }
}

static void lower_copy(struct builder *builder) { lower_copy_with(builder, "copy"); }

static void lower_copy_apart(struct builder *builder) {
  lower_copy_with(builder, builder->in_runtime ? "copy" : "copy_apart");
}

static void lower_fill(struct builder *builder) { lower_block_operation(builder, "fill"); }

static void lower_va_copy(struct builder *builder) {
  copy_bytes(builder, input(builder, 0, 0), input(builder, 1, 0), variadic_list_bytes(builder));
}

static void lower_stack_save(struct builder *builder) {
  finish(builder, 0, emit_compute(&builder->emitter, (struct instruction){.op = OP_STACK_SAVE}));
}

static void lower_stack_restore(struct builder *builder) {
  emit(&builder->emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = input(builder, 0, 0)});
}

static void lower_trap(struct builder *builder) {
  emit(&builder->emitter,
       (struct instruction){
           .op = OP_FAULT,
           .a = FINDING_ABORT,
           .b = program_message(builder->program, "the program ran a trap instruction")});
}

static void lower_nothing(struct builder *builder) { (void)builder; }

static operand first_argument(struct builder *builder, uint32_t lane) {
  return input(builder, 0, lane);
}

static void lower_identity(struct builder *builder) { finish_lanes(builder, first_argument); }

static void finish_constant(struct builder *builder, uint64_t bits) {
  unsigned width = type_width(builder->unit, LLVMTypeOf(builder->current));
  finish(builder, 0, program_integer(builder->program, width, bits));
}

static void lower_zero(struct builder *builder) { finish_constant(builder, 0); }

static void lower_expect(struct builder *builder) {
  if (!lower_marked_check(builder))
    lower_identity(builder);
}

static void lower_pointer_mask(struct builder *builder) {
  finish(builder, 0,
         emit_binary(&builder->emitter, OP_AND, builder->unit->pointer_width, input(builder, 0, 0),
                     as_size(builder, 1)));
}

static void lower_load_relative(struct builder *builder) {
  unsigned width = builder->unit->pointer_width;
  operand table = input(builder, 0, 0);
  operand entry = emit_binary(&builder->emitter, OP_ADD, width, table, as_size(builder, 1));
  operand distance =
      emit_resize(&builder->emitter, load_at(builder, 32, entry, 0), 32, width, true);
  operand elsewhere = program_constant(builder->program, value_pointer(0, ORIGIN_MIXED));
  finish(builder, 0,
         emit_binary(&builder->emitter, OP_ADD, width,
                     emit_binary(&builder->emitter, OP_ADD, width, table, elsewhere), distance));
}

// Of a masked access: the vector or the addresses come first, and the mask is last but for what a
// load gives for the other lanes.
static void lower_masked(struct builder *builder, bool stores) {
  unsigned last = LLVMGetNumArgOperands(builder->current) - 1;
  unsigned data = stores ? 0 : last, width = input_width(builder, data);
  bool is_contiguous = type_lanes(LLVMTypeOf(LLVMGetOperand(builder->current, stores))) == 1;
  if (width % 8)
    unit_unsupported(builder->unit, "a masked access to bits");
  for (uint32_t lane = 0; lane < type_lanes(LLVMTypeOf(LLVMGetOperand(builder->current, data)));
       lane++) {
    if (!stores)
      finish(builder, lane, input(builder, data, lane));
    label skipped =
        emit_if(&builder->emitter, OP_BRANCH_EQ, 1, input(builder, last - !stores, lane), 1);
    operand pointer = input(builder, stores, lane);
    int64_t offset = is_contiguous ? lane * width / 8 : 0;
    if (stores)
      store_at(builder, width, pointer, offset, input(builder, data, lane));
    else
      finish(builder, lane, load_at(builder, width, pointer, offset));
    emit_place(&builder->emitter, skipped);
    release_scratch(builder);
  }
  builder->produced = NULL;
}

static void lower_masked_load(struct builder *builder) { lower_masked(builder, false); }
static void lower_masked_store(struct builder *builder) { lower_masked(builder, true); }

static void lower_cycle_counter(struct builder *builder) {
  finish_with_runtime(builder, "__tine_rdtsc");
}

static const struct {
  const char *stem;
  void (*lower)(struct builder *builder);
} intrinsics[] = {
    {"memcpy", lower_copy_apart},
    {"memmove", lower_copy},
    {"memset", lower_fill},
    {"masked.load", lower_masked_load},
    {"masked.gather", lower_masked_load},
    {"masked.store", lower_masked_store},
    {"masked.scatter", lower_masked_store},
    {"va_start", lower_va_start},
    {"va_copy", lower_va_copy},
    {"va_end", lower_nothing},
    {"stacksave", lower_stack_save},
    {"stackrestore", lower_stack_restore},
    {"trap", lower_trap},
    {"debugtrap", lower_trap},
    {"ubsantrap", lower_trap},
    {"lifetime.start", lower_scope_start},
    {"lifetime.end", lower_scope_end},
    {"assume", lower_assume},
    {"prefetch", lower_nothing},
    {"instrprof", lower_nothing},
    {"donothing", lower_nothing},
    {"sideeffect", lower_nothing},
    {"var.annotation", lower_nothing},
    {"experimental.noalias.scope.decl", lower_nothing},
    {"invariant.end", lower_nothing},
    {"invariant.start", lower_zero},
    {"is.constant", lower_zero},
    {"expect", lower_expect},
    {"annotation", lower_identity},
    {"ptr.annotation", lower_identity},
    {"threadlocal.address", lower_identity},
    {"arithmetic.fence", lower_identity},
    {"objectsize", lower_object_size},
    {"ptrmask", lower_pointer_mask},
    {"load.relative", lower_load_relative},
    {"readcyclecounter", lower_cycle_counter},
    {"x86.rdtsc", lower_cycle_counter},
    {"x86.sse.sfence", lower_nothing},
    {"x86.sse2.lfence", lower_nothing},
    {"x86.sse2.mfence", lower_nothing},
    {"x86.sse2.pause", lower_nothing},
};

bool intrinsic_has_row(const char *name) {
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
    if (intrinsic_is(name, intrinsics[i].stem))
      return true;
  return false;
}

char *intrinsic_runtime_name(const char *name) {
  char *function = xformat("__tine_llvm_%s", name);
  for (char *dot = function; (dot = strchr(dot, '.'));)
    *dot = '_';
  return function;
}

static void lower_in_runtime(struct builder *builder, const char *name) {
  char *function = intrinsic_runtime_name(name);
  if (linker_runtime_symbol(builder->unit->linker, function)) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(builder->current); i++)
      pass_value(builder, LLVMGetOperand(builder->current, i));
    finish_with_runtime(builder, function);
  } else {
    char *what = xformat("the intrinsic llvm.%s", name);
    lower_fragment(builder, what);
    free(what);
  }
  free(function);
}

void lower_intrinsic(struct builder *builder, const char *name) {
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
    if (intrinsic_is(name, intrinsics[i].stem)) {
      intrinsics[i].lower(builder);
      return;
    }
  if (!lower_arithmetic(builder) &&
      !lower_numeric_intrinsic(builder, intrinsic_unconstrained(name)))
    lower_in_runtime(builder, name);
}
