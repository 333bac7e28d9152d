// What regular files hold. A size or an offset may stay symbolic, but stored bytes have concrete
// places.
#include "kernel/files/files.h"

enum { FIRST_NUMBER = 16, MOST_STORED = 64 << 20 };

SHARED const struct watcher *watcher;

struct node *node_new(unsigned type, unsigned permissions, unsigned volume) {
  UNTRACKED static unsigned count;
  struct node *node = kernel_allocate(sizeof *node);
  node->type = type;
  node->permissions = permissions;
  node->owner = USER;
  node->links = 1;
  node->number = FIRST_NUMBER + count++;
  node->volume = volume;
  node->accessed = node->modified = node->changed = calendar_time();
  return node;
}

void node_reserve(struct node *node, uint64_t size) {
  if (size <= node->room)
    return;
  if (size > MOST_STORED)
    __tine_unsupported("data past the first 64 MB of a file");
  size_t room = (size_t)whole_pages(size > 2 * node->room ? size : 2 * node->room);
  char *bytes = allocate_shared_as(SHARING_KERNEL, room, PAGE_BYTES);
  if (node->bytes) {
    __tine_copy(bytes, node->bytes, node->stored);
    __tine_unmap(node->bytes);
  }
  node->bytes = bytes;
  node->room = room;
}

static void begin_change(struct node *node, const struct file *file) {
  if (node->output && file != node->stream)
    __tine_unpredictable("it changes the file that is its standard output");
  node_load(node);
  node_note_change(node);
}

static void end_change(struct node *node) {
  if (node->update_mappings)
    node->update_mappings(node);
}

void node_resize(struct node *node, int64_t size) {
  begin_change(node, NULL);
  if (size < (int64_t)node->stored) {
    size = (int64_t)__tine_split(size);
    __tine_fill(node->bytes + size, 0, node->stored - (size_t)size);
    node->stored = (size_t)size;
  }
  node->size = size;
  end_change(node);
  node_notify(node, IN_MODIFY);
}

void node_copy_out(struct node *node, int64_t offset, char *to, size_t length) {
  size_t copied = 0;
  if (offset < (int64_t)node->stored) {
    size_t start = (size_t)__tine_split(offset);
    copied = at_most(length, node->stored - start);
    __tine_copy(to, node->bytes + start, copied);
  }
  if (copied < length)
    __tine_fill(to + copied, 0, length - copied);
}

long contents_read(struct file *file, const struct iovec *parts, int count) {
  struct node *node = file->node;
  if (surely(node->type == S_IFDIR))
    return -EISDIR;
  node_load(node);
  size_t total = 0;
  for (int i = 0; i < count && file->offset < node->size; i++) {
    size_t length = at_most(parts[i].iov_len, node->size - file->offset);
    node_copy_out(node, file->offset, parts[i].iov_base, length);
    file->offset += (int64_t)length;
    total += length;
  }
  if (total)
    node_notify(node, IN_ACCESS);
  return (long)total;
}

long contents_write(struct file *file, const struct iovec *parts, int count) {
  struct node *node = file->node;
  size_t length = parts_measure(parts, count);
  if (!length)
    return 0;
  begin_change(node, file);
  int64_t offset = file->flags & O_APPEND ? node->size : file->offset;
  if (offset > MOST_STORED)
    __tine_unsupported("data past the first 64 MB of a file");
  size_t start = (size_t)__tine_split(offset), end = start + length;
  node_reserve(node, end);
  end_change(node); // the parts may lie in a mapping of the file
  parts_gather(parts, count, 0, node->bytes + start, length);
  if (end > node->stored)
    node->stored = end;
  if ((int64_t)end > node->size)
    node->size = (int64_t)end;
  file->offset = (int64_t)end;
  end_change(node);
  node_notify(node, IN_MODIFY);
  return (long)length;
}

static void contents_close(struct file *file) {
  if (file->flags & O_PATH || file == file->node->stream)
    return;
  node_count_opening(file->node, -1);
  node_notify(file->node, can_write(file) ? IN_CLOSE_WRITE : IN_CLOSE_NOWRITE);
}

const struct file_operations contents_operations = {
    .read = contents_read, .write = contents_write, .close = contents_close};

size_t parts_measure(const struct iovec *parts, int count) {
  size_t total = 0;
  for (int i = 0; i < count; i++) {
    __tine_check_access(parts[i].iov_base, parts[i].iov_len);
    total += (size_t)__tine_split(parts[i].iov_len);
  }
  return total;
}

static size_t parts_copy(const struct iovec *parts, int count, size_t skip, char *bytes,
                         size_t length, bool to_parts) {
  size_t done = 0;
  for (int i = 0; i < count && done < length; i++) {
    size_t skipped = skip ? at_most(parts[i].iov_len, skip) : 0;
    size_t amount = at_most(parts[i].iov_len - skipped, length - done);
    char *part = (char *)parts[i].iov_base + skipped;
    if (amount)
      __tine_copy(to_parts ? part : bytes + done, to_parts ? bytes + done : part, amount);
    skip -= skipped;
    done += amount;
  }
  return done;
}

size_t parts_gather(const struct iovec *parts, int count, size_t skip, char *bytes, size_t length) {
  return parts_copy(parts, count, skip, bytes, length, false);
}

size_t parts_scatter(const struct iovec *parts, int count, size_t skip, const char *bytes,
                     size_t length) {
  return parts_copy(parts, count, skip, (char *)bytes, length, true);
}
