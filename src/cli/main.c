// The program's entry: picks the command, and turns its failure into a message.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "cli/about.h"
#include "cli/outputs.h"
#include "command/cluster.h"
#include "command/options.h"
#include "command/signals.h"
#include "command/suggestion.h"

#include <errno.h>
#include <string.h>

#define X(NAME, name, word, operands, summary) {word, operands, summary},
const struct command_text command_texts[] = {COMMANDS(X)};
#undef X

#define X(NAME, name, word, operands, summary) command_##name,
static enum exit_status (*const runners[])(const struct settings *, struct terminal *,
                                           struct error *) = {COMMANDS(X)};
#undef X

static const struct {
  const char *name;
  void (*print)(FILE *out);
} about[] = {{"--version", about_version},
             {"--manual", about_manual},
             {"--completion", about_completion},
             {"--combinations", combinations_print}};

static void print_overview(struct terminal *terminal) {
  terminal_line(terminal, STYLE_PLAIN,
                "Tine runs a program on symbolic input, and writes a test for each bug it finds.");
  terminal_end_line(terminal);
  for (enum command command = 0; command < COMMAND_COUNT; command++) {
    terminal_line(terminal, STYLE_STRONG, "  tine %s %s", command_texts[command].name,
                  command_texts[command].operands);
    terminal_line(terminal, STYLE_PLAIN, "      %s", command_texts[command].summary);
  }
  terminal_end_line(terminal);
  terminal_line(terminal, STYLE_PLAIN,
                "'tine COMMAND --help' lists a command's options. Tine also prints its --version,");
  terminal_line(
      terminal, STYLE_PLAIN,
      "its --manual for man, its --completion for bash, and the --combinations that it refuses.");
  terminal_line(
      terminal, STYLE_PLAIN,
      "Exit status: 0 no finding, 1 findings, 2 bad usage or input, 3 Tine itself failed,");
  terminal_line(terminal, STYLE_PLAIN, "4 incomplete under --require-safe.");
}

static void print_help(struct terminal *terminal, enum command command) {
  terminal_line(terminal, STYLE_STRONG, "usage: tine %s %s", command_texts[command].name,
                command_texts[command].operands);
  terminal_line(terminal, STYLE_PLAIN, "%s", command_texts[command].summary);
  terminal_end_line(terminal);
  options_print_help(terminal, command);
}

static bool find_command(const char *name, enum command *command, struct error *error) {
  struct suggestion suggestion = {.typed = name};
  for (*command = 0; *command < COMMAND_COUNT; ++*command) {
    if (strcmp(command_texts[*command].name, name) == 0)
      return true;
    suggestion_consider(&suggestion, command_texts[*command].name);
  }
  suggestion_consider(&suggestion, "--help");
  suggestion_consider(&suggestion, "--version");
  if (suggestion.best)
    return fail(error, "unknown command '%s'; did you mean '%s'?", name, suggestion.best);
  return fail(error, "unknown command '%s'; 'tine --help' lists the commands", name);
}

static enum exit_status run_on_cluster(enum command command, struct settings *settings,
                                       struct terminal *messages, struct error *error) {
  if (!cluster_join(&settings->cluster, error))
    return STATUS_BAD_INPUT;
  enum exit_status status = runners[command](settings, messages, error);
  settings->cluster->finish(settings->cluster);
  return status;
}

// `words` start with the command's name.
static enum exit_status dispatch(char **words, struct terminal *messages, struct error *error) {
  double started = clock_seconds();
  struct terminal output = terminal_open(stdout);
  for (size_t i = 0; i < COUNT_OF(about); i++)
    if (strcmp(words[0], about[i].name) == 0) {
      about[i].print(stdout);
      return STATUS_CLEAN;
    }
  if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
      strcmp(words[0], "help") == 0) {
    print_overview(&output);
    return STATUS_CLEAN;
  }
  enum command command = 0;
  if (!find_command(words[0], &command, error))
    return STATUS_BAD_INPUT;
  struct settings settings;
  enum exit_status status = STATUS_CLEAN;
  bool parsed = options_parse(command, words + 1, &settings, error);
  settings.explore.started = started;
  if (!parsed || (!settings.help && !outputs_check(command, &settings, error)))
    status = STATUS_BAD_INPUT;
  else if (settings.help)
    print_help(&output, command);
  else if ((command == COMMAND_RUN || command == COMMAND_DIFF || command == COMMAND_RESUME) &&
           cluster_is_launched())
    status = run_on_cluster(command, &settings, messages, error);
  else
    status = runners[command](&settings, messages, error);
  settings_free(&settings);
  return status;
}

// A reader that has seen enough is no failure.
static enum exit_status finish_output(enum exit_status status, struct terminal *messages,
                                      struct error *error) {
  if (ferror(stdout)) // the cause of an earlier failure is gone, unless a write fails again
    putchar('\n');
  int cause = fflush(stdout) == 0 ? EIO : errno;
  if (!ferror(stdout) || status == STATUS_BAD_INPUT || status == STATUS_TINE_FAILED)
    return status;
  struct terminal output = terminal_open(stdout);
  if (terminal_is_abandoned(&output)) {
    terminal_message(messages, STYLE_STRONG, "note", "the output is cut short: its pipe is closed");
    return status;
  }
  fail(error, "cannot write the output: %s", strerror(cause));
  return STATUS_TINE_FAILED;
}

// The compiler may be run in another folder.
static void pin_scratch_folder(void) {
  const char *folder = getenv("TMPDIR");
  if (!folder || !*folder || *folder == '/')
    return;
  char *absolute = file_absolute(folder);
  setenv("TMPDIR", absolute, true);
  free(absolute);
}

int main(int count, char **arguments) {
  signals_catch_failures();
  pin_scratch_folder();
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
  struct terminal messages = terminal_open(stderr);
  const char *own_name = count ? file_base_name(arguments[0]) : "";
  if (!strcmp(own_name, "tine-klee") || !strcmp(own_name, "tine-cc") ||
      !strcmp(own_name, "tine-c++")) {
    arguments[0] = (char *)own_name + strlen("tine-");
  } else if (count >= 2) {
    arguments++;
  } else {
    print_overview(&messages);
    return STATUS_BAD_INPUT;
  }
  struct error error = {""};
  enum exit_status status =
      finish_output(dispatch(arguments, &messages, &error), &messages, &error);
  if (status == STATUS_BAD_INPUT || status == STATUS_TINE_FAILED)
    terminal_message(&messages, STYLE_BAD, "error", error.message);
  return (int)status;
}
