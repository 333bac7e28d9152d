#include "frontends/llvm/rust/values.h"

#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/dwarf.h"
#include "frontends/llvm/debug/types.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"

enum { FIRST_SURROGATE = 0xd800, SURROGATES = 0x800, CODE_POINTS = 0x110000 };

struct checker {
  LLVMBuilderRef builder;
  struct type_reader reader;
  struct map variables;
};

// Whether `first` <= `value` < `first` + `count`.
static LLVMValueRef is_among(LLVMBuilderRef builder, LLVMValueRef value, uint64_t first,
                             uint64_t count) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMBuildICmp(builder, LLVMIntULE,
                       first ? LLVMBuildSub(builder, value, LLVMConstInt(type, first, false), "")
                             : value,
                       LLVMConstInt(type, count - 1, false), "");
}

static bool has_width(LLVMValueRef value, uint64_t bits) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(LLVMTypeOf(value)) == bits;
}

static bool is_plainly_bit(LLVMValueRef value) {
  if (LLVMIsASelectInst(value))
    return LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
           LLVMIsAConstantInt(LLVMGetOperand(value, 2));
  return LLVMIsAConstantInt(value)
             ? LLVMConstIntGetZExtValue(value) <= 1
             : LLVMIsAZExtInst(value) && has_width(LLVMGetOperand(value, 0), 1);
}

// Most are drop flags and variables, which are only ever given bools.
static bool is_bit(LLVMValueRef value) {
  LLVMValueRef local = LLVMIsALoadInst(value) ? LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) : NULL;
  for (LLVMUseRef use = local ? LLVMGetFirstUse(local) : NULL; use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) && !calls_named(user, "llvm.lifetime.") &&
        !(LLVMIsAStoreInst(user) && LLVMTypeOf(LLVMGetOperand(user, 0)) == LLVMTypeOf(value) &&
          is_plainly_bit(LLVMGetOperand(user, 0))))
      return false;
  }
  return local || is_plainly_bit(value);
}

// One comparison serves each run of consecutive discriminants.
static LLVMValueRef is_variant(LLVMBuilderRef builder, LLVMValueRef value,
                               const struct c_type *type) {
  const struct c_enumerator *all = type->enumerators.at;
  LLVMValueRef holds = NULL;
  for (size_t first = 0, end; first < type->enumerators.count; first = end) {
    for (end = first + 1;
         end < type->enumerators.count && all[end].value == all[end - 1].value + 1;)
      end++;
    LLVMValueRef in_run = is_among(builder, value, all[first].value, end - first);
    holds = holds ? LLVMBuildOr(builder, holds, in_run, "") : in_run;
  }
  return holds;
}

// NULL if the variable's type has no rule that is checked.
static LLVMValueRef fits_variable(struct checker *checker, LLVMValueRef store,
                                  LLVMMetadataRef variable) {
  LLVMValueRef value = LLVMGetOperand(store, 0);
  LLVMMetadataRef node = operand_of(checker->reader.home, variable, VARIABLE_TYPE);
  uint64_t bits = node ? LLVMDITypeGetSizeInBits(node) : 0;
  // A closure's captures share one local.
  if (bits > 64 || !has_width(value, bits) || LLVMIsUndef(value) ||
      LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(checker->reader.home),
                           LLVMGetAllocatedType(LLVMGetOperand(store, 1))) != bits)
    return NULL;
  if (type_tag(node) == DWARF_ENUM)
    return is_variant(checker->builder, value, debug_variable_type(&checker->reader, variable));
  size_t length;
  const char *name = LLVMDITypeGetName(node, &length);
  if (type_tag(node) != DWARF_BASIC || length != strlen("char") ||
      memcmp(name, "char", length) != 0)
    return NULL;
  // This takes the surrogates to the bottom, and leaves the other code points above them.
  LLVMValueRef turned = LLVMBuildXor(checker->builder, value,
                                     LLVMConstInt(LLVMTypeOf(value), FIRST_SURROGATE, false), "");
  return is_among(checker->builder, turned, SURROGATES, CODE_POINTS - SURROGATES);
}

// The store of a parameter has no location. NULL if it is that of a function that was inlined.
static LLVMMetadataRef parameter_location(LLVMValueRef store, LLVMMetadataRef variable) {
  LLVMMetadataRef subprogram =
      LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(store)));
  if (LLVMDIVariableGetScope(variable) != subprogram)
    return NULL;
  return LLVMDIBuilderCreateDebugLocation(LLVMGetTypeContext(LLVMTypeOf(store)),
                                          LLVMDIVariableGetLine(variable), 0, subprogram, NULL);
}

// rustc narrows a bool or a tag as soon as it has it. Even a variable that needs no memory is
// stored, for the debugger.
static void check_instruction(struct checker *checker, LLVMValueRef at) {
  if (LLVMIsALoadInst(at)) // or a pass would take the value for valid
    LLVMSetMetadata(
        at, LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(at)), "range", strlen("range")),
        NULL);
  bool narrows = LLVMIsATruncInst(at) && has_width(at, 1) && !is_bit(LLVMGetOperand(at, 0));
  LLVMMetadataRef variable =
      LLVMIsAStoreInst(at)
          ? (LLVMMetadataRef)map_get(&checker->variables, (uintptr_t)LLVMGetOperand(at, 1))
          : NULL;
  if (!narrows && !variable)
    return;
  LLVMValueRef value = LLVMGetOperand(at, 0);
  LLVMPositionBuilderBefore(checker->builder, at);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(at);
  if (!location && !(location = variable ? parameter_location(at, variable) : NULL))
    return;
  LLVMSetCurrentDebugLocation2(checker->builder, location);
  LLVMValueRef holds =
      narrows ? is_among(checker->builder, value, 0, 2) : fits_variable(checker, at, variable);
  if (holds && (!LLVMIsAConstantInt(holds) || LLVMIsNull(holds)))
    source_mark_add_check(checker->builder, CHECK_VALID_VALUE, holds);
}

// rustc says so of a value that it has transmuted or converted.
static void check_assumption(struct checker *checker, LLVMValueRef call) {
  LLVMValueRef holds = LLVMGetOperand(call, 0);
  LLVMPositionBuilderBefore(checker->builder, call);
  LLVMSetCurrentDebugLocation2(checker->builder, LLVMInstructionGetDebugLoc(call));
  if (!LLVMIsAConstantInt(holds) || LLVMIsNull(holds))
    source_mark_add_check(checker->builder, CHECK_VALID_VALUE, holds);
  LLVMInstructionEraseFromParent(call);
}

static bool reinterprets(LLVMValueRef function) {
  return FLAG_IS(LLVMGetValueName2(function, &(size_t){0}), "_R*4core3ptr*[0-9]read*",
                 "_R*4core3mem*transmute_copy*", "_R*4core3mem*assume_init*");
}

void rust_check_values(LLVMModuleRef module) {
  struct c_types types = {0};
  struct checker checker = {
      .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module)),
      .reader = {.types = &types, .modules = &(module_vector){&module, 1, 1}, .home = module}};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) || (!reinterprets(function) && function_is_standard(function)))
      continue;
    debug_find_variables(function, &checker.variables);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
        next = LLVMGetNextInstruction(at);
        (calls_named(at, "llvm.assume") ? check_assumption : check_instruction)(&checker, at);
      }
  }
  map_free(&checker.variables);
  type_reader_free(&checker.reader);
  c_types_free(&types);
  LLVMDisposeBuilder(checker.builder);
}
