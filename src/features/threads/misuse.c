// Reports the misuse of locks and threads, which runtime/threads finds, and threads that leak.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "features/threads/insides.h"

static bool is_checked(const struct exec *exec) {
  return !finding_set_has(exec->options.unchecked, FINDING_THREAD_MISUSE);
}

// What a native run does after a misuse is undefined, so the path's tests are for the engine.
bool builtin_misuse(struct exec *exec) {
  const char *message;
  twins_note_upset(exec);
  if (!is_checked(exec))
    return true;
  if (!block_text(exec, exec_argument(exec, 0), &message))
    return false;
  struct fault fault = {.kind = FINDING_THREAD_MISUSE};
  if (!threads_begin_alone(exec))
    fault.unconfirmable = "glibc does not check how its locks are used";
  return !fault_find(exec, &fault, TERM_TRUE) || fault_report(exec, &fault, "%s", message);
}

bool builtin_claim_thread(struct exec *exec) {
  uint64_t number = concrete_argument(exec, 0);
  struct threads *threads = running_threads(exec);
  if (threads && number < threads->count)
    threads->claimed |= thread_bit((uint32_t)number);
  return true;
}

void report_leaked_threads(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  for (uint32_t i = 1; i < threads->count && is_checked(exec); i++) {
    const struct member *member = &threads->members[i];
    struct fault fault = {.kind = FINDING_THREAD_MISUSE,
                          .location = member->creation,
                          .call_path = member->creation_path};
    if (member->status == STATUS_ENDED && !(threads->claimed & thread_bit(i)) &&
        member->process == running_member(exec)->process && fault_find(exec, &fault, TERM_TRUE))
      fault_report(exec, &fault, "thread %u has ended, and is never joined or detached", i);
  }
}
