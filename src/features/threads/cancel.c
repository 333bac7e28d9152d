// pthread_cancel. A request writes a key of its thread's, which each cancellable step reads. So the
// request is tried before and after each of them.
#include "exec/builtins/builtin.h"
#include "exec/interpreter/call.h"
#include "features/threads/insides.h"

bool builtin_is_cancelled(struct exec *exec) {
  return give(exec, value_word(running_threads(exec) && running_member(exec)->is_cancelled));
}

bool builtin_cancel_anywhere(struct exec *exec) {
  const struct function *end = program_function_at(exec->program, exec_argument(exec, 0).bits);
  if (!end && !running_threads(exec))
    return true;
  if (!threads_begin(exec))
    return false;
  running_member(exec)->cancel_end = end ? (uint32_t)(end - exec->program->functions.at) + 1 : 0;
  if (end && !thread_search_of(exec)->watches_loops) {
    thread_search_of(exec)->watches_loops = true;
    places_watch(exec, 0);
  }
  return true;
}

// A wait on a condition variable sees to it itself, since it must first take its mutex again.
static bool ends_at(const struct member *member, const struct operation *operation, bool is_step) {
  return member->cancel_end &&
         (!is_step || (operation->mask && wait_of(operation) != WAIT_CONDITION));
}

// A process's first thread has the number of the thread that forked it.
static uint32_t target_of(const struct exec *exec, const struct operation *operation) {
  const struct threads *threads = running_threads(exec);
  uint32_t number = operation->flags >> STEP_THREAD_SHIFT, process = running_member(exec)->process;
  return threads->members[number].process == process ? number : process;
}

// A system call that is cancelled goes on because it is no longer blocked.
static void stop_waiting(struct operation *operation) {
  operation->flags |= is_system_call(operation) ? 0 : STEP_TRIES;
}

void cancel_describe(struct exec *exec, struct operation *operation, bool is_step) {
  const struct threads *threads = running_threads(exec);
  if (!threads)
    return;
  if (ends_at(running_member(exec), operation, is_step))
    operation->flags |= STEP_CANCELLABLE;
  if (operation->flags & STEP_CANCELS) {
    operation->keys[TOUCH_REQUEST] = KEY_REQUESTS + target_of(exec, operation);
    operation->writes |= 1 << TOUCH_REQUEST;
  } else if (operation->flags & STEP_CANCELLABLE) {
    operation->keys[TOUCH_REQUEST] = KEY_REQUESTS + threads->current;
    if (running_member(exec)->is_cancelled)
      stop_waiting(operation);
  }
}

// From now on its waits are like those that may time out.
static void request(struct exec *exec, struct member *member) {
  member->is_cancelled = member->has_deadline = true;
  if (!(member->operation.flags & STEP_CANCELLABLE))
    return;
  stop_waiting(&member->operation);
  if (wait_of(&member->operation) == WAIT_JOIN &&
      !map_find(&running_threads(exec)->epoch->racy, racy_key(exec, 0)))
    epoch_widen(exec, 0, 0);
}

bool cancel_before_operation(struct exec *exec) {
  struct member *member = running_member(exec);
  if (member->operation.flags & STEP_CANCELS)
    request(exec, &running_threads(exec)->members[target_of(exec, &member->operation)]);
  if (!member->is_cancelled || !(member->operation.flags & STEP_CANCELLABLE) ||
      !ends_at(member, &member->operation, calls_builtin(exec, exec->at, builtin_step)))
    return true;
  call_guest(exec, &exec->program->functions.at[member->cancel_end - 1]);
  member->status = STATUS_RUNNING;
  return false;
}
