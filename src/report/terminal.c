// Escaping, colour and the status line.
#include "report/terminal.h"

#include "base/text.h"

#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_COLUMNS = 80 };

struct terminal terminal_open(FILE *stream) {
  const char *type = getenv("TERM"), *no_colour = getenv("NO_COLOR");
  bool interactive = isatty(fileno(stream)) && !(type && strcmp(type, "dumb") == 0);
  return (struct terminal){.stream = stream,
                           .interactive = interactive,
                           .colour = interactive && !(no_colour && *no_colour)};
}

bool terminal_is_abandoned(const struct terminal *terminal) {
  struct pollfd end = {.fd = fileno(terminal->stream)};
  return ferror(terminal->stream) && !terminal->interactive && poll(&end, 1, 0) > 0 &&
         end.revents & (POLLERR | POLLHUP);
}

static void clear_status(struct terminal *terminal) {
  if (terminal->status_shown)
    fputs("\r\033[K", terminal->stream);
  terminal->status_shown = false;
}

static void put(struct terminal *terminal, enum style style, const void *bytes, size_t count) {
  static const char *const codes[] = {
      [STYLE_STRONG] = "1",     [STYLE_FAINT] = "2",   [STYLE_BAD] = "1;31",
      [STYLE_CAUTION] = "1;33", [STYLE_GOOD] = "1;32", [STYLE_NOTE] = "1;36"};
  char *text = text_escape(bytes, count);
  clear_status(terminal);
  if (terminal->colour && style != STYLE_PLAIN)
    fprintf(terminal->stream, "\033[%sm%s\033[0m", codes[style], text);
  else
    fputs(text, terminal->stream);
  free(text);
}

__attribute__((format(printf, 3, 0))) static void
put_formatted(struct terminal *terminal, enum style style, const char *format, va_list arguments) {
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  if (length < 0)
    return;
  put(terminal, style, text, (size_t)length);
  free(text);
}

void terminal_print(struct terminal *terminal, enum style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_formatted(terminal, style, format, arguments);
  va_end(arguments);
}

void terminal_line(struct terminal *terminal, enum style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_formatted(terminal, style, format, arguments);
  va_end(arguments);
  terminal_end_line(terminal);
}

void terminal_end_line(struct terminal *terminal) {
  clear_status(terminal);
  fputc('\n', terminal->stream);
}

void terminal_block(struct terminal *terminal, const void *bytes, size_t count) {
  for (const char *line = bytes; count;) {
    const char *end = memchr(line, '\n', count);
    size_t length = end ? (size_t)(end - line) : count;
    terminal_print(terminal, STYLE_FAINT, "    | ");
    put(terminal, STYLE_PLAIN, line, length);
    terminal_end_line(terminal);
    length += end != NULL;
    line += length;
    count -= length;
  }
}

void terminal_message(struct terminal *terminal, enum style style, const char *label,
                      const char *text) {
  terminal_print(terminal, STYLE_STRONG, "tine: ");
  terminal_print(terminal, style, "%s: ", label);
  terminal_line(terminal, STYLE_PLAIN, "%s", text);
}

void terminal_status(struct terminal *terminal, const char *text) {
  if (!terminal->interactive)
    return;
  // A line that wrapped could not be erased.
  struct winsize size = {0};
  bool measured = ioctl(fileno(terminal->stream), TIOCGWINSZ, &size) == 0 && size.ws_col;
  fprintf(terminal->stream, "\r%.*s\033[K", (measured ? size.ws_col : DEFAULT_COLUMNS) - 1, text);
  fflush(terminal->stream);
  terminal->status_shown = true;
}
