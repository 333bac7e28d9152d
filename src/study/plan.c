// Reads a plan, and refuses before any cell runs what would make every cell fail.
#include "study/plan.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/options.h"
#include "command/quantity.h"
#include "command/suggestion.h"
#include "command/word_file.h"
#include "store/retired_options.h"

#include <string.h>

enum { MAX_INCLUDE_DEPTH = 8, MAX_CELLS = 1000000, MAX_LABELS = 10000 };

// The option of `tine run` that each axis sets.
static const char *const axis_options[AXIS_COUNT] = {[AXIS_TIME_LIMIT] = "--max-time",
                                                     [AXIS_SEARCHER] = "--search",
                                                     [AXIS_SOLVER] = "--solver",
                                                     [AXIS_PIPELINE] = "--passes"};

struct statement {
  struct plan *plan;
  const char *file, *place;
  string_vector values; // the words after the first
  enum axis axis;
  unsigned depth;
};

static bool read_file(struct plan *plan, const char *path, unsigned depth, struct error *error);

static bool add_label(struct plan *plan, enum axis axis, const char *label, struct error *error) {
  if (plan->grid.axes[axis].count == MAX_LABELS)
    return fail(error, "a study can have %d programs, and as many of each other kind", MAX_LABELS);
  VECTOR_EACH (other, plan->grid.axes[axis])
    if (*other == label)
      return fail(error, "'%s' is named twice", label);
  VECTOR_PUSH(plan->grid.axes[axis], label);
  return *label || fail(error, "a name cannot be empty");
}

static bool read_time(const char *text, double *seconds, struct error *error) {
  return (quantity_parse_time(text, seconds) && *seconds >= 0.001) ||
         fail(error, "'%s' is not a time of 1ms or more, such as 5s or 2min", text);
}

static bool check_label(enum axis axis, const char *label, struct error *error) {
  if (axis == AXIS_TIME_LIMIT)
    return read_time(label, &(double){0}, error);
  if (strcmp(label, PLAN_DEFAULT) == 0)
    return true;
  struct settings settings;
  char *words[] = {(char *)axis_options[axis], (char *)label, NULL};
  bool known = options_parse(COMMAND_RUN, words, &settings, error);
  settings_free(&settings);
  return known;
}

static bool read_axis(const struct statement *statement, struct error *error) {
  VECTOR_EACH (label, statement->values)
    if (!check_label(statement->axis, *label, error) ||
        !add_label(statement->plan, statement->axis, *label, error))
      return false;
  return true;
}

static bool read_title(const struct statement *statement, struct error *error) {
  (void)error;
  byte_vector title = {0};
  VECTOR_EACH (word, statement->values)
    text_append_format(&title, "%s%s", title.count ? " " : "", *word);
  statement->plan->grid.title = names_adopt(&statement->plan->names, text_take(&title));
  return true;
}

static bool read_measure(const struct statement *statement, struct error *error) {
  const char *what = statement->values.at[0];
  statement->plan->grid.to_completion = strcmp(what, "completion") == 0;
  return statement->plan->grid.to_completion || strcmp(what, "coverage") == 0 ||
         fail(error, "a study can measure 'coverage' or 'completion', not '%s'", what);
}

static bool read_repeats(const struct statement *statement, struct error *error) {
  uint64_t repeats = 0;
  if (!quantity_parse_count(statement->values.at[0], &repeats) || !repeats)
    return fail(error, "repeats takes a whole number from 1, not '%s'", statement->values.at[0]);
  statement->plan->grid.repeats = repeats;
  return true;
}

static bool read_test_time(const struct statement *statement, struct error *error) {
  return read_time(statement->values.at[0], &statement->plan->test_seconds, error);
}

static bool read_options(const struct statement *statement, struct error *error) {
  struct settings settings;
  string_vector words = {0};
  VECTOR_EACH (word, statement->values)
    VECTOR_PUSH(words, *word);
  retired_options_drop(&words);
  VECTOR_EACH (word, words)
    VECTOR_PUSH(statement->plan->options, *word);
  VECTOR_PUSH(words, NULL);
  // A configuration cannot be read yet, since the programs' directory may not be known.
  bool parsed = options_parse(COMMAND_RUN, (char **)words.at, &settings, error) || settings.config;
  bool alone = !settings.operands.count && !settings.program_arguments.count;
  settings_free(&settings);
  VECTOR_FREE(words);
  return parsed && (alone || fail(error, "inputs and arguments belong on a 'program' line"));
}

static bool read_directory(const struct statement *statement, struct error *error) {
  (void)error;
  statement->plan->directory =
      names_adopt(&statement->plan->names, file_beside(statement->file, statement->values.at[0]));
  return true;
}

static bool read_program(const struct statement *statement, struct error *error) {
  if (!add_label(statement->plan, AXIS_PROGRAM, statement->values.at[0], error))
    return false;
  struct plan_program program = {.place = statement->place};
  for (size_t i = 1; i < statement->values.count; i++)
    VECTOR_PUSH(program.words, statement->values.at[i]);
  retired_options_drop(&program.words);
  VECTOR_PUSH(statement->plan->programs, program);
  return true;
}

static bool read_native(const struct statement *statement, struct error *error) {
  struct plan *plan = statement->plan;
  if (!plan->programs.count || VECTOR_LAST(plan->programs).native)
    return fail(error, "each 'native' line must follow its own 'program' line");
  struct plan_program *program = &VECTOR_LAST(plan->programs);
  program->native = statement->values.at[0];
  for (size_t i = 1; i < statement->values.count; i++)
    VECTOR_PUSH(program->sources, statement->values.at[i]);
  return true;
}

static bool read_include(const struct statement *statement, struct error *error) {
  if (statement->depth == MAX_INCLUDE_DEPTH)
    return fail(error, "includes are nested too deeply; does a file include itself?");
  const char *path =
      names_adopt(&statement->plan->names, file_beside(statement->file, statement->values.at[0]));
  return read_file(statement->plan, path, statement->depth + 1, error);
}

static const struct keyword {
  const char *name, *values; // it takes any number of values if they have "..." in them
  size_t least;
  bool (*read)(const struct statement *, struct error *);
  enum axis axis;
} keywords[] = {
    {"title", "WORD...", 1, read_title, 0},
    {"measure", "coverage|completion", 1, read_measure, 0},
    {"pipelines", "LIST...", 1, read_axis, AXIS_PIPELINE},
    {"solvers", "NAME...", 1, read_axis, AXIS_SOLVER},
    {"searchers", "LIST...", 1, read_axis, AXIS_SEARCHER},
    {"time-limits", "TIME...", 1, read_axis, AXIS_TIME_LIMIT},
    {"repeats", "N", 1, read_repeats, 0},
    {"test-time", "TIME", 1, read_test_time, 0},
    {"options", "OPTION...", 1, read_options, 0},
    {"directory", "DIR", 1, read_directory, 0},
    {"program", "NAME INPUT... [OPTIONS] [-- ARGS]", 2, read_program, 0},
    {"native", "BINARY [SOURCE...]", 1, read_native, 0},
    {"include", "FILE", 1, read_include, 0},
};

static bool read_statement(const char *name, struct statement statement, struct error *error) {
  struct suggestion suggestion = {.typed = name};
  for (const struct keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords);
       keyword++) {
    suggestion_consider(&suggestion, keyword->name);
    if (strcmp(keyword->name, name) != 0)
      continue;
    if (statement.values.count < keyword->least ||
        (statement.values.count > keyword->least && !strstr(keyword->values, "...")))
      return fail(error, "write this as '%s %s'", name, keyword->values);
    statement.axis = keyword->axis;
    return keyword->read(&statement, error);
  }
  if (suggestion.best)
    return fail(error, "unknown keyword '%s'; did you mean '%s'?", name, suggestion.best);
  return fail(error, "unknown keyword '%s'", name);
}

static bool read_file(struct plan *plan, const char *path, unsigned depth, struct error *error) {
  word_file lines = {0};
  bool read = word_file_read(path, &plan->names, &lines, error);
  for (size_t i = 0; read && i < lines.count; i++) {
    const struct word_line *line = &lines.at[i];
    string_vector values = {.at = line->words.at + 1, .count = line->words.count - 1};
    struct statement statement = {plan, path, line->place, values, .depth = depth};
    read =
        read_statement(line->words.at[0], statement, error) || word_file_blame(line->place, error);
  }
  word_file_free(&lines);
  return read;
}

bool plan_read(const char *path, struct plan *plan, struct error *error) {
  *plan = (struct plan){.grid = {.title = file_base_name(path), .repeats = 1}};
  plan->directory = names_adopt(&plan->names, file_beside(path, "."));
  if (!read_file(plan, path, 0, error))
    return false;
  struct grid *grid = &plan->grid;
  if (!plan->programs.count || !grid->axes[AXIS_TIME_LIMIT].count)
    return fail(error, "%s has no '%s' line", path,
                plan->programs.count ? "time-limits" : "program");
  double cells = (double)grid->repeats;
  for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
    if (!grid->axes[axis].count)
      VECTOR_PUSH(grid->axes[axis], PLAN_DEFAULT);
    cells *= (double)grid->axes[axis].count;
  }
  byte_vector options = {0};
  word_file_append(&options, plan->options);
  grid->options = names_adopt(&plan->names, text_take(&options));
  return cells <= MAX_CELLS ||
         fail(error, "%s has %.0f cells, and a study can have %d", path, cells, MAX_CELLS);
}

static bool sets_option(const struct grid *grid, enum axis axis) {
  return grid->axes[axis].count > 1 || strcmp(grid->axes[axis].at[0], PLAN_DEFAULT) != 0;
}

static bool check_options(const struct grid *grid, const struct settings *settings,
                          struct error *error) {
  static const char *const reserved[] = {"--out", "--random-seed", "--help"};
  for (size_t i = 0; i < COUNT_OF(reserved); i++)
    if (options_given(settings, reserved[i]))
      return fail(error, "a plan cannot give %s to its runs", reserved[i]);
  for (enum axis axis = AXIS_TIME_LIMIT; axis < AXIS_COUNT; axis++)
    if (sets_option(grid, axis) && options_given(settings, axis_options[axis]))
      return fail(error, "%s is given as an option, and the plan's grid sets it too",
                  axis_options[axis]);
  return true;
}

static bool check_file(const char *path, struct error *error) {
  if (file_is_regular(path))
    return true;
  char *absolute = file_absolute(path);
  fail(error, "there is no file %s", absolute);
  free(absolute);
  return false;
}

static bool resolve(const struct plan *plan, struct plan_program *program, struct error *error) {
  struct settings *settings = &program->settings;
  string_vector words = {0};
  VECTOR_EACH (word, plan->options)
    VECTOR_PUSH(words, *word);
  VECTOR_EACH (word, program->words)
    VECTOR_PUSH(words, *word);
  VECTOR_PUSH(words, NULL);
  bool parsed = options_parse(COMMAND_RUN, (char **)words.at, settings, error);
  VECTOR_FREE(words);
  if (!parsed || !check_options(&plan->grid, settings, error))
    return false;
  if (!settings->operands.count)
    return fail(error, "the program has no input");
  VECTOR_EACH (input, settings->operands)
    if (!check_file(*input, error))
      return false;
  program->target = target_of(settings);
  if (plan->grid.to_completion)
    return true;
  program->target.native = program->native;
  VECTOR_EACH (source, program->sources)
    VECTOR_PUSH(program->target.sources, *source);
  if (program->native)
    return check_file(program->native, error);
  return inputs_are_sources(settings->operands) ||
         fail(error, "coverage needs C sources, or a 'native' line that names a --coverage build");
}

bool plan_resolve(struct plan *plan, struct error *error) {
  VECTOR_EACH (program, plan->programs)
    if (!resolve(plan, program, error))
      return word_file_blame(program->place, error);
  return true;
}

void plan_free(struct plan *plan) {
  VECTOR_EACH (program, plan->programs) {
    VECTOR_FREE(program->words);
    VECTOR_FREE(program->sources);
    settings_free(&program->settings);
    target_free(&program->target);
  }
  for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
    VECTOR_FREE(plan->grid.axes[axis]);
  VECTOR_FREE(plan->programs);
  VECTOR_FREE(plan->options);
  names_free(&plan->names);
}

struct experiment plan_experiment(struct plan *plan, size_t cell) {
  const struct grid *grid = &plan->grid;
  struct grid_point point = grid_point_of(grid, cell);
  struct experiment experiment = {.target = &plan->programs.at[point.on[AXIS_PROGRAM]].target,
                                  .seed = grid_repeat_of(grid, cell),
                                  .replays = !grid->to_completion};
  quantity_parse_time(grid_label(grid, point, AXIS_TIME_LIMIT), &experiment.seconds);
  for (enum axis axis = AXIS_SEARCHER; axis < AXIS_COUNT; axis++) {
    const char *label = grid_label(grid, point, axis);
    if (strcmp(label, PLAN_DEFAULT) != 0)
      VECTOR_PUSH(experiment.options,
                  names_adopt(&plan->names, xformat("%s=%s", axis_options[axis], label)));
  }
  return experiment;
}
