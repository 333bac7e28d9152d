// Standard input where no option describes it: a pipe that holds up to 64 symbolic bytes. They are
// made when the program first looks, and their number is decided only as far as it reads.
#include "kernel/files/files.h"
#include "kernel/unnamed_inputs.h"
#include <poll.h>

// The stdio stream that would natively have taken all the rest into its buffer, or NULL. How far it
// has read that is its process's own matter.
static const void *taker;
static int64_t taken;
SHARED static bool is_taken;

_Thread_local bool fills_buffer;

void standard_input_load(struct node *node) {
  node->load = NULL;
  if (__tine_program.keeps_klee_behaviour)
    return;
  __tine_note_fixed("standard_input");
  uint8_t size;
  __tine_make_symbolic(&size, sizeof size, UNNAMED_STDIN_SIZE);
  __tine_assume(size <= UNNAMED_STDIN_BYTES);
  // Bytes past an object's symbolic size need no condition, so each is a plain variable.
  node->bytes = __tine_map_input(size, UNNAMED_STDIN);
  __tine_share(node->bytes, SHARING_UNTRACKED);
  node->size = size;
}

static size_t take(struct file *file, void *to, size_t wanted) {
  const struct node *node = file->node;
  size_t length = at_most(wanted, (uint64_t)(node->size - file->offset));
  __tine_copy(to, node->bytes + file->offset, length);
  file->offset += (int64_t)length;
  return length;
}

int64_t standard_input_unread(struct file *file) {
  node_load(file->node);
  return is_taken ? 0 : file->node->size - file->offset;
}

static long read_input(struct file *file, const struct iovec *parts, int count) {
  size_t total = 0;
  for (int i = 0; i < count && fork_on(standard_input_unread(file) != 0); i++)
    total += take(file, parts[i].iov_base, parts[i].iov_len);
  return (long)total;
}

static int poll_input(struct file *file) {
  return fork_on(standard_input_unread(file) != 0) ? POLLIN | POLLHUP : POLLHUP;
}

const struct file_operations standard_input_operations = {.read = read_input, .poll = poll_input};

long __kernel_read_for_stream(const void *stream, int descriptor, void *bytes, size_t wanted,
                              int is_buffer) {
  struct file *file = file_of(descriptor);
  bool takes_all = is_buffer && wanted >= UNNAMED_STDIN_BYTES && !is_taken && !process.fails;
  if (!file || file->operations != &standard_input_operations || !(takes_all || taker == stream)) {
    fills_buffer = is_buffer;
    long count = __kernel_call(SYS_read, descriptor, (long)bytes, (long)wanted, 0, 0, 0);
    fills_buffer = false;
    return count;
  }
  if (!taker) {
    node_load(file->node);
    is_taken = true;
    taker = stream;
    taken = file->offset;
  }
  if (!fork_on(taken < file->node->size))
    return 0;
  *(char *)bytes = file->node->bytes[taken++];
  return 1;
}

int __kernel_is_unnamed_input(const void *stream) { return taker == stream; }
