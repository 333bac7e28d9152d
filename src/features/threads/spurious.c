// Condition waits that end with no signal, and weak compare-and-exchanges that fail on equal
// values.
//
// Each chance of such an event forks, up to a bound for the path. The fork is dropped as soon as
// its thread has come round to the same place with nothing changed, as it does in a correct loop.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "features/threads/insides.h"

enum { MOST_SPURIOUS = 1 };

static struct value operand_in(const struct exec *exec, const struct frame *frame, operand which) {
  return (operand_is_constant(which) ? exec->program->constants.at
                                     : frame->registers)[operand_index(which)];
}

// Gives the call's result to the frame, which is then about to run what follows.
static void return_to(const struct exec *exec, struct thread *thread, struct instruction *call,
                      struct value result) {
  if (exec->program->shapes.at[call->extra].count)
    thread->frame->registers[operand_index(call->result)] = result;
  thread->next = call + 1;
}

// Runs an instruction on a copy of the thread, if it only passes a status on or tests it.
static bool follow_status(struct exec *exec, struct thread *thread) {
  struct instruction *at = thread->next, *code = exec->program->code.at;
  struct frame *frame = thread->frame;
  if (at->op == OP_JUMP) {
    thread->next = code + at->c;
  } else if (at->op == OP_MOVE && !at->extra) {
    frame->registers[operand_index(at->result)] = operand_in(exec, frame, at->a);
    thread->next++;
  } else if (at->op == OP_BRANCH_EQ) {
    struct value a = operand_in(exec, frame, at->a), b = operand_in(exec, frame, at->b);
    if (value_is_term(a) || value_is_term(b))
      return false;
    thread->next = code + (a.bits == b.bits ? at->result : at->c);
  } else if (at->op == OP_RETURN && frame->call && !frame->objects && at->width <= 1 &&
             frame->call->extra == at->c) {
    struct instruction *call = frame->call;
    struct value status =
        at->width ? operand_in(exec, frame, exec->program->operands.at[at->b]) : value_word(0);
    thread_pop(exec->pool, thread);
    return_to(exec, thread, call, status);
  } else {
    return false;
  }
  return true;
}

uint64_t digest_of_return(struct exec *exec) {
  enum { MOST_STEPS = 32 };
  struct user_place place = user_place(exec);
  if (!place.site || exec->program->code.at[place.site].op != OP_CALL)
    return 0;
  struct thread thread = {.frame = frame_copy(exec->pool, place.frame)};
  return_to(exec, &thread, exec->program->code.at + place.site, value_word(0));
  for (unsigned i = 0; i < MOST_STEPS && follow_status(exec, &thread);)
    i++;
  uint64_t digest = digest_from(exec, thread.frame, thread.next, 0);
  frames_release(exec->pool, thread.frame);
  return digest;
}

// In `lock(m); while (!ready) wait(c, m);` a spurious wake-up does just what coming to the lock
// that much later does, and another schedule has that.
static bool is_like_late_lock(struct exec *exec, struct value mutex) {
  const struct member *member = running_member(exec);
  const struct operation *lock = &member->operation;
  if (wait_of(lock) != WAIT_MUTEX || lock->flags & STEP_TRIES ||
      lock->origin != value_origin(mutex))
    return false;
  const struct object *object = memory_find(&exec->state->memory, lock->origin);
  uint64_t address = value_is_term(mutex)
                         ? path_evaluate(exec->solver, exec->state->path, mutex.term)
                         : mutex.bits;
  return object && address == object->address + lock->offset && member->locked_digest &&
         member->locked_digest == digest_of_return(exec) && !member->effect;
}

// When two versions are compared, an event in only one would pass for a difference.
static bool is_allowed(const struct exec *exec) {
  return !feature_options(exec)->omits_spurious_events && !exec->program->task.has_property &&
         !feature_listens(exec, FEATURE_diff);
}

// False if the state has ended.
static bool take_chance(struct exec *exec, bool is_needless, bool *happens) {
  struct threads *threads = running_threads(exec);
  struct member *member = running_member(exec);
  uint64_t digest =
      threads->is_done ? 0 : digest_from(exec, exec->thread->frame, exec->at, member->locks);
  if (digest && digest == member->spurious_digest && !member->effect)
    return exec_end(exec, ENDING_DROPPED);
  *happens = seeding_of(exec, exec->state)->given
                 ? given_schedule_spurious(&threads->given, threads->chances)
                 : !is_needless && !threads->retried && threads->spurious < MOST_SPURIOUS &&
                       choose_freely(exec, 2);
  if (*happens) {
    move_note_pick(exec, threads->chances)->is_spurious = true;
    threads->spurious++;
    member->spurious_digest = digest;
    member->spurious_ordinal = member->ordinal;
  }
  threads->chances++;
  return true;
}

// A thread that is alone keeps its merging and its native replay where a loop would try again.
bool spurious_failure(struct exec *exec, enum exchange_strength strength, bool *fails) {
  if (!is_allowed(exec) || (strength == EXCHANGE_WEAK_IN_LOOP && !has_company(exec, exec->state)) ||
      !threads_begin_alone(exec))
    return true;
  return take_chance(exec, false, fails);
}

bool builtin_wakes_spuriously(struct exec *exec) {
  bool wakes = false;
  if (is_allowed(exec) && has_company(exec, exec->state) &&
      !take_chance(exec, is_like_late_lock(exec, exec_argument(exec, 0)), &wakes))
    return false;
  return give(exec, value_word(wakes));
}
