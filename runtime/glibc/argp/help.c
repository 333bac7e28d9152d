// argp's messages. Its help has the same contents as glibc's, but is neither sorted nor filled.
#include "engine.h"
#include "glibc/argp/interface.h"
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

weak const char *argp_program_version, *argp_program_bug_address;
weak void (*argp_program_version_hook)(FILE *stream, struct argp_state *state);
weak int argp_err_exit_status = EX_USAGE;

static void print_option(const struct argp_option *option, FILE *stream) {
  if (has_letter(option))
    fprintf(stream, "  -%c", option->key);
  if (option->name)
    fprintf(stream, "  --%s", option->name);
  if (option->arg)
    fprintf(stream, " %s", option->arg);
  fprintf(stream, "  %s\n", option->doc ? option->doc : "");
}

// Prints the part that one flag names, for a parser and its children.
static void print_part(const struct argp *argp, FILE *stream, unsigned part) {
  if (!part || !argp)
    return;
  if (argp->help_filter)
    __tine_unsupported("argp's help_filter");
  if (stream != stderr)
    __tine_unpredictable("it prints argp's help, whose layout differs");
  const char *doc = argp->doc ? argp->doc : "", *split = strchrnul(doc, '\v');
  if (part == HELP_SHORT_USAGE && argp->args_doc)
    fprintf(stream, " %s", argp->args_doc);
  if (part == HELP_PRE_DOC && split != doc)
    fprintf(stream, "%.*s\n", (int)(split - doc), doc);
  if (part == HELP_POST_DOC && *split)
    fprintf(stream, "\n%s\n", split + 1);
  for (const struct argp_option *at = argp->options; part == HELP_LONG && is_option(at); at++)
    if (!(at->flags & OPTION_HIDDEN))
      print_option(at, stream);
  for (const struct argp_child *child = argp->children; child && child->argp; child++)
    print_part(child->argp, stream, part);
}

void argp_help(const struct argp *argp, FILE *stream, unsigned flags, const char *name) {
  if (!stream)
    return;
  if (flags & (HELP_USAGE | HELP_SHORT_USAGE)) {
    fprintf(stream, "Usage: %s [OPTION...]", name);
    print_part(argp, stream, HELP_SHORT_USAGE);
    fputc('\n', stream);
  }
  print_part(argp, stream, flags & HELP_PRE_DOC);
  if (flags & HELP_SEE)
    fprintf(stream, "Try `%s --help' or `%s --usage' for more information.\n", name, name);
  print_part(argp, stream, flags & HELP_LONG);
  print_part(argp, stream, flags & HELP_POST_DOC);
  if ((flags & HELP_BUG_ADDR) && argp_program_bug_address)
    fprintf(stream, "\nReport bugs to %s.\n", argp_program_bug_address);
}

static bool has_flag(const struct argp_state *state, unsigned flag) {
  return state && (state->flags & flag);
}

static const char *name_in(const struct argp_state *state) {
  return state ? state->name : program_invocation_short_name;
}

void argp_state_help(const struct argp_state *state, FILE *stream, unsigned flags) {
  if (has_flag(state, ARGP_NO_ERRS) || !stream)
    return;
  argp_help(state ? state->root_argp : NULL, stream, flags, name_in(state));
  if (!has_flag(state, ARGP_NO_EXIT) && (flags & (HELP_EXIT_ERR | HELP_EXIT_OK)))
    exit(flags & HELP_EXIT_ERR ? argp_err_exit_status : 0);
}

void argp_usage(const struct argp_state *state) {
  argp_state_help(state, stderr, HELP_SHORT_USAGE | HELP_SEE | HELP_EXIT_ERR);
}

// Returns the stream, or NULL if the program wants no messages.
static FILE *complain(const struct argp_state *state, int code, const char *format,
                      va_list arguments) {
  FILE *stream = has_flag(state, ARGP_NO_ERRS) ? NULL : state ? state->err_stream : stderr;
  if (!stream)
    return NULL;
  fprintf(stream, "%s%s", name_in(state), format ? ": " : "");
  if (format)
    vfprintf(stream, format, arguments);
  if (code)
    fprintf(stream, ": %s", strerror(code));
  fputc('\n', stream);
  return stream;
}

void argp_error(const struct argp_state *state, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  FILE *stream = complain(state, 0, format, arguments);
  va_end(arguments);
  argp_state_help(state, stream, HELP_SEE | HELP_EXIT_ERR);
}

void argp_failure(const struct argp_state *state, int status, int code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  FILE *stream = complain(state, code, format, arguments);
  va_end(arguments);
  if (stream && status && !has_flag(state, ARGP_NO_EXIT))
    exit(status);
}
