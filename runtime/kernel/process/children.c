// Waiting for children.
#include "kernel/process/signals.h"
#include <sys/wait.h>

enum { USAGE_WORDS = 18, OF_THREADS = __WALL | __WCLONE | __WNOTHREAD };

// `selector` is as waitpid's first argument.
static bool is_selected(const struct task *child, int selector) {
  if (selector == -1)
    return true;
  return selector > 0 ? child->id == selector
                      : group_of(child) == (selector ? -selector : group_of(this_task));
}

static struct task *next_selected(struct task *child, int selector) {
  while (child && !is_selected(child, selector))
    child = child->sibling;
  return child;
}

static bool has_news(const struct task *child, int options) {
  static const int wanted[] = {
      [LIFE_RUNNING] = WCONTINUED, [LIFE_STOPPED] = WSTOPPED, [LIFE_ENDED] = WEXITED};
  return child->has_news && options & wanted[child->life];
}

static void forget(struct task *child) {
  struct task **link = &this_task->children;
  while (*link != child)
    link = &(*link)->sibling;
  *link = child->sibling;
  for (link = &first_task.next; *link != child;)
    link = &(*link)->next;
  *link = child->next;
}

static void take_news(struct task *child) {
  signals_announce(child);
  touch(this_task, TASK_CHILDREN, KERNEL_WRITES);
  child->has_news = false;
  if (child->life == LIFE_ENDED)
    forget(child);
}

// Linux reports the oldest child that has news. So only the youngest would be waited for.
static long wait_for_child(int selector, int options, struct task **found) {
  for (;;) {
    bool has_any = false;
    touch(this_task, TASK_CHILDREN, KERNEL_READS);
    for (struct task *child = next_selected(this_task->children, selector), *next; child;
         child = next) {
      next = next_selected(child->sibling, selector);
      touch(child, TASK_LIFE,
            next || options & (WNOHANG | WSTOPPED | WCONTINUED) ? KERNEL_READS : KERNEL_AWAITS);
      if (child->life == LIFE_ENDED && signals_ignore_children()) {
        take_news(child);
        continue;
      }
      has_any = true;
      if (!has_news(child, options))
        continue;
      if (!(options & WNOWAIT))
        take_news(child);
      return (*found = child)->id;
    }
    if (!has_any || options & WNOHANG)
      return has_any ? 0 : -ECHILD;
    if (wait_for(WAIT_CHILD, NULL, true) < 0)
      return -EINTR;
  }
}

static void clear_usage(long usage) {
  if (usage)
    __tine_fill((void *)usage, 0, USAGE_WORDS * sizeof(long));
}

SYSTEM_CALL(wait4) {
  if (c & ~(WNOHANG | WUNTRACED | WCONTINUED | OF_THREADS))
    return -EINVAL;
  struct task *child;
  long id = wait_for_child((int)a, (int)c | WEXITED, &child);
  if (id > 0 && b)
    *(int *)b = child->status;
  clear_usage(id > 0 ? d : 0);
  return id;
}

SYSTEM_CALL(waitid) {
  if (d & ~(WNOHANG | WNOWAIT | WEXITED | WSTOPPED | WCONTINUED | OF_THREADS) ||
      !(d & (WEXITED | WSTOPPED | WCONTINUED)) || (unsigned)a > P_PGID ||
      (a != P_ALL && (int)b < (a == P_PID)))
    return -EINVAL;
  struct task *child;
  long id = wait_for_child(a == P_ALL ? -1 : a == P_PID ? (int)b : -(int)b, (int)d, &child);
  if (id >= 0 && c)
    signal_describe_child(id ? child : NULL, (siginfo_t *)c);
  clear_usage(id > 0 ? e : 0);
  return id < 0 ? id : 0;
}
