// <error.h>: messages that start with the program's name.
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void (*error_print_progname)(void);
unsigned error_message_count;
int error_one_per_line;

static void begin(const char *separator) {
  fflush(stdout);
  if (error_print_progname)
    error_print_progname();
  else
    fprintf(stderr, "%s%s", program_invocation_name, separator);
}

static void finish(int status, int code, const char *format, va_list arguments) {
  vfprintf(stderr, format, arguments);
  error_message_count++;
  if (code)
    fprintf(stderr, ": %s", strerror(code));
  fputc('\n', stderr);
  fflush(stderr);
  if (status)
    exit(status);
}

void error(int status, int code, const char *format, ...) {
  begin(": ");
  va_list arguments;
  va_start(arguments, format);
  finish(status, code, format, arguments);
  va_end(arguments);
}

static int is_repeated(const char *file, unsigned line) {
  static const char *last_file;
  static unsigned last_line;
  if (line == last_line && (file == last_file || (file && last_file && !strcmp(file, last_file))))
    return 1;
  last_file = file;
  last_line = line;
  return 0;
}

void error_at_line(int status, int code, const char *file, unsigned line, const char *format, ...) {
  if (error_one_per_line && is_repeated(file, line))
    return;
  begin(":");
  fprintf(stderr, file ? "%s:%d: " : " ", file, line);
  va_list arguments;
  va_start(arguments, format);
  finish(status, code, format, arguments);
  va_end(arguments);
}
