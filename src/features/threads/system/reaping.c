// Lets a process wait for all its children in one order, where that cannot be told from the others.
//
// Such a wait is blind: the program tests only whether it has found a child. The order could still
// show if the statuses differ, or if the process does anything else that others can see while some
// children are left. Then the search starts again, with no blind waits.
#include "exec/builtins/builtin.h"
#include "features/threads/system/system.h"
#include "ir/analysis/flow.h"

#include <string.h>

enum { LEAST_PROCESS_ID = 1000 };

static bool compares_with_no_id(const struct program *program, const struct instruction *at) {
  operand other = operand_is_constant(at->a) ? at->a : at->b;
  return ((at->op >= OP_EQ && at->op <= OP_SLE) ||
          (at->op >= OP_BRANCH_EQ && at->op <= OP_BRANCH_SLT)) &&
         operand_is_constant(other) &&
         word_signed(program->constants.at[operand_index(other)].bits, at->width) <
             LEAST_PROCESS_ID;
}

// Follows each register that holds the call's result, from one instruction to the next.
static bool hides_id(struct exec *exec, const struct function *function, uint32_t call) {
  const struct program *program = exec->program;
  struct map seen = {0};
  register_use_vector uses = {0};
  u32_vector work = {0}, successors = {0};
  bool hides = true;
  if (program->code.at[call].extra) {
    VECTOR_PUSH(work, operand_index(program->code.at[call].result));
    VECTOR_PUSH(work, call + 1);
  }
  while (hides && work.count) {
    uint32_t index = VECTOR_POP(work), held = VECTOR_POP(work);
    const struct instruction *at = &program->code.at[index];
    if ((*map_slot(&seen, (uint64_t)index << 32 | held))++ ||
        !(live_registers(&exec->analysis, function, index)[held / 64] >> held % 64 & 1))
      continue;
    bool is_used = false;
    flow_uses(program, at, &uses);
    VECTOR_EACH (use, uses)
      is_used |= use->index == held;
    bool is_copied = is_used && at->op == OP_MOVE;
    hides = !is_used || is_copied || compares_with_no_id(program, at);
    successors.count = 0;
    flow_successors(program, index, &successors);
    VECTOR_EACH (next, successors)
      for (unsigned copy = flow_writes(program, at, held); copy <= is_copied; copy++) {
        VECTOR_PUSH(work, copy ? operand_index(at->result) : held);
        VECTOR_PUSH(work, *next);
      }
  }
  map_free(&seen);
  VECTOR_FREE(uses);
  VECTOR_FREE(work);
  VECTOR_FREE(successors);
  return hides;
}

bool builtin_may_reap_blindly(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  struct member *member = running_member(exec);
  struct user_place place = user_place(exec);
  const struct function *callee =
      place.site ? flow_exact_callee(exec->program, &exec->program->code.at[place.site]) : NULL;
  member->stays_blind = !map_find(&threads->epoch->racy, KEY_OF_CHILDREN) && callee &&
                        strncmp(callee->name, "wait", strlen("wait")) == 0 &&
                        threads_in(threads, member->process) == thread_bit(threads->current) &&
                        hides_id(exec, place.frame->function, place.site);
  return give(exec, value_word(member->stays_blind));
}

void note_reaping_seen(struct exec *exec) {
  if (!running_member(exec)->blind_status)
    return;
  running_member(exec)->blind_status = 0;
  threads_show_schedule(exec);
  epoch_widen_by(exec, KEY_OF_CHILDREN);
}

bool builtin_reap_blindly(struct exec *exec) {
  uint64_t status = weight_of(0, exec_argument(exec, 0)) | 1;
  if (running_member(exec)->blind_status != status)
    note_reaping_seen(exec);
  running_member(exec)->blind_status = exec_argument(exec, 1).bits ? status : 0;
  return true;
}
