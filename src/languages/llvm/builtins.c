// The builtins that need to know how C++ names things.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "frontends/llvm/debug/demangle.h"
#include "languages/llvm/llvm.h"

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

const struct builtin llvm_builtins[] = {
    BUILTIN(fail_uncaught),
    {0},
};
