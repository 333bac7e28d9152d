#include "exec/builtins/builtin.h"

#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"

#include <string.h>

static bool builtin_unknown(struct exec *exec) {
  char *name = xformat("__tine_%s", exec->program->builtins.at[exec->at->a]);
  return lose(exec, LOSS_UNDEFINED_FUNCTION, names_adopt(&exec->program->names, name));
}

static const struct builtin *find_in(const struct builtin *list, const char *name) {
  while (list && list->name && strcmp(list->name, name) != 0)
    list++;
  return list && list->name ? list : NULL;
}

static const struct builtin *find(const struct exec *exec, const char *name) {
  static const struct builtin unknown = BUILTIN(unknown);
  const struct builtin *const lists[] = {
      exec->options.builtins, harness_builtins, input_builtins,   memory_builtins, output_builtins,
      kernel_builtins,        mapping_builtins, context_builtins, word_builtins,   float_builtins};
  const struct builtin *found = NULL;
  for (size_t i = 0; i < COUNT_OF(lists) && !found; i++)
    found = find_in(lists[i], name);
  FEATURES_EACH (feature, exec)
    found = found ? found : find_in(feature->builtins, name);
  return found ? found : &unknown;
}

void builtins_look_up(struct exec *exec) {
  while (exec->builtins.count < exec->program->builtins.count)
    VECTOR_PUSH(exec->builtins, find(exec, exec->program->builtins.at[exec->builtins.count]));
}

term_t argument_term(struct exec *exec, uint32_t index, const char *effect) {
  return value_term(exec->terms, use_value(exec, exec_argument(exec, index), effect),
                    argument_width(exec, index));
}

uint64_t concrete_argument(struct exec *exec, uint32_t index) {
  struct value value = exec_argument(exec, index);
  return value_is_term(value) ? split(exec, argument_term(exec, index, "is passed to libc"))
                              : value.bits;
}

bool give(struct exec *exec, struct value result) {
  if (exec->at->extra)
    *exec_operand(exec, exec->at->result) = result;
  return true;
}

bool give_term(struct exec *exec, term_t term) {
  return give(exec, value_from(exec->terms, term, TERM_NONE, ORIGIN_NONE));
}
