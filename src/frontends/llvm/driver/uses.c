// Reads a function's code for what its types do not say.
#include "frontends/llvm/driver/code.h"

#include "base/text.h"
#include "frontends/llvm/unit.h"

#include <llvm-c/Target.h>
#include <string.h>

enum { MAX_HOPS = 8, MAX_FUNCTIONS = 64, MAX_BUFFER_SIZES = 4, LARGEST_BUFFER = 512 };

struct trace {
  struct driver_code *code;
  struct parameter_use *use;
  struct map seen;
};

static const char *name_of(LLVMValueRef value) { return LLVMGetValueName2(value, &(size_t){0}); }

static LLVMValueRef function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

// NULL unless the user's code defines the function that is named so.
static LLVMValueRef definition_of(const struct driver_code *code, LLVMValueRef callee) {
  LLVMValueRef found = LLVMIsAFunction(callee);
  for (size_t i = 0; found && LLVMIsDeclaration(found) && i < code->modules->count; i++) {
    LLVMValueRef other = LLVMGetNamedFunction(code->modules->at[i], name_of(callee));
    found = other && LLVMGetLinkage(other) == LLVMExternalLinkage ? other : found;
  }
  if (!found || LLVMIsDeclaration(found) || LLVMGetLinkage(found) == LLVMAvailableExternallyLinkage)
    return NULL;
  module_read_body(found);
  return found;
}

// The type of the variable that an alloca holds, if that is a pointer to something with a size.
static const struct c_type *pointer_type_in(struct driver_code *code, LLVMValueRef alloca) {
  struct map variables = {0};
  debug_find_variables(function_of(alloca), &variables);
  LLVMMetadataRef variable = (LLVMMetadataRef)map_get(&variables, (uintptr_t)alloca);
  map_free(&variables);
  code->reader.is_abroad = LLVMGetGlobalParent(function_of(alloca)) != code->home;
  const struct c_type *type = variable ? debug_variable_type(&code->reader, variable) : NULL;
  code->reader.is_abroad = false;
  return type && c_plain(type)->kind == C_POINTER && c_plain(c_plain(type)->target)->size ? type
                                                                                          : NULL;
}

static void follow(struct trace *trace, LLVMValueRef pointer, unsigned hops);

static void follow_variable(struct trace *trace, LLVMValueRef alloca, unsigned hops) {
  if ((*map_slot(&trace->seen, (uintptr_t)alloca))++)
    return;
  const struct c_type *type = trace->use->cast ? NULL : pointer_type_in(trace->code, alloca);
  if (type)
    trace->use->cast = c_plain(type)->target;
  for (LLVMUseRef at = LLVMGetFirstUse(alloca); at; at = LLVMGetNextUse(at))
    if (LLVMIsALoadInst(LLVMGetUser(at)))
      follow(trace, LLVMGetUser(at), hops);
}

static void note_index(struct trace *trace, LLVMValueRef address) {
  LLVMValueRef index = LLVMGetNumOperands(address) > 1 ? LLVMGetOperand(address, 1) : NULL;
  int64_t constant = LLVMIsAConstantInt(index) ? LLVMConstIntGetSExtValue(index) : -1;
  // An optimiser reaches a structure's members by counting bytes.
  bool counts_bytes =
      LLVMGetGEPSourceElementType(address) == LLVMInt8TypeInContext(trace->code->context);
  if (!constant || (constant > 0 && counts_bytes && !trace->seen.count))
    return;
  trace->use->is_indexed = true;
  if (constant > 0)
    trace->use->least_count = max_u64(trace->use->least_count, (uint64_t)constant + 1);
}

static bool looks_for_nul(const char *name) {
  static const char *const functions[] = {"strlen",  "strcpy",  "strcat",  "strcmp", "strcasecmp",
                                          "strchr",  "strrchr", "strstr",  "strdup", "strspn",
                                          "strcspn", "strtol",  "strtoul", "atoi",   "puts"};
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (strcmp(name, functions[i]) == 0)
      return true;
  return false;
}

static void follow_call(struct trace *trace, LLVMValueRef call, LLVMValueRef pointer,
                        unsigned hops) {
  LLVMValueRef callee = LLVMGetCalledValue(call), body = definition_of(trace->code, callee);
  unsigned count = LLVMGetNumArgOperands(call);
  trace->use->is_string |= looks_for_nul(name_of(callee));
  if (text_starts_with(name_of(callee), "llvm.mem") && !LLVMIsAConstant(LLVMGetOperand(call, 2)))
    trace->use->is_indexed = true;
  trace->use->is_passed |= !body || hops == MAX_HOPS;
  for (unsigned i = 0; body && hops < MAX_HOPS && i < count && i < LLVMCountParams(body); i++)
    if (LLVMGetOperand(call, i) == pointer)
      follow(trace, LLVMGetParam(body, i), hops + 1);
}

static void follow(struct trace *trace, LLVMValueRef pointer, unsigned hops) {
  if (hops && LLVMIsAArgument(pointer) && (*map_slot(&trace->seen, (uintptr_t)pointer))++)
    return;
  for (LLVMUseRef at = LLVMGetFirstUse(pointer); at; at = LLVMGetNextUse(at)) {
    LLVMValueRef user = LLVMGetUser(at);
    bool is_stored = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer;
    if (is_stored && LLVMIsAAllocaInst(LLVMGetOperand(user, 1)))
      follow_variable(trace, LLVMGetOperand(user, 1), hops);
    else if (LLVMIsAGetElementPtrInst(user))
      note_index(trace, user);
    else if (LLVMIsACallInst(user))
      follow_call(trace, user, pointer, hops);
    else if (is_stored ||
             !(LLVMIsALoadInst(user) || LLVMIsAStoreInst(user) || LLVMIsAICmpInst(user)))
      trace->use->is_passed = true;
  }
}

void driver_study_parameter(struct driver_code *code, LLVMValueRef parameter,
                            struct parameter_use *use) {
  struct trace trace = {.code = code, .use = use};
  follow(&trace, parameter, 0);
  map_free(&trace.seen);
}

static void note_buffer(struct driver *driver, LLVMTypeRef type) {
  uint64_t size = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
  if (!size || size < driver->options->max_elements || size > LARGEST_BUFFER)
    return;
  u32_vector *sizes = &driver->buffer_sizes;
  size_t place = 0;
  while (place < sizes->count && sizes->at[place] < size)
    place++;
  if (place < sizes->count && sizes->at[place] == size)
    return;
  VECTOR_PUSH(*sizes, 0);
  memmove(sizes->at + place + 1, sizes->at + place, (sizes->count - 1 - place) * sizeof *sizes->at);
  sizes->at[place] = (uint32_t)size;
  sizes->count = min_u64(sizes->count, MAX_BUFFER_SIZES);
}

static void note_buffers(struct driver *driver, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef used = LLVMGetOperand(instruction, (unsigned)i);
    if (LLVMIsAGlobalVariable(used) && !LLVMIsGlobalConstant(used))
      note_buffer(driver, LLVMGlobalGetValueType(used));
  }
  if (LLVMIsAAllocaInst(instruction))
    note_buffer(driver, LLVMGetAllocatedType(instruction));
  if (LLVMIsAGetElementPtrInst(instruction) && !LLVMIsAConstant(LLVMGetOperand(instruction, 0)))
    note_buffer(driver, LLVMGetGEPSourceElementType(instruction));
}

void driver_find_buffers(struct driver_code *code) {
  VECTOR(LLVMValueRef) functions = {0};
  struct map seen = {0};
  VECTOR_PUSH(functions, code->function);
  for (size_t i = 0; i < functions.count && i < MAX_FUNCTIONS; i++)
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(functions.at[i]); block;
         block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        note_buffers(code->driver, at);
        LLVMValueRef callee = LLVMIsACallInst(at) ? LLVMGetCalledValue(at) : NULL;
        if (callee && !(*map_slot(&seen, (uintptr_t)callee))++ &&
            (callee = definition_of(code, callee)))
          VECTOR_PUSH(functions, callee);
      }
  VECTOR_FREE(functions);
  map_free(&seen);
}

// NULL unless the call's result goes straight to a variable.
static LLVMValueRef variable_set_by(LLVMValueRef call) {
  LLVMUseRef use = LLVMIsACallInst(call) ? LLVMGetFirstUse(call) : NULL;
  LLVMValueRef store = use ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
  return store ? LLVMIsAAllocaInst(LLVMGetOperand(store, 1)) : NULL;
}

// Only the bodies that have been read count among a function's users.
static LLVMUseRef first_of_all_uses(LLVMValueRef function) {
  for (LLVMValueRef at = LLVMGetFirstFunction(LLVMGetGlobalParent(function)); at;
       at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at))
      module_read_body(at);
  return LLVMGetFirstUse(function);
}

const struct c_type *driver_study_result(struct driver_code *code, LLVMValueRef function) {
  const struct c_type *type = NULL;
  for (LLVMUseRef at = first_of_all_uses(function); at && !type; at = LLVMGetNextUse(at)) {
    LLVMValueRef variable = variable_set_by(LLVMGetUser(at));
    type = variable ? pointer_type_in(code, variable) : NULL;
  }
  return type;
}

static bool uses(LLVMValueRef instruction, LLVMValueRef variable) {
  if (LLVMIsACallInst(instruction) &&
      text_starts_with(name_of(LLVMGetCalledValue(instruction)), "llvm.lifetime."))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (LLVMGetOperand(instruction, (unsigned)i) == variable)
      return true;
  return false;
}

// In the order of the code, which is near enough to that of the source.
static LLVMValueRef first_user(LLVMValueRef alloca) {
  for (LLVMBasicBlockRef block = LLVMGetInstructionParent(alloca); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      if (uses(at, alloca))
        return at;
  return NULL;
}

// NULL unless it is a call of the function, and that argument is the address of a single object.
static LLVMValueRef variable_passed_by(LLVMValueRef call, LLVMValueRef function, unsigned index) {
  if (!LLVMIsACallInst(call) || LLVMGetCalledValue(call) != function ||
      index >= LLVMGetNumArgOperands(call))
    return NULL;
  LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(call, index));
  return variable && LLVMIsAConstantInt(LLVMGetOperand(variable, 0)) ? variable : NULL;
}

bool driver_passes_variable(struct driver_code *code, const char *name, unsigned index,
                            uint64_t size, bool only_unused) {
  VECTOR_EACH (module, *code->modules) {
    LLVMValueRef function = LLVMGetNamedFunction(*module, name);
    for (LLVMUseRef at = function ? first_of_all_uses(function) : NULL; at;
         at = LLVMGetNextUse(at)) {
      LLVMValueRef variable = variable_passed_by(LLVMGetUser(at), function, index);
      if (variable && (!only_unused || first_user(variable) == LLVMGetUser(at)) &&
          LLVMABISizeOfType(LLVMGetModuleDataLayout(*module), LLVMGetAllocatedType(variable)) ==
              size)
        return true;
    }
  }
  return false;
}
