// Ends waits in system calls: when what a call has looked at changes, or when time passes.
#include "exec/builtins/builtin.h"
#include "features/threads/system/system.h"

static bool is_waiting_in_call(const struct member *member) {
  return member->status == STATUS_WAITING && waits_in_call(&member->operation);
}

bool is_blocked_in_call(const struct member *member) {
  return is_waiting_in_call(member) && !member->wakers && !member->keeps_time &&
         !(member->is_cancelled && member->operation.flags & STEP_CANCELLABLE);
}

void wake_for(struct exec *exec, const struct move *move, bool waits) {
  struct threads *threads = running_threads(exec);
  for (uint32_t i = 0; i < threads->count; i++) {
    struct member *member = &threads->members[i];
    if (i == threads->current)
      continue;
    if (is_waiting_in_call(member) && member->move->footprint &&
        footprints_meet(move->footprint, member->move->footprint, false)) {
      member->wakers += member->wakers < 2;
      member->waker = move;
    }
    if (threads->asleep & thread_bit(i) && member->foreseen &&
        footprints_meet(move->footprint, member->foreseen, !waits))
      threads->asleep &= ~thread_bit(i);
  }
}

// Nothing that follows can come before the moves so far, so those that spin must look again.
bool let_time_pass(struct exec *exec) {
  struct threads *threads = running_threads(exec);
  struct member *member = threads->members, *end = member + threads->count;
  while (member != end && !(is_waiting_in_call(member) && member->operation.flags & STEP_TRIES))
    member++;
  if (member == end)
    return false;
  member->keeps_time = true;
  threads->calls.settled = threads->moves->length;
  for (member = threads->members; member != end; member++)
    if (member->status == STATUS_SPINNING) {
      member->status = STATUS_WAITING;
      member->has_changed = true;
    }
  return true;
}

bool builtin_is_idle(struct exec *exec) {
  struct member *member = running_member(exec);
  bool is_idle = member->keeps_time || running_threads(exec)->is_done;
  member->keeps_time = false;
  return give(exec, value_word(is_idle));
}

bool builtin_signal_is_sent(struct exec *exec) {
  uint32_t key = KEY_OF_SIGNALS + (uint32_t)concrete_argument(exec, 0);
  bool is_known = map_find(&running_threads(exec)->epoch->racy, key);
  if (!is_known && concrete_argument(exec, 1))
    epoch_widen_by(exec, key);
  return give(exec, value_word(is_known));
}

bool has_supposed_signal(const struct threads *threads) {
  for (uint32_t i = 0; i < threads->count; i++)
    if (is_waiting_in_call(&threads->members[i]) &&
        wait_of(&threads->members[i].operation) == WAIT_SIGNAL)
      return true;
  return false;
}

bool others_are_blocked(const struct threads *threads) {
  for (uint32_t i = 0; i < threads->count; i++) {
    const struct member *member = &threads->members[i];
    if (i != threads->current && member->status != STATUS_ENDED &&
        (!is_blocked_in_call(member) || member->operation.flags & STEP_TRIES))
      return false;
  }
  return !has_supposed_signal(threads);
}
