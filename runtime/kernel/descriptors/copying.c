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

SYSTEM_CALL(sendfile) { return send_file(file_of((int)a), file_of((int)b), (int64_t *)c, d); }
SYSTEM_CALL(copy_file_range) {
  return copy_range(file_of((int)a), (int64_t *)b, file_of((int)c), (int64_t *)d, e, f);
}
