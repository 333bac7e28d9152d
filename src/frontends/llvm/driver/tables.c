// Adds a driver's plan to the program as constants, with the function that starts it.
#include "frontends/llvm/driver/code.h"

#include "base/text.h"

#include <string.h>

// Every member of the tables is a pointer, and what they lead to is alike in 32 and 64 bits.
#define TABLE(member) (offsetof(struct driver_tables, member) / sizeof(void *))
enum { TABLE_COUNT = sizeof(struct driver_tables) / sizeof(void *) };

LLVMValueRef driver_add_function(struct driver_code *code, const char *name, LLVMTypeRef type) {
  char *whole = xformat(DRIVER_PREFIX "%s", name);
  LLVMValueRef function = LLVMAddFunction(code->home, whole, type);
  free(whole);
  LLVMPositionBuilderAtEnd(code->builder,
                           LLVMAppendBasicBlockInContext(code->context, function, ""));
  return function;
}

static LLVMValueRef add_variable(struct driver_code *code, LLVMTypeRef type) {
  LLVMValueRef global = LLVMAddGlobal(code->home, type, DRIVER_PREFIX "table");
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  LLVMSetAlignment(global, sizeof(uint64_t));
  return global;
}

LLVMValueRef driver_add_constant(struct driver_code *code, LLVMValueRef value) {
  LLVMValueRef global = add_variable(code, LLVMTypeOf(value));
  LLVMSetInitializer(global, value);
  return global;
}

LLVMValueRef driver_add_bytes(struct driver_code *code, const void *bytes, size_t count) {
  return driver_add_constant(
      code, LLVMConstStringInContext2(code->context, count ? bytes : "", count, true));
}

void driver_call_runtime(struct driver_code *code, const char *name, LLVMValueRef *arguments,
                         unsigned count) {
  VECTOR(LLVMTypeRef) types = {0};
  for (unsigned i = 0; i < count; i++)
    VECTOR_PUSH(types, LLVMTypeOf(arguments[i]));
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(code->context), types.at, count, false);
  LLVMBuildCall2(code->builder, type, module_declare(code->home, name, type), arguments, count, "");
  VECTOR_FREE(types);
}

static void add_parameters(struct driver_code *code, LLVMValueRef *tables) {
  VECTOR(struct driver_parameter) parameters = {0};
  byte_vector names = {0};
  VECTOR_EACH (member, code->driver->arguments->members) {
    VECTOR_PUSH(parameters,
                (struct driver_parameter){(uint32_t)names.count, (uint32_t)member->offset,
                                          (uint32_t)c_plain(member->type)->size});
    text_append(&names, member->name, strlen(member->name) + 1);
  }
  tables[TABLE(parameters)] = DRIVER_ADD_VECTOR(code, parameters);
  tables[TABLE(names)] = DRIVER_ADD_VECTOR(code, names);
  VECTOR_FREE(parameters);
  VECTOR_FREE(names);
}

static LLVMValueRef add_shapes(struct driver_code *code) {
  VECTOR(struct driver_shape) shapes = {0};
  VECTOR_EACH (plan, code->driver->shapes)
    VECTOR_PUSH(shapes, plan->shape);
  LLVMValueRef table = DRIVER_ADD_VECTOR(code, shapes);
  VECTOR_FREE(shapes);
  return table;
}

static LLVMValueRef add_stubs(struct driver_code *code, LLVMTypeRef pointer) {
  VECTOR(LLVMValueRef) stubs = {0};
  for (size_t i = 0; i < code->driver->stubs.count; i++) {
    LLVMValueRef stub = driver_add_stub(code, i);
    VECTOR_PUSH(stubs, stub ? stub : LLVMConstNull(pointer));
  }
  LLVMValueRef table = driver_add_constant(code, LLVMConstArray2(pointer, stubs.at, stubs.count));
  VECTOR_FREE(stubs);
  return table;
}

static bool has_stream(const struct driver *driver) {
  VECTOR_EACH (slot, driver->slots)
    if (slot->kind == SLOT_STREAM)
      return true;
  return false;
}

static void add_main(struct driver_code *code) {
  LLVMTypeRef status = LLVMInt32TypeInContext(code->context);
  driver_add_function(code, "main", LLVMFunctionType(status, NULL, 0, false));
  driver_call_runtime(code, "__tine_drive", &code->tables, 1);
  LLVMBuildRet(code->builder, LLVMConstNull(status));
}

void driver_add_tables(struct driver_code *code) {
  const struct driver *driver = code->driver;
  LLVMTypeRef pointer = LLVMPointerTypeInContext(code->context, 0);
  LLVMValueRef tables[TABLE_COUNT], null = LLVMConstNull(pointer);
  bool compares = driver->options->compares;
  const char *opener = compares ? "__tine_open_output" : "__tine_open_stream";
  code->tables = add_variable(code, LLVMArrayType2(pointer, TABLE_COUNT));
  tables[TABLE(header)] = driver_add_bytes(code, &driver->header, sizeof driver->header);
  tables[TABLE(shapes)] = add_shapes(code);
  tables[TABLE(slots)] = DRIVER_ADD_VECTOR(code, driver->slots);
  tables[TABLE(values)] = DRIVER_ADD_VECTOR(code, driver->values);
  add_parameters(code, tables);
  tables[TABLE(callbacks)] = add_stubs(code, pointer);
  tables[TABLE(call)] = code->function && !compares ? driver_add_call(code, "call") : null;
  tables[TABLE(open_stream)] =
      has_stream(driver)
          ? module_declare(code->home, opener, LLVMFunctionType(pointer, NULL, 0, false))
          : null;
  LLVMSetInitializer(code->tables, LLVMConstArray2(pointer, tables, TABLE_COUNT));
}

void driver_add_code(struct driver_code *code) {
  code->builder = LLVMCreateBuilderInContext(code->context);
  driver_add_tables(code);
  if (code->function)
    add_main(code);
  LLVMDisposeBuilder(code->builder);
}
