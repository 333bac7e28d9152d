// Parses the command line and prints its help, both from the option table.
#include "cli/options.h"

#include "base/text.h"
#include "cli/machine.h"
#include "cli/option_table.h"
#include "cli/quantity.h"
#include "cli/suggestion.h"

#include <string.h>

enum { HELP_INDENT = 28, HELP_COLUMNS = 100 };

static bool offered(const struct option *option, enum command command) {
  return option->commands >> command & 1;
}

static bool parse_choice(const struct option *option, const char *name, unsigned *index,
                         struct error *error) {
  struct suggestion suggestion = {.typed = name};
  for (*index = 0; option->choices[*index].name; ++*index) {
    if (strcmp(option->choices[*index].name, name) == 0)
      return true;
    suggestion_consider(&suggestion, option->choices[*index].name);
  }
  if (suggestion.best)
    return fail(error, "%s does not take '%s'; did you mean '%s'?", option->name, name,
                suggestion.best);
  byte_vector all = {0};
  for (const struct choice *choice = option->choices; choice->name; choice++)
    text_append_format(&all, "%s%s", all.count ? ", " : "", choice->name);
  fail(error, "%s does not take '%s'; it takes %s", option->name, name, (const char *)all.at);
  VECTOR_FREE(all);
  return false;
}

static bool parse_set(const struct option *option, const char *list, uint32_t *set,
                      struct error *error) {
  char *copy = xstrdup(list), *rest = copy;
  bool parsed = true;
  while (parsed && rest) {
    unsigned index = 0;
    parsed = parse_choice(option, strsep(&rest, ","), &index, error);
    if (parsed)
      *set = option->type == OPTION_ADD ? *set | 1U << index : *set & ~(1U << index);
  }
  free(copy);
  return parsed;
}

static bool apply(const struct option *option, const char *value, struct settings *settings,
                  struct error *error) {
  void *field = (char *)settings + option->field;
  const char *expected = NULL;
  switch (option->type) {
  case OPTION_FLAG: *(bool *)field = true; break;
  case OPTION_TEXT: *(const char **)field = value; break;
  case OPTION_LIST: VECTOR_PUSH(*(string_vector *)field, value); break;
  case OPTION_TIME:
    expected = quantity_parse_time(value, field) ? NULL : "a time, such as 30s or 5min";
    break;
  case OPTION_SIZE:
    expected = quantity_parse_size(value, field) ? NULL : "a size, such as 64K or 2G";
    break;
  case OPTION_COUNT: expected = quantity_parse_count(value, field) ? NULL : "a whole number"; break;
  case OPTION_CHOICE: return parse_choice(option, value, field, error);
  case OPTION_PRESET:
    if (!parse_choice(option, value, field, error))
      return false;
    settings->explore.solver.techniques = settings->preset == PRESET_TRADITIONAL
                                              ? 1U << TECHNIQUE_INDEPENDENCE
                                              : techniques_default();
    break;
  case OPTION_ADD:
  case OPTION_REMOVE: return parse_set(option, value, field, error);
  case OPTION_PASS:
  case OPTION_PASS_JOINED:
  case OPTION_PASS_SEPARATE: {
    char *word = xformat("%s%s", option->name, value);
    VECTOR_PUSH(*(string_vector *)field, names_intern(&settings->names, word));
    free(word);
  }
  }
  return !expected || fail(error, "%s takes %s, not '%s'", option->name, expected, value);
}

// The option that the word names, and in `value` what the word gives it, or NULL.
static const struct option *find(enum command command, const char *word, const char **value) {
  for (const struct option *option = option_table; option->name; option++) {
    if (!offered(option, command) || !text_starts_with(word, option->name))
      continue;
    const char *rest = word + strlen(option->name);
    if (option->type == OPTION_PASS_JOINED || (option->type == OPTION_PASS_SEPARATE && *rest))
      *value = rest;
    else if (*rest == '=')
      *value = rest + 1;
    else if (*rest)
      continue;
    return option;
  }
  return NULL;
}

static bool refuse_unknown(enum command command, const char *word, struct error *error) {
  char *name = xformat("%.*s", (int)strcspn(word, "="), word);
  struct suggestion suggestion = {.typed = name};
  for (const struct option *option = option_table; option->name; option++)
    if (offered(option, command))
      suggestion_consider(&suggestion, option->name);
  if (suggestion.best)
    fail(error, "unknown option '%s'; did you mean '%s'?", name, suggestion.best);
  else if (command == COMMAND_RUN && word[1] != '-')
    fail(error, "unknown option '%s'; to give it to the compiler, write --cflag=%s", name, word);
  else
    fail(error, "unknown option '%s'; --help lists the options", name);
  free(name);
  return false;
}

// Parses the option at `**words`, and leaves `*words` at the last word that it used.
static bool parse_option(enum command command, char ***words, struct settings *settings,
                         struct error *error) {
  const char *word = strcmp(**words, "-h") == 0 ? "--help" : **words, *value = NULL;
  const struct option *option = find(command, word, &value);
  if (!option)
    return refuse_unknown(command, word, error);
  if (!*option->value)
    return value ? fail(error, "%s takes no value", option->name)
                 : apply(option, "", settings, error);
  if (!value && (*words)[1])
    value = *++*words;
  if (!value || (!*value && option->type != OPTION_PASS_JOINED))
    return fail(error, "%s needs a value: %s %s", option->name, option->name, option->value);
  return apply(option, value, settings, error);
}

bool options_parse(enum command command, char **arguments, struct settings *settings,
                   struct error *error) {
  *settings = (struct settings){0};
  settings->explore.solver.techniques = techniques_default();
  settings->explore.max_memory = machine_default_memory();
  for (const struct option *option = option_table; option->name; option++)
    if (option->initial && !apply(option, option->initial, settings, error))
      return false;

  string_vector *words = &settings->operands;
  bool for_compiler = command == COMMAND_CC;
  settings->help = for_compiler && *arguments && strcmp(*arguments, "--help") == 0;
  for (bool ended = for_compiler || command == COMMAND_KLEE; *arguments; arguments++)
    if (ended || (*arguments)[0] != '-' || !(*arguments)[1]) {
      VECTOR_PUSH(*words, *arguments);
    } else if (strcmp(*arguments, "--") == 0) {
      ended = true;
      words = command == COMMAND_RUN ? &settings->program_arguments : words;
    } else if (!parse_option(command, &arguments, settings, error)) {
      return false;
    }
  return true;
}

void settings_free(struct settings *settings) {
  VECTOR_FREE(settings->operands);
  VECTOR_FREE(settings->program_arguments);
  VECTOR_FREE(settings->compiler_flags);
  VECTOR_FREE(settings->suppressions);
  VECTOR_FREE(settings->passes);
  VECTOR_FREE(settings->environment);
  VECTOR_FREE(settings->host_folders);
  names_free(&settings->names);
}

// Choices with a meaning get a line each; the others share lines.
static void print_choices(struct terminal *terminal, const struct choice *choice) {
  while (choice->name) {
    terminal_print(terminal, STYLE_PLAIN, "%*s", HELP_INDENT + 1, "");
    if (choice->meaning) {
      terminal_line(terminal, STYLE_PLAIN, " %-14s %s", choice->name, choice->meaning);
      choice++;
      continue;
    }
    size_t column = HELP_INDENT + 1;
    for (; choice->name && (column += strlen(choice->name) + 1) <= HELP_COLUMNS; choice++)
      terminal_print(terminal, STYLE_PLAIN, " %s", choice->name);
    terminal_end_line(terminal);
  }
}

void options_print_help(struct terminal *terminal, enum command command) {
  for (const struct option *option = option_table; option->name; option++) {
    if (!offered(option, command))
      continue;
    const char *space = option->type == OPTION_PASS_JOINED ? "" : " ";
    char *usage = xformat("  %s%s%s", option->name, space, option->value);
    terminal_print(terminal, STYLE_STRONG, "%-*s", HELP_INDENT, usage);
    free(usage);
    terminal_print(terminal, STYLE_PLAIN, "%s", option->help);
    if (option->initial)
      terminal_print(terminal, STYLE_PLAIN, " (default: %s)", option->initial);
    terminal_end_line(terminal);
    if (option->choices && option->choices != option[1].choices)
      print_choices(terminal, option->choices);
  }
}
