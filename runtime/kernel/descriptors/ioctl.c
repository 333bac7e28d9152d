// ioctl, which is mostly about terminals. Only a symbolic standard stream can be one.
#include "kernel/descriptors/channels.h"
#include <sys/ioctl.h>
#include <termios.h>

enum { ROWS = 24, COLUMNS = 80, FICLONE_REQUEST = 0x40049409 };

// Linux's termios, which is shorter than libc's.
struct settings {
  unsigned input, output, control, local;
  unsigned char line, characters[19];
};

struct terminal {
  struct settings settings;
  struct winsize size;
};

static const struct terminal raw_terminal = {
    {IGNBRK,
     OPOST,
     B38400 | CS8 | CREAD,
     0,
     0,
     {3, 28, 127, 21, 4, 0, 1, 0, 17, 19, 26, 0, 18, 15, 23, 22}},
    {ROWS, COLUMNS, 0, 0}};

static struct terminal *terminal_of(struct node *node) {
  if (node->stream && node->number <= STDERR_FILENO + 1) // it is not symbolic
    __tine_note_fixed("terminals");
  if (fork_on(node->may_be_terminal)) {
    node->is_terminal = true;
    type_of(node);
    node->terminal = kernel_allocate(sizeof *node->terminal);
    *node->terminal = raw_terminal;
  }
  node->may_be_terminal = false;
  return node->terminal;
}

static long control_terminal(struct terminal *terminal, unsigned request, void *argument) {
  if (!terminal)
    return -ENOTTY;
  switch (request) {
  case TCGETS: __tine_copy(argument, &terminal->settings, sizeof terminal->settings); return 0;
  case TCSETS:
  case TCSETSW:
  case TCSETSF:
    __tine_unpredictable("it changes a terminal's settings");
    __tine_copy(&terminal->settings, argument, sizeof terminal->settings);
    return 0;
  case TIOCGWINSZ: __tine_copy(argument, &terminal->size, sizeof terminal->size); return 0;
  case TIOCSWINSZ: __tine_copy(&terminal->size, argument, sizeof terminal->size); return 0;
  case TCSBRK:
  case TCXONC:
  case TCFLSH: return 0;
  case TIOCGPGRP:
  case TIOCSPGRP:
  case TIOCGSID:
  case TIOCNOTTY: return -ENOTTY; // it does not control the process
  case TIOCSCTTY: __tine_unpredictable("it asks to be controlled by a terminal"); return -EPERM;
  default: __tine_unsupported("this ioctl on a terminal");
  }
}

static long count_unread(struct file *file, int *count) {
  struct node *node = file->node;
  if (node->channel)
    *count = (int)channel_unread(node->channel);
  else if (file->operations == &standard_input_operations)
    *count = (int)standard_input_unread(file);
  else if (node->stream || type_of(node) == S_IFREG)
    *count = (int)(node->size - file->offset);
  else
    return -ENOTTY;
  return 0;
}

static long control(int descriptor, unsigned request, void *argument) {
  struct file *file = file_of(descriptor);
  if (!file)
    return -EBADF;
  switch (request) {
  case FIOCLEX:
  case FIONCLEX:
    process.closes_on_exec[descriptor_check(descriptor)] = request == FIOCLEX;
    return 0;
  case FIONBIO:
    file->flags = fork_on(*(int *)argument) ? file->flags | O_NONBLOCK : file->flags & ~O_NONBLOCK;
    return 0;
  case FIONREAD: return count_unread(file, argument);
  case FICLONE_REQUEST: return -EOPNOTSUPP;
  default: break;
  }
  if (request >> 8 == 'T' && request != FIOASYNC)
    return control_terminal(terminal_of(file->node), request, argument);
  if ((request >> 8 & 0xff) == 'm') // for a tape drive
    return -ENOTTY;
  __tine_unsupported("this request of ioctl");
}

SYSTEM_CALL(ioctl) { return control((int)a, b, (void *)c); }
