// Descriptors for event loops: eventfd and epoll.
#include "kernel/files/files.h"
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

long open_anonymous(const struct file_operations *operations, int flags, void *detail) {
  int descriptor = descriptor_find_free(0);
  if (descriptor < 0)
    return descriptor;
  struct file *file = file_new(node_new(0, 0600, VOLUME_NONE), operations,
                               O_RDWR | (int)__tine_split(flags & O_NONBLOCK));
  file->detail = detail;
  return descriptor_set(descriptor, file, flags);
}

struct counter {
  uint64_t value;
  bool is_semaphore;
  size_t writes;
};

static long wait_on(const struct file *file) {
  return file->flags & O_NONBLOCK ? -EAGAIN : wait_for(WAIT_DESCRIPTOR, NULL, true);
}

static long read_counter(struct file *file, const struct iovec *parts, int count) {
  struct counter *counter = file->detail;
  if (parts_measure(parts, count) < sizeof counter->value)
    return -EINVAL;
  for (long waited; !counter->value;)
    if ((waited = wait_on(file)) < 0)
      return waited;
  uint64_t taken = counter->is_semaphore ? 1 : counter->value;
  counter->value -= taken;
  return (long)parts_scatter(parts, count, 0, (const char *)&taken, sizeof taken);
}

static long write_counter(struct file *file, const struct iovec *parts, int count) {
  struct counter *counter = file->detail;
  uint64_t added;
  if (parts_gather(parts, count, 0, (char *)&added, sizeof added) < sizeof added ||
      added == UINT64_MAX)
    return -EINVAL;
  for (long waited; added >= UINT64_MAX - counter->value;)
    if ((waited = wait_on(file)) < 0)
      return waited;
  counter->value += added;
  counter->writes++;
  return sizeof added;
}

static int poll_counter(struct file *file) {
  uint64_t value = ((const struct counter *)file->detail)->value;
  return (value ? POLLIN : 0) | (value < UINT64_MAX - 1 ? POLLOUT : 0);
}

static size_t count_writes(struct file *file, UNUSED int events) {
  return ((const struct counter *)file->detail)->writes;
}

static long open_counter(unsigned value, int flags) {
  static const struct file_operations operations = {.read = read_counter,
                                                    .write = write_counter,
                                                    .poll = poll_counter,
                                                    .count_edges = count_writes};
  if (flags & ~(EFD_SEMAPHORE | EFD_CLOEXEC | EFD_NONBLOCK))
    return -EINVAL;
  struct counter *counter = kernel_allocate(sizeof *counter);
  *counter = (struct counter){value, flags & EFD_SEMAPHORE, 0};
  return open_anonymous(&operations, flags, counter);
}

// An epoll file's detail is a list of these.
struct interest {
  struct interest *next;
  struct file *file;
  unsigned serial; // the file's; it is forgotten once it is closed
  int descriptor;
  bool is_spent;
  struct epoll_event event;
  size_t edges; // as edges_of gave them when it was last reported, or 0
};

static bool is_alive(const struct interest *interest) {
  return interest->file->references && interest->file->serial == interest->serial;
}

// 0 unless it is edge-triggered.
static size_t edges_of(const struct interest *interest) {
  struct file *file = interest->file;
  return interest->event.events & EPOLLET && file->operations->count_edges
             ? 1 + file->operations->count_edges(file, (int)interest->event.events)
             : 0;
}

static unsigned events_of(const struct interest *interest) {
  if (interest->is_spent || !is_alive(interest) ||
      (interest->edges && interest->edges == edges_of(interest)))
    return 0;
  return file_events(interest->file, (int)(interest->event.events | EPOLLERR | EPOLLHUP));
}

long refuse_transfer(UNUSED struct file *file, UNUSED const struct iovec *parts, UNUSED int count) {
  return -EINVAL;
}

static int poll_interests(struct file *file) {
  for (const struct interest *interest = file->detail; interest; interest = interest->next)
    if (events_of(interest))
      return POLLIN;
  return 0;
}

static const struct file_operations epoll_operations = {
    .read = refuse_transfer, .write = refuse_transfer, .poll = poll_interests};

static long change_interest(struct file *epoll, int operation, int descriptor,
                            const struct epoll_event *event) {
  struct file *file = file_of(descriptor);
  if (!epoll || !file)
    return -EBADF;
  if (is_seekable(file->node))
    return -EPERM;
  if (epoll->operations != &epoll_operations || file == epoll)
    return -EINVAL;
  if (operation != EPOLL_CTL_DEL && file->operations == &epoll_operations)
    __tine_unsupported("nested epoll");
  struct interest **link = (struct interest **)&epoll->detail;
  while (*link && !((*link)->file == file && is_alive(*link) && (*link)->descriptor == descriptor))
    link = &(*link)->next;
  if (operation != EPOLL_CTL_ADD && operation != EPOLL_CTL_MOD && operation != EPOLL_CTL_DEL)
    return -EINVAL;
  if ((operation == EPOLL_CTL_ADD) == (*link != NULL))
    return *link ? -EEXIST : -ENOENT;
  if (operation == EPOLL_CTL_DEL) {
    *link = (*link)->next;
    return 0;
  }
  if (!*link)
    *link = kernel_allocate(sizeof **link);
  **link = (struct interest){(*link)->next, file, file->serial, descriptor, false, *event, 0};
  return 0;
}

struct harvest {
  struct file *epoll;
  struct epoll_event *events;
  int room;
};

static long gather_events(void *context) {
  const struct harvest *harvest = context;
  int count = 0;
  for (struct interest *interest = harvest->epoll->detail; interest; interest = interest->next) {
    unsigned events = events_of(interest);
    if (!events || count == harvest->room) // one that has no room could have come first
      continue;
    harvest->events[count] = interest->event;
    harvest->events[count++].events = events;
    if (interest->event.events & EPOLLONESHOT)
      interest->is_spent = true;
    if (interest->event.events & EPOLLET)
      interest->edges = edges_of(interest);
  }
  return count;
}

static long wait_for_interests(struct harvest harvest, int milliseconds, const uint64_t *mask) {
  if (!harvest.epoll)
    return -EBADF;
  if (harvest.epoll->operations != &epoll_operations || harvest.room <= 0)
    return -EINVAL;
  return wait_for_events(gather_events, &harvest, deadline_in(milliseconds, &(struct moment){0}),
                         mask);
}

#define HARVEST ((struct harvest){file_of((int)a), (struct epoll_event *)b, (int)c})

SYSTEM_CALL(eventfd) { return open_counter(a, 0); }
SYSTEM_CALL(eventfd2) { return open_counter(a, (int)b); }
SYSTEM_CALL(epoll_create) {
  return (int)a > 0 ? open_anonymous(&epoll_operations, 0, NULL) : -EINVAL;
}
SYSTEM_CALL(epoll_create1) {
  return a & ~EPOLL_CLOEXEC ? -EINVAL : open_anonymous(&epoll_operations, (int)a, NULL);
}
SYSTEM_CALL(epoll_ctl) {
  return change_interest(file_of((int)a), (int)b, (int)c, (const struct epoll_event *)d);
}
SYSTEM_CALL(epoll_wait) { return wait_for_interests(HARVEST, (int)d, NULL); }
SYSTEM_CALL(epoll_pwait) { return wait_for_interests(HARVEST, (int)d, (const uint64_t *)e); }
