// Calls a function with arguments that lie in memory. Clang has already applied the ABI, so a C
// parameter may be several of LLVM's, or none, or a pointer to a copy.
#include "frontends/llvm/driver/code.h"

#include <llvm-c/Target.h>

// What one of LLVM's parameters is a part of.
struct piece_of_parameter {
  const struct c_member *member; // NULL for the address of the result
  uint64_t offset;
};

typedef VECTOR(struct piece_of_parameter) piece_vector;

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned parameter, const char *name) {
  return parameter < LLVMCountParams(function)
             ? LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_named(name))
             : NULL;
}

LLVMTypeRef driver_indirect_result(LLVMValueRef function) {
  LLVMAttributeRef attribute = attribute_of(function, 0, "sret");
  return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static bool fits(const struct c_type *type, LLVMTypeRef piece) {
  bool is_pointer = LLVMGetTypeKind(piece) == LLVMPointerTypeKind;
  return type->kind == C_POINTER ? is_pointer : !is_pointer || !c_is_arithmetic(type);
}

static bool split_parameter(const struct driver_code *code, const struct c_member *member,
                            piece_vector *pieces) {
  const struct c_type *type = c_plain(member->type);
  uint64_t least = module_is_32_bit(code->home) ? 1 : sizeof(uint64_t);
  // C++ gives an empty class one byte, and does not pass it.
  bool is_empty =
      type->kind == C_STRUCT && !type->members.count && type->size == 1 && !type->is_indirect;
  for (uint64_t offset = 0; offset < type->size && !is_empty;) {
    unsigned index = (unsigned)pieces->count;
    if (index == LLVMCountParams(code->function))
      return false;
    VECTOR_PUSH(*pieces, (struct piece_of_parameter){member, offset});
    if (type->is_indirect || attribute_of(code->function, index, "byval"))
      break;
    LLVMTypeRef piece = LLVMTypeOf(LLVMGetParam(code->function, index));
    if (!fits(type, piece))
      return false;
    offset += max_u64(least, LLVMABISizeOfType(LLVMGetModuleDataLayout(code->home), piece));
  }
  return true;
}

static bool split_parameters(const struct driver_code *code, const struct c_type *parameters,
                             piece_vector *pieces) {
  if (driver_indirect_result(code->function))
    VECTOR_PUSH(*pieces, (struct piece_of_parameter){0});
  VECTOR_EACH (member, parameters->members)
    if (!split_parameter(code, member, pieces))
      return false;
  return pieces->count == LLVMCountParams(code->function);
}

bool driver_study_parameters(struct driver_code *code) {
  struct driver *driver = code->driver;
  const struct c_type *type = driver->signature.type;
  piece_vector pieces = {0};
  bool returns = driver_indirect_result(code->function) ||
                 LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(code->function))) !=
                     LLVMVoidTypeKind;
  bool matches =
      split_parameters(code, type, &pieces) &&
      (returns ||
       (c_plain(type->target)->kind == C_STRUCT && !c_plain(type->target)->members.count) ||
       !c_plain(type->target)->size);
  while (driver->uses.count < type->members.count)
    VECTOR_PUSH(driver->uses, (struct parameter_use){0});
  for (unsigned i = 0; matches && i < pieces.count; i++) {
    const struct c_member *member = pieces.at[i].member;
    if (!member || c_plain(member->type)->kind != C_POINTER)
      continue;
    struct parameter_use *use = &driver->uses.at[member - type->members.at];
    LLVMAttributeRef room = attribute_of(code->function, i, "dereferenceable");
    use->declared_bytes = room ? LLVMGetEnumAttributeValue(room) : 0;
    use->is_never_null = room || attribute_of(code->function, i, "nonnull");
    driver_study_parameter(code, LLVMGetParam(code->function, i), use);
  }
  VECTOR_FREE(pieces);
  return matches;
}

// A definition in the old style takes its arguments promoted.
static LLVMValueRef load_piece(struct driver_code *code, const struct c_type *type,
                               LLVMTypeRef piece, LLVMValueRef address) {
  LLVMBuilderRef builder = code->builder;
  if (!c_is_arithmetic(type) ||
      LLVMABISizeOfType(LLVMGetModuleDataLayout(code->home), piece) <= type->size)
    return LLVMBuildLoad2(builder, piece, address, "");
  if (type->kind == C_REAL)
    return LLVMBuildFPExt(
        builder, LLVMBuildLoad2(builder, LLVMFloatTypeInContext(code->context), address, ""), piece,
        "");
  LLVMTypeRef narrow = LLVMIntTypeInContext(code->context, 8 * (unsigned)type->size);
  return LLVMBuildIntCast2(builder, LLVMBuildLoad2(builder, narrow, address, ""), piece,
                           type->is_signed, "");
}

static LLVMValueRef argument_for(struct driver_code *code, LLVMValueRef caller, unsigned index,
                                 struct piece_of_parameter piece) {
  if (!piece.member)
    return LLVMGetParam(caller, 1);
  LLVMValueRef offset = LLVMConstInt(LLVMInt32TypeInContext(code->context),
                                     piece.member->offset + piece.offset, false);
  LLVMValueRef address = LLVMBuildGEP2(code->builder, LLVMInt8TypeInContext(code->context),
                                       LLVMGetParam(caller, 0), &offset, 1, "");
  return c_plain(piece.member->type)->is_indirect || attribute_of(code->function, index, "byval")
             ? address
             : load_piece(code, c_plain(piece.member->type),
                          LLVMTypeOf(LLVMGetParam(code->function, index)), address);
}

void driver_copy_convention(LLVMValueRef from, LLVMValueRef to) {
  static const char *const names[] = {"byval", "sret", "signext", "zeroext", "inreg", "align"};
  bool is_call = LLVMIsACallInst(to);
  (is_call ? LLVMSetInstructionCallConv : LLVMSetFunctionCallConv)(to,
                                                                   LLVMGetFunctionCallConv(from));
  for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(from); index++)
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      LLVMAttributeRef attribute =
          LLVMGetEnumAttributeAtIndex(from, index, attribute_named(names[i]));
      if (attribute)
        (is_call ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex)(to, index, attribute);
    }
}

LLVMValueRef driver_add_call(struct driver_code *code, const char *name) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(code->context, 0);
  LLVMValueRef caller =
      driver_add_function(code, name,
                          LLVMFunctionType(LLVMVoidTypeInContext(code->context),
                                           (LLVMTypeRef[]){pointer, pointer}, 2, false));
  piece_vector pieces = {0};
  VECTOR(LLVMValueRef) arguments = {0};
  split_parameters(code, code->driver->arguments, &pieces);
  for (unsigned i = 0; i < pieces.count; i++)
    VECTOR_PUSH(arguments, argument_for(code, caller, i, pieces.at[i]));
  LLVMValueRef result = LLVMBuildCall2(code->builder, LLVMGlobalGetValueType(code->function),
                                       code->function, arguments.at, (unsigned)arguments.count, "");
  driver_copy_convention(code->function, result);
  // The caller counts as the runtime's, so passes must not move the user's code into it.
  LLVMAddCallSiteAttribute(result, LLVMAttributeFunctionIndex,
                           LLVMCreateEnumAttribute(code->context, attribute_named("noinline"), 0));
  if (LLVMTypeOf(result) == LLVMInt1TypeInContext(code->context))
    result = LLVMBuildZExt(code->builder, result, LLVMInt8TypeInContext(code->context), "");
  if (LLVMGetTypeKind(LLVMTypeOf(result)) != LLVMVoidTypeKind)
    LLVMBuildStore(code->builder, result, LLVMGetParam(caller, 1));
  LLVMBuildRetVoid(code->builder);
  VECTOR_FREE(arguments);
  VECTOR_FREE(pieces);
  return caller;
}
