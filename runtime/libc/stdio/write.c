// Writing to a stream. All output passes through here, so this is where unset bytes are caught,
// in the call that printed them. A stream in memory, which has no descriptor, only copies them.
#include "engine.h"
#include "libc/exit_steps.h"
#include "libc/stdio/gaps.h"
#include "libc/stdio/messages.h"

#undef putc_unlocked

enum { STANDARD_OUTPUT = 1 };

// The bytes all went into the buffer, which then could not be written.
static const size_t ALL_LOST = SIZE_MAX;

int __towrite(FILE *stream) {
  if (stream->mode == 0)
    stream->mode = -1;
  if (stream->flags & F_NOWR) {
    stream->flags |= F_ERR;
    errno = EBADF;
    return EOF;
  }
  // C asks for a seek between reading and writing, but glibc does without.
  if (stream->rpos != stream->rend)
    stream->seek(stream, stream->rpos - stream->rend, SEEK_CUR);
  stream->flags |= F_PUTTING;
  stream->rpos = stream->rend = NULL;
  stream->wpos = stream->wbase = stream->buf;
  stream->wend = stream->buf + stream->buf_size;
  if (stream->buf_size) {
    __exit_steps.flush_streams = __stdio_exit;
    if (stream->fd == STANDARD_OUTPUT && (stream->flags & F_PERM))
      __tine_watch_output(&stream->wbase, &stream->wpos, __gaps);
  }
  return 0;
}

static void append(FILE *stream, const unsigned char *bytes, size_t length) {
  __tine_copy(stream->wpos, bytes, length);
  stream->wpos += length;
}

// Adds `filling` bytes to the buffer, and writes it and then the whole blocks of what follows. As
// in glibc, a small buffer counts as having blocks of one byte. Returns false if not all were
// written, and either way stores how many were taken.
static bool write_blocks(FILE *stream, const unsigned char *bytes, size_t length, size_t filling,
                         size_t *taken) {
  enum { LEAST_BLOCK = 128 };
  append(stream, bytes, filling);
  if (stream->wpos != stream->wbase)
    stream->write(stream, NULL, 0);
  *taken = filling;
  if (!stream->wpos)
    return false;
  size_t rest = length - filling;
  size_t blocks = rest - (stream->buf_size < LEAST_BLOCK ? 0 : rest % stream->buf_size);
  *taken += blocks ? stream->write(stream, bytes + filling, blocks) : 0;
  return *taken == filling + blocks;
}

// `is_first`: glibc finds no room for the first bytes since the stream turned to writing.
static size_t write_buffered(const unsigned char *bytes, size_t length, FILE *stream,
                             bool is_first) {
  size_t room = is_first ? 0 : stream->wend - stream->wpos, taken = 0;
  if (length > room && __close_gaps(stream))
    room = stream->wend - stream->wpos;
  size_t lines = stream->lbf < 0 || length > room ? 0 : length;
  while (lines && bytes[lines - 1] != '\n')
    lines--;
  if ((lines || length > room) && !write_blocks(stream, bytes, length, lines ?: room, &taken))
    return taken == length ? ALL_LOST : taken;
  if (stream->lbf < 0 || length <= room) {
    append(stream, bytes + taken, length - taken);
    return length;
  }
  while (taken != length && __overflow(stream, bytes[taken]) != EOF)
    taken++;
  return taken;
}

size_t __fwritex(const unsigned char *restrict bytes, size_t length, FILE *restrict stream) {
  if (stream->fd >= 0)
    __tine_check_set(bytes, length);
  bool is_first = false;
  if (!stream->wend) {
    is_first = !(stream->flags & F_PUTTING);
    if (__towrite(stream))
      return 0;
  }
  if (is_for_messages(stream))
    return stream->write(stream, bytes, length);
  // A symbolic position in the buffer would make every later write a symbolic one.
  length = __tine_split(length);
  if (!is_first && stream->lbf < 0 && length <= (size_t)(stream->wend - stream->wpos)) {
    append(stream, bytes, length);
    return length;
  }
  if (stream->buf_size == 0)
    return stream->write(stream, bytes, length);
  return write_buffered(bytes, length, stream, is_first);
}

size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict stream) {
  size_t length = size * count;
  if (!(is_for_messages(stream) && size == 1) && length == 0)
    return 0;
  if (is_wide(stream))
    return 0;
  size_t written = __fwritex(items, length, stream);
  return written == length || written == ALL_LOST ? count : written / size;
}
weak_alias(fwrite, fwrite_unlocked);

// One byte always goes into the buffer, which is emptied first if it is full.
static int put_slowly(FILE *stream, unsigned char byte) {
  if (!stream->wend && __towrite(stream))
    return EOF;
  if (stream->buf_size && stream->wpos == stream->wend && !__close_gaps(stream))
    stream->write(stream, NULL, 0);
  return stream->wpos && __fwritex(&byte, 1, stream) == 1 ? byte : EOF;
}

// glibc's inline putc_unlocked always lands here: its end of the buffer is a field that stays
// null.
int __overflow(FILE *stream, int c) {
  unsigned char byte = c;
  if (stream->wpos == stream->wend || stream->lbf >= 0 || stream->fd < 0)
    return put_slowly(stream, byte);
  __tine_check_set(&byte, 1);
  return *stream->wpos++ = byte;
}

int fputc(int c, FILE *stream) { return __overflow(stream, c); }
weak_alias(fputc, putc);
weak_alias(fputc, _IO_putc);
weak_alias(fputc, putc_unlocked);
weak_alias(fputc, fputc_unlocked);
