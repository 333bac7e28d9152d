#include "base/text.h"
#include "frontends/llvm/machine/fragments.h"

#include <inttypes.h>
#include <string.h>

// Those that the processor below has, and that the lowering has no code of its own for.
static bool is_lifted_intrinsic(const char *name) {
  static const char *const families[] = {
      "sse", "sse2",  "sse3",      "ssse3",    "sse41",     "sse42",  "avx",    "avx2",     "bmi",
      "fma", "aesni", "pclmulqdq", "addcarry", "subborrow", "rdtscp", "xgetbv", "vcvtps2ph"};
  if (!text_starts_with(name, "llvm.x86.") || intrinsic_has_row(name + strlen("llvm.")) ||
      strstr(name, ".512"))
    return false;
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (intrinsic_is(name + strlen("llvm.x86."), families[i]))
      return true;
  return false;
}

void wrapper_define(byte_vector *module, size_t number, const char *body) {
  text_append_format(module,
                     "define void @" FRAGMENT_PREFIX "%zu() nounwind \"no_callee_saved_registers\" "
                     "\"target-cpu\"=\"x86-64-v3\" "
                     "\"target-features\"=\"+aes,+pclmul,+vaes,+vpclmulqdq,+adx\" {\n%s}\n",
                     number, body);
}

unsigned wrapper_result_count(LLVMValueRef call) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));
  return kind == LLVMStructTypeKind ? LLVMCountStructElementTypes(LLVMTypeOf(call))
                                    : kind != LLVMVoidTypeKind;
}

LLVMTypeRef wrapper_result_type(LLVMValueRef call, unsigned index) {
  LLVMTypeRef type = LLVMTypeOf(call);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index) : type;
}

static bool fits_slot(const struct unit *unit, LLVMTypeRef type) {
  unsigned width = type_width(unit, type), lanes = type_lanes(type);
  return width && width <= 128 && width * lanes <= 256 && (lanes == 1 || width % 8 == 0);
}

static void append_type(byte_vector *text, LLVMTypeRef type) {
  char *name = LLVMPrintTypeToString(type);
  text_append_format(text, "%s ", name);
  LLVMDisposeMessage(name);
}

static void append_slot(byte_vector *text, uint32_t address) {
  text_append_format(
      text, ", ptr addrspace(256) inttoptr (i32 %" PRIu32 " to ptr addrspace(256)), align 1\n",
      address);
}

static bool is_literal(const struct unit *unit, LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && type_lanes(LLVMTypeOf(value)) == 1 &&
         type_width(unit, LLVMTypeOf(value)) <= 64;
}

// Where it may, llc chooses memory, and that would cost an object on the stack. This leaves it no
// such choice, unless it might run out of registers.
static void append_constraints(byte_vector *text, const char *constraints, unsigned operand_count) {
  enum { MOST_IN_REGISTERS = 4 };
  for (size_t length; *constraints; constraints += length) {
    length = strcspn(constraints, ",");
    length += constraints[length] == ',';
    bool takes_register = strcspn(constraints, "{*|") >= length &&
                          strcspn(constraints, "rqx") < length &&
                          operand_count <= MOST_IN_REGISTERS;
    for (size_t i = 0; i < length; i++)
      if (!takes_register || constraints[i] != 'm')
        text_append(text, constraints + i, 1);
  }
}

static void append_assembly(const struct unit *unit, byte_vector *text, LLVMValueRef call) {
  LLVMValueRef assembly = LLVMGetCalledValue(call);
  size_t length;
  const char *statements = LLVMGetInlineAsmAsmString(assembly, &length);
  bool is_intel = LLVMGetInlineAsmDialect(assembly) == LLVMInlineAsmDialectIntel;
  text_append_format(text, "asm sideeffect %s\"", is_intel ? "inteldialect " : "");
  for (size_t i = 0; i < length; i++)
    text_append_format(text, "\\%02x", (uint8_t)statements[i]);
  text_append_format(text, "\", \"");
  append_constraints(text, LLVMGetInlineAsmConstraintString(assembly, &length),
                     LLVMGetNumArgOperands(call) * 32 / unit->pointer_width);
  text_append_format(text, "\"");
}

static void append_arguments(struct unit *unit, byte_vector *text, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef value = LLVMGetOperand(call, i);
    LLVMAttributeRef element = attribute_of(call, i, "elementtype");
    text_append_format(text, i ? ", " : "");
    append_type(text, LLVMTypeOf(value));
    if (element) {
      LLVMTypeRef type = LLVMGetTypeAttributeValue(element);
      text_append_format(text, "elementtype(");
      if (type_width(unit, type))
        append_type(text, type);
      else // a struct's name means nothing here
        text_append_format(text, "[%" PRIu64 " x i8]", type_size(unit, type));
      text_append_format(text, ") ");
    }
    if (is_literal(unit, value))
      text_append_format(text, "%lld", LLVMConstIntGetSExtValue(value));
    else
      text_append_format(text, "%%argument%u", i);
  }
}

static void append_exit(byte_vector *text, LLVMValueRef call, unsigned exit) {
  if (LLVMIsACallBrInst(call)) {
    text_append_format(text, "exit%u:\nstore volatile i32 %u", exit, exit);
    append_slot(text, EXIT_SLOT);
  }
  bool is_struct = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind;
  for (unsigned i = 0; i < wrapper_result_count(call); i++) {
    if (is_struct) {
      text_append_format(text, "%%result%u.%u = extractvalue ", exit, i);
      append_type(text, LLVMTypeOf(call));
      text_append_format(text, "%%result, %u\n", i);
    }
    text_append_format(text, "store volatile ");
    append_type(text, wrapper_result_type(call, i));
    text_append_format(text, is_struct ? "%%result%u.%u" : "%%result", exit, i);
    append_slot(text, FIRST_RESULT_SLOT + i * SLOT_BYTES);
  }
  text_append_format(text, "ret void\n");
}

// "8+%0" assembles only if that operand is printed with a displacement. So llc is given one, which
// the lifter folds away.
static void append_load(byte_vector *text, LLVMValueRef call, unsigned position) {
  LLVMValueRef assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(call));
  bool is_displaced = assembly && attribute_of(call, position, "elementtype") &&
                      strstr(LLVMGetInlineAsmAsmString(assembly, &(size_t){0}), "+$");
  text_append_format(text, "%%%s%u = load volatile ", is_displaced ? "loaded" : "argument",
                     position);
  append_type(text, LLVMTypeOf(LLVMGetOperand(call, position)));
  append_slot(text, argument_slot(position));
  if (is_displaced)
    text_append_format(text,
                       "%%base%u = call ptr asm \"lea -1($1), $0\", \"=r,r\"(ptr %%loaded%u)\n"
                       "%%argument%u = getelementptr i8, ptr %%base%u, i32 1\n",
                       position, position, position, position);
}

static bool has_wrapper(const struct unit *unit, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  bool fits =
      LLVMIsAInlineAsm(callee)
          ? !assembly_is_empty(callee)
          : LLVMIsAFunction(callee) && is_lifted_intrinsic(LLVMGetValueName2(callee, &(size_t){0}));
  for (unsigned i = 0; fits && i < LLVMGetNumArgOperands(call); i++)
    fits = fits_slot(unit, LLVMTypeOf(LLVMGetOperand(call, i)));
  for (unsigned i = 0; fits && i < wrapper_result_count(call); i++)
    fits = fits_slot(unit, wrapper_result_type(call, i));
  return fits && unit->processor == PROCESSOR_X86;
}

char *wrapper_text(struct unit *unit, LLVMValueRef call) {
  if (!has_wrapper(unit, call))
    return NULL;
  byte_vector text = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (!is_literal(unit, LLVMGetOperand(call, i)))
      append_load(&text, call, i);
  bool jumps = LLVMIsACallBrInst(call);
  text_append_format(&text, "%s%s ", wrapper_result_count(call) ? "%result = " : "",
                     jumps ? "callbr" : "call");
  append_type(&text, LLVMTypeOf(call));
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    append_assembly(unit, &text, call);
  else
    text_append_format(&text, "@%s", LLVMGetValueName2(LLVMGetCalledValue(call), &(size_t){0}));
  text_append_format(&text, "(");
  append_arguments(unit, &text, call);
  text_append_format(&text, jumps ? ") to label %%exit0 [" : ")");
  unsigned exits = jumps ? LLVMGetNumSuccessors(call) : 1;
  for (unsigned i = 1; i < exits; i++)
    text_append_format(&text, "%slabel %%exit%u", i > 1 ? ", " : "", i);
  text_append_format(&text, jumps ? "]\n" : "\n");
  for (unsigned i = 0; i < exits; i++)
    append_exit(&text, call, i);
  return text_take(&text);
}
