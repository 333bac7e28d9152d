// Symbolic files and streams. A stat object's mode is never constrained here, so a type or a
// permission forks only when it matters. Every mode means something; preferences then make a test
// spell that meaning in the way that replay reads it.
#include "kernel/files/paths.h"
#include "kernel/files/symbolic.h"
#include "libc/exit_steps.h"
#include <poll.h>
#include <string.h>

enum { STATUS_BYTES = 144, MODE_OFFSET = 24, OUTPUT_BYTES = 1024, USUAL_PERMISSIONS = 0644 };
enum { TERMINAL_DEVICE = 136 << 8, LARGE_FILE = 0100000 };

// Of st_mode, the byte with the type, the set-id and sticky bits, and the owner's right to read.
struct mode {
  unsigned char high;
};

static bool has_type(struct mode mode, unsigned type) { return mode.high >> 4 == type >> 12; }
static bool has_only_type(struct mode mode, unsigned type) { return mode.high >> 1 == type >> 9; }

// A regular file, for now. Its contents are the input `name`.
static struct node *new_symbolic_node(const char *name, size_t size, bool may_be_directory,
                                      struct mode *mode) {
  struct node *node = node_new(S_IFREG, 0, VOLUME_TEMPORARY);
  node->accessed = node->modified = (struct moment){0, 0};
  node_reserve(node, size);
  node->stored = size;
  node->size = (int64_t)size;
  __tine_make_symbolic(node->bytes, size, name);

  char status_name[16];
  unsigned char status[STATUS_BYTES];
  __stpcpy(__stpcpy(status_name, name), "_stat");
  __tine_make_symbolic(status, sizeof status, status_name);
  mode->high = status[MODE_OFFSET + 1];
  unsigned permissions = (mode->high & 1) << 8 | status[MODE_OFFSET];
  bool has_usual = !permissions & !(may_be_directory & has_type(*mode, S_IFDIR));
  node->permissions = permissions | (has_usual ? USUAL_PERMISSIONS : 0);
  __tine_prefer(has_only_type(*mode, S_IFREG));
  __tine_prefer(mode->high & 1);
  __tine_prefer(status[MODE_OFFSET] == (USUAL_PERMISSIONS & 0xff));
  return node;
}

// No preference changes what a mutant or a seed has given.
static struct mode given_mode(struct mode mode) {
  return (struct mode){__tine_is_symbolic(mode.high) ? (unsigned char)__tine_seeded_value(mode.high)
                                                     : mode.high};
}

static void decide_file(struct node *node) {
  node->decide = NULL;
  node->type = fork_on(node->type == S_IFDIR) ? S_IFDIR : S_IFREG;
}

// It is never a symbolic link, because klee-replay cannot make one.
static void add_symbolic_file(char letter, size_t size) {
  char input[] = "?_data";
  *input = letter;
  struct mode mode;
  struct node *node = new_symbolic_node(input, size, true, &mode);
  __tine_prefer((int)has_only_type(mode, S_IFREG) | has_only_type(mode, S_IFDIR));
  struct mode given = given_mode(mode);
  if (has_type(given, S_IFIFO) | has_type(given, S_IFCHR) | has_type(given, S_IFLNK))
    __tine_unpredictable("it has a file that is neither regular nor a directory");
  node->type = has_type(mode, S_IFDIR) ? S_IFDIR : S_IFREG;
  node->decide = decide_file;
  directory_add(working_directory, (struct text){input, 1}, node);
}

void add_symbolic_files(unsigned count, size_t size) {
  for (unsigned i = 0; i < count; i++)
    add_symbolic_file((char)('A' + i), size);
}

static void decide_stream(struct node *node) {
  struct file *stream = node->stream;
  node->decide = NULL;
  node->may_be_terminal = false;
  if (node->is_terminal) {
    node->type = S_IFCHR;
    node->permissions = 0620;
    node->device = TERMINAL_DEVICE;
    node->volume = VOLUME_NONE;
  } else if (!(__exit_steps.has_begun && __tine_is_symbolic(node->type)) &&
             fork_on(node->type == S_IFIFO)) {
    node->type = S_IFIFO;
    node->permissions = 0600;
    node->volume = VOLUME_NONE;
    stream->flags = (stream->flags & ~(3 | LARGE_FILE)) | O_RDONLY;
  } else {
    node->type = S_IFREG;
  }
}

// A pipe and a regular file give the same bytes, so reading decides nothing.
static long read_stream(struct file *file, const struct iovec *parts, int count) {
  struct node *node = file->node;
  node->may_be_terminal = false;
  if (node->is_terminal)
    __tine_unpredictable("it reads from a terminal");
  else if (node->output)
    __tine_unpredictable("it reads from its standard output");
  return contents_read(file, parts, count);
}

static long write_stream(struct file *file, const struct iovec *parts, int count) {
  struct node *node = file->node;
  if (type_of(node) == S_IFIFO)
    return -EBADF;
  if (node->output && file->flags & O_APPEND)
    __tine_unpredictable("it appends to its standard output");
  if (node->output)
    write_output(file, parts, count);
  return node->is_terminal ? (long)parts_measure(parts, count) : contents_write(file, parts, count);
}

static int poll_stream(struct file *file) {
  bool has_more = file->offset < file->node->size;
  switch (type_of(file->node)) {
  case S_IFIFO: return POLLHUP | (has_more ? POLLIN : 0);
  // A terminal that has been read to its end goes on giving that end.
  case S_IFCHR: return POLLOUT | ((has_more || file->offset) && !file->node->output ? POLLIN : 0);
  default: return POLLIN | POLLOUT;
  }
}

static void make_stream_symbolic(int descriptor, const char *name, size_t size) {
  static const struct file_operations operations = {
      .read = read_stream, .write = write_stream, .poll = poll_stream};
  struct mode mode;
  struct node *node = new_symbolic_node(name, size, false, &mode);
  __tine_prefer(has_only_type(mode, S_IFREG) | has_only_type(mode, S_IFIFO));
  __tine_prefer(!(mode.high & 0x0e));
  if (has_type(given_mode(mode), S_IFDIR))
    __tine_unpredictable("a standard stream is a directory");
  // Replay makes a regular file of any other type.
  bool is_pipe = has_type(mode, S_IFIFO) |
                 ((descriptor == STDIN_FILENO) & (has_type(mode, 0) | has_type(mode, S_IFCHR)));
  node->type = is_pipe ? S_IFIFO : S_IFREG;
  node->may_be_terminal = has_type(mode, S_IFCHR);
  node->decide = decide_stream;
  node->output = descriptor;
  node->stream = file_new(node, &operations, O_RDWR | LARGE_FILE);
  node->stream->references++;
  descriptor_set(descriptor, node->stream, 0);
  struct text file_name = descriptor == STDIN_FILENO ? LITERAL("fd0") : LITERAL("fd1");
  directory_add(working_directory, file_name, node)->is_undecided = true;
}

void make_input_symbolic(size_t size) { make_stream_symbolic(STDIN_FILENO, "stdin", size); }
void make_output_symbolic(void) { make_stream_symbolic(STDOUT_FILENO, "stdout", OUTPUT_BYTES); }

UNTRACKED static unsigned failures_left, failing_calls[FAIL_COUNT], calls_made[FAIL_COUNT];

static bool fails(enum failing_call call) {
  if (!failures_left || !fork_on(failing_calls[call] == ++calls_made[call]))
    return false;
  failures_left--;
  __tine_unpredictable("a system call is made to fail");
  return true;
}

void allow_failures(unsigned most) {
  static const char *const names[FAIL_COUNT] = {"read_fail", "write_fail", "close_fail",
                                                "ftruncate_fail", "getcwd_fail"};
  for (int call = 0; call < FAIL_COUNT; call++) {
    __tine_make_symbolic(&failing_calls[call], sizeof failing_calls[call], names[call]);
    __tine_prefer(!failing_calls[call]);
  }
  failures_left = most;
  process.fails = fails;
}
