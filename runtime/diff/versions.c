// Runs two versions one after the other on one path, each as a process of its own that starts from
// the same memory, and compares what they did.
#include "diff/diff.h"
#include "driver/promises.h"
#include <setjmp.h>
#include <stdlib.h>

struct diff __tine_diff_state;

// It is filled before memory is saved, so it is the same for both versions.
static jmp_buf after_version;

static _Noreturn void catch_exit(int status, int check_leaks) {
  diff->endings[diff->stage].status = (uint8_t)status;
  if (check_leaks)
    __tine_check_leaks();
  __tine_longjmp(after_version, 1);
}

static _Noreturn void run_version(int argc, char **argv, char **envp) {
  const struct diff_version *version = &diff->tables->versions[diff->stage];
  __tine_enter_stage(diff->stage, catch_exit);
  for (diff_destructor *const *destructor = version->destructors; *destructor; destructor++)
    atexit(*destructor);
  for (diff_constructor *const *constructor = version->constructors; *constructor; constructor++)
    (*constructor)(argc, argv, envp);
  if (!version->call)
    exit(version->function(argc, argv, envp));
  version->call(diff->arguments, diff->result);
  diff->endings[diff->stage].has_returned = true;
  exit(0);
}

static void compare_endings(void) {
  static const char *const endings[] = {"an exit", "a return"};
  bool old = diff->endings[VERSION_OLD].has_returned, new = diff->endings[VERSION_NEW].has_returned;
  if (old != new)
    __tine_diff_fail("the end of the call", endings[old], endings[new], VALUE_WORDS, 0, 0);
  const uint8_t *old_status = &diff->endings[VERSION_OLD].status,
                *new_status = &diff->endings[VERSION_NEW].status;
  if (*old_status != *new_status)
    __tine_diff_fail("the exit status", old_status, new_status, VALUE_UNSIGNED, 0, 8);
}

static _Noreturn void compare_versions(void) {
  __tine_enter_stage(STAGE_COMPARING, NULL);
  __tine_limit_steps(0);
  __tine_diff_compare_call_counts();
  compare_endings();
  if (diff->endings[VERSION_NEW].has_returned) {
    __tine_diff_compare_memory();
    __tine_input_addresses[0] = diff->result;
  }
  if (__tine_outputs_differ(1))
    __tine_diff_fail("standard output", NULL, NULL, VALUE_OUTPUT, 1, 0);
  if (__tine_outputs_differ(2))
    __tine_diff_fail("standard error", NULL, NULL, VALUE_OUTPUT, 2, 0);
  // These come last, since a caller may never see them.
  if (diff->endings[VERSION_NEW].has_returned)
    __tine_diff_compare_variables();
  __tine_exit(diff->endings[VERSION_NEW].status, 0);
}

void __tine_diff(const struct diff_tables *tables, int argc, char **argv, char **envp) {
  diff->tables = tables;
  if (tables->versions[VERSION_OLD].call) {
    diff->arguments = __tine_make_arguments(tables->driver);
    diff->result = __tine_map(tables->driver->header->result_size, DRIVER_ALIGNMENT);
  }
  if (!_setjmp(after_version))
    __tine_diff_save();
  else if (++diff->stage == STAGE_COMPARING)
    compare_versions();
  else
    __tine_diff_rewind();
  run_version(argc, argv, envp);
}
