// What glibc's <argp.h> declares.
#pragma once
#include <stdbool.h>
#include <stdio.h>

// clang-format off
enum { OPTION_ARG_OPTIONAL = 1, OPTION_HIDDEN = 2, OPTION_ALIAS = 4, OPTION_DOC = 8 };
enum { ARGP_PARSE_ARGV0 = 1, ARGP_NO_ERRS = 2, ARGP_NO_ARGS = 4, ARGP_IN_ORDER = 8,
       ARGP_NO_HELP = 0x10, ARGP_NO_EXIT = 0x20, ARGP_LONG_ONLY = 0x40 };
enum { ARGP_KEY_ARG };
enum { ARGP_KEY_END = 0x1000001, ARGP_KEY_NO_ARGS, ARGP_KEY_INIT, ARGP_KEY_SUCCESS,
       ARGP_KEY_ERROR, ARGP_KEY_ARGS, ARGP_KEY_FINI };
enum { HELP_USAGE = 1, HELP_SHORT_USAGE = 2, HELP_SEE = 4, HELP_LONG = 8, HELP_PRE_DOC = 0x10,
       HELP_POST_DOC = 0x20, HELP_BUG_ADDR = 0x40, HELP_EXIT_ERR = 0x100, HELP_EXIT_OK = 0x200 };
// clang-format on

struct argp_option {
  const char *name;
  int key;
  const char *arg;
  int flags;
  const char *doc;
  int group;
};

struct argp_state {
  const struct argp *root_argp;
  int argc;
  char **argv;
  int next;
  unsigned flags, arg_num;
  int quoted;
  void *input, **child_inputs, *hook;
  char *name;
  FILE *err_stream, *out_stream;
  void *pstate;
};

struct argp_child {
  const struct argp *argp;
  int flags;
  const char *header;
  int group;
};

struct argp {
  const struct argp_option *options;
  int (*parser)(int key, char *argument, struct argp_state *state);
  const char *args_doc, *doc;
  const struct argp_child *children;
  char *(*help_filter)(int key, const char *text, void *input);
  const char *argp_domain;
};

extern const char *argp_program_version, *argp_program_bug_address;
extern void (*argp_program_version_hook)(FILE *stream, struct argp_state *state);
extern int argp_err_exit_status;

void argp_state_help(const struct argp_state *state, FILE *stream, unsigned flags);
void argp_error(const struct argp_state *state, const char *format, ...);

static inline bool is_option(const struct argp_option *option) {
  return option && (option->key || option->name || option->doc || option->group);
}

static inline bool has_letter(const struct argp_option *option) {
  return !(option->flags & OPTION_DOC) && option->key >= ' ' && option->key <= '~';
}
