// Locks on files: flock's, which an open file holds, and fcntl's on records, which a process does.
#include "kernel/files/files.h"
#include "kernel/process/tasks.h"
#include <sys/file.h>

static bool is_locked_against(const struct node *node, int lock) {
  return node->lock_holders && (lock == LOCK_EX || node->lock_holders->lock == LOCK_EX);
}

static long lock_file(struct file *file, int operation) {
  int lock = operation & ~LOCK_NB;
  if (lock != LOCK_SH && lock != LOCK_EX && lock != LOCK_UN)
    return -EINVAL;
  if (!file)
    return -EBADF;
  file_unlock(file);
  if (lock == LOCK_UN)
    return 0;
  while (is_locked_against(file->node, lock)) {
    long waited = operation & LOCK_NB ? -EWOULDBLOCK : wait_for(WAIT_DESCRIPTOR, NULL, true);
    if (waited < 0)
      return waited;
  }
  file->lock = lock;
  file->next = file->node->lock_holders;
  file->node->lock_holders = file;
  return 0;
}

SYSTEM_CALL(flock) { return lock_file(file_of((int)a), (int)b); }

struct record_lock {
  struct record_lock *next;
  int64_t start, end;
  int owner, type;
};

// What a process waits to lock, so that a cycle can be refused.
struct claim {
  struct claim *next;
  const struct node *node;
  struct record_lock wanted;
};

SHARED static struct claim *claims;

static bool overlap(const struct record_lock *a, const struct record_lock *b) {
  return (a->start < b->end) & (b->start < a->end);
}

static const struct record_lock *obstacle_to(const struct node *node,
                                             const struct record_lock *wanted) {
  const struct record_lock *held = node->record_locks;
  while (held && !(held->owner != wanted->owner && overlap(held, wanted) &&
                   (held->type == F_WRLCK || wanted->type == F_WRLCK)))
    held = held->next;
  return held;
}

static void add_record(struct node *node, struct record_lock lock) {
  lock.next = node->record_locks;
  node->record_locks = kernel_allocate(sizeof lock);
  *node->record_locks = lock;
}

static void clear_range(struct node *node, const struct record_lock *range) {
  for (struct record_lock **link = &node->record_locks; *link;) {
    struct record_lock held = **link;
    if (held.owner != range->owner || !overlap(&held, range)) {
      link = &(*link)->next;
      continue;
    }
    __tine_unmap(*link);
    *link = held.next;
    if (held.start < range->start)
      add_record(node, (struct record_lock){NULL, held.start, range->start, held.owner, held.type});
    if (range->end < held.end)
      add_record(node, (struct record_lock){NULL, range->end, held.end, held.owner, held.type});
  }
}

static void unlock_records(struct node *node) {
  clear_range(node, &(struct record_lock){.end = INT64_MAX, .owner = this_task->id});
}

static bool waits_for_this_process(const struct record_lock *obstacle) {
  for (unsigned hops = 0; obstacle && hops < MOST_THREADS; hops++) {
    if (obstacle->owner == this_task->id)
      return true;
    const struct claim *claim = claims;
    while (claim && claim->wanted.owner != obstacle->owner)
      claim = claim->next;
    obstacle = claim ? obstacle_to(claim->node, &claim->wanted) : NULL;
  }
  return false;
}

static long await_record(const struct node *node, const struct record_lock *wanted) {
  struct claim *own = kernel_allocate(sizeof *own), **link = &claims;
  *own = (struct claim){claims, node, *wanted};
  claims = own;
  long result = WOKEN;
  for (const struct record_lock *held; result > 0 && (held = obstacle_to(node, wanted));)
    result = waits_for_this_process(held) ? -EDEADLK : wait_for(WAIT_DESCRIPTOR, NULL, true);
  while (*link != own)
    link = &(*link)->next;
  *link = own->next;
  __tine_unmap(own);
  return result;
}

static long read_range(const struct file *file, const struct flock *lock,
                       struct record_lock *range) {
  if ((unsigned short)lock->l_whence > SEEK_END)
    return -EINVAL;
  int64_t base = lock->l_whence == SEEK_CUR ? file->offset : lock->l_whence ? file->node->size : 0;
  int64_t start = base + lock->l_start, length = lock->l_len;
  if (start < 0 || (length < 0 && start + length < 0))
    return -EINVAL;
  *range = (struct record_lock){.start = length < 0 ? start + length : start,
                                .end = length < 0                              ? start
                                       : !length || length > INT64_MAX - start ? INT64_MAX
                                                                               : start + length,
                                .owner = this_task->id,
                                .type = lock->l_type};
  return 0;
}

static long describe_obstacle(const struct record_lock *held, struct flock *lock) {
  lock->l_type = F_UNLCK;
  if (held)
    *lock = (struct flock){.l_type = (short)held->type,
                           .l_start = held->start,
                           .l_len = held->end == INT64_MAX ? 0 : held->end - held->start,
                           .l_pid = held->owner};
  return 0;
}

long lock_record(struct file *file, int command, struct flock *lock) {
  struct node *node = file->node;
  struct record_lock wanted;
  bool unlocks = lock->l_type == F_UNLCK && command != F_GETLK;
  if ((lock->l_type != F_RDLCK && lock->l_type != F_WRLCK && !unlocks) ||
      read_range(file, lock, &wanted))
    return -EINVAL;
  if (command == F_GETLK)
    return describe_obstacle(obstacle_to(node, &wanted), lock);
  if (!unlocks && !(lock->l_type == F_RDLCK ? can_read(file) : can_write(file)))
    return -EBADF;
  if (!unlocks && obstacle_to(node, &wanted)) {
    long waited = command == F_SETLK ? -EAGAIN : await_record(node, &wanted);
    if (waited < 0)
      return waited;
  }
  clear_range(node, &wanted);
  if (!unlocks)
    add_record(node, wanted);
  if (!node->unlock_records)
    node->unlock_records = unlock_records;
  return 0;
}
