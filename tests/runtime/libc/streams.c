// Series of calls on files, memory streams and streams with callbacks.
#include "cases.h"
#include <stdbool.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

static char *data(void) { return some(5, "a|bc|12|\n| |defgh"); }

static void write_something(FILE *stream) {
  char *text = show(data());
  switch (below(4)) {
  case 0: CALL(fputs, text, stream); break;
  case 1: CALL(fwrite, text, 1, strlen(text), stream); break;
  case 2: CALL(fprintf, stream, "%s", text); break;
  default: CALL(fputc, *text, stream);
  }
}

static void read_something(FILE *stream) {
  char text[16] = "", *line = NULL;
  size_t size = 0;
  int c;
  switch (below(6)) {
  case 0: CALL(fgetc, stream); break;
  case 1: CALL(fread, text, 1, show_number(below(9)), stream), show(text); break;
  case 2: printf(" fgets"), show(fgets(text, between(0, 8), stream)), show_errno(); break;
  case 3: CALL(fscanf, stream, "%3s", text), show(text); break;
  case 4: CALL(getline, &line, &size, stream), free(line); break;
  default:
    if ((c = fgetc(stream)) != EOF)
      CALL(ungetc, below(2) ? c : '?', stream);
    show_errno();
  }
}

static bool seek_somewhere(FILE *stream) {
  long offset = (long)show_number(between(-3, 9));
  int result = fseek(stream, offset, (int)show_number(below(3)));
  printf(" fseek %d", result), show_errno();
  return result == 0;
}

// C requires a seek between reading and writing.
static void exercise(FILE *stream, bool reads, void (*look)(FILE *)) {
  bool is_fixed_memory = reads && fileno(stream) < 0;
  errno = 0;
  bool writing = !reads || below(2);
  for (int i = 0; i < 8; i++) {
    switch (below(9)) {
    case 0:
      if (seek_somewhere(stream))
        writing = !reads || below(2);
      else if (is_fixed_memory)
        i = INT_MAX - 1; // the path is now marked as unpredictable
      break;
    case 1: CALL(ftell, stream); break;
    case 2: CALL(fflush, stream); break;
    case 3: CALL(feof, stream), CALL(ferror, stream), clearerr(stream); break;
    default: (writing ? write_something : read_something)(stream);
    }
    if (look)
      look(stream);
  }
  CALL(fclose, stream);
}

static char *any_mode(void) { return show(one("r|w|a|r+|w+|a+")); }

static void buffer_somehow(FILE *stream) {
  static char buffer[256];
  int kind = (int)show_number(ONE_OF(int, _IOFBF, _IOLBF, _IONBF, 7));
  size_t size = show_number(ONE_OF(int, kind == _IOLBF, 1, 4, 16, 128));
  CALL(setvbuf, stream, show_number(below(2)) ? buffer : NULL, kind, size);
}

static FILE *open_file(const char *text, const char *mode) {
  FILE *stream = fopen("file", "w");
  fputs(text, stream), fclose(stream);
  stream = fopen("file", mode);
  errno = 0;
  return stream;
}

static void show_file(void) {
  char text[TEXT_SIZE];
  FILE *stream = fopen("file", "r");
  show_bytes(text, fread(text, 1, sizeof text, stream));
  fclose(stream);
}

static void file_case(void) {
  char *text = show(data());
  FILE *stream = open_file(text, any_mode());
  if (below(2))
    buffer_somehow(stream);
  exercise(stream, true, NULL);
  show_file();
}

static void show_file_size(FILE *stream) {
  struct stat status;
  fstat(fileno(stream), &status);
  printf(" [%d]", (int)status.st_size);
}

static void buffering_case(void) {
  FILE *stream = open_file("", "w");
  buffer_somehow(stream);
  for (int i = 0; i < 8; i++) {
    if (below(8))
      write_something(stream);
    else
      CALL(fflush, stream);
    show_file_size(stream);
  }
  show_number(__fbufsize(stream) > 1), show_number(!!__flbf(stream));
  fclose(stream);
}

static void pushback_case(void) {
  int ends[2];
  FILE *stream;
  if (show_number(below(2))) {
    stream = open_file("abcdefgh", "r");
  } else {
    pipe(ends), write(ends[1], "abcdefgh", 8), close(ends[1]);
    stream = fdopen(ends[0], "r");
  }
  for (int i = (int)show_number(below(4)); i; i--)
    fgetc(stream);
  for (int i = (int)show_number(ONE_OF(int, 0, 1, 1, 2, 20)); i; i--)
    CALL(ungetc, ONE_OF(int, 'a', 'b', 'c'), stream);
  if (below(2))
    CALL(fflush, stream);
  char text[64];
  int twin = dup(fileno(stream));
  show_bytes(text, fread(text, 1, below(2) ? sizeof text : 1, stream));
  CALL(fclose, stream), CALL(lseek, twin, 0, SEEK_CUR), close(twin);
}

static void fixed_memory_case(void) {
  char memory[24] = "one\ntwo\0###############";
  size_t size = show_number(between(0, 20));
  FILE *stream = fmemopen(memory, size, any_mode());
  show_errno();
  if (!below(3))
    setbuf(stream, NULL), printf(" unbuffered");
  exercise(stream, true, NULL);
  show_bytes(memory, sizeof memory);
}

static char *grown;
static size_t grown_size;

static void show_grown_size(FILE *stream) { show_number(stream ? (long)grown_size : 0); }

static void growing_memory_case(void) {
  grown = NULL, grown_size = 99;
  exercise(open_memstream(&grown, &grown_size), false, show_grown_size);
  show_bytes(grown, grown_size + 1);
  free(grown);
}

static ssize_t log_read(void *left, char *bytes, size_t size) {
  size_t count = size < 5 ? size : 5;
  printf(" <read %zu>", size);
  if (--*(int *)left <= 0)
    return 0;
  memcpy(bytes, "ab\nc ", count);
  return (ssize_t)count;
}

static ssize_t log_write(void *left, const char *bytes, size_t size) {
  printf(" <write"), show_bytes(bytes, size), putchar('>');
  return --*(int *)left > 0 ? (ssize_t)size : 0;
}

static void callbacks_case(void) {
  int left = between(2, 9), writing = below(2);
  FILE *stream = fopencookie(&left, writing ? "w" : "r",
                             (cookie_io_functions_t){.read = log_read, .write = log_write});
  if (below(2))
    buffer_somehow(stream);
  for (int i = 0; i < 5; i++)
    (writing ? write_something : read_something)(stream);
  CALL(ferror, stream), CALL(fileno, stream), CALL(fclose, stream);
}

static void orientation_case(void) {
  use_any_locale();
  FILE *stream = open_file("", "w");
  for (int i = 0; i < 4; i++) {
    switch (below(7)) {
    case 0: CALL(fwprintf, stream, L"w%d%ls", i, widen(show(one("x|\xe9")))); break;
    case 1: CALL(fprintf, stream, "p%d", i); break;
    case 2: CALL(fputws, L"ws", stream); break;
    case 3: CALL(fputs, "s", stream); break;
    case 4: CALL(fwrite, "ab", 1, 2, stream); break;
    case 5: CALL(fwide, stream, between(-1, 1)); break;
    default:
      if (fwide(stream, 0) >= 0)
        CALL(fputwc, L'c', stream);
    }
  }
  fclose(stream), show_file();
}

static void wide_input_case(void) {
  setlocale(LC_ALL, "C.UTF-8");
  FILE *stream = open_file(show(some(6, "a|12|\n| |\xc3\xa9|\xe2\x82\xac")), "r");
  for (int i = 0; i < 4; i++) {
    wchar_t text[8] = L"";
    switch (below(4)) {
    case 0: CALL(fgetwc, stream); break;
    case 1: CALL(ungetwc, ONE_OF(int, 'x', 0x20ac), stream); break;
    case 2: show_number(!fgetws(text, between(1, 5), stream)); break;
    default: CALL(fwscanf, stream, L"%2ls", text);
    }
    show_wide(text, wcslen(text));
  }
  fclose(stream);
}

RUN_CASES(CASE(file), CASE(buffering), CASE(pushback), CASE(fixed_memory), CASE(growing_memory),
          CASE(callbacks), CASE(orientation), CASE(wide_input))
