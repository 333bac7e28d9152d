// The start and the end of a program.
#include "kernel/kernel.h"
#include "libc/exit_steps.h"
#include "threads/steps.h"
#include <features.h>

typedef void constructor(int argc, char **argv, char **envp);
typedef void destructor(void);

extern constructor *const __init_array_start[], *const __init_array_end[];
extern destructor *const __fini_array_start[], *const __fini_array_end[];
int main(int argc, char **argv, char **envp);

struct exit_steps __exit_steps;

char **__environ, *__progname, *__progname_full;
weak_alias(__environ, environ);
weak_alias(__progname, program_invocation_short_name);
weak_alias(__progname_full, program_invocation_name);

static size_t count_between(const void *start, const void *end) {
  return ((uintptr_t)end - (uintptr_t)start) / sizeof(void *);
}

_Noreturn void exit(int status) {
  __exit_steps.has_begun = true;
  if (__exit_steps.is_in_fuzz_target)
    __tine_fail("abort", "the fuzz target calls exit, which libFuzzer reports as a crash");
  if (__destroy_thread_locals)
    __destroy_thread_locals();
  if (__exit_steps.run_handlers)
    __exit_steps.run_handlers(status);
  while (__exit_steps.destructors_left)
    __fini_array_start[--__exit_steps.destructors_left]();
  if (__exit_steps.end_plugins)
    __exit_steps.end_plugins();
  __tine_step(NULL, 0, STEP_EXITS, 0);
  if (__exit_steps.flush_streams)
    __exit_steps.flush_streams();
  process_exit(status, 0, true);
}

_Noreturn void _Exit(int status) { process_exit(status, 0, false); }

void __name_process(char *path, char **variables) {
  __environ = variables;
  __progname = __progname_full = path;
  while (*path)
    if (*path++ == '/')
      __progname = path;
}

_Noreturn void __tine_start(int argc, char **argv, char **envp) {
  __name_process(argv[0], envp);
  if (__tine_program.reads_fixed_arguments)
    __tine_note_fixed("arguments");
  if (__tine_program.reads_environment)
    __tine_note_fixed("environment");
  if (__tine_program.reads_processor_model)
    __tine_note_fixed("processor_model");
  if (__tine_program.has_plugin_input)
    __tine_unpredictable("replay links in a plug-in that is an input; show it with --host-folder");
  __exit_steps.destructors_left = count_between(__fini_array_start, __fini_array_end);
  for (size_t i = 0; i < count_between(__init_array_start, __init_array_end); i++)
    __init_array_start[i](argc, argv, envp);
  exit(main(argc, argv, envp));
}
