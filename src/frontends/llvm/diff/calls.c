// Tells the driver of each call of a stub or a callback, and of its arguments. A stub reports its
// own parameters, so that calls from libc count too. What it cannot know, such as the arguments for
// "...", each of the user's calls reports just before it is made.
#include "frontends/llvm/diff/code.h"

#include <llvm-c/Target.h>
#include <string.h>

struct passing {
  struct driver_code code; // its home is the module that is being changed
  uint32_t stub;
  LLVMValueRef callee;
};

static LLVMValueRef number(const struct passing *passing, unsigned width, uint64_t value) {
  return LLVMConstInt(LLVMIntTypeInContext(passing->code.context, width), value, false);
}

static LLVMValueRef null(const struct passing *passing) {
  return LLVMConstNull(LLVMPointerTypeInContext(passing->code.context, 0));
}

static void pass(struct passing *passing, uint32_t position, uint32_t shape,
                 enum diff_counting counting, LLVMValueRef count, LLVMValueRef address) {
  LLVMValueRef arguments[] = {number(passing, 32, passing->stub),
                              number(passing, 32, position),
                              number(passing, 32, shape),
                              number(passing, 32, counting),
                              count ? count : number(passing, 64, 0),
                              address,
                              passing->callee};
  driver_call_runtime(&passing->code, "__tine_diff_pass", arguments, COUNT_OF(arguments));
}

// The slot is made in the first block, since the call may be in a loop.
static LLVMValueRef spill(const struct passing *passing, LLVMValueRef value) {
  LLVMBuilderRef builder = passing->code.builder,
                 top = LLVMCreateBuilderInContext(passing->code.context);
  LLVMBasicBlockRef entry =
      LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMPositionBuilder(top, entry, LLVMGetFirstInstruction(entry));
  LLVMTypeRef room = LLVMArrayType2(LLVMInt8TypeInContext(passing->code.context), PLAIN_BYTES_SIZE);
  uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(passing->code.home), LLVMTypeOf(value));
  LLVMValueRef slot = LLVMBuildAlloca(top, size > PLAIN_BYTES_SIZE ? LLVMTypeOf(value) : room, "");
  LLVMDisposeBuilder(top);
  LLVMSetAlignment(slot, PLAIN_BYTES_SIZE);
  LLVMSetAlignment(LLVMBuildStore(builder, value, slot), 1);
  return slot;
}

// For a value whose C type is not known.
static void pass_untyped(struct passing *passing, uint32_t position, LLVMValueRef value,
                         bool is_variadic) {
  LLVMContextRef context = passing->code.context;
  LLVMTypeRef type = LLVMTypeOf(value);
  enum plain_type plain = PLAIN_BYTES;
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
    plain = is_variadic ? PLAIN_STRING : PLAIN_POINTER;
  } else if (type == LLVMDoubleTypeInContext(context)) {
    plain = PLAIN_DOUBLE;
  } else if (type == LLVMInt32TypeInContext(context)) {
    plain = PLAIN_INT;
  }
  pass(passing, position, passing->code.driver->comparison.plain_shapes[plain], COUNT_NONE, NULL,
       spill(passing, value));
}

static bool is_size(const struct c_type *type) {
  for (; type && type->kind == C_ALIAS; type = type->target)
    if (type->name && !strcmp(type->name, "size_t"))
      return true;
  return false;
}

static bool is_integer(const struct c_member *member) {
  return c_plain(member->type)->kind == C_INTEGER;
}

static LLVMValueRef count_in(struct driver_code *code, LLVMValueRef function, unsigned parameter) {
  return LLVMBuildIntCast2(code->builder, LLVMGetParam(function, parameter),
                           LLVMInt64TypeInContext(code->context), false, "");
}

// An integer just after a pointer may say how many elements count, and so may the product of two
// sizes, or an integer just before a string.
static enum diff_counting counting_of(struct driver_code *code, const struct c_type *type,
                                      size_t index, LLVMValueRef function, unsigned parameter,
                                      LLVMValueRef *count) {
  const struct c_member *at = &type->members.at[index];
  size_t later = type->members.count - index - 1;
  if (c_plain(at->type)->kind != C_POINTER)
    return COUNT_NONE;
  if (!later || !is_integer(at + 1)) {
    *count = index && is_integer(at - 1) ? count_in(code, function, parameter - 1) : NULL;
    return *count ? COUNT_OF_TEXT : COUNT_NONE;
  }
  *count = count_in(code, function, parameter + 1);
  if (!is_size(at[1].type) || later == 1 || !is_size(at[2].type))
    return is_size(at[1].type) ? COUNT_EXACT : COUNT_LEAST;
  *count = LLVMBuildMul(code->builder, *count, count_in(code, function, parameter + 2), "");
  return COUNT_LEAST;
}

static unsigned first_argument(LLVMValueRef function) {
  return driver_indirect_result(function) != NULL;
}

void diff_pass_parameters(struct driver_code *code, const struct stub *stub,
                          LLVMValueRef function) {
  struct passing passing = {*code, (uint32_t)(stub - code->driver->stubs.at), function};
  const struct c_type *type = stub->signature.type;
  unsigned first = first_argument(function), count = LLVMCountParams(function) - first;
  bool is_typed = stub_has_scalar_parameters(stub) && type->members.count == count;
  pass(&passing, 0, 0, COUNT_NONE, NULL, null(&passing));
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef value = LLVMGetParam(function, first + i), length = NULL;
    if (!is_typed) {
      pass_untyped(&passing, i + 1, value, false);
      continue;
    }
    if (LLVMTypeOf(value) == LLVMInt1TypeInContext(code->context))
      value = LLVMBuildZExt(code->builder, value, LLVMInt8TypeInContext(code->context), "");
    enum diff_counting counting = counting_of(code, type, i, function, first + i, &length);
    pass(&passing, i + 1, code->driver->comparison.parameter_shapes.at[stub->first_parameter + i],
         counting, length, spill(&passing, value));
  }
}

// How many of a call's arguments the stub reports itself; all of them if the call cannot be its.
static unsigned known_to_stub(const struct driver_code *code, uint32_t index, LLVMValueRef call) {
  const struct stub *stub = &code->driver->stubs.at[index];
  LLVMValueRef direct = LLVMIsAFunction(LLVMGetCalledValue(call));
  unsigned all = LLVMGetNumArgOperands(call);
  if (stub->parameter || LLVMIsAInlineAsm(LLVMGetCalledValue(call)) ||
      (direct && (stub->is_callback ||
                  strcmp(LLVMGetValueName2(direct, &(size_t){0}), stub->signature.name) != 0)))
    return all;
  if (!stub->is_callback) {
    LLVMTypeRef type = LLVMGlobalGetValueType(code->stubbed.at[index]);
    return LLVMIsFunctionVarArg(type) ? LLVMCountParamTypes(type) : all;
  }
  const struct c_type *type = stub->signature.type;
  return !stub_has_scalar_parameters(stub) ? 0
         : type->is_variadic               ? (unsigned)type->members.count
                                           : all;
}

static void pass_from_call(struct driver_code code, LLVMValueRef call) {
  for (uint32_t index = 0; index < code.driver->stubs.count; index++) {
    struct passing passing = {code, index, LLVMGetCalledValue(call)};
    unsigned fixed = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
    for (unsigned i = known_to_stub(&code, index, call); i < LLVMGetNumArgOperands(call); i++) {
      LLVMPositionBuilderBefore(code.builder, call);
      bool is_copy = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_named("byval"));
      pass_untyped(&passing, i + 1, LLVMGetOperand(call, i), i >= fixed && !is_copy);
    }
  }
}

void diff_pass_hidden_arguments(const struct driver_code *code) {
  struct driver_code own = *code;
  own.builder = LLVMCreateBuilderInContext(code->context);
  VECTOR_EACH (module, *code->modules) {
    own.home = *module;
    for (LLVMValueRef function = LLVMGetFirstFunction(*module); function;
         function = LLVMGetNextFunction(function))
      for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
           block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
          if (LLVMIsACallInst(at) || LLVMIsAInvokeInst(at))
            pass_from_call(own, at);
  }
  LLVMDisposeBuilder(own.builder);
}
