// The builtins that need to know how C++ names things, or how the host finds libraries.
#include "base/system/file.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "frontends/elf/libraries.h"
#include "frontends/llvm/debug/demangle.h"
#include "languages/llvm/llvm.h"
#include "loader/tables.h"

#include <dlfcn.h>

static bool builtin_fail_uncaught(struct exec *exec) {
  const char *mangled, *what;
  struct fault fault = {.kind = FINDING_UNCAUGHT_EXCEPTION};
  if (!block_text(exec, exec_argument(exec, 0), &mangled) ||
      !block_text(exec, exec_argument(exec, 1), &what) || !fault_find(exec, &fault, TERM_TRUE))
    return false;
  char *type = demangle_type(mangled);
  bool goes_on = fault_report(exec, &fault, "nothing catches an exception of type %s%s%s", type,
                              *what ? ": " : "", what);
  free(type);
  return goes_on;
}

static bool builtin_host_file_is(struct exec *exec) {
  uint64_t number = concrete_argument(exec, 0);
  const char *path;
  return block_text(exec, exec_argument(exec, 1), &path) &&
         give(exec, value_word(number < exec->host_files.files.count &&
                               file_is_same(exec->host_files.files.at[number].path, path)));
}

static bool builtin_host_has_library(struct exec *exec) {
  const char *name;
  if (!block_text(exec, exec_argument(exec, 0), &name))
    return false;
  char *path = library_find_in_system(name);
  bool exists = path || file_exists(name); // a run path may lead here
  free(path);
  return give(exec, value_word(exists));
}

// Tine runs on those libraries itself. libm's handle covers libc too.
static bool builtin_host_has_symbol(struct exec *exec) {
  const char *name;
  if (!block_text(exec, exec_argument(exec, 0), &name))
    return false;
  void *system = dlopen("libm.so.6", RTLD_LAZY);
  bool may_exist = !system || dlsym(system, name);
  if (system)
    dlclose(system);
  return give(exec, value_word(may_exist));
}

static bool builtin_image_of(struct exec *exec) {
  const struct program *program = exec->program;
  uint64_t address = concrete_argument(exec, 0);
  const struct function *function =
      program_function_at(program, address & -(uint64_t)FUNCTION_STRIDE);
  const struct object *object =
      memory_locate(&exec->state->memory, program->pointer_bytes, address);
  uint32_t site =
      object && origin_zone(object->origin) == ZONE_STATIC ? origin_site(object->origin) : 0;
  bool is_users = function ? !function->in_runtime : site && program->sites.at[site].is_users;
  return give(exec, value_word(is_users           ? IMAGE_USERS
                               : function || site ? IMAGE_SYSTEM
                                                  : IMAGE_NONE));
}

const struct builtin llvm_builtins[] = {
    BUILTIN(fail_uncaught),   BUILTIN(host_file_is), BUILTIN(host_has_library),
    BUILTIN(host_has_symbol), BUILTIN(image_of),     {0},
};
