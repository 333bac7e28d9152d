// Arguments that are passed in memory.
//
// clang compiles va_arg to code that walks the ABI's saved registers and stack. So the caller lays
// the variadic arguments out just so, in a stack object, and passes a pointer to it. The
// registers that it fills are the last of their class, and the object ends with the last argument,
// so a callee that asks for one too many reads out of bounds. A header says where they start.
//
// On other processors they all go on the stack, and a list starts with no register left. On 64 bits
// that is laid out as x86's is, so the runtime needs only another va_list. On 32 bits its printf
// aligns the wide arguments.
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/lower/builder.h"
#include "ir/variadic.h"

#include <string.h>

enum { X86_LIST_BYTES = 24, AARCH64_LIST_BYTES = 32 };
enum { SLACK = 48 }; // for functions such as open, which fetch an argument that they may not use

LLVMAttributeRef attribute_of(LLVMValueRef holder, unsigned position, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex(holder, position + 1, kind)
                                 : LLVMGetCallSiteEnumAttribute(holder, position + 1, kind);
}

struct footprint footprint_of(const struct builder *builder, LLVMValueRef holder,
                              unsigned position) {
  LLVMAttributeRef by_value = attribute_of(holder, position, "byval");
  LLVMAttributeRef align = attribute_of(holder, position, "align");
  LLVMTypeRef type = by_value
                         ? LLVMGetTypeAttributeValue(by_value)
                         : LLVMTypeOf(LLVMIsAFunction(holder) ? LLVMGetParam(holder, position)
                                                              : LLVMGetOperand(holder, position));
  uint64_t slot = builder->program->pointer_bytes, alignment = slot;
  if (by_value && align)
    alignment = LLVMGetEnumAttributeValue(align);
  else if (builder->unit->processor != PROCESSOR_X86)
    alignment =
        LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(builder->unit->linker->users.at[0]), type);
  else if (slot == 8 || LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    alignment = LLVMABIAlignmentOfType(builder->unit->layout, type);
  return (struct footprint){by_value, LLVMGetTypeKind(type), type_size(builder->unit, type),
                            max_u64(alignment, slot)};
}

operand argument_object(struct builder *builder, uint64_t size, uint64_t alignment) {
  return stack_object(
      builder, program_integer(builder->program, builder->unit->pointer_width, size), alignment,
      (struct site){.name = "", .layout = "", .location = builder->emitter.location});
}

// The next free offsets of the area.
struct cursor {
  uint64_t integer, floating, stack;
};

static uint64_t place(struct cursor *cursor, struct footprint argument) {
  bool in_registers =
      !argument.by_value && argument.size <= 16 && argument.kind != LLVMX86_FP80TypeKind;
  bool is_integer = argument.kind == LLVMIntegerTypeKind || argument.kind == LLVMPointerTypeKind;
  uint64_t *next = is_integer ? &cursor->integer : &cursor->floating;
  uint64_t size = is_integer && argument.size <= 8 ? 8 : 16;
  if (!in_registers || *next + size > (is_integer ? VARIADIC_INTEGERS_END : VARIADIC_FLOATS_END)) {
    next = &cursor->stack;
    *next = (*next + argument.alignment - 1) & -argument.alignment;
    size = argument.size;
  }
  *next += size;
  return *next - size;
}

static bool uses_registers(const struct builder *builder) {
  return builder->program->pointer_bytes == 8 && builder->unit->processor == PROCESSOR_X86;
}

// Whose va_list the function has.
static enum processor list_processor(const struct builder *builder) {
  return linker_is_users(builder->unit->linker, builder->function) ? builder->unit->processor
                                                                   : PROCESSOR_X86;
}

unsigned variadic_list_bytes(const struct builder *builder) {
  enum processor processor = list_processor(builder);
  if (builder->program->pointer_bytes == 4 || processor == PROCESSOR_RISCV)
    return builder->program->pointer_bytes;
  return processor == PROCESSOR_AARCH64 ? AARCH64_LIST_BYTES : X86_LIST_BYTES;
}

static struct cursor after_fixed(const struct builder *builder, LLVMValueRef holder,
                                 unsigned count) {
  if (!uses_registers(builder))
    return (struct cursor){VARIADIC_INTEGERS_END, VARIADIC_FLOATS_END, 0};
  struct cursor cursor = {0, VARIADIC_INTEGERS_END, 0};
  for (unsigned i = 0; i < count; i++)
    place(&cursor, footprint_of(builder, holder, i));
  cursor.stack = VARIADIC_FLOATS_END;
  return cursor;
}

static uint64_t stack_start(const struct builder *builder) {
  return uses_registers(builder) ? VARIADIC_FLOATS_END : 0;
}

operand build_variadic_area(struct builder *builder, unsigned fixed) {
  struct unit *unit = builder->unit;
  LLVMValueRef call = builder->current;
  struct cursor first = after_fixed(builder, call, fixed), end = first, cursor = first;
  for (unsigned i = fixed; i < LLVMGetNumArgOperands(call); i++)
    place(&end, footprint_of(builder, call, i));
  uint64_t slot = builder->program->pointer_bytes, size = (end.stack + slot - 1) / slot * slot;
  operand area = stack_object(
      builder, program_integer(unit->program, unit->pointer_width, VARIADIC_HEADER + size), 16,
      (struct site){.name = VARIADIC_SITE, .layout = "", .location = builder->emitter.location});
  uint64_t integer_gap = VARIADIC_INTEGERS_END - end.integer,
           float_gap = VARIADIC_FLOATS_END - end.floating;
  store_at(builder, 64, area, 0,
           program_integer(unit->program, 64,
                           (first.floating + float_gap) << 32 | (first.integer + integer_gap)));
  store_at(builder, 32, area, 8, program_integer(unit->program, 32, size - stack_start(builder)));
  // Programs give it 0 for a null pointer, and compilers clear the rest of the word.
  bool takes_words = calls_named(call, "syscall");
  for (unsigned i = fixed; i < LLVMGetNumArgOperands(call); i++) {
    struct footprint argument = footprint_of(builder, call, i);
    uint64_t offset = place(&cursor, argument);
    if (offset < stack_start(builder))
      offset += offset < VARIADIC_INTEGERS_END ? integer_gap : float_gap;
    if (argument.by_value)
      copy_bytes(builder, offset_pointer(builder, area, VARIADIC_HEADER + offset),
                 input(builder, i, 0), argument.size);
    else if (takes_words &&
             LLVMTypeOf(LLVMGetOperand(call, i)) == LLVMInt32TypeInContext(unit->linker->context))
      store_at(
          builder, unit->pointer_width, area, (int64_t)(VARIADIC_HEADER + offset),
          emit_resize(&builder->emitter, input(builder, i, 0), 32, unit->pointer_width, false));
    else
      store_value(builder, LLVMGetOperand(call, i), area, (int64_t)(VARIADIC_HEADER + offset));
  }
  return area;
}

// Only those of libc's functions that follow a format or a list read no more than they need.
static bool needs_slack(const struct builder *builder) {
  const char *name = LLVMGetValueName2(builder->function, &(size_t){0});
  return builder->unit->keeps_klee_checks ||
         (builder->in_runtime && !FLAG_IS(name, "*printf*", "*scanf*", "*err*", "warn*", "*syslog*",
                                          "exec*", "strfmon*", "argp_*"));
}

// A copy of the arguments on the stack, with unset bytes after them.
static operand add_slack(struct builder *builder, operand stack) {
  unsigned width = builder->unit->pointer_width;
  operand size = emit_resize(&builder->emitter, load_at(builder, 32, builder->variadic_area, 8), 32,
                             width, false);
  operand copy = stack_object(builder, emit_with(&builder->emitter, OP_ADD, width, size, SLACK), 16,
                              builder->program->sites.at[0]);
  emit_pass(&builder->emitter, copy, width);
  emit_pass(&builder->emitter, stack, width);
  emit_pass(&builder->emitter, size, width);
  call_builtin(builder, "copy");
  return copy;
}

void lower_va_start(struct builder *builder) {
  operand list = input(builder, 0, 0), area = builder->variadic_area;
  operand stack = offset_pointer(builder, area, VARIADIC_HEADER + stack_start(builder));
  if (needs_slack(builder))
    stack = add_slack(builder, stack);
  unsigned bytes = variadic_list_bytes(builder);
  if (bytes != X86_LIST_BYTES) {
    store_at(builder, builder->unit->pointer_width, list, 0, stack);
    for (unsigned at = builder->program->pointer_bytes; at < bytes; at += 8)
      store_at(builder, 64, list, at, program_integer(builder->program, 64, 0));
    return;
  }
  store_at(builder, 64, list, 0, load_at(builder, 64, area, 0));
  store_at(builder, 64, list, 8, stack);
  store_at(builder, 64, list, 16, offset_pointer(builder, area, VARIADIC_HEADER));
}

bool takes_x86_list(const struct builder *builder, LLVMValueRef callee) {
  return builder->program->pointer_bytes == 8 && list_processor(builder) != PROCESSOR_X86 &&
         callee && !linker_is_users(builder->unit->linker, callee) &&
         FLAG_IS(LLVMGetValueName2(callee, &(size_t){0}), "v*printf", "v*scanf");
}

operand make_x86_list(struct builder *builder, operand given) {
  operand list = argument_object(builder, X86_LIST_BYTES, 8);
  operand stack =
      builder->unit->processor == PROCESSOR_AARCH64 ? load_at(builder, 64, given, 0) : given;
  store_at(builder, 64, list, 0,
           program_integer(builder->program, 64,
                           (uint64_t)VARIADIC_FLOATS_END << 32 | VARIADIC_INTEGERS_END));
  store_at(builder, 64, list, 8, stack);
  store_at(builder, 64, list, 16, stack);
  return list;
}

// The va_arg instruction, which clang does not use for x86, on a word or less.
operand next_variadic_address(struct builder *builder) {
  struct unit *unit = builder->unit;
  LLVMTypeRef type = LLVMTypeOf(builder->current);
  unsigned width = unit->pointer_width, field = width == 64 ? 8 : 0;
  uint64_t size = max_u64(type_size(unit, type), width / 8);
  operand list = input(builder, 0, 0), stack = load_at(builder, width, list, field);
  if (size > 8)
    unit_unsupported(unit, "the va_arg instruction on more than 8 bytes");
  if (unit->processor != PROCESSOR_X86)
    unit_unsupported(unit, "the va_arg instruction on this processor");
  if (width == 32) {
    store_at(builder, width, list, field, offset_pointer(builder, stack, size));
    return stack;
  }
  bool is_integer =
      LLVMGetTypeKind(type) == LLVMIntegerTypeKind || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  operand next = load_at(builder, 32, list, is_integer ? 0 : 4);
  operand fits = emit_with(&builder->emitter, OP_ULT, 32, next,
                           is_integer ? VARIADIC_INTEGERS_END : VARIADIC_FLOATS_END);
  operand saved = emit_binary(&builder->emitter, OP_ADD, 64, load_at(builder, 64, list, 16),
                              emit_resize(&builder->emitter, next, 32, 64, false));
  operand after = emit_with(&builder->emitter, OP_ADD, 32, next, is_integer ? 8 : 16);
  store_at(builder, 32, list, is_integer ? 0 : 4,
           emit_select(&builder->emitter, 32, fits, after, next));
  store_at(builder, 64, list, field,
           emit_select(&builder->emitter, 64, fits, stack, offset_pointer(builder, stack, size)));
  return emit_select(&builder->emitter, 64, fits, saved, stack);
}
