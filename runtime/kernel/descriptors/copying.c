// Calls that copy from one descriptor to another.
#include "kernel/files/files.h"

enum { MOST_AT_ONCE = 1 << 20 };

// Each offset is used and moved instead of its file's, if it is given.
static long copy(struct file *from, int64_t *from_offset, struct file *to, int64_t *to_offset,
                 size_t wanted) {
  if ((from_offset && *from_offset < 0) || (to_offset && *to_offset < 0))
    return -EINVAL;
  int64_t *start = from_offset ? from_offset : &from->offset, kept = to->offset;
  node_load(from->node);
  if (*start >= from->node->size)
    return 0;
  size_t length = at_most(at_most(wanted, from->node->size - *start), MOST_AT_ONCE);
  char *bytes = process_allocate(length);
  node_copy_out(from->node, *start, bytes, length);
  to->offset = to_offset ? *to_offset : kept;
  long written = to->operations->write(to, &(struct iovec){bytes, length}, 1);
  __tine_unmap(bytes);
  if (to_offset) {
    *to_offset = to->offset;
    to->offset = kept;
  }
  *start += written > 0 ? written : 0;
  return written;
}

static long send_file(struct file *to, struct file *from, int64_t *offset, size_t wanted) {
  if (!from || !to || !can_read(from) || !can_write(to))
    return -EBADF;
  if (type_of(from->node) == S_IFCHR)
    __tine_unsupported("sendfile from a device");
  if (from->node->type != S_IFREG || to->flags & O_APPEND)
    return -EINVAL;
  return copy(from, offset, to, NULL, wanted);
}

static long copy_range(struct file *from, int64_t *from_offset, struct file *to, int64_t *to_offset,
                       size_t wanted, unsigned flags) {
  if (!from || !to)
    return -EBADF;
  if (is_directory(from->node) || is_directory(to->node))
    return -EISDIR;
  if (flags || from->node->type != S_IFREG || to->node->type != S_IFREG)
    return -EINVAL;
  if (!can_read(from) || !can_write(to) || to->flags & O_APPEND)
    return -EBADF;
  if (from->node->volume != to->node->volume)
    return -EXDEV;
  if (from->node == to->node)
    __tine_unsupported("copy_file_range within one file");
  return copy(from, from_offset, to, to_offset, wanted);
}

// No more is read than any pipe has room for at once.
static long splice_once(struct file *from, int64_t *from_offset, struct file *to,
                        int64_t *to_offset, size_t wanted) {
  if (!from || !to || !can_read(from) || !can_write(to))
    return -EBADF;
  bool from_pipe = type_of(from->node) == S_IFIFO, to_pipe = type_of(to->node) == S_IFIFO;
  if ((from_pipe && from_offset) || (to_pipe && to_offset))
    return -ESPIPE;
  if ((!from_pipe && !to_pipe) || from->node == to->node || to->flags & O_APPEND ||
      from->node->type == S_IFDIR)
    return -EINVAL;
  if (from->node->type == S_IFREG)
    return copy(from, from_offset, to, NULL, wanted);
  if (to_offset)
    __tine_unsupported("splice to an offset in a file");
  char bytes[PAGE_BYTES];
  long count =
      from->operations->read(from, &(struct iovec){bytes, at_most(wanted, sizeof bytes)}, 1);
  return count > 0 ? to->operations->write(to, &(struct iovec){bytes, (size_t)count}, 1) : count;
}

SYSTEM_CALL(splice) {
  return e ? splice_once(file_of((int)a), (int64_t *)b, file_of((int)c), (int64_t *)d, e) : 0;
}
SYSTEM_CALL(sendfile) { return send_file(file_of((int)a), file_of((int)b), (int64_t *)c, d); }
SYSTEM_CALL(copy_file_range) {
  return copy_range(file_of((int)a), (int64_t *)b, file_of((int)c), (int64_t *)d, e, f);
}
