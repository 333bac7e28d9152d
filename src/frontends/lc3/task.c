#include "frontends/lc3/task.h"

#include "frontends/lc3/machine.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { USUAL_STEPS = 200000, USUAL_OUTPUT = 4096, USUAL_KEYS = 4, MOST_KEYS = 1024 };

void lc3_task_init(struct lc3_task *task) {
  *task = (struct lc3_task){
      .max_steps = USUAL_STEPS, .max_output = USUAL_OUTPUT, .max_keys = USUAL_KEYS};
  for (enum lc3_kind kind = 0; kind < LC3_KIND_COUNT; kind++) {
    const struct lc3_kind_row *row = lc3_kind_row(kind);
    VECTOR_PUSH(task->rules, (struct lc3_rule){row->name, row->level, row->title, row->hint});
  }
  VECTOR_PUSH(task->checks, (struct lc3_check){LC3_WRONG_OUTPUT, 0, 0, LC3_WRONG_OUTPUT, true});
}

void lc3_task_free(struct lc3_task *task) {
  VECTOR_EACH (input, task->inputs)
    lc3_source_free(*input);
  VECTOR_EACH (variable, task->variables)
    VECTOR_FREE(variable->places);
  lc3_source_free(task->student);
  lc3_source_free(task->gold);
  free(task->student_image);
  free(task->gold_image);
  VECTOR_FREE(task->inputs);
  VECTOR_FREE(task->variables);
  VECTOR_FREE(task->comparisons);
  VECTOR_FREE(task->rules);
  VECTOR_FREE(task->checks);
  names_free(&task->names);
}

struct lc3_rule *lc3_task_rule(const struct lc3_task *task, const char *name) {
  if (strcmp(name, "WARN_DUPLICATE_COLOR") == 0) // what KLC3 itself takes, unlike its manual
    return &task->rules.at[LC3_SHARED_CODE];
  for (size_t i = 0; *name && i < task->rules.count; i++)
    if (strcmp(task->rules.at[i].name, name) == 0 ||
        (i < LC3_KIND_COUNT && strcmp(lc3_kind_row(i)->klc3_name, name) == 0))
      return &task->rules.at[i];
  return NULL;
}

bool lc3_rule_set_level(struct lc3_task *task, struct lc3_rule *rule, const char *level,
                        struct error *error) {
  enum lc3_level wanted = LC3_NONE;
  while (wanted <= LC3_ERROR && strcasecmp(lc3_level_name(wanted), level) != 0)
    wanted++;
  if (wanted > LC3_ERROR)
    return fail(error, "'%.40s' is not a level: error, warning or none", level);
  size_t index = (size_t)(rule - task->rules.at);
  if (index < LC3_KIND_COUNT && lc3_kind_row(index)->is_fatal && wanted != LC3_ERROR)
    return fail(error, "%s must stay an error, since the program cannot go on after it",
                rule->name);
  rule->level = wanted;
  return true;
}

char *lc3_variable_layout(const struct lc3_variable *variable) {
  const char *type = variable->shape == SHAPE_WORDS ? "i2" : "c1";
  return variable->is_array ? xformat("@0:%sx%u", type, variable->count) : xformat("@0:%s", type);
}

const struct lc3_variable *lc3_task_keys(const struct lc3_task *task) {
  VECTOR_EACH (variable, task->variables)
    if (variable->shape == SHAPE_KEYS)
      return variable;
  return NULL;
}

bool lc3_task_check_limits(const struct lc3_task *task, struct error *error) {
  if (!task->max_steps || task->max_steps > LC3_MOST_STEPS)
    return fail(error, "the limit on steps must be from 1 to %d", LC3_MOST_STEPS);
  if (!task->max_output || task->max_output > LC3_MOST_OUTPUT)
    return fail(error, "the limit on output must be from 1 to %d", LC3_MOST_OUTPUT);
  return (task->max_keys && task->max_keys <= MOST_KEYS) ||
         fail(error, "the limit on keys must be from 1 to %d", MOST_KEYS);
}

static bool has_code(const struct lc3_source *source, const struct lc3_segment *segment) {
  for (uint32_t i = 0; i < segment->word_count; i++)
    if (source->words.at[segment->first_word + i].role >= LC3_CODE)
      return true;
  return false;
}

// A student may keep sample input in a segment of its own, and the real input replaces that.
static bool place(struct lc3_image *image, const struct lc3_source *source, bool is_program,
                  struct error *error) {
  VECTOR_EACH (segment, source->segments) {
    bool gives_way = is_program && !has_code(source, segment);
    for (uint32_t i = 0; i < segment->word_count; i++) {
      const struct lc3_word *word = &source->words.at[segment->first_word + i];
      const struct lc3_word *other = image->words[word->address];
      if (word->address >= DEVICE_PAGE)
        return lc3_fail_at(source, word->line, error, "x%04X is among the devices' registers",
                           word->address);
      if (other && !(gives_way && other->source != source))
        return lc3_fail_at(source, word->line, error, "x%04X is already filled by %s:%u",
                           word->address, other->source->path, other->line);
      image->words[word->address] = other ? other : word;
    }
  }
  return true;
}

static bool place_inputs(const struct lc3_task *task, struct lc3_image *image,
                         struct error *error) {
  VECTOR_EACH (input, task->inputs)
    if (!place(image, *input, false, error))
      return false;
  return true;
}

static bool make_image(const struct lc3_task *task, const struct lc3_source *program,
                       struct lc3_image **made, struct error *error) {
  struct lc3_image *image = *made = xcalloc(1, sizeof *image);
  if (!program->words.count)
    return lc3_fail_at(program, (uint32_t)max_u64(program->lines.count, 1), error,
                       "there is no program; it goes between .ORIG and .END");
  if (!place_inputs(task, image, error) || !place(image, program, true, error))
    return false;
  const struct lc3_source *first = program;
  VECTOR_EACH (input, task->inputs)
    first = (*input)->is_entry ? *input : first;
  const struct lc3_word *entry = first->words.at;
  VECTOR_EACH (segment, first->segments)
    if (has_code(first, segment)) {
      entry = &first->words.at[segment->first_word];
      break;
    }
  image->entry = entry->address;
  size_t instructions = 0;
  for (uint32_t address = 0; address < LC3_WORDS; address++)
    instructions += image_code(image, address) != NULL;
  return instructions <= LC3_MOST_INSTRUCTIONS ||
         fail(error, "%s has %zu instructions, and the most is %d", program->path, instructions,
              LC3_MOST_INSTRUCTIONS);
}

static bool load_gold(struct lc3_task *task, const char *path, struct error *error) {
  struct error cause;
  task->gold = lc3_source_load(path, &cause);
  if (task->gold && lc3_annotate(task, task->gold, true, &cause) &&
      make_image(task, task->gold, &task->gold_image, &cause))
    return true;
  size_t length = strlen(path);
  if (strncmp(cause.message, path, length) != 0 || cause.message[length] != ':')
    return fail(error, "%s", cause.message);
  const char *line = cause.message + length + 1;
  return fail(error,
              "%s:%.*s: the gold program cannot be loaded; to see why, run it as the student's",
              path, (int)strspn(line, "0123456789"), line);
}

bool lc3_task_load(struct lc3_task *task, const string_vector *inputs, const char *gold,
                   struct error *error) {
  VECTOR_EACH (path, *inputs) {
    struct lc3_source *source = lc3_source_load(*path, error);
    if (!source)
      return false;
    VECTOR_PUSH(task->inputs, source);
    if (!lc3_annotate(task, source, true, error))
      return false;
  }
  struct lc3_image *image = xcalloc(1, sizeof *image);
  bool fits = place_inputs(task, image, error);
  free(image);
  return fits && (!gold || load_gold(task, gold, error));
}

static bool may_read_keys(const struct lc3_image *image) {
  for (uint32_t address = 0; image && address < LC3_WORDS; address++) {
    const struct lc3_word *word = image->words[address];
    uint16_t trap = word && word->role >= LC3_CODE ? word->value ^ LC3_TRAP << 12 : 0;
    if (trap == LC3_GETC || trap == LC3_IN ||
        (word && word->value >= DEVICE_KBSR && word->value <= DEVICE_KBDR))
      return true;
  }
  return false;
}

// An input that only the gold program got would make a right submission look wrong.
static bool check_inputs_bound(const struct lc3_task *task, struct error *error) {
  VECTOR_EACH (variable, task->variables) {
    const struct lc3_word *place = variable->places.count == 1 ? variable->places.at[0] : NULL;
    if (!place || place->source != task->gold || task->gold_image->words[place->address] != place)
      continue;
    char count[16] = "";
    if (variable->is_array)
      snprintf(count, sizeof count, "[%u]", variable->count);
    return fail(error,
                "%s does not say where it keeps the input %.60s; end that line with "
                "'; TINE: SYMBOLIC as %.60s%s', or have the assignment declare it in an input file",
                task->student->path, variable->name, variable->name, count);
  }
  return true;
}

bool lc3_task_submit(struct lc3_task *task, const char *path, bool is_trusted,
                     struct error *error) {
  task->student = lc3_source_load(path, error);
  return task->student && lc3_annotate(task, task->student, is_trusted, error) &&
         make_image(task, task->student, &task->student_image, error) &&
         check_inputs_bound(task, error);
}

void lc3_task_add_keys(struct lc3_task *task) {
  if (!lc3_task_keys(task) &&
      (may_read_keys(task->student_image) || may_read_keys(task->gold_image)))
    VECTOR_PUSH(task->variables,
                (struct lc3_variable){"keyboard", SHAPE_KEYS, (uint32_t)task->max_keys, true, {0}});
}
