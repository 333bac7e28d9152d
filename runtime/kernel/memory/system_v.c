// System V's shared memory and semaphores, on x86-64. Each is a node that has a key for a name.
#include "kernel/memory/memory.h"
#include <sys/sem.h>
#include <sys/shm.h>

#if __SIZEOF_LONG__ == 8
enum { MOST_SEMAPHORES = 32000, LARGEST_VALUE = 32767 };
enum { NEW_LAYOUT = 0x100 }; // among the bits of a command

struct resource {
  struct resource *next;
  int key, id;
  bool is_memory;
  struct node *node;
  size_t count;
  unsigned short *values; // of its semaphores
};

struct attachment {
  struct attachment *next;
  long address, size;
};

SHARED static struct resource *resources;
static struct attachment *attachments;

static struct resource **link_to(bool is_memory, bool by_key, int name) {
  struct resource **link = &resources;
  while (*link &&
         ((*link)->is_memory != is_memory || (by_key ? (*link)->key : (*link)->id) != name))
    link = &(*link)->next;
  return link;
}

static long get(bool is_memory, int key, size_t count, int flags) {
  struct resource *found = key == IPC_PRIVATE ? NULL : *link_to(is_memory, true, key);
  if (found)
    return flags & IPC_CREAT && flags & IPC_EXCL ? -EEXIST
           : count > found->count                ? -EINVAL
                                                 : found->id;
  if (key != IPC_PRIVATE && !(flags & IPC_CREAT))
    return -ENOENT;
  if (!count || (!is_memory && count > MOST_SEMAPHORES))
    return -EINVAL;
  count = __tine_split(count);
  struct node *node = node_new(S_IFREG, flags & 0777, VOLUME_NONE);
  node->size = (int64_t)count;
  found = kernel_allocate(sizeof *found);
  *found = (struct resource){resources,
                             key,
                             (int)node->number,
                             is_memory,
                             node,
                             count,
                             is_memory ? NULL : kernel_allocate(count * sizeof *found->values)};
  __tine_unpredictable("it uses System V's IPC, whose ids differ");
  return (resources = found)->id;
}

static long remove_at(struct resource **link) {
  *link = (*link)->next;
  return 0;
}

SYSTEM_CALL(shmget) { return get(true, (int)a, b, (int)c); }
SYSTEM_CALL(semget) { return get(false, (int)a, (unsigned)b, (int)c); }

SYSTEM_CALL(shmat) {
  const struct resource *segment = *link_to(true, false, (int)a);
  if (b || c & ~SHM_RDONLY)
    __tine_unsupported("shmat at a chosen address");
  if (!segment)
    return -EINVAL;
  if (!permits(segment->node, c ? R_OK : R_OK | W_OK))
    return -EACCES;
  struct attachment *added = process_allocate(sizeof *added);
  *added =
      (struct attachment){attachments, map_shared_node(segment->node, !c), (long)segment->count};
  return (attachments = added)->address;
}

SYSTEM_CALL(shmdt) {
  struct attachment **link = &attachments;
  while (*link && (*link)->address != a)
    link = &(*link)->next;
  if (!*link)
    return -EINVAL;
  long size = (*link)->size;
  *link = (*link)->next;
  return __system_call_munmap(a, size, 0, 0, 0, 0);
}

SYSTEM_CALL(shmctl) {
  struct resource **link = link_to(true, false, (int)a);
  if (((int)b & ~NEW_LAYOUT) != IPC_RMID)
    __tine_unsupported("this command of shmctl");
  return *link ? remove_at(link) : -EINVAL;
}

SYSTEM_CALL(semctl) {
  struct resource **link = link_to(false, false, (int)a), *set = *link;
  int command = (int)c & ~NEW_LAYOUT;
  if (!set || ((command == GETVAL || command == SETVAL) && (unsigned)b >= set->count))
    return -EINVAL;
  switch (command) {
  case IPC_RMID: return remove_at(link);
  case GETVAL: return set->values[b];
  case SETVAL:
    if ((unsigned)d > LARGEST_VALUE)
      return -ERANGE;
    set->values[b] = (unsigned short)d;
    return 0;
  case GETALL: __tine_copy((void *)d, set->values, set->count * sizeof *set->values); return 0;
  case SETALL: __tine_copy(set->values, (void *)d, set->count * sizeof *set->values); return 0;
  default: __tine_unsupported("this command of semctl");
  }
}

// Makes all the changes or none. Returns 0, an error, or WOKEN if it must wait.
static long operate(const struct resource *set, const struct sembuf *changes, size_t count) {
  for (const struct sembuf *change = changes; change != changes + count; change++) {
    if (change->sem_num >= set->count)
      return -EFBIG;
    if (change->sem_flg & SEM_UNDO)
      __tine_unsupported("semop with SEM_UNDO");
    int value = set->values[change->sem_num];
    for (const struct sembuf *earlier = changes; earlier != change; earlier++)
      value += earlier->sem_num == change->sem_num ? earlier->sem_op : 0;
    if (change->sem_op ? value + change->sem_op < 0 : value != 0)
      return change->sem_flg & IPC_NOWAIT ? -EAGAIN : WOKEN;
    if (value + change->sem_op > LARGEST_VALUE)
      return -ERANGE;
  }
  for (const struct sembuf *change = changes; change != changes + count; change++)
    set->values[change->sem_num] += change->sem_op;
  return 0;
}

SYSTEM_CALL(semop) {
  for (long missing = -EINVAL;; missing = -EIDRM) {
    const struct resource *set = *link_to(false, false, (int)a);
    long result = set && c ? operate(set, (const struct sembuf *)b, c) : missing;
    if (result != WOKEN || (result = wait_for(WAIT_DESCRIPTOR, NULL, false)) != WOKEN)
      return result;
  }
}
#endif
