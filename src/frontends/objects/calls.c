// Type tests, virtual calls, and calls by reflection.
#include "exec/checks/fault.h"
#include "exec/interpreter/call.h"
#include "frontends/objects/objects.h"

bool run_split(struct exec *exec,
               bool (*concretely)(struct exec *, const struct value *, struct value *)) {
  struct value arguments[CONCRETE_ARGUMENTS] = {0}, result = {0};
  for (uint32_t i = 0; i < exec->at->width; i++)
    arguments[i] = value_pointer(concrete_argument(exec, i), value_origin(exec_argument(exec, i)));
  return concretely(exec, arguments, &result) && give(exec, result);
}

bool concrete_is_subtype(struct exec *exec, const struct value *arguments, struct value *result) {
  *result = value_word(types_are_subtypes(exec->program->types, (uint32_t)arguments[0].bits,
                                          (uint32_t)arguments[1].bits));
  return true;
}

bool builtin_is_subtype(struct exec *exec) { return run_split(exec, concrete_is_subtype); }

bool concrete_find_method(struct exec *exec, const struct value *arguments, struct value *result) {
  *result = value_word(function_address(types_select(
      exec->program->types, (uint32_t)arguments[0].bits, (uint32_t)arguments[1].bits)));
  return true;
}

bool builtin_find_method(struct exec *exec) { return run_split(exec, concrete_find_method); }

bool concrete_thread_number(struct exec *exec, const struct value *arguments,
                            struct value *result) {
  (void)arguments;
  *result = value_word(exec->thread->number);
  return true;
}

bool builtin_thread_number(struct exec *exec) { return run_split(exec, concrete_thread_number); }

// Each argument is the reference at its place in the one array, or else the word in the other.
bool builtin_invoke(struct exec *exec) {
  struct program *program = exec->program;
  const struct function *callee = program_function_at(program, concrete_argument(exec, 0));
  if (!callee || !program_lower(program, callee))
    return lose(exec, LOSS_UNSUPPORTED, "a call by reflection of code that was not foreseen");
  const struct object *words = object_referred(exec, exec_argument(exec, 1)),
                      *references = object_referred(exec, exec_argument(exec, 2));
  TELL(exec, side_effect);
  struct value *registers = call_guest(exec, callee);
  for (uint32_t i = 0; i < program->shapes.at[callee->parameters].count; i++) {
    uint64_t offset = HEADER_BYTES + 8 * (uint64_t)i;
    registers[i] = object_read(&exec->pager, references, offset, 8);
    if (!registers[i].tag)
      registers[i] = object_read(&exec->pager, words, offset,
                                 program_widths(program, callee->parameters)[i] / 8);
  }
  return false;
}
