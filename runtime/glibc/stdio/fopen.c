// As in glibc, a stream that only appends starts at the end of its file.
#include <stdio_impl.h>

#undef fopen64
#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(old, new)
#define fopen musl_fopen
static FILE *fopen(const char *restrict path, const char *restrict mode);
#include <src/stdio/fopen.c> // NOLINT(bugprone-suspicious-include)
#undef fopen
#pragma pop_macro("weak_alias")

FILE *fopen(const char *restrict path, const char *restrict mode) {
  FILE *stream = musl_fopen(path, mode);
  if (stream && *mode == 'a' && !strchr(mode, '+')) {
    int code = errno;
    stream->seek(stream, 0, SEEK_END);
    errno = code;
  }
  return stream;
}
weak_alias(fopen, fopen64);
