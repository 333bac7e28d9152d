#include "report/invocation.h"

#include "base/text.h"
#include "report/values.h"

#include <string.h>
#include <sys/stat.h>

static bool is_printable(char byte) { return byte >= ' ' && byte <= '~'; }

// Bytes that cannot be typed are spelled in the shell's $'...', so that the line can be pasted.
static char *typed_word(const char *word) {
  const char *odd = word;
  while (is_printable(*odd))
    odd++;
  return *odd ? values_shell_escapes(word) : values_shell_word(word);
}

static void print_word(struct terminal *terminal, const char *word, size_t bare_length) {
  char *typed = typed_word(word + bare_length);
  terminal_print(terminal, STYLE_PLAIN, " %.*s%s", (int)bare_length, word, typed);
  free(typed);
}

static const char *type_name(uint32_t type) {
  switch (type) {
  case S_IFDIR: return "an empty directory";
  case S_IFLNK: return "a link to a file";
  case S_IFIFO: return "a pipe";
  case S_IFCHR: return "a terminal";
  default: return "a file";
  }
}

static void print_file(struct terminal *terminal, const char *label, const struct test_file *file,
                       uint32_t usual_type, size_t max_bytes) {
  if (!file->contents.at)
    return;
  uint32_t type = file->mode & S_IFMT ? file->mode & S_IFMT : usual_type;
  uint32_t permissions = file->mode & ACCESSPERMS;
  terminal_print(terminal, STYLE_STRONG, "  %s%s: ", label, file->name);
  terminal_print(terminal, STYLE_PLAIN, "%s", type_name(type));
  if (type == S_IFDIR || (permissions && type != S_IFIFO && type != S_IFCHR))
    terminal_print(terminal, STYLE_PLAIN, " of mode %03o", permissions);
  if (max_bytes && type != S_IFDIR) {
    char *quoted = values_quote(file->contents, max_bytes);
    terminal_print(terminal, STYLE_PLAIN, " that holds %s", quoted);
    free(quoted);
  }
  terminal_end_line(terminal);
}

void invocation_print(struct terminal *terminal, const struct invocation *invocation,
                      size_t max_bytes) {
  terminal_print(terminal, STYLE_STRONG, "  command:");
  VECTOR_EACH (variable, invocation->variables)
    print_word(terminal, *variable, strcspn(*variable, "=") + 1);
  VECTOR_EACH (argument, invocation->arguments)
    print_word(terminal, *argument, 0);
  terminal_end_line(terminal);
  VECTOR_EACH (file, invocation->files)
    print_file(terminal, "file ", file, S_IFREG, max_bytes);
  print_file(terminal, "standard input", &invocation->input, S_IFIFO, max_bytes);
  print_file(terminal, "standard output goes to", &invocation->output, S_IFREG, 0);
}
