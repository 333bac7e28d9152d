// What atomic operations and fences put in order, by the rules of C11's 5.1.2.4 and 7.17.4.
//
// A read always gets the last write's value. Its memory order only decides what happens before it,
// and so which other accesses race.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "features/threads/insides.h"

// A release sequence goes on through its own thread's writes, until another thread stores.
const struct move *own_last_write(const struct move *write, uint32_t thread) {
  while (write && write->thread != thread)
    write = write->replaces ? NULL : write->previous[TOUCH_OBJECT];
  return write;
}

static void add_write(struct exec *exec, struct move *news, const struct move *last) {
  const struct member *member = running_member(exec);
  const struct operation *operation = &member->operation;
  uint32_t *headed = clock_of(news, CLOCK_HEADED), *released = clock_of(news, CLOCK_RELEASED);
  clock_join(headed, own_last_write(last, news->thread), CLOCK_HEADED);
  clock_join(headed, member->fence, CLOCK_RELEASED);
  if (operation->flags & STEP_RELEASES) {
    clock_join(headed, news, CLOCK_KNOWN);
    headed[news->thread] = member->ordinal - 1; // what follows the point has the present time
  }
  news->replaces = operation->flags & STEP_REPLACES;
  news->previous[TOUCH_OBJECT] = last;
  clock_join(released, news, CLOCK_HEADED);
  clock_join(released, news->replaces ? NULL : last, CLOCK_RELEASED);
  move_put(exec->pool, &running_threads(exec)->written, operation->keys[TOUCH_OBJECT], news);
}

void order_operation(struct exec *exec) {
  struct threads *threads = running_threads(exec);
  struct member *member = running_member(exec);
  uint32_t flags = member->operation.flags, key = member->operation.keys[TOUCH_OBJECT];
  bool reads = !(flags & STEP_REPLACES), writes = flags & STEP_WRITES;
  const struct move *last = move_at(&threads->written, key);
  if (!key || (!last && !writes))
    return;
  struct move *news = move_add_news(exec);
  clock_join(clock_of(news, CLOCK_UNFENCED), member->unfenced, CLOCK_UNFENCED);
  member->unfenced = news;
  if (reads)
    clock_join(clock_of(news, flags & STEP_ACQUIRES ? CLOCK_KNOWN : CLOCK_UNFENCED), last,
               CLOCK_RELEASED);
  if (writes)
    add_write(exec, news, last);
}

bool builtin_fence(struct exec *exec) {
  if (!has_company(exec, exec->state))
    return true;
  struct member *member = running_member(exec);
  unsigned flags = step_flags_of_order((unsigned)exec_argument(exec, 0).bits);
  if (flags & STEP_ACQUIRES && member->unfenced) {
    clock_join(clock_of(move_add_news(exec), CLOCK_KNOWN), member->unfenced, CLOCK_UNFENCED);
    member->unfenced = NULL;
  }
  if (flags & STEP_RELEASES)
    member->fence = move_make_fence(exec);
  return true;
}

// One that fails is only a load.
bool builtin_exchanges(struct exec *exec) {
  struct value equal = exec_argument(exec, 0);
  enum exchange_strength strength = (enum exchange_strength)exec_argument(exec, 3).bits;
  if (!has_company(exec, exec->state) && strength != EXCHANGE_WEAK)
    return give(exec, equal);
  unsigned success = (unsigned)concrete_argument(exec, 1),
           failure = (unsigned)concrete_argument(exec, 2);
  bool is_equal = value_is_term(equal) ? split(exec, equal.term) : equal.bits, fails = false;
  if (is_equal && strength != EXCHANGE_STRONG && !spurious_failure(exec, strength, &fails))
    return false;
  if (has_company(exec, exec->state) && running_member(exec)->operation.flags & STEP_COMPARES) {
    running_member(exec)->operation.flags =
        is_equal && !fails ? step_flags_of_update(success) : step_flags_of_load(failure);
    order_operation(exec);
    races_note_operation(exec);
  }
  return give(exec, fails ? value_word(0) : equal);
}
