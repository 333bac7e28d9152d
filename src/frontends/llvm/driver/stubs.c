// Makes the functions that return an input. Each has a name of its own, so that one which stands
// for a function of libc replaces only the user's calls.
#include "frontends/llvm/diff/code.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

static LLVMTypeRef result_of(LLVMValueRef function) {
  LLVMTypeRef indirect = driver_indirect_result(function);
  return indirect ? indirect : LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

static const struct c_type *untyped_pointer(struct driver_code *code) {
  struct c_types *types = &code->driver->types;
  return c_types_add(types, (struct c_type){C_POINTER, .size = module_is_32_bit(code->home) ? 4 : 8,
                                            .target = c_types_add(
                                                types, (struct c_type){C_VOID, .name = "void"})});
}

// For a function that has no debug types.
static const struct c_type *type_from_code(struct driver_code *code, LLVMValueRef function) {
  static const char *const integers[] = {
      [1] = "signed char", [2] = "short", [4] = "int", [8] = "long long"};
  LLVMTypeRef result = result_of(function);
  LLVMTypeKind kind = LLVMGetTypeKind(result);
  struct c_type type = {C_VOID, .name = "void"};
  if (kind != LLVMVoidTypeKind)
    type = (struct c_type){C_BYTES,
                           .size = LLVMABISizeOfType(LLVMGetModuleDataLayout(code->home), result)};
  if (kind == LLVMPointerTypeKind)
    return untyped_pointer(code);
  if (result == LLVMInt1TypeInContext(code->context))
    type = (struct c_type){C_BOOLEAN, "_Bool", .size = 1};
  else if (kind == LLVMIntegerTypeKind && type.size < COUNT_OF(integers) && integers[type.size])
    type = (struct c_type){C_INTEGER, integers[type.size], type.size, .is_signed = true};
  else if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
    type =
        (struct c_type){C_REAL, kind == LLVMFloatTypeKind ? "float" : "double", .size = type.size};
  return c_types_add(&code->driver->types, type);
}

// The definition if there is one; else a declaration, with debug types if one has them.
static LLVMValueRef find_best(const struct driver_code *code, const char *name, bool *conflict) {
  LLVMValueRef best = NULL;
  VECTOR_EACH (module, *code->modules) {
    LLVMValueRef found = LLVMGetNamedFunction(*module, name);
    if (!found)
      continue;
    *conflict |= best && !LLVMIsDeclaration(best) && !LLVMIsDeclaration(found) &&
                 LLVMGlobalGetValueType(best) != LLVMGlobalGetValueType(found);
    if (!best ||
        (LLVMIsDeclaration(best) && (!LLVMIsDeclaration(found) || !LLVMGetSubprogram(best))))
      best = found;
  }
  return best;
}

static struct stub describe_stub(struct driver_code *code, LLVMValueRef function,
                                 const char *name) {
  struct stub stub = {.signature.name = names_intern(&code->driver->types.names, name),
                      .is_defined = !LLVMIsDeclaration(function) &&
                                    LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage,
                      .is_static = LLVMGetLinkage(function) == LLVMInternalLinkage};
  stub.result = debug_read_signature(&code->reader, function, &stub.signature)
                    ? stub.signature.type->target
                    : type_from_code(code, function);
  const struct c_type *plain = c_plain(stub.result);
  bool is_untyped = plain->kind == C_POINTER && c_plain(plain->target)->kind == C_VOID;
  const struct c_type *typed = is_untyped ? driver_study_result(code, function) : NULL;
  stub.result = typed ? typed : stub.result;
  return stub;
}

static bool find_stub(struct driver_code *code, const char *name, struct error *error) {
  bool conflict = false;
  LLVMValueRef function = find_best(code, name, &conflict);
  if (!function)
    return fail(error, "--stub names %s, but the program neither defines nor calls it", name);
  if (conflict)
    return fail(error, "--stub names %s, but several functions of different types have that name",
                name);
  const char *first = code->function ? code->driver->signature.name : "main";
  if (strcmp(name, first) == 0)
    return fail(error, "--stub cannot replace %s, which is the function to explore", name);
  if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                  attribute_named("noreturn")))
    return fail(error, "--stub cannot replace %s, which never returns", name);
  VECTOR_EACH (known, code->stubbed)
    if (*known == function)
      return true;
  VECTOR_PUSH(code->stubbed, function);
  VECTOR_PUSH(code->driver->stubs, describe_stub(code, function, name));
  return true;
}

// Among LLVM's parameters, for the number of one of C's.
static unsigned index_of(LLVMValueRef function, unsigned number) {
  return number - 1 + (driver_indirect_result(function) != NULL);
}

// A structure that the caller has filled in is more likely to be the stub's input.
static bool is_output(struct driver_code *code, size_t owner, unsigned number) {
  const struct signature *signature = &code->driver->stubs.at[owner].signature;
  const struct c_type *pointer = c_plain(signature->type->members.at[number - 1].type);
  if (pointer->kind != C_POINTER || c_qualifiers(pointer->target) & C_CONST)
    return false;
  const struct c_type *type = c_plain(pointer->target);
  bool is_scalar = c_is_arithmetic(type) || type->kind == C_POINTER;
  return type->size && !c_has_flexible_array(type) &&
         driver_passes_variable(code, signature->name, index_of(code->stubbed.at[owner], number),
                                type->size, !is_scalar);
}

static void find_outputs(struct driver_code *code, size_t owner) {
  struct driver *driver = code->driver;
  struct signature signature = driver->stubs.at[owner].signature;
  LLVMValueRef function = code->stubbed.at[owner];
  unsigned count = signature.type ? (unsigned)signature.type->members.count : 0;
  if (!count || index_of(function, count) + 1 != LLVMCountParams(function))
    return;
  for (unsigned number = 1; number <= count; number++) {
    if (!is_output(code, owner, number))
      continue;
    char *name = xformat("%s_%u", signature.name, number);
    VECTOR_PUSH(
        driver->stubs,
        (struct stub){.signature.name = names_adopt(&driver->types.names, name),
                      .result = c_plain(signature.type->members.at[number - 1].type)->target,
                      .owner = (uint32_t)owner,
                      .parameter = number});
  }
}

bool driver_find_stubs(struct driver_code *code, struct error *error) {
  bool found = true;
  VECTOR_EACH (list, code->driver->options->stubs) {
    char *copy = xstrdup(*list), *rest = copy;
    while (found && rest)
      found = find_stub(code, strsep(&rest, ","), error);
    free(copy);
  }
  for (size_t i = 0; found && i < code->stubbed.count; i++)
    find_outputs(code, i);
  return found;
}

// NULL if the ABI would have to be worked out.
static LLVMTypeRef scalar_type(const struct driver_code *code, const struct c_type *type) {
  LLVMContextRef context = code->context;
  switch (type->kind) {
  case C_VOID: return LLVMVoidTypeInContext(context);
  case C_POINTER: return LLVMPointerTypeInContext(context, 0);
  case C_BOOLEAN:
  case C_INTEGER:
  case C_ENUM: return LLVMIntTypeInContext(context, 8 * (unsigned)type->size);
  case C_REAL:
    return type->size == sizeof(float)    ? LLVMFloatTypeInContext(context)
           : type->size == sizeof(double) ? LLVMDoubleTypeInContext(context)
                                          : LLVMX86FP80TypeInContext(context);
  default: return NULL;
  }
}

static void add_input(struct driver_code *code, const struct stub *stub, LLVMValueRef address) {
  driver_call_runtime(
      code, "__tine_stub",
      (LLVMValueRef[]){code->tables, driver_add_bytes(code, stub->input, strlen(stub->input) + 1),
                       LLVMConstInt(LLVMInt32TypeInContext(code->context), stub->shape, false),
                       address},
      4);
}

static void add_body(struct driver_code *code, const struct stub *stub, LLVMValueRef function) {
  enum { ALIGNMENT = 16 };
  LLVMTypeRef word = LLVMInt32TypeInContext(code->context);
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  uint32_t size = code->driver->shapes.at[stub->shape].shape.size;
  // A register may be wider than what it returns.
  LLVMValueRef room = LLVMConstInt(word, size + ALIGNMENT, false);
  LLVMValueRef result =
      LLVMBuildArrayAlloca(code->builder, LLVMInt8TypeInContext(code->context), room, "");
  LLVMSetAlignment(result, ALIGNMENT);
  if (code->driver->options->compares)
    diff_pass_parameters(code, stub, function);
  VECTOR_EACH (output, code->driver->stubs)
    if (stub_writes(code->driver, stub, output))
      add_input(code, output, LLVMGetParam(function, index_of(function, output->parameter)));
  if (size)
    add_input(code, stub, result);
  if (driver_indirect_result(function))
    LLVMBuildMemCpy(code->builder, LLVMGetParam(function, 0), 1, result, 1,
                    LLVMConstInt(word, c_plain(stub->result)->size, false));
  if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(code->builder);
  else
    LLVMBuildRet(code->builder, LLVMBuildLoad2(code->builder, type, result, ""));
}

static void redirect(const struct driver_code *code, const char *name, LLVMValueRef stub) {
  const char *own = LLVMGetValueName2(stub, &(size_t){0});
  VECTOR_EACH (module, *code->modules) {
    LLVMValueRef old = LLVMGetNamedFunction(*module, name);
    if (!old)
      continue;
    LLVMValueRef new =
        *module == code->home ? stub : LLVMAddFunction(*module, own, LLVMGlobalGetValueType(stub));
    driver_copy_convention(stub, new);
    LLVMReplaceAllUsesWith(old, new);
  }
}

// The caller removes the arguments, so a callback need know of them only to compare them.
static LLVMTypeRef callback_type(const struct driver_code *code, const struct stub *stub,
                                 LLVMTypeRef result) {
  VECTOR(LLVMTypeRef) parameters = {0};
  if (code->driver->options->compares && stub_has_scalar_parameters(stub))
    VECTOR_EACH (parameter, stub->signature.type->members)
      VECTOR_PUSH(parameters, scalar_type(code, c_plain(parameter->type)));
  LLVMTypeRef type = LLVMFunctionType(result, parameters.at, (unsigned)parameters.count, false);
  VECTOR_FREE(parameters);
  return type;
}

LLVMValueRef driver_add_stub(struct driver_code *code, size_t index) {
  const struct stub *stub = &code->driver->stubs.at[index];
  if (stub->parameter)
    return NULL;
  LLVMValueRef old = stub->is_callback ? NULL : code->stubbed.at[index];
  LLVMTypeRef result = old ? NULL : scalar_type(code, c_plain(stub->result));
  if (!old && !result)
    return NULL;
  char *name = xformat("stub_%s", stub->signature.name);
  LLVMValueRef function = driver_add_function(
      code, name, old ? LLVMGlobalGetValueType(old) : callback_type(code, stub, result));
  free(name);
  if (old) {
    driver_copy_convention(old, function);
    redirect(code, stub->signature.name, function);
  }
  add_body(code, stub, function);
  return function;
}
