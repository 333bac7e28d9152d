// inotify. Only the program itself changes its files, so those are all the events that there are.
#include "kernel/files/paths.h"
#include <poll.h>
#include <string.h>

enum { NAME_GRAIN = sizeof(struct inotify_event), MOST_QUEUED = 16384 };
enum { WATCH_FLAGS = IN_ONLYDIR | IN_DONT_FOLLOW | IN_MASK_ADD | IN_MASK_CREATE };

struct event {
  struct event *next;
  struct inotify_event record; // and its name
};

// An inotify file's detail.
struct queue {
  struct event *first, *last;
  unsigned count;
  int watches_made;
};

struct watch {
  struct watch *next;
  struct queue *queue;
  struct node *node;
  int number;
  unsigned mask;
};

SHARED static struct watch *watches;

static size_t size_of(const struct event *event) {
  return sizeof event->record + event->record.len;
}

// An event that is like the last one is dropped. The entry may be NULL.
static void enqueue(const struct watch *watch, unsigned mask, unsigned cookie,
                    const struct entry *entry) {
  struct queue *queue = watch->queue;
  size_t length = entry ? name_length(entry->name) : 0;
  size_t room = length ? (length / NAME_GRAIN + 1) * NAME_GRAIN : 0;
  struct event *event = kernel_allocate(sizeof *event + room);
  event->record = (struct inotify_event){watch->number, mask, cookie, (uint32_t)room};
  if (entry)
    __tine_copy(event->record.name, entry->name.bytes, length);
  if (queue->first && queue->last->record.len == room &&
      memcmp(&queue->last->record, &event->record, size_of(event)) == 0) {
    __tine_unmap(event);
    return;
  }
  if (++queue->count > MOST_QUEUED)
    __tine_unsupported("more than 16,384 unread events of inotify");
  *(queue->first ? &queue->last->next : &queue->first) = event;
  queue->last = event;
}

static void remove_watch(struct watch **link) {
  struct watch *watch = *link;
  enqueue(watch, IN_IGNORED, 0, NULL);
  *link = watch->next;
  __tine_unmap(watch);
}

static void deliver(const struct node *node, unsigned mask, unsigned cookie,
                    const struct entry *entry) {
  for (struct watch **link = &watches; *link;) {
    bool is_own = (*link)->node == node, is_wanted = is_own && (*link)->mask & mask & IN_ALL_EVENTS;
    if (is_wanted)
      enqueue(*link, mask, cookie, entry);
    if ((is_wanted && (*link)->mask & IN_ONESHOT) || (is_own && mask & IN_DELETE_SELF))
      remove_watch(link);
    else
      link = &(*link)->next;
  }
}

static unsigned kind_of(struct node *node) { return surely(node->type == S_IFDIR) ? IN_ISDIR : 0; }

static void tell_of_name(struct node *directory, const struct entry *entry, unsigned event) {
  SHARED static unsigned moves;
  moves += event == IN_MOVED_FROM;
  deliver(directory, event | kind_of(entry->node), event & IN_MOVE ? moves : 0, entry);
}

// A directory hears of what happens to a node under the last name that the node was given.
static void tell(struct node *node, unsigned event) {
  const struct entry *entry = node->parent ? node->parent->entries : NULL;
  while (entry && entry->node != node)
    entry = entry->next;
  if (entry && event != EVENT_LINKS && event != IN_MOVE_SELF)
    tell_of_name(node->parent, entry, event);
  if (event != EVENT_LINKS)
    deliver(node, event == IN_MOVE_SELF ? event : event | kind_of(node), 0, NULL);
  else if (!kind_of(node))
    deliver(node, IN_ATTRIB, 0, NULL);
  if (!node->links && !node->openings)
    deliver(node, IN_DELETE_SELF, 0, NULL);
}

static void dequeue(struct queue *queue) {
  struct event *event = queue->first;
  queue->first = event->next;
  queue->count--;
  __tine_unmap(event);
}

static long read_events(struct file *file, const struct iovec *parts, int count) {
  struct queue *queue = file->detail;
  size_t room = parts_measure(parts, count), done = 0;
  for (long waited; !queue->first;)
    if ((waited = file->flags & O_NONBLOCK ? -EAGAIN : wait_until(NULL, true)) < 0)
      return waited;
  for (; queue->first && size_of(queue->first) <= room - done; dequeue(queue))
    done += parts_scatter(parts, count, done, (const char *)&queue->first->record,
                          size_of(queue->first));
  return done ? (long)done : -EINVAL;
}

static int poll_events(struct file *file) {
  return ((const struct queue *)file->detail)->first ? POLLIN : 0;
}

static void close_queue(struct file *file) {
  struct queue *queue = file->detail;
  for (struct watch **link = &watches; *link;)
    if ((*link)->queue == queue)
      remove_watch(link);
    else
      link = &(*link)->next;
  while (queue->first)
    dequeue(queue);
  __tine_unmap(queue);
}

static const struct file_operations queue_operations = {
    .read = read_events, .poll = poll_events, .close = close_queue};

static long open_queue(int flags) {
  static const struct watcher own = {tell, tell_of_name};
  if (flags & ~(IN_CLOEXEC | IN_NONBLOCK))
    return -EINVAL;
  watcher = &own;
  long descriptor = open_anonymous(&queue_operations, flags, kernel_allocate(sizeof(struct queue)));
  if (descriptor >= 0)
    file_of((int)descriptor)->flags &= ~O_RDWR;
  return descriptor;
}

static long check_queue(const struct file *file) {
  return !file ? -EBADF : file->operations == &queue_operations ? 0 : -EINVAL;
}

static long add_watch(const struct file *file, const char *path, unsigned mask) {
  struct node *node;
  mask = (unsigned)__tine_split(mask);
  long error = !mask || (mask & IN_MASK_ADD && mask & IN_MASK_CREATE) ? -EINVAL : check_queue(file);
  if (error ||
      (error = find_node(AT_FDCWD, path, mask & IN_DONT_FOLLOW ? AT_SYMLINK_NOFOLLOW : 0, &node)))
    return error;
  if (mask & IN_ONLYDIR && !is_directory(node))
    return -ENOTDIR;
  if (!permits(node, R_OK))
    return -EACCES;
  struct queue *queue = file->detail;
  struct watch **link = &watches;
  while (*link && ((*link)->queue != queue || (*link)->node != node))
    link = &(*link)->next;
  if (*link && mask & IN_MASK_CREATE)
    return -EEXIST;
  if (!*link) {
    *link = kernel_allocate(sizeof **link);
    **link = (struct watch){.queue = queue, .node = node, .number = ++queue->watches_made};
  }
  (*link)->mask = (mask & ~WATCH_FLAGS) | (mask & IN_MASK_ADD ? (*link)->mask : 0);
  return (*link)->number;
}

static long end_watch(const struct file *file, int number) {
  long error = check_queue(file);
  struct watch **link = &watches;
  while (!error && *link && ((*link)->queue != file->detail || (*link)->number != number))
    link = &(*link)->next;
  if (error || !*link)
    return error ? error : -EINVAL;
  remove_watch(link);
  return 0;
}

SYSTEM_CALL(inotify_init) { return open_queue(0); }
SYSTEM_CALL(inotify_init1) { return open_queue((int)a); }
SYSTEM_CALL(inotify_add_watch) { return add_watch(file_of((int)a), (const char *)b, (unsigned)c); }
SYSTEM_CALL(inotify_rm_watch) { return end_watch(file_of((int)a), (int)b); }
