// The table of descriptors, the standard streams that it starts with, and the calls that every kind
// of file shares. With standard_input.c, this is all of the kernel that a program which only prints
// has to link.
#include "kernel/files/files.h"
#include <limits.h>
#include <poll.h>

enum { SEEK_LAST = 4 }; // SEEK_HOLE

long write_output(struct file *file, const struct iovec *parts, int count) {
  size_t total = 0;
  if (file->node->output == STDOUT_FILENO)
    touch(file->node, 1, KERNEL_SHOWS);
  for (int i = 0; i < count; i++) {
    if (!surely(parts[i].iov_len == 0))
      __tine_output(file->node->output, parts[i].iov_base, parts[i].iov_len);
    total += parts[i].iov_len;
  }
  return (long)total;
}

static int poll_output(UNUSED struct file *file) { return POLLOUT; }

static const struct file_operations output_operations = {.write = write_output,
                                                         .poll = poll_output};

// Each is also held by its node, so it never becomes a spare.
SHARED static struct file streams[3];
#define STREAM_NODE(n, loader) \
  {.type = S_IFIFO,            \
   .permissions = 0600,        \
   .owner = USER,              \
   .links = 1,                 \
   .number = (n) + 1,          \
   .load = (loader),           \
   .stream = &streams[n],      \
   .output = (n)}
SHARED static struct node stream_nodes[3] = {STREAM_NODE(0, standard_input_load),
                                             STREAM_NODE(1, NULL), STREAM_NODE(2, NULL)};
#define STREAM(n, kind, access) \
  {.operations = &(kind), .node = &stream_nodes[n], .flags = (access), .references = 2}
SHARED static struct file streams[3] = {STREAM(0, standard_input_operations, O_RDONLY),
                                        STREAM(1, output_operations, O_WRONLY),
                                        STREAM(2, output_operations, O_WRONLY)};

KEPT struct process process = {.descriptor_limit = MOST_DESCRIPTORS,
                               .descriptors_used = 3,
                               .descriptors = {&streams[0], &streams[1], &streams[2]}};

// Only while there is one thread, so that unrelated calls never touch the same file.
static struct file *spare_files;

int descriptor_check(int descriptor) {
  if (!__tine_is_symbolic(descriptor))
    return (unsigned)descriptor < MOST_DESCRIPTORS && process.descriptors[descriptor] ? descriptor
                                                                                      : -1;
  for (int open = 0; open < process.descriptors_used; open++)
    if (process.descriptors[open] && fork_on(descriptor == open))
      return open;
  return -1;
}

struct file *any_file_of(int descriptor) {
  descriptor = descriptor_check(descriptor);
  return descriptor < 0 ? NULL : process.descriptors[descriptor];
}

struct file *file_of(int descriptor) {
  struct file *file = any_file_of(descriptor);
  return file && !(file->flags & O_PATH) ? file : NULL;
}

int descriptor_find_free(int least) {
  for (int descriptor = least; descriptor < process.descriptor_limit; descriptor++)
    if (!process.descriptors[descriptor])
      return descriptor;
  return -EMFILE;
}

struct file *file_new(struct node *node, const struct file_operations *operations, int flags) {
  struct file *file = __kernel_is_in_company() ? NULL : spare_files;
  if (file)
    spare_files = file->next;
  else
    file = kernel_allocate(sizeof *file);
  *file = (struct file){operations, node, flags & ~O_CLOEXEC, .serial = file->serial + 1};
  return file;
}

void file_unlock(struct file *file) {
  if (!file->lock)
    return;
  struct file **link = &file->node->lock_holders;
  while (*link != file)
    link = &(*link)->next;
  *link = file->next;
  file->lock = 0;
}

static void file_hold(struct file *file) {
  touch(&file->references, 0, KERNEL_COUNTS);
  file->references++;
}

static void file_drop(struct file *file) {
  if (file->node->unlock_records)
    file->node->unlock_records(file->node);
  touch(&file->references, 0, file->references > 1 ? KERNEL_COUNTS : KERNEL_EMPTIES);
  if (--file->references)
    return;
  if (file->operations->close)
    file->operations->close(file);
  file_unlock(file);
  if (!__kernel_is_in_company()) {
    file->next = spare_files;
    spare_files = file;
  }
}

int descriptor_set(int descriptor, struct file *file, int flags) {
  struct file *old = process.descriptors[descriptor];
  process.descriptors[descriptor] = file;
  process.closes_on_exec[descriptor] = flags & O_CLOEXEC;
  if (descriptor >= process.descriptors_used)
    process.descriptors_used = descriptor + 1;
  if (file)
    file_hold(file);
  if (old)
    file_drop(old);
  return descriptor;
}

void descriptors_share(void) {
  for (int descriptor = 0; descriptor < process.descriptors_used; descriptor++)
    if (process.descriptors[descriptor])
      file_hold(process.descriptors[descriptor]);
}

static long close_descriptor(int descriptor) {
  descriptor = descriptor_check(descriptor);
  if (descriptor < 0)
    return -EBADF;
  descriptor_set(descriptor, NULL, 0);
  return is_made_to_fail(FAIL_CLOSE) ? -EIO : 0;
}

static long transfer(struct file *file, bool writes, const struct iovec *parts, int count) {
  if (!file || !(writes ? can_write(file) : can_read(file)))
    return -EBADF;
  if ((unsigned)count > IOV_MAX)
    return -EINVAL;
  if (is_made_to_fail(writes ? FAIL_WRITE : FAIL_READ))
    return -EIO;
  return (writes ? file->operations->write : file->operations->read)(file, parts, count);
}

static long transfer_at(struct file *file, bool writes, const struct iovec *parts, int count,
                        int64_t offset) {
  if (offset < 0)
    return -EINVAL;
  if (!file)
    return -EBADF;
  if (!is_seekable(file->node))
    return -ESPIPE;
  if (writes && file->node->output)
    __tine_unpredictable("it writes at an offset in its standard output");
  int64_t kept = file->offset;
  file->offset = offset;
  long result = transfer(file, writes, parts, count);
  file->offset = kept;
  return result;
}

static int64_t seek(struct file *file, int64_t offset, unsigned origin) {
  if (!file)
    return -EBADF;
  struct node *node = file->node;
  if (origin > SEEK_LAST)
    return -EINVAL;
  if (!is_seekable(node))
    return -ESPIPE;
  if (node->type == S_IFCHR)
    return 0;
  if (origin >= SEEK_END && node->type == S_IFDIR)
    return -EINVAL;
  if (origin > SEEK_END && (uint64_t)offset >= (uint64_t)node->size)
    return -ENXIO;
  switch (origin) {
  case SEEK_CUR: offset += file->offset; break;
  case SEEK_END: offset += node->size; break;
  case SEEK_LAST: offset = node->size; break; // no file has a hole before its end
  default: break;
  }
  if (offset < 0)
    return -EINVAL;
  if (node->output && !surely(offset == file->offset))
    __tine_unpredictable("it seeks in its standard output");
  return file->offset = offset;
}

#define ONE_PART(bytes, length) &(struct iovec){(void *)(bytes), length}, 1
#define PARTS(parts, count) (const struct iovec *)(parts), (int)(count)

SYSTEM_CALL(close) { return close_descriptor((int)a); }
SYSTEM_CALL(read) { return transfer(file_of((int)a), false, ONE_PART(b, c)); }
SYSTEM_CALL(readv) { return transfer(file_of((int)a), false, PARTS(b, c)); }
SYSTEM_CALL(write) { return transfer(file_of((int)a), true, ONE_PART(b, c)); }
SYSTEM_CALL(writev) { return transfer(file_of((int)a), true, PARTS(b, c)); }
SYSTEM_CALL(pread64) { return transfer_at(file_of((int)a), false, ONE_PART(b, c), wide(d, e)); }
SYSTEM_CALL(preadv) { return transfer_at(file_of((int)a), false, PARTS(b, c), wide(d, e)); }
SYSTEM_CALL(pwrite64) { return transfer_at(file_of((int)a), true, ONE_PART(b, c), wide(d, e)); }
SYSTEM_CALL(pwritev) { return transfer_at(file_of((int)a), true, PARTS(b, c), wide(d, e)); }

SYSTEM_CALL(lseek) {
  int64_t offset = seek(file_of((int)a), b, c);
  return offset == (long)offset ? (long)offset : -EOVERFLOW;
}

#ifdef __NR__llseek
SYSTEM_CALL(llseek) {
  int64_t offset = seek(file_of((int)a), wide(c, b), e);
  if (offset < 0)
    return (long)offset;
  *(int64_t *)d = offset;
  return 0;
}
#endif
