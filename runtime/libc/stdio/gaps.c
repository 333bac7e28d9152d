// The gaps in standard output's buffer.
#include "libc/stdio/gaps.h"
#include "engine.h"

unsigned char __gaps[STREAM_BUFFER_SIZE];

// No gap lies at or after this index.
static size_t gaps_end;

static bool has_gaps(const FILE *stream) { return gaps_end && stream->seek == __seek_without_gaps; }

static void forget_gaps(void) {
  __tine_fill(__gaps, 0, gaps_end);
  gaps_end = 0;
}

bool __has_room_for_gaps(FILE *stream, size_t count) {
  return stream->seek == __seek_without_gaps && stream->buf_size <= sizeof __gaps &&
         (stream->wend || !__towrite(stream)) && count <= (size_t)(stream->wend - stream->wpos);
}

void __append_optional(FILE *stream, char byte, bool present) {
  __tine_check_set(&byte, 1);
  __gaps[stream->wpos - stream->wbase] = !present;
  *stream->wpos++ = byte;
  gaps_end = stream->wpos - stream->wbase;
}

size_t __count_gaps(const FILE *stream) {
  size_t count = 0;
  for (size_t i = 0; has_gaps(stream) && i < gaps_end; i++)
    count += __gaps[i];
  return count;
}

bool __close_gaps(FILE *stream) {
  if (!has_gaps(stream))
    return false;
  unsigned char *end = stream->wbase;
  for (size_t i = 0; stream->wbase + i != stream->wpos; i++)
    if (!__tine_split(__gaps[i]))
      *end++ = stream->wbase[i];
  stream->wpos = end;
  forget_gaps();
  return true;
}

off_t __seek_without_gaps(FILE *stream, off_t offset, int origin) {
  __close_gaps(stream);
  return __stdio_seek(stream, offset, origin);
}

// What may be a gap is written with a symbolic length, which the usual pipe takes without forking.
size_t __write_around_gaps(FILE *stream, const unsigned char *bytes, size_t length) {
  if (!has_gaps(stream))
    return __stdio_write(stream, bytes, length);
  size_t total = stream->wpos - stream->wbase;
  stream->wpos = stream->wbase;
  for (size_t at = 0, run; at < total && stream->wpos; at += run) {
    run = 0;
    while (at + run < total && !__tine_is_symbolic(__gaps[at + run]) && !__gaps[at + run])
      run++;
    __stdio_write(stream, stream->buf + at, run ? run : 1U - __gaps[at]);
    run += !run;
  }
  forget_gaps();
  return stream->wpos && length ? __stdio_write(stream, bytes, length) : 0;
}
