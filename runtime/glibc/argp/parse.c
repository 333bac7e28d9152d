// argp_parse, on top of getopt_long. Each argp in the tree is a group.
#include "engine.h"
#include "glibc/argp/interface.h"
#include "glibc/getopt/scan.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// What getopt returns for a long option holds its group's number, from 1, above its key.
enum { KEY_BITS = 24, UNKNOWN = E2BIG };
enum { FINISHED = -1, OPERAND = 1, KEY_USAGE = -3, KEY_NAME = -2 };

struct group {
  const struct argp *argp;
  void *input, *hook, **child_inputs;
  void **source;      // of the input, in the parent; NULL at the top
  size_t letters_end; // where its short options end
  unsigned operands;
};

struct parser {
  struct argp_state state;
  struct group *groups;
  struct option *options;
  char *letters;
  size_t group_count, option_count, letter_count;
  bool wants_options;
};

static int parse_standard(int key, char *argument, struct argp_state *state) {
  if (key == '?')
    argp_state_help(state, state->out_stream,
                    HELP_SHORT_USAGE | HELP_LONG | HELP_PRE_DOC | HELP_POST_DOC | HELP_BUG_ADDR |
                        HELP_EXIT_OK);
  else if (key == KEY_USAGE)
    argp_state_help(state, state->out_stream, HELP_USAGE | HELP_EXIT_OK);
  else if (key == KEY_NAME)
    state->name = strrchr(argument, '/') ? strrchr(argument, '/') + 1 : argument;
  else if (key == 'V' && argp_program_version_hook)
    argp_program_version_hook(state->out_stream, state);
  else if (key == 'V')
    fprintf(state->out_stream, "%s\n", argp_program_version);
  else
    return UNKNOWN;
  if (key == 'V' && !(state->flags & ARGP_NO_EXIT))
    exit(0);
  return 0;
}

static const struct argp_option standard_options[] = {
    {.name = "version", .key = 'V', .doc = "Print program version"},
    {.name = "help", .key = '?', .doc = "Give this help list"},
    {.name = "usage", .key = KEY_USAGE, .doc = "Give a short usage message"},
    {.name = "program-name", .key = KEY_NAME, .arg = "NAME", .flags = OPTION_HIDDEN},
    {0}};

static size_t count_children(const struct argp *argp) {
  size_t count = 0;
  while (argp->children && argp->children[count].argp)
    count++;
  return count;
}

// A bound on the number of groups and of options.
static size_t measure(const struct argp *argp) {
  size_t size = 1;
  for (const struct argp_option *option = argp->options; is_option(option); option++)
    size++;
  for (size_t i = count_children(argp); i--;)
    size += measure(argp->children[i].argp);
  return size;
}

static void *zeroed(size_t count, size_t size) {
  return __tine_allocate(count * size, sizeof(void *), TINE_ZEROED | TINE_NEVER_FAILS);
}

// `real` is the option of which this one is an alias, or itself.
static void add_option(struct parser *parser, const struct argp_option *option,
                       const struct argp_option *real) {
  int kind = !real->arg                          ? no_argument
             : real->flags & OPTION_ARG_OPTIONAL ? optional_argument
                                                 : required_argument;
  if (has_letter(option)) {
    parser->letters[parser->letter_count++] = (char)option->key;
    for (int i = 0; i < kind; i++)
      parser->letters[parser->letter_count++] = ':';
  }
  bool is_new = option->name;
  for (size_t i = 0; is_new && i < parser->option_count; i++)
    is_new = strcmp(parser->options[i].name, option->name) != 0;
  int key = (option->key ? option->key : real->key) & ((1 << KEY_BITS) - 1);
  if (is_new)
    parser->options[parser->option_count++] =
        (struct option){option->name, kind, NULL, key | (int)parser->group_count << KEY_BITS};
}

static void add_group(struct parser *parser, const struct argp *argp, void **source) {
  size_t children = count_children(argp);
  struct group *group = &parser->groups[parser->group_count++];
  *group = (struct group){.argp = argp, .source = source};
  group->child_inputs = children ? (void **)zeroed(children, sizeof(void *)) : NULL;
  const struct argp_option *real = argp->options;
  for (const struct argp_option *option = real; is_option(option); option++) {
    real = option->flags & OPTION_ALIAS ? real : option;
    if (!(real->flags & OPTION_DOC))
      add_option(parser, option, real);
  }
  group->letters_end = parser->letter_count;
  for (size_t i = 0; i < children; i++)
    add_group(parser, argp->children[i].argp, &group->child_inputs[i]);
}

static int tell(struct parser *parser, struct group *group, int key, char *argument) {
  if (!group->argp->parser)
    return UNKNOWN;
  struct argp_state *state = &parser->state;
  state->hook = group->hook;
  state->input = group->input;
  state->child_inputs = group->child_inputs;
  state->arg_num = group->operands;
  int error = group->argp->parser(key, argument, state);
  group->hook = state->hook;
  return error;
}

static int tell_all(struct parser *parser, int key) {
  bool backwards = key == ARGP_KEY_END || key == ARGP_KEY_SUCCESS || key == ARGP_KEY_FINI;
  for (size_t i = 0; i < parser->group_count; i++) {
    struct group *group = &parser->groups[backwards ? parser->group_count - 1 - i : i];
    if (key == ARGP_KEY_INIT) {
      group->input = group->source ? *group->source : group->input;
      if (!group->argp->parser && group->child_inputs)
        group->child_inputs[0] = group->input;
    }
    int error = key == ARGP_KEY_NO_ARGS && group->operands ? 0 : tell(parser, group, key, NULL);
    if (error && error != UNKNOWN && key != ARGP_KEY_ERROR && key != ARGP_KEY_FINI)
      return error;
  }
  return 0;
}

// The operand is the word before state.next.
static int parse_operand(struct parser *parser, char *operand) {
  struct argp_state *state = &parser->state;
  int index = --state->next, error = UNKNOWN;
  for (size_t i = 0; i < parser->group_count && error == UNKNOWN; i++) {
    struct group *group = &parser->groups[i];
    state->next++;
    error = tell(parser, group, ARGP_KEY_ARG, operand);
    if (error == UNKNOWN) {
      state->next--;
      error = tell(parser, group, ARGP_KEY_ARGS, NULL);
      state->next = error ? state->next : state->argc;
    }
    if (!error && state->next > index)
      group->operands += state->next - index;
    else if (!error)
      parser->wants_options = true;
  }
  return error;
}

static int parse_option(struct parser *parser, int code) {
  struct group *group = parser->groups;
  if (code >> KEY_BITS)
    group += (code >> KEY_BITS) - 1;
  else
    while (group->letters_end <= (size_t)(strchr(parser->letters, code) - parser->letters))
      group++;
  int key = (int)((unsigned)code << (32 - KEY_BITS)) >> (32 - KEY_BITS);
  int error = tell(parser, group, key, optarg);
  if (error == UNKNOWN)
    argp_error(&parser->state, "(PROGRAM ERROR) Option should have been recognized!?");
  return error;
}

// FINISHED if there are no more options, and 0 for one that is wrong.
static int next_code(struct parser *parser) {
  struct argp_state *state = &parser->state;
  if (state->next < state->quoted)
    state->quoted = 0;
  if (!parser->wants_options || state->quoted)
    return FINISHED;
  optind = state->next;
  __getopt_culprit = FINISHED;
  int code = (int)__tine_split((state->flags & ARGP_LONG_ONLY ? getopt_long_only : getopt_long)(
      state->argc, state->argv, parser->letters, parser->options, NULL));
  state->next = optind;
  if (code == FINISHED) {
    parser->wants_options = false;
    if (state->next > 1 && strcmp(state->argv[state->next - 1], "--") == 0)
      state->quoted = state->next;
  }
  return code == '?' && optopt != FINISHED ? 0 : code;
}

// Stops with no error at an operand that no group takes.
static int parse_words(struct parser *parser) {
  struct argp_state *state = &parser->state;
  for (;;) {
    int code = next_code(parser);
    if (code == FINISHED && (state->next >= state->argc || (state->flags & ARGP_NO_ARGS)))
      return 0;
    if (code == FINISHED || code == OPERAND) {
      int error = parse_operand(parser, code == OPERAND ? optarg : state->argv[state->next++]);
      if (error)
        return error == UNKNOWN ? 0 : error;
    } else {
      int error = code ? parse_option(parser, code) : UNKNOWN;
      if (error)
        return error;
    }
  }
}

static int finish(struct parser *parser, int error, int *end) {
  struct argp_state *state = &parser->state;
  if (!error && state->next == state->argc) {
    error = tell_all(parser, ARGP_KEY_NO_ARGS);
    error = error ? error : tell_all(parser, ARGP_KEY_END);
  } else if (!error && !end) {
    if (!(state->flags & ARGP_NO_ERRS) && state->err_stream)
      fprintf(state->err_stream, "%s: Too many arguments\n", state->name);
    error = UNKNOWN;
  }
  if (!error && end)
    *end = state->next;
  if (error == UNKNOWN)
    argp_state_help(state, state->err_stream, HELP_SEE | HELP_EXIT_ERR);
  if (error)
    tell_all(parser, ARGP_KEY_ERROR);
  else
    error = tell_all(parser, ARGP_KEY_SUCCESS);
  tell_all(parser, ARGP_KEY_FINI);
  return error == UNKNOWN ? EINVAL : error;
}

static int run(struct parser *parser, int *end) {
  struct argp_state *state = &parser->state;
  int error = tell_all(parser, ARGP_KEY_INIT);
  if (error)
    return error;
  if ((state->flags & ARGP_NO_ERRS) && (state->flags & ARGP_PARSE_ARGV0))
    state->argv--, state->argc++;
  else if (state->argv[0])
    parse_standard(KEY_NAME, state->argv[0], state);
  // glibc's argp has a getopt of its own.
  int old_index = optind, old_messages = opterr;
  opterr = !(state->flags & ARGP_NO_ERRS);
  error = parse_words(parser);
  optind = old_index;
  opterr = old_messages;
  return finish(parser, error, end);
}

int argp_parse(const struct argp *argp, int argc, char **argv, unsigned flags, int *end,
               void *input) {
  bool has_version = argp_program_version || argp_program_version_hook;
  struct argp standard = {.options = standard_options + !has_version, .parser = parse_standard};
  struct argp_child children[3] = {{.argp = argp}};
  children[argp != NULL].argp = flags & ARGP_NO_HELP ? NULL : &standard;
  struct argp top = {.children = children};
  size_t size = measure(&top);
  struct parser parser = {.state = {.root_argp = argp && (flags & ARGP_NO_HELP) ? argp : &top,
                                    .argc = argc,
                                    .argv = argv,
                                    .flags = flags,
                                    .name = program_invocation_short_name,
                                    .err_stream = stderr,
                                    .out_stream = stdout},
                          .groups = zeroed(size, sizeof(struct group)),
                          .options = zeroed(size, sizeof(struct option)),
                          .letters = zeroed(size, sizeof "x::"),
                          .wants_options = true};
  if (flags & (ARGP_IN_ORDER | ARGP_NO_ARGS))
    parser.letters[parser.letter_count++] = flags & ARGP_IN_ORDER ? '-' : '+';
  add_group(&parser, &top, NULL);
  parser.groups->input = input;
  int error = run(&parser, end);
  for (size_t i = 0; i < parser.group_count; i++)
    __tine_free((void *)parser.groups[i].child_inputs);
  __tine_free(parser.groups);
  __tine_free(parser.options);
  __tine_free(parser.letters);
  return error;
}
