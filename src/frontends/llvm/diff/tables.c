// Adds the plan of a comparison to the program as constants, with the function that starts it.
#include "frontends/llvm/diff/code.h"

#include <string.h>

// Every member of the tables is a pointer, and what they lead to is alike in 32 and 64 bits.
#define WORD(type, member) (offsetof(struct type, member) / sizeof(void *))
enum {
  TABLE_WORDS = sizeof(struct diff_tables) / sizeof(void *),
  VERSION_WORDS = sizeof(struct diff_version) / sizeof(void *),
};

struct listed {
  uint64_t priority;
  LLVMValueRef function;
};

typedef VECTOR(struct listed) listed_vector;

// Each version runs its own constructors and destructors, so the program is left with none.
static void take_list(LLVMModuleRef module, const char *name, listed_vector *all) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, name);
  LLVMValueRef list = global ? LLVMGetInitializer(global) : NULL;
  for (unsigned i = 0; list && i < LLVMGetArrayLength2(LLVMTypeOf(list)); i++) {
    LLVMValueRef entry = LLVMGetAggregateElement(list, i);
    struct listed listed = {LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0)),
                            LLVMIsAFunction(LLVMGetAggregateElement(entry, 1))};
    if (!listed.function)
      continue;
    VECTOR_PUSH(*all, listed);
    for (size_t at = all->count - 1; at && all->at[at - 1].priority > listed.priority; at--) {
      all->at[at] = all->at[at - 1];
      all->at[at - 1] = listed;
    }
  }
  if (global)
    LLVMDeleteGlobal(global);
}

static LLVMValueRef add_list(struct driver_code *code, const struct version_code *version,
                             const char *name, unsigned *exports) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(code->context, 0);
  listed_vector all = {0};
  value_list functions = {0};
  VECTOR_EACH (module, version->modules)
    take_list(*module, name, &all);
  VECTOR_EACH (listed, all)
    VECTOR_PUSH(functions, diff_import(code->home, listed->function, exports));
  VECTOR_PUSH(functions, LLVMConstNull(pointer));
  LLVMValueRef list =
      driver_add_constant(code, LLVMConstArray2(pointer, functions.at, functions.count));
  VECTOR_FREE(all);
  VECTOR_FREE(functions);
  return list;
}

static LLVMValueRef add_variables(struct driver_code *code, const struct version_code *version,
                                  unsigned *exports) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(code->context, 0);
  value_list addresses = {0};
  VECTOR_EACH (variable, version->variables)
    VECTOR_PUSH(addresses, diff_import(code->home, *variable, exports));
  LLVMValueRef list =
      driver_add_constant(code, LLVMConstArray2(pointer, addresses.at, addresses.count));
  VECTOR_FREE(addresses);
  return list;
}

static LLVMValueRef add_call(struct driver_code code, const struct version_code *version,
                             const char *name) {
  code.function = version->function;
  code.home = LLVMGetGlobalParent(version->function);
  return driver_add_call(&code, name);
}

static void describe_version(struct driver_code *code, const struct version_code *version,
                             const char *call, unsigned *exports, LLVMValueRef *words) {
  words[WORD(diff_version, call)] =
      code->function ? diff_import(code->home, add_call(*code, version, call), exports)
                     : LLVMConstNull(LLVMPointerTypeInContext(code->context, 0));
  words[WORD(diff_version, function)] = diff_import(code->home, version->function, exports);
  words[WORD(diff_version, constructors)] = add_list(code, version, "llvm.global_ctors", exports);
  words[WORD(diff_version, destructors)] = add_list(code, version, "llvm.global_dtors", exports);
  words[WORD(diff_version, variables)] = add_variables(code, version, exports);
}

static void add_main(struct driver_code *code, LLVMValueRef tables) {
  LLVMTypeRef number = LLVMInt32TypeInContext(code->context), pointer = LLVMTypeOf(tables);
  LLVMValueRef main = driver_add_function(
      code, "main", LLVMFunctionType(number, (LLVMTypeRef[]){number, pointer, pointer}, 3, false));
  driver_call_runtime(
      code, "__tine_diff",
      (LLVMValueRef[]){tables, LLVMGetParam(main, 0), LLVMGetParam(main, 1), LLVMGetParam(main, 2)},
      4);
  LLVMBuildRet(code->builder, LLVMConstNull(number));
}

void diff_add_code(struct driver_code *code, struct version_code versions[VERSION_COUNT]) {
  const struct comparison *comparison = &code->driver->comparison;
  LLVMValueRef words[TABLE_WORDS], *first = words + WORD(diff_tables, versions);
  unsigned exports = 0;
  code->builder = LLVMCreateBuilderInContext(code->context);
  diff_pass_hidden_arguments(code);
  driver_add_tables(code); // while the functions that stubs replace have their names
  diff_rename(&versions[VERSION_OLD].modules, DIFF_OLD_SUFFIX);
  diff_rename(&versions[VERSION_NEW].modules, DIFF_NEW_SUFFIX);
  diff_share_functions(versions, &exports);
  words[WORD(diff_tables, driver)] = code->tables;
  words[WORD(diff_tables, header)] =
      driver_add_bytes(code, &comparison->header, sizeof comparison->header);
  words[WORD(diff_tables, shapes)] = DRIVER_ADD_VECTOR(code, comparison->shapes);
  words[WORD(diff_tables, fields)] = DRIVER_ADD_VECTOR(code, comparison->fields);
  words[WORD(diff_tables, variables)] = DRIVER_ADD_VECTOR(code, comparison->variables);
  words[WORD(diff_tables, names)] = DRIVER_ADD_VECTOR(code, comparison->names);
  words[WORD(diff_tables, stub_names)] = DRIVER_ADD_VECTOR(code, comparison->stub_names);
  describe_version(code, &versions[VERSION_OLD], "call_old", &exports, first);
  describe_version(code, &versions[VERSION_NEW], "call_new", &exports, first + VERSION_WORDS);
  add_main(code, driver_add_constant(
                     code, LLVMConstArray2(LLVMTypeOf(code->tables), words, TABLE_WORDS)));
  LLVMDisposeBuilder(code->builder);
}
