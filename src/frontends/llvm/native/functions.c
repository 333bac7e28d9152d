// Functions that only a native library defines. Bytecode knows no types, so each is entered with
// its signature, once for each way in which it is called.
#include "base/text.h"
#include "frontends/llvm/lower/builder.h"
#include "ir/signature.h"

#include <inttypes.h>
#include <string.h>

bool native_defines(struct unit *unit, LLVMValueRef declaration) {
  return LLVMIsAFunction(declaration) &&
         map_find(&unit->native_names, (uintptr_t)linker_name(unit->linker, declaration)) &&
         !linker_resolve(unit->linker, declaration);
}

static void add_letter(byte_vector *text, enum signature_letter letter) {
  text_append_format(text, "%c", letter);
}

static enum signature_letter scalar_letter(LLVMTypeRef type, bool is_signed) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) > 64 ? SIGNATURE_UNSUPPORTED
           : is_signed                    ? SIGNATURE_SIGNED
                                          : SIGNATURE_INTEGER;
  case LLVMPointerTypeKind: return SIGNATURE_INTEGER;
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind: return SIGNATURE_FLOAT;
  case LLVMX86_FP80TypeKind: return SIGNATURE_LONG_DOUBLE;
  default: return SIGNATURE_UNSUPPORTED;
  }
}

// clang has already taken small structures apart, into words and pairs of floats.
static void add_type(byte_vector *text, LLVMTypeRef type, bool is_signed) {
  if (type_lanes(type) == 2 && LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMFloatTypeKind) {
    add_letter(text, SIGNATURE_FLOAT);
    add_letter(text, SIGNATURE_UPPER_FLOAT);
  } else if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    for (uint64_t i = 0; i < type_element_count(type); i++)
      add_type(text, type_element(type, i), false);
  } else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind) {
    add_letter(text, scalar_letter(type, is_signed));
  }
}

static void add_parameter(struct unit *unit, byte_vector *text, LLVMValueRef holder,
                          unsigned position, LLVMValueRef value) {
  LLVMAttributeRef by_value = attribute_of(holder, position, "byval");
  LLVMAttributeRef align = attribute_of(holder, position, "align");
  if (by_value)
    text_append_format(text, "%c%" PRIu64 "/%" PRIu64, SIGNATURE_MEMORY,
                       type_size(unit, LLVMGetTypeAttributeValue(by_value)),
                       align ? LLVMGetEnumAttributeValue(align) : 1);
  else
    add_type(text, LLVMTypeOf(value), attribute_of(holder, position, "signext") != NULL);
}

static const char *signature_of(struct unit *unit, LLVMValueRef holder) {
  bool is_call = !LLVMIsAFunction(holder);
  LLVMTypeRef type = is_call ? LLVMGetCalledFunctionType(holder) : LLVMGlobalGetValueType(holder);
  byte_vector text = {0};
  add_type(&text, LLVMGetReturnType(type), false);
  add_letter(&text, SIGNATURE_SEPARATOR);
  unsigned count = is_call ? LLVMGetNumArgOperands(holder) : LLVMCountParams(holder);
  for (unsigned i = 0; i < count; i++)
    add_parameter(unit, &text, holder, i,
                  is_call ? LLVMGetOperand(holder, i) : LLVMGetParam(holder, i));
  // A call through a pointer packs the variable arguments, and leaves their types unknown.
  if (!is_call && LLVMIsFunctionVarArg(type))
    add_letter(&text, SIGNATURE_UNSUPPORTED);
  return names_adopt(&unit->program->names, text_take(&text));
}

uint32_t native_function(struct unit *unit, LLVMValueRef declaration, LLVMValueRef holder) {
  struct program *program = unit->program;
  const char *name = linker_name(unit->linker, declaration);
  const char *signature = signature_of(unit, holder);
  // A function has one address, however each file declares it.
  const char *key = holder == declaration
                        ? name
                        : names_adopt(&program->names, xformat("%s %s", name, signature));
  program->errno_address =
      symbol_address(unit, linker_runtime_symbol(unit->linker, "__errno_value"));
  return symbol_find_function(
      unit, key, (struct function){.name = name, .signature = signature, .in_runtime = true}, NULL);
}
