// Nodes (Linux's inodes), the open files that lead to them, and the descriptors of those.
#pragma once
#include "kernel/clock.h"
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

// A file system. Host folders take the numbers that follow.
enum volume {
  VOLUME_NONE, // pipes and sockets
  VOLUME_SYSTEM,
  VOLUME_TEMPORARY,
  VOLUME_DEVICE_FOLDER,
  VOLUME_DEVICES,
  VOLUME_COUNT
};

struct file;

// A node is never freed.
struct node {
  unsigned type; // as in st_mode; symbolic while there is a `decide`
  unsigned permissions, owner;
  unsigned links; // a directory has 1 until it is removed
  unsigned number, volume, device;
  struct moment accessed, modified, changed;

  void (*decide)(struct node *node); // forks on the type
  void (*load)(struct node *node);   // supplies the contents or the entries, when they are needed
  long (*open)(struct file *file);   // readies a device or a pipe
  uint32_t source;                   // which host file to load, or the descriptor that a link names

  // A regular file has `size` bytes, of which those past `stored` are 0. A link stores its target.
  int64_t size;
  size_t stored, room;
  char *bytes;
  void (*update_mappings)(struct node *node); // after its size or its `bytes` have changed

  _Alignas(8) int64_t openings; // the open files that a path has led to it

  struct entry *entries; // the newest first
  struct node *parent;
  bool is_partial; // a real system has more in this directory

  struct file *stream; // the standard stream that began on it
  int output;          // 1 or 2, if what that stream writes is the path's output
  bool is_terminal, may_be_terminal;
  struct terminal *terminal;
  struct channel *channel;
  struct socket *socket;
  struct file *lock_holders;
  struct record_lock *record_locks;
  void (*unlock_records)(struct node *node); // those of this process
};

struct file_operations {
  long (*read)(struct file *file, const struct iovec *parts, int count);
  long (*write)(struct file *file, const struct iovec *parts, int count);
  int (*poll)(struct file *file);   // NULL if it is always ready
  void (*close)(struct file *file); // may be NULL
  // A count that grows whenever Linux would wake those who wait for these events. Without it, a
  // file that is ready always counts as newly so.
  size_t (*count_edges)(struct file *file, int events);
};

struct file {
  const struct file_operations *operations;
  struct node *node;
  int flags;
  unsigned serial;     // tells it from an earlier use of the same memory
  uint64_t references; // a word of its own, since it is touched as no other is
  int64_t offset;
  void *detail;
  int lock;          // LOCK_SH, LOCK_EX or 0
  struct file *next; // among the holders of a lock, or the spare files
};

static inline unsigned type_of(struct node *node) {
  if (node->decide)
    node->decide(node);
  return node->type;
}

static inline bool is_directory(struct node *node) { return type_of(node) == S_IFDIR; }
static inline bool is_read_only(const struct node *node) { return node->volume == VOLUME_SYSTEM; }

static inline bool is_seekable(struct node *node) {
  unsigned type = type_of(node);
  return type == S_IFREG || type == S_IFDIR || (type == S_IFCHR && !node->is_terminal);
}

// `wanted` is made of R_OK, W_OK and X_OK. A node's group is its owner's.
static inline bool permits(const struct node *node, unsigned wanted) {
  return ((node->permissions >> (node->owner == USER ? 6 : 0)) & wanted) == wanted;
}

static inline void node_load(struct node *node) {
  if (node->load)
    node->load(node);
}

static inline void node_note_change(struct node *node) {
  node->modified = node->changed = calendar_time();
}

// NULL until the program uses inotify. See watches.c.
struct watcher {
  void (*tell)(struct node *node, unsigned event);
  void (*tell_of_name)(struct node *directory, const struct entry *entry, unsigned event);
};
extern const struct watcher *watcher KERNEL(watcher);

// The event is one of inotify's, or else says that the node's count of links has changed.
enum { EVENT_LINKS = 0 };
static inline void node_notify(struct node *node, unsigned event) {
  if (watcher)
    watcher->tell(node, event);
}

static inline void entry_notify(struct node *directory, const struct entry *entry, unsigned event) {
  if (watcher)
    watcher->tell_of_name(directory, entry, event);
}

// The order of these changes matters only to inotify.
static inline void node_count_opening(struct node *node, int change) {
  if (!watcher)
    touch(&node->openings, 0, KERNEL_READS);
  node->openings += change;
}

static inline void node_note_attributes(struct node *node) {
  node->changed = calendar_time();
  node_notify(node, IN_ATTRIB);
}

static inline bool can_read(const struct file *file) {
  return (file->flags & 3) == O_RDONLY || (file->flags & 3) == O_RDWR;
}

static inline bool can_write(const struct file *file) {
  return (file->flags & 3) == O_WRONLY || (file->flags & 3) == O_RDWR;
}

// descriptors.c

enum { MOST_DESCRIPTORS = 1024 };
enum failing_call { FAIL_READ, FAIL_WRITE, FAIL_CLOSE, FAIL_FTRUNCATE, FAIL_GETCWD, FAIL_COUNT };

struct process {
  int descriptor_limit, descriptors_used; // none from the second on has ever been open
  unsigned umask;
  size_t peer_bytes;                     // as --sym-socket asks
  bool (*fails)(enum failing_call call); // as --max-fail asks
  struct file *descriptors[MOST_DESCRIPTORS];
  bool closes_on_exec[MOST_DESCRIPTORS];
};
extern struct process process KERNEL(process);

static inline bool is_made_to_fail(enum failing_call call) {
  return process.fails && process.fails(call);
}

// The descriptor made concrete, or -1 if it is not open.
int descriptor_check(int descriptor) KERNEL(descriptor_check);
// NULL if the descriptor is not open. The second is also NULL for one that has O_PATH.
struct file *any_file_of(int descriptor) KERNEL(any_file_of);
struct file *file_of(int descriptor) KERNEL(file_of);
// The lowest descriptor from `least` on that is not open, or -EMFILE.
int descriptor_find_free(int least) KERNEL(descriptor_find_free);
// Closes what the descriptor held. Of the flags, only O_CLOEXEC counts.
int descriptor_set(int descriptor, struct file *file, int flags) KERNEL(descriptor_set);
// Before a fork, which gives each open file another reference.
void descriptors_share(void) KERNEL(descriptors_share);
struct file *file_new(struct node *node, const struct file_operations *operations, int flags)
    KERNEL(file_new);
void file_unlock(struct file *file) KERNEL(file_unlock);
// Writes to the path's output, without forking on a length.
long write_output(struct file *file, const struct iovec *parts, int count) KERNEL(write_output);

// contents.c

// The user's node, with one link.
struct node *node_new(unsigned type, unsigned permissions, unsigned volume) KERNEL(node_new);
// Makes room to store that many bytes.
void node_reserve(struct node *node, uint64_t size) KERNEL(node_reserve);
void node_resize(struct node *node, int64_t size) KERNEL(node_resize);
// Bytes past the end are 0.
void node_copy_out(struct node *node, int64_t offset, char *to, size_t length)
    KERNEL(node_copy_out);
long contents_read(struct file *file, const struct iovec *parts, int count) KERNEL(contents_read);
long contents_write(struct file *file, const struct iovec *parts, int count) KERNEL(contents_write);
extern const struct file_operations contents_operations KERNEL(contents_operations);

// The total length, made concrete, of parts that are to be read.
size_t parts_measure(const struct iovec *parts, int count) KERNEL(parts_measure);
// Copy between `bytes` and the parts, less the first `skip` bytes of those. Return how many fitted.
size_t parts_gather(const struct iovec *parts, int count, size_t skip, char *bytes, size_t length)
    KERNEL(parts_gather);
size_t parts_scatter(const struct iovec *parts, int count, size_t skip, const char *bytes,
                     size_t length) KERNEL(parts_scatter);

// standard_input.c

// Whether the running read is one of stdio, into the buffer of a stream.
extern _Thread_local bool fills_buffer KERNEL(fills_buffer);
extern const struct file_operations standard_input_operations KERNEL(standard_input_operations);
void standard_input_load(struct node *node) KERNEL(standard_input_load);
int64_t standard_input_unread(struct file *file) KERNEL(standard_input_unread);

// locks.c

// fcntl's commands for record locks.
long lock_record(struct file *file, int command, struct flock *lock) KERNEL(lock_record);

// events.c

long refuse_transfer(struct file *file, const struct iovec *parts, int count)
    KERNEL(refuse_transfer);
// A descriptor for a file that has no name or type. Of the flags, O_NONBLOCK and O_CLOEXEC count.
long open_anonymous(const struct file_operations *operations, int flags, void *detail)
    KERNEL(open_anonymous);

// poll.c

// Which of the wanted events, such as POLLIN and POLLHUP, hold now.
int file_events(struct file *file, int wanted) KERNEL(file_events);
// Calls `count_ready` until it gives other than 0, with the signals in `mask` blocked if it is
// given. Returns that, 0 at the deadline, or -EINTR.
long wait_for_events(long (*count_ready)(void *context), void *context,
                     const struct moment *deadline, const uint64_t *mask) KERNEL(wait_for_events);
// NULL, for no deadline, if the milliseconds are negative.
const struct moment *deadline_in(int milliseconds, struct moment *deadline) KERNEL(deadline_in);

// random.c

struct random_source {
  unsigned number; // as in kernel/unnamed_inputs.h
  uint64_t state;
  size_t position;
};

struct random_source *random_source_new(void) KERNEL(random_source_new);
void fill_randomly(struct random_source *source, char *bytes, size_t length) KERNEL(fill_randomly);

static inline bool is_random_device(const struct node *node) {
  return node->device == (1 << 8 | 8) || node->device == (1 << 8 | 9);
}
