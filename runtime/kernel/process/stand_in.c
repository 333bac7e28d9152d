// What runs in place of another program. A few commands are so simple that they are done exactly.
#include "kernel/descriptors/channels.h"
#include "kernel/process/programs.h"
#include "kernel/unnamed_inputs.h"
#include <stdlib.h>
#include <string.h>

enum { NOT_EXACT = -1, MOST_WORDS = 32, OUTPUT_BYTES = 64 };

static struct channel *channel_at(int descriptor) {
  const struct file *file = file_of(descriptor);
  return file && surely(file->node->type == S_IFIFO) ? file->node->channel : NULL;
}

// It never waits for its input, since the real one might not. What it is sent is dropped.
static int run_any_program(void) {
  __tine_note_fixed("other_programs");
  __tine_unpredictable("it runs another program");
  if (channel_at(STDIN_FILENO))
    channel_drain(channel_at(STDIN_FILENO));
  if (channel_at(STDOUT_FILENO)) {
    uint8_t size;
    char bytes[OUTPUT_BYTES];
    __tine_make_symbolic(&size, sizeof size, UNNAMED_PROGRAM "output_size");
    __tine_assume(size <= sizeof bytes);
    __tine_make_symbolic(bytes, sizeof bytes, UNNAMED_PROGRAM "output");
    write(STDOUT_FILENO, bytes, size);
  }
  uint8_t status;
  __tine_make_symbolic(&status, sizeof status, UNNAMED_PROGRAM "status");
  return status;
}

static bool is_number(const char *word) { return *word && !word[strspn(word, "0123456789")]; }

static int echo(char *const *words) {
  size_t size = 1;
  for (char *const *word = words; *word; word++) {
    if (**word == '-' || strchr(*word, '\\'))
      return NOT_EXACT;
    size += strlen(*word) + 1;
  }
  char line[size], *end = line;
  for (; *words; words++)
    end = __stpcpy(__stpcpy(end, *words), words[1] ? " " : "");
  *end++ = '\n';
  return write(STDOUT_FILENO, line, end - line) < 0;
}

static int cat(void) {
  char bytes[PAGE_BYTES];
  long count;
  while ((count = read(STDIN_FILENO, bytes, sizeof bytes)) > 0)
    if (write(STDOUT_FILENO, bytes, count) < 0)
      return 1;
  return count < 0;
}

// `words` are its arguments.
static int run_exactly(const char *name, char *const *words) {
  if (!strcmp(name, "echo"))
    return echo(words);
  if (!strcmp(name, "sleep") && *words && !words[1] && is_number(*words))
    return (int)sleep((unsigned)strtol(*words, NULL, 10));
  if (*words)
    return NOT_EXACT;
  return !strcmp(name, "cat")     ? cat()
         : !strcmp(name, "true")  ? 0
         : !strcmp(name, "false") ? 1
                                  : NOT_EXACT;
}

static bool is_plain(char c) {
  return (unsigned)((c | 32) - 'a') < 26 || (unsigned)(c - '0') < 10 ||
         (c && strchr("-_./,:+%@", c));
}

// False unless the command is only words, with quotes in which nothing is expanded.
static bool split_command(const char *command, char *room, char **words) {
  for (int count = 0; count < MOST_WORDS; count++) {
    command += strspn(command, " ");
    if (!(words[count] = *command ? room : NULL))
      return true;
    for (char quote = 0; quote || (*command && *command != ' '); command++) {
      if (quote ? *command == quote : *command == '\'' || *command == '"')
        quote = quote ? 0 : *command;
      else if (quote ? *command && !(quote == '"' && strchr("$`\\", *command)) : is_plain(*command))
        *room++ = *command;
      else
        return false;
    }
    *room++ = '\0';
  }
  return false;
}

static int run_command(const char *command, char *const *variables) {
  char room[strlen(command) + 1], *words[MOST_WORDS];
  if (!split_command(command, room, words))
    return NOT_EXACT;
  if (!words[0] || !strcmp(words[0], ":"))
    return 0;
  if (!strcmp(words[0], "exit"))
    return !words[1]                                     ? 0
           : is_number(words[1]) && strlen(words[1]) < 9 ? (int)strtol(words[1], NULL, 10)
                                                         : NOT_EXACT;
  const struct library *program;
  if (strchr(words[0], '/') && find_code(AT_FDCWD, words[0], 0, &program))
    run_code(program, words, variables);
  const char *name = strchr(words[0], '/') ? system_program_at(words[0]) : words[0];
  return name ? run_exactly(name, words + 1) : NOT_EXACT;
}

int run_stand_in(const char *name, char *const *arguments, char *const *variables) {
  // A test's words are all concrete, though they need not have been when it was made.
  bool is_known = arguments && *arguments && !__tine_is_given_next(UNNAMED_PROGRAM);
  for (int i = 1; is_known && arguments[i]; i++)
    is_known = is_concrete_text(arguments[i]);
  int status = NOT_EXACT;
  if (is_known && strcmp(name, "sh") != 0)
    status = run_exactly(name, arguments + 1);
  else if (is_known && arguments[1] && !strcmp(arguments[1], "-c") && arguments[2])
    status = run_command(arguments[2], variables);
  return status == NOT_EXACT ? run_any_program() : status;
}
