// Pairs the static variables of two versions, by name and type. Only those that the function can
// reach in some version count, so that no other becomes part of the program.
#include "frontends/llvm/diff/code.h"

#include "base/system/file.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct candidate {
  LLVMValueRef global;
  const char *name, *file;
  LLVMMetadataRef description;
  bool is_reached, is_paired;
};
typedef VECTOR(struct candidate) candidate_vector;

static void push_operands(LLVMValueRef user, value_list *work) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef used = LLVMGetOperand(user, (unsigned)i);
    if (used && LLVMIsAConstant(used) && !LLVMIsAConstantInt(used))
      VECTOR_PUSH(*work, used);
  }
}

// All that the version's function names, directly or through other functions and variables.
static struct map find_reached(const struct version_code *version) {
  struct map reached = {0};
  value_list work = {0};
  VECTOR_PUSH(work, version->function);
  while (work.count) {
    LLVMValueRef value = VECTOR_POP(work);
    if ((*map_slot(&reached, (uintptr_t)value))++)
      continue;
    if (LLVMIsAGlobalValue(value))
      VECTOR_PUSH(work, diff_resolve(version, value));
    if (!LLVMIsAFunction(value)) {
      push_operands(value, &work);
    } else if (!LLVMIsDeclaration(value)) {
      module_read_body(value);
      for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(value); block;
           block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
          push_operands(at, &work);
    }
  }
  VECTOR_FREE(work);
  return reached;
}

// Its DIGlobalVariable, or NULL.
static LLVMMetadataRef description_of(LLVMValueRef global) {
  LLVMMetadataRef description = NULL;
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      description = LLVMDIGlobalVariableExpressionGetVariable(node);
  }
  LLVMDisposeValueMetadataEntries(entries);
  return description;
}

// Clang names a function's own variable "function.variable"; a debugger's spelling is clearer.
static const char *name_of(struct names *names, LLVMValueRef global) {
  const char *name = LLVMGetValueName2(global, &(size_t){0}), *dot = strchr(name, '.');
  return dot && dot != name
             ? names_adopt(names, xformat("%.*s::%s", (int)(dot - name), name, dot + 1))
             : names_intern(names, name);
}

static candidate_vector list_candidates(struct names *names, const struct version_code *version) {
  struct map reached = find_reached(version);
  candidate_vector all = {0};
  VECTOR_EACH (module, version->modules) {
    const char *file =
        names_intern(names, file_base_name(LLVMGetSourceFileName(*module, &(size_t){0})));
    for (LLVMValueRef at = LLVMGetFirstGlobal(*module); at; at = LLVMGetNextGlobal(at))
      if (!LLVMIsDeclaration(at) && !LLVMIsGlobalConstant(at) && diff_resolve(version, at) == at)
        VECTOR_PUSH(all, (struct candidate){at, name_of(names, at), file, description_of(at),
                                            .is_reached = map_get(&reached, (uintptr_t)at)});
  }
  map_free(&reached);
  return all;
}

// The only one with the name of `like` or, if there are several, the only one in a file of the same
// name; or NULL.
static struct candidate *namesake(const candidate_vector *all, const struct candidate *like) {
  for (unsigned by_file = 0; by_file < 2; by_file++) {
    struct candidate *only = NULL;
    size_t count = 0;
    VECTOR_EACH (candidate, *all)
      if (candidate->name == like->name && (!by_file || candidate->file == like->file)) {
        only = candidate;
        count++;
      }
    if (count == 1)
      return only;
  }
  return NULL;
}

// A function's own array of characters is room for what it returns or prints, and no state.
static bool is_scratch(const char *name, const struct c_type *type) {
  type = c_plain(type);
  return strchr(name, ':') && type->kind == C_ARRAY && c_plain(type->target)->is_character;
}

static bool can_be_compared(const struct candidate *candidate) {
  return candidate->description && !LLVMIsThreadLocal(candidate->global);
}

static void try_pair(struct driver *driver, struct type_reader *reader,
                     struct version_code *versions, struct candidate *old, struct candidate *new) {
  if (!(old->is_reached || new->is_reached) || !can_be_compared(old) || !can_be_compared(new))
    return;
  const struct c_type *type = debug_variable_type(reader, old->description);
  if (is_scratch(old->name, type) ||
      !driver_types_match(type, debug_variable_type(reader, new->description)) ||
      !driver_compare_variable(driver, old->name, type))
    return;
  VECTOR_PUSH(versions[VERSION_OLD].variables, old->global);
  VECTOR_PUSH(versions[VERSION_NEW].variables, new->global);
  old->is_paired = new->is_paired = true;
}

static bool has_exit_handlers(const module_vector *modules) {
  VECTOR_EACH (module, *modules)
    if (diff_find_global(*module, "llvm.global_dtors") || diff_find_global(*module, "atexit"))
      return true;
  return false;
}

void diff_pair_variables(struct driver_code *code, struct version_code versions[VERSION_COUNT]) {
  struct driver *driver = code->driver;
  // With a reader of its own, it changes nothing of what is known of the inputs.
  struct type_reader reader = {&driver->types, code->modules, .home = code->home};
  candidate_vector all[] = {list_candidates(&driver->types.names, &versions[VERSION_OLD]),
                            list_candidates(&driver->types.names, &versions[VERSION_NEW])};
  VECTOR_EACH (old, all[VERSION_OLD]) {
    struct candidate *new = namesake(&all[VERSION_NEW], old);
    if (new && namesake(&all[VERSION_OLD], new) == old)
      try_pair(driver, &reader, versions, old, new);
  }
  driver->comparison.has_exit_handlers = has_exit_handlers(code->modules);
  struct map listed = {0};
  for (enum version version = 0; version < VERSION_COUNT; version++) {
    VECTOR_EACH (candidate, all[version])
      if (candidate->is_reached && !candidate->is_paired &&
          !(*map_slot(&listed, (uintptr_t)candidate->name))++)
        VECTOR_PUSH(driver->comparison.left_out, candidate->name);
    VECTOR_FREE(all[version]);
  }
  map_free(&listed);
  type_reader_free(&reader);
}
