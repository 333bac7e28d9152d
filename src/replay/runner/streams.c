#include "replay/runner/streams.h"

#include "replay/runner/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

enum { TERMINAL_ROWS = 24, TERMINAL_COLUMNS = 80, SMALLEST_PIPE_BYTES = 4096 };

static void close_end(int *descriptor) {
  if (*descriptor >= 0)
    close(*descriptor);
  *descriptor = -1;
}

static bool open_terminal(struct stream *stream) {
  stream->other = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (stream->other < 0 || unlockpt(stream->other) != 0)
    return false;
  stream->program = ioctl(stream->other, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
  struct termios settings;
  if (stream->program < 0 || tcgetattr(stream->program, &settings) != 0)
    return false;
  // Raw, so that bytes pass unchanged in both directions.
  settings.c_iflag = IGNBRK;
  settings.c_oflag = OPOST;
  settings.c_lflag = 0;
  struct winsize size = {.ws_row = TERMINAL_ROWS, .ws_col = TERMINAL_COLUMNS};
  return tcsetattr(stream->program, TCSANOW, &settings) == 0 &&
         ioctl(stream->program, TIOCSWINSZ, &size) == 0;
}

static bool open_pipe(struct stream *stream, bool program_writes) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  stream->program = ends[program_writes];
  stream->other = ends[!program_writes];
  return true;
}

// Never waits, since nobody is reading yet.
static bool feed(int descriptor, struct bytes contents) {
  if (contents.count > SMALLEST_PIPE_BYTES && (int)contents.count > fcntl(descriptor, F_GETPIPE_SZ))
    fcntl(descriptor, F_SETPIPE_SZ, (int)contents.count);
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  errno = EFBIG; // the cause of a short write
  return write(descriptor, contents.at, contents.count) == (ssize_t)contents.count;
}

static bool open_stream(const struct job_file *file, struct stream *stream, bool is_output,
                        struct error *error) {
  *stream = (struct stream){-1, -1, S_ISREG(file->mode)};
  bool opened = false;
  if (stream->regular) {
    stream->program = files_make_regular(file, error);
    return stream->program >= 0;
  }
  if (S_ISCHR(file->mode)) {
    opened = open_terminal(stream) && (is_output || feed(stream->other, file->contents));
  } else if (is_output && !file->mode) {
    opened = open_pipe(stream, true);
  } else {
    opened = open_pipe(stream, false) && feed(stream->other, file->contents);
    close_end(&stream->other);
  }
  return opened || fail(error, "cannot set up a test's standard %s: %s",
                        is_output ? "output" : "input", strerror(errno));
}

bool stream_open_input(const struct job_file *file, struct stream *stream, struct error *error) {
  return open_stream(file, stream, false, error);
}

bool stream_open_output(const struct job_file *file, struct stream *stream, struct error *error) {
  return open_stream(file, stream, true, error);
}

void stream_close(struct stream *stream) {
  close_end(&stream->program);
  close_end(&stream->other);
}

void stream_hang_up_if_drained(struct stream *input) {
  int unread = 0;
  if (input->other >= 0 && ioctl(input->program, FIONREAD, &unread) == 0 && !unread)
    close_end(&input->other);
}

void stream_read_written(const struct stream *output, byte_vector *bytes, size_t limit) {
  size_t wanted = min_u64((uint64_t)lseek(output->program, 0, SEEK_CUR), limit);
  VECTOR_RESERVE(*bytes, bytes->count + wanted + 1);
  ssize_t count = pread(output->program, bytes->at + bytes->count, wanted, 0);
  bytes->count += count > 0 ? (size_t)count : 0;
}
