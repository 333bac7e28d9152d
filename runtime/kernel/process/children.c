// Waiting for children.
#include "kernel/process/signals.h"
#include <sys/wait.h>

// Among the options, for wait4.
enum { RETURNS_ID = 1 << 16, WANTS_STATUS = 1 << 17 };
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

static struct task *reap_blindly(bool wants_status) {
  struct task *child = this_task->children;
  while (child && child->life != LIFE_ENDED)
    child = child->sibling;
  if (!child)
    return NULL;
  touch(child, TASK_LIFE, KERNEL_AWAITS);
  take_news(child);
  // A status that is not asked for equals none that is, since another order would show it.
  __tine_reap_blindly(wants_status ? child->status : -1, this_task->children != NULL);
  return child;
}

// Linux reports the oldest child that has news. So only the youngest would be waited for.
static struct task *find_news(int selector, int options) {
  for (struct task *child = next_selected(this_task->children, selector), *next; child;
       child = next) {
    next = next_selected(child->sibling, selector);
    touch(child, TASK_LIFE,
          next || options & (WNOHANG | WSTOPPED | WCONTINUED) ? KERNEL_READS : KERNEL_AWAITS);
    bool is_dropped = child->life == LIFE_ENDED && signals_ignore_children();
    if (!is_dropped && !has_news(child, options))
      continue;
    if (is_dropped || !(options & WNOWAIT))
      take_news(child);
    if (is_dropped)
      continue;
    // A younger one that ends later could have ended the wait instead.
    for (; next && !(options & WNOHANG); next = next_selected(next->sibling, selector))
      if (!has_news(next, options))
        touch(next, TASK_LIFE, KERNEL_READS);
    return child;
  }
  return NULL;
}

static long wait_for_child(int selector, int options, struct task **found) {
  for (;;) {
    touch(this_task, TASK_CHILDREN, KERNEL_READS);
    bool is_blind = selector == -1 && (options & ~WANTS_STATUS) == RETURNS_ID + WEXITED &&
                    this_task->children && !signals_ignore_children() && __tine_may_reap_blindly();
    *found = is_blind ? reap_blindly(options & WANTS_STATUS) : NULL;
    if (*found || (*found = find_news(selector, options)))
      return (*found)->id;
    if (!next_selected(this_task->children, selector))
      return -ECHILD;
    if (options & WNOHANG)
      return 0;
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
  long id = wait_for_child((int)a, (int)c | WEXITED | RETURNS_ID | (b ? WANTS_STATUS : 0), &child);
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
