// Writing to a stream. All output passes through here, so this is where unset bytes are caught,
// in the call that printed them. A stream in memory, which has no descriptor, only copies them.
#include "engine.h"
#include "libc/exit_steps.h"
#include "libc/stdio/gaps.h"
#include "libc/stdio/messages.h"

#undef putc_unlocked

enum { STANDARD_OUTPUT = 1 };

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

// As glibc does: fills the buffer, writes it and then any whole blocks, and keeps the rest.
static size_t write_blocks(const unsigned char *bytes, size_t length, FILE *stream) {
  size_t room = stream->wend - stream->wpos;
  if (length <= room) {
    append(stream, bytes, length);
    return length;
  }
  if (__close_gaps(stream))
    return write_blocks(bytes, length, stream);
  if (stream->buf_size == 0)
    return stream->write(stream, bytes, length);
  append(stream, bytes, room);
  size_t kept = (length - room) % stream->buf_size;
  size_t blocks = length - room - kept;
  size_t written = stream->write(stream, bytes + room, blocks);
  if (written != blocks || !stream->wpos)
    return written;
  append(stream, bytes + room + blocks, kept);
  return length;
}

static size_t write_lines(const unsigned char *bytes, size_t length, FILE *stream) {
  size_t lines = length;
  while (lines && bytes[lines - 1] != '\n')
    lines--;
  size_t written = lines ? stream->write(stream, bytes, lines) : 0;
  return written < lines ? written : lines + write_blocks(bytes + lines, length - lines, stream);
}

size_t __fwritex(const unsigned char *restrict bytes, size_t length, FILE *restrict stream) {
  if (stream->fd >= 0)
    __tine_check_set(bytes, length);
  if (!stream->wend && __towrite(stream))
    return 0;
  if (is_for_messages(stream))
    return stream->write(stream, bytes, length);
  // A symbolic position in the buffer would make every later write a symbolic one.
  length = __tine_split(length);
  return stream->lbf < 0 ? write_blocks(bytes, length, stream) : write_lines(bytes, length, stream);
}

size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict stream) {
  size_t length = size * count;
  if (!(is_for_messages(stream) && size == 1) && length == 0)
    return 0;
  size_t written = __fwritex(items, length, stream);
  return written == length ? count : written / size;
}
weak_alias(fwrite, fwrite_unlocked);

// glibc's inline putc_unlocked always lands here: its end of the buffer is a field that stays
// null.
int __overflow(FILE *stream, int c) {
  unsigned char byte = c;
  if (stream->wpos == stream->wend || stream->lbf >= 0 || stream->fd < 0)
    return __fwritex(&byte, 1, stream) ? byte : EOF;
  __tine_check_set(&byte, 1);
  return *stream->wpos++ = byte;
}

int fputc(int c, FILE *stream) { return __overflow(stream, c); }
weak_alias(fputc, putc);
weak_alias(fputc, _IO_putc);
weak_alias(fputc, putc_unlocked);
weak_alias(fputc, fputc_unlocked);
