// The start of a program that has --sym-* options or host folders. Others do not link it.
// The command has checked the options.
#include "kernel/files/paths.h"
#include "kernel/files/symbolic.h"
#include <string.h>

enum { MOST_SYMBOLIC_ARGUMENTS = 100 };

struct start {
  char **arguments;
  int argument_count, symbolic_count;
  char ***variables; // the words that follow each --sym-env
  int variable_count;
  unsigned file_count, file_bytes, input_bytes, failures;
  bool has_input, has_output;
};

static unsigned number(const char *digits) {
  unsigned value = 0;
  while (*digits)
    value = value * 10 + (*digits++ - '0');
  return value;
}

// `text` has room for a NUL after `length` bytes.
static void make_text_symbolic(char *text, size_t length, const char *name) {
  __tine_make_symbolic(text, length + 1, name);
  __tine_prefer(!text[length]);
  text[length] = '\0';
  // klee-replay cuts short an argument of two bytes that starts with this.
  __tine_prefer(text[0] != 'A');
  for (size_t i = 0; i < length; i++)
    __tine_prefer((unsigned char)(text[i] - ' ') <= '~' - ' ');
}

static void add_arguments(struct start *start, unsigned least, unsigned most, size_t length) {
  unsigned count = least;
  if (least != most) {
    __tine_make_symbolic(&count, sizeof count, "n_args");
    __tine_assume((count >= least) & (count <= most));
  }
  for (unsigned i = 0; i < least || (i < most && fork_on(i != count)); i++) {
    int index = start->symbolic_count++;
    char name[] = {'a', 'r', 'g', (char)('0' + index / 10), (char)('0' + index % 10), '\0'};
    char *text = process_allocate(length + 1);
    make_text_symbolic(text, length, name);
    start->arguments[start->argument_count++] = text;
  }
}

static unsigned take_number(char ***words) { return number(*++*words); }

// Leaves `words` at the last word that it used.
static void read_word(struct start *start, char ***words) {
  char *word = **words;
  const char *name = word[0] == '-' ? word + 1 + (word[1] == '-') : "";
  if (!strcmp(name, "sym-arg")) {
    add_arguments(start, 1, 1, take_number(words));
  } else if (!strcmp(name, "sym-args")) {
    unsigned least = take_number(words), most = take_number(words);
    add_arguments(start, least, most, take_number(words));
  } else if (!strcmp(name, "sym-files")) {
    start->file_count = take_number(words);
    start->file_bytes = take_number(words);
  } else if (!strcmp(name, "sym-env")) {
    start->variables[start->variable_count++] = *words + 1;
    *words += 2;
  } else if (!strcmp(name, "sym-stdin")) {
    start->input_bytes = take_number(words);
    start->has_input = true;
  } else if (!strcmp(name, "sym-stdout")) {
    start->has_output = true;
  } else if (!strcmp(name, "sym-socket")) {
    process.peer_bytes = take_number(words);
  } else if (!strcmp(name, "max-fail")) {
    start->failures = take_number(words);
  } else if (!strcmp(name, "fd-fail")) {
    start->failures = 1;
  } else if (!strcmp(name, "bout-file")) {
    ++*words;
  } else if (strcmp(name, "save-all-writes") != 0) {
    start->arguments[start->argument_count++] = word;
  }
}

static char *new_variable(const char *name, size_t length) {
  size_t name_bytes = strlen(name);
  char *input = process_allocate(sizeof "env_" + name_bytes);
  char *variable = process_allocate(name_bytes + 1 + length + 1);
  __stpcpy(__stpcpy(input, "env_"), name);
  make_text_symbolic(__stpcpy(__stpcpy(variable, name), "="), length, input);
  __tine_unmap(input);
  return variable;
}

static char **add_variables(const struct start *start, char **given) {
  size_t count = 0;
  while (given[count])
    count++;
  char **variables = process_allocate((count + start->variable_count + 1) * sizeof *variables);
  __tine_copy(variables, given, count * sizeof *variables);
  for (int i = 0; i < start->variable_count; i++) {
    const char *name = start->variables[i][0];
    char *variable = new_variable(name, number(start->variables[i][1])), **place = variables;
    while (*place && strncmp(*place, variable, strlen(name) + 1) != 0)
      place++;
    *place = variable;
  }
  return variables;
}

// An array of just the right size, so that reading past its end is caught.
static char **fit_arguments(const struct start *start) {
  char **arguments = process_allocate((start->argument_count + 1) * sizeof *arguments);
  __tine_copy(arguments, start->arguments, start->argument_count * sizeof *arguments);
  return arguments;
}

_Noreturn void __tine_start_world(int argc, char **argv, char **envp) {
  char *arguments[argc + MOST_SYMBOLIC_ARGUMENTS], **variables[argc];
  struct start start = {.arguments = arguments, .argument_count = 1, .variables = variables};
  arguments[0] = argv[0];
  add_host_folders();
  for (char **words = argv + 1; *words; words++)
    read_word(&start, &words);
  add_symbolic_files(start.file_count, start.file_bytes);
  if (start.input_bytes)
    make_input_symbolic(start.input_bytes);
  else if (start.has_input)
    file_of(STDIN_FILENO)->node->load = NULL;
  if (start.failures)
    allow_failures(start.failures);
  if (start.has_output)
    make_output_symbolic();
  envp = add_variables(&start, envp);
  __tine_start(start.argument_count, fit_arguments(&start), envp);
}
