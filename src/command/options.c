// Parses the command line and prints its help, both from the option table.
#include "command/options.h"

#include "base/text.h"
#include "command/machine.h"
#include "command/option_table.h"
#include "command/quantity.h"
#include "command/suggestion.h"
#include "command/word_file.h"
#include "store/retired_options.h"

#include <string.h>

enum { HELP_INDENT = 28, HELP_COLUMNS = 100 };

static bool diff_takes(const char *option, struct error *error) {
  return modes_combine(MODE(DIFF) | mode_named(option), error);
}

bool option_is_offered(const struct option *option, enum command command) {
  return option->commands >> command & 1 ||
         (command == COMMAND_INVARIANTS && option_is_offered(option, COMMAND_RUN) &&
          invariants_takes(option->name)) ||
         ((command == COMMAND_SPLIT ||
           (command == COMMAND_DIFF && diff_takes(option->name, NULL))) &&
          option_is_offered(option, COMMAND_RUN));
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
      *set = option->type == OPTION_DISABLE ? *set & ~(1U << index) : *set | 1U << index;
  }
  free(copy);
  return parsed;
}

// The front end is not known yet, so a name stands for every kind that has it.
static bool parse_kinds(const struct option *option, const char *list, finding_set *set,
                        struct error *error) {
  char *copy = xstrdup(list), *rest = copy;
  bool parsed = true;
  while (parsed && rest) {
    const char *name = strsep(&rest, ",");
    finding_set named = strpbrk(name, "*?[\\") ? (finding_set){0} : finding_set_matching(name);
    parsed = !finding_set_is_empty(named) || parse_choice(option, name, &(unsigned){0}, error);
    *set = finding_set_union(*set, named);
  }
  free(copy);
  return parsed;
}

static technique_set techniques_of(enum preset preset) {
  return preset == PRESET_TRADITIONAL ? 1U << TECHNIQUE_INDEPENDENCE : techniques_default();
}

// What earlier options have switched on or off stays so.
static bool apply_preset(const struct option *option, const char *value, struct settings *settings,
                         struct error *error) {
  technique_set *techniques = &settings->explore.solver.techniques;
  technique_set disabled = techniques_of(settings->preset) & ~*techniques;
  if (!parse_choice(option, value, (unsigned *)&settings->preset, error))
    return false;
  *techniques = (techniques_of(settings->preset) & ~disabled) | settings->explore.insisted;
  return true;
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
  case OPTION_PERCENT:
    expected = quantity_parse_percent(value, field) ? NULL : "a percentage from 0 to 100";
    break;
  case OPTION_COUNT: expected = quantity_parse_count(value, field) ? NULL : "a whole number"; break;
  case OPTION_CHOICE: return parse_choice(option, value, field, error);
  case OPTION_PRESET: return apply_preset(option, value, settings, error);
  case OPTION_KINDS: return parse_kinds(option, value, field, error);
  case OPTION_ADD: return parse_set(option, value, field, error);
  case OPTION_ENABLE:
  case OPTION_DISABLE:
    return parse_set(option, value, field, error) &&
           parse_set(option, value, &settings->explore.insisted, error);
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
    if (!option_is_offered(option, command) || !text_starts_with(word, option->name))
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
    if (option_is_offered(option, command) ||
        (command == COMMAND_TUNE && option_is_offered(option, COMMAND_RUN)))
      suggestion_consider(&suggestion, option->name);
  if (command == COMMAND_DIFF && !diff_takes(name, NULL))
    diff_takes(name, error);
  else if (suggestion.best)
    fail(error, "unknown option '%s'; did you mean '%s'?", name, suggestion.best);
  else if (command == COMMAND_RUN && word[1] != '-')
    fail(error, "unknown option '%s'; to give it to the compiler, write --cflag=%s", name, word);
  else
    fail(error, "unknown option '%s'; --help lists the options", name);
  free(name);
  return false;
}

static void note_given(const struct option *option, const char *value, struct settings *settings) {
  bool separated = *option->value && text_starts_with(option->name, "--");
  char *word = xformat("%s%s%s", option->name, separated ? "=" : "", value);
  VECTOR_PUSH(settings->given, names_intern(&settings->names, word));
  free(word);
}

static bool word_names(const char *word, const char *name) {
  return text_starts_with(word, name) && strcspn(word, "=") == strlen(name);
}

bool options_given(const struct settings *settings, const char *name) {
  VECTOR_EACH (word, settings->given)
    if (word_names(*word, name))
      return true;
  return false;
}

mode_set settings_modes(const struct settings *settings) {
  return explore_modes(&settings->explore) |
         mode_if(settings->command == COMMAND_KLEE, MODE(KLEE)) |
         mode_if(settings->command == COMMAND_LC3, MODE(LC3)) |
         mode_if(settings->driver.compares, MODE(DIFF)) | mode_if(settings->shards, MODE(SPLIT)) |
         mode_if(settings->jobs > 1, MODE(JOBS)) | mode_if(settings->cluster, MODE(MPI)) |
         mode_if(settings->lazy.count, MODE(LAZY)) | mode_if(settings->seeds.count, MODE(SEEDS)) |
         mode_if(settings->afl_sync, MODE(AFL_SYNC)) | mode_if(settings->follow, MODE(FOLLOW)) |
         mode_if(settings->native_libraries.count, MODE(NATIVE)) |
         mode_if(settings->explore.allocations_fail, MODE(FAILING_ALLOCATIONS)) |
         mode_if(settings->dictionaries.count, MODE(DICT)) |
         mode_if(settings->devices.count || settings->interrupts.count, MODE(FIRMWARE)) |
         mode_if(settings->property, MODE(PROPERTY)) |
         mode_if(settings->require_safe, MODE(REQUIRE_SAFE)) |
         mode_if(settings->min_coverage > 0, MODE(MIN_COVERAGE));
}

// The others are about one session, or about making the folder.
static bool lasts(const char *word) {
  static const char *const passing[] = {
      "--out",          "--reuse",       "--max-time", "--max-instructions", "--stop-on-finding",
      "--require-safe", "--quiet",       "--stats",    "--shards",           "--depth",
      "--queue",        "--min-coverage"};
  for (size_t i = 0; i < COUNT_OF(passing); i++)
    if (word_names(word, passing[i]))
      return false;
  return true;
}

string_vector options_lasting(const struct settings *settings) {
  string_vector words = {0};
  VECTOR_EACH (word, settings->given)
    if (lasts(*word))
      VECTOR_PUSH(words, *word);
  VECTOR_EACH (input, settings->operands)
    VECTOR_PUSH(words, *input);
  VECTOR_PUSH(words, "--");
  VECTOR_EACH (argument, settings->program_arguments)
    VECTOR_PUSH(words, *argument);
  return words;
}

// Reads the option at `**words`, and leaves `*words` at the last word that it used.
static const struct option *read_option(enum command command, char ***words, const char **value,
                                        struct error *error) {
  const char *word = strcmp(**words, "-h") == 0 ? "--help" : **words;
  const struct option *option = find(command, word, value);
  if (!option && command == COMMAND_TUNE)
    option = find(COMMAND_RUN, word, value);
  if (!option) {
    refuse_unknown(command, word, error);
    return NULL;
  }
  if (!*option->value && *value) {
    fail(error, "%s takes no value", option->name);
    return NULL;
  }
  if (!*option->value) {
    *value = "";
    return option;
  }
  if (!*value && (*words)[1])
    *value = *++*words;
  if (*value && (**value || option->type == OPTION_PASS_JOINED))
    return option;
  fail(error, "%s needs a value: %s %s", option->name, option->name, option->value);
  return NULL;
}

static bool parse_option(enum command command, char ***words, struct settings *settings,
                         struct error *error) {
  const char *value = NULL;
  const struct option *option = read_option(command, words, &value, error);
  if (!option)
    return false;
  bool for_run = command != COMMAND_TUNE || !option_is_offered(option, COMMAND_TUNE);
  if (for_run && strcmp(option->name, "--config") != 0)
    note_given(option, value, settings);
  return apply(option, value, settings, error);
}

static bool set_defaults(enum command command, struct settings *settings, struct error *error) {
  *settings = (struct settings){.command = command};
  settings->explore.solver.techniques = techniques_default();
  settings->explore.max_memory = machine_default_memory();
  for (const struct option *option = option_table; option->name; option++)
    if (option->initial && !apply(option, option->initial, settings, error))
      return false;
  return true;
}

bool options_add(enum command command, char **arguments, struct settings *settings,
                 struct error *error) {
  string_vector *words = &settings->operands;
  bool for_compiler = command == COMMAND_CC || command == COMMAND_CXX;
  bool has_program = command == COMMAND_RUN || command == COMMAND_DIFF || command == COMMAND_TUNE ||
                     command == COMMAND_SPLIT;
  settings->help = for_compiler && *arguments && strcmp(*arguments, "--help") == 0;
  for (bool ended = for_compiler || command == COMMAND_KLEE; *arguments; arguments++)
    if (ended || (*arguments)[0] != '-' || !(*arguments)[1]) {
      VECTOR_PUSH(*words, *arguments);
    } else if (strcmp(*arguments, "--") == 0) {
      ended = true;
      words = has_program ? &settings->program_arguments : words;
    } else if (!parse_option(command, &arguments, settings, error)) {
      return false;
    }
  return true;
}

// Most options override a configuration just by coming after it. These would add to it instead.
static bool is_overridden(const struct option *option, const struct settings *typed) {
  if (strcmp(option->name, "--search") == 0)
    return options_given(typed, "--search") || options_given(typed, "--preset");
  if (option->type == OPTION_ENABLE || option->type == OPTION_DISABLE)
    return options_given(typed, "--preset");
  return strcmp(option->name, "--passes") == 0 && options_given(typed, "--passes");
}

static bool apply_line(enum command command, char **words, const struct settings *typed,
                       struct settings *settings, struct error *error) {
  for (; *words; words++) {
    if (**words != '-')
      return fail(error, "'%s' is not an option; write them as in '--search dfs'", *words);
    char **start = words;
    const char *value = NULL;
    const struct option *option = read_option(COMMAND_RUN, &words, &value, error);
    if (!option)
      return false;
    if (strcmp(option->name, "--config") == 0 || strcmp(option->name, "--help") == 0)
      return fail(error, "%s cannot be in a configuration", option->name);
    if (!is_overridden(option, typed) && !parse_option(command, &start, settings, error))
      return false;
  }
  return true;
}

// `typed` is what the command line alone asks for.
static bool apply_configuration(enum command command, const struct settings *typed,
                                struct settings *settings, struct error *error) {
  word_file lines = {0};
  bool applied = word_file_read(typed->config, &settings->names, &lines, error);
  for (size_t i = 0; applied && i < lines.count; i++) {
    string_vector *words = &lines.at[i].words;
    retired_options_drop(words);
    words->at[words->count] = NULL;
    applied = apply_line(command, (char **)words->at, typed, settings, error) ||
              word_file_blame(lines.at[i].place, error);
  }
  word_file_free(&lines);
  return applied;
}

bool options_parse(enum command command, char **arguments, struct settings *settings,
                   struct error *error) {
  if (!set_defaults(command, settings, error) || !options_add(command, arguments, settings, error))
    return false;
  if (!settings->config || settings->help)
    return true;
  struct settings typed = *settings;
  bool parsed = set_defaults(command, settings, error) &&
                apply_configuration(command, &typed, settings, error) &&
                options_add(command, arguments, settings, error);
  settings_free(&typed);
  return parsed;
}

void settings_free(struct settings *settings) {
  for (const struct option *option = option_table; option->name; option++)
    if (option->type == OPTION_LIST)
      VECTOR_FREE(*(string_vector *)((char *)settings + option->field));
  VECTOR_FREE(settings->operands);
  VECTOR_FREE(settings->program_arguments);
  VECTOR_FREE(settings->given);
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
    if (!option_is_offered(option, command))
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
