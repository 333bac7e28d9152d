// An issue's input as .asm and .obj files, with a script that loads them into lc3sim.
//
// Each of the instructor's files is written again with the input's values and without its comments.
// Variables that are anywhere else, in a private file or in the program, go together in values.asm.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/lc3/tokens.h"
#include "report/lc3/feedback.h"

#include <string.h>

struct case_writer {
  const struct feedback *feedback;
  const struct lc3_issue *issue;
  size_t number;
  byte_vector script;
  struct error *error;
};

static bool is_given_out(const struct lc3_task *task, const struct lc3_source *source) {
  return source != task->student && source->words.count && !lc3_source_is_private(source);
}

// The variable's first word in the student's memory, or NULL.
static const struct lc3_word *place_of(const struct lc3_task *task,
                                       const struct lc3_variable *variable) {
  VECTOR_EACH (place, variable->places)
    if (task->student_image->words[(*place)->address] == *place)
      return *place;
  return NULL;
}

static bool is_loose(const struct lc3_task *task, const struct lc3_variable *variable) {
  const struct lc3_word *place = place_of(task, variable);
  return place && !is_given_out(task, place->source);
}

static bool has_loose_variable(const struct lc3_task *task) {
  VECTOR_EACH (variable, task->variables)
    if (is_loose(task, variable))
      return true;
  return false;
}

// The simulator's memory starts as zeros, and the script sets the variables.
static bool is_left_out(const struct lc3_task *task, const struct lc3_word *word) {
  VECTOR_EACH (variable, task->variables) {
    const struct lc3_word *place = place_of(task, variable);
    if (place && (uint32_t)(word->address - place->address) < variable->count)
      return false;
  }
  return word->value;
}

bool cases_are_partial(const struct lc3_task *task) {
  VECTOR_EACH (input, task->inputs)
    VECTOR_EACH (word, (*input)->words)
      if (lc3_source_is_private(*input) && is_left_out(task, word))
        return true;
  return false;
}

void cases_list(const struct feedback *feedback, size_t number, string_vector *paths) {
  const struct lc3_task *task = feedback->task;
  for (size_t i = 0; i < task->inputs.count; i++)
    if (is_given_out(task, task->inputs.at[i]) && !task->inputs.at[i]->is_object)
      VECTOR_PUSH(*paths, xformat("issue%zu/input%zu.asm", number, i + 1));
  if (has_loose_variable(task))
    VECTOR_PUSH(*paths, xformat("issue%zu/values.asm", number));
  if (feedback->issues.at[number - 1].keys_read)
    VECTOR_PUSH(*paths, xformat("issue%zu/keys.txt", number));
  VECTOR_PUSH(*paths, xformat("issue%zu/replay.lcs", number));
}

// It frees the contents.
static bool save(const struct case_writer *writer, const char *name, byte_vector *contents) {
  char *path = xformat("%s/issue%zu/%s", writer->feedback->folder, writer->number, name);
  bool saved = file_write(path, contents->at, contents->count, writer->error);
  free(path);
  VECTOR_FREE(*contents);
  return saved;
}

// As lc3as writes them. A label that looks like a number would hide that address from the script.
static void append_symbols(byte_vector *text, const struct lc3_source *source,
                           const struct lc3_segment *segment) {
  enum { LONGEST_SYMBOL = 80 };
  text_append_format(text, "// Symbol table\n// Scope level 0:\n"
                           "//\tSymbol Name       Page Address\n"
                           "//\t----------------  ------------\n");
  for (uint32_t address = segment->origin; address < segment->origin + segment->word_count;
       address++) {
    const char *name = (const char *)(uintptr_t)map_get(&source->labels, address + 1), *rest = name;
    if (name && strlen(name) <= LONGEST_SYMBOL &&
        !token_number(token_next(&rest), &(struct lc3_number){0}))
      text_append_format(text, "//\t%-16s  %04X\n", name, address);
  }
}

static bool save_objects(struct case_writer *writer, const struct lc3_source *source,
                         const uint16_t *values, const char *stem) {
  bool saved = true;
  for (size_t i = 0; saved && i < source->segments.count; i++) {
    if (!source->segments.at[i].word_count)
      continue;
    char *part = i ? xformat("%s-%zu", stem, i + 1) : xstrdup(stem);
    char *name = xformat("%s.obj", part), *symbols = xformat("%s.sym", part);
    byte_vector bytes = {0}, table = {0};
    lc3_write_object(source, &source->segments.at[i], values, &bytes);
    saved = save(writer, name, &bytes);
    append_symbols(&table, source, &source->segments.at[i]);
    saved = saved && save(writer, symbols, &table);
    text_append_format(&writer->script, "file issue%zu/%s\n", writer->number, name);
    VECTOR_FREE(table);
    free(symbols);
    free(name);
    free(part);
  }
  return saved;
}

static void append_role(byte_vector *text, enum lc3_role role) {
  text_append_format(text, "%s\n",
                     role == LC3_READ_ONLY ? " ; TINE: READ_ONLY"
                     : role == LC3_BLANK   ? " ; TINE: UNINITIALIZED"
                                           : "");
}

static void append_values(const struct case_writer *writer, byte_vector *text,
                          const struct lc3_variable *variable, enum lc3_role role) {
  const struct lc3_task *task = writer->feedback->task;
  text_append_format(text, "; %s\n", variable->name);
  for (uint32_t i = 0; i < variable->count; i++) {
    text_append_format(text, "    .FILL x%04X",
                       lc3_input_word(task, writer->issue->input, variable, i));
    append_role(text, role);
  }
}

static void append_line(const struct case_writer *writer, byte_vector *text,
                        const struct lc3_source *source, const struct lc3_line *line,
                        uint16_t *values) {
  const struct lc3_task *task = writer->feedback->task;
  const struct lc3_word *first = line->word_count ? &source->words.at[line->first_word] : NULL;
  const char *rest = line->text;
  struct lc3_token label = token_next(&rest);
  VECTOR_EACH (variable, task->variables) {
    if (!first || place_of(task, variable) != first)
      continue;
    if (token_is_name(label))
      text_append_format(text, "%.*s\n", label.length, label.at);
    append_values(writer, text, variable, first->role);
    for (uint32_t i = 0; i < variable->count; i++)
      values[line->first_word + i] = lc3_input_word(task, writer->issue->input, variable, i);
    return;
  }
  if (label.kind == TOKEN_END)
    return;
  text_append(text, line->text,
              line->comment ? (size_t)(line->comment - 1 - line->text) : strlen(line->text));
  append_role(text, first ? first->role : LC3_DATA);
}

static bool save_input(struct case_writer *writer, const struct lc3_source *source, size_t number) {
  char *stem = xformat("input%zu", number), *name = xformat("%s.asm", stem);
  uint16_t *values = xcalloc(source->words.count, sizeof *values);
  for (size_t i = 0; i < source->words.count; i++)
    values[i] = source->words.at[i].value;
  byte_vector text = {0};
  VECTOR_EACH (remark, source->remarks)
    text_append_format(&text, "; %s\n", *remark);
  text_append_format(&text, "%s", source->is_entry ? "; TINE: ENTRY\n" : "");
  for (size_t i = 0; i < source->lines.count && !source->is_object; i++)
    append_line(writer, &text, source, &source->lines.at[i], values);
  bool saved = (source->is_object || save(writer, name, &text)) &&
               save_objects(writer, source, values, stem);
  VECTOR_FREE(text);
  free(values);
  free(name);
  free(stem);
  return saved;
}

static bool save_loose_values(struct case_writer *writer) {
  const struct lc3_task *task = writer->feedback->task;
  byte_vector text = {0};
  VECTOR_EACH (variable, task->variables) {
    if (!is_loose(task, variable))
      continue;
    const struct lc3_word *place = place_of(task, variable);
    text_append_format(&text, "    .ORIG x%04X\n", place->address);
    append_values(writer, &text, variable, place->role);
    text_append_format(&text, "    .END\n");
    for (uint32_t i = 0; i < variable->count; i++)
      text_append_format(&writer->script, "memory x%04X x%04X\n", place->address + i,
                         lc3_input_word(task, writer->issue->input, variable, i));
  }
  return !text.count || save(writer, "values.asm", &text);
}

static bool save_keys(const struct case_writer *writer) {
  const struct lc3_task *task = writer->feedback->task;
  if (!writer->issue->keys_read)
    return true;
  byte_vector keys = {0};
  text_append(&keys, writer->issue->input + lc3_input_offset(task, lc3_task_keys(task)),
              writer->issue->keys_read);
  return save(writer, "keys.txt", &keys);
}

// Tine goes on with zeros where a register is unset, so the script starts with those.
static bool save_case(struct case_writer *writer) {
  const struct lc3_task *task = writer->feedback->task;
  char *folder = xformat("%s/issue%zu", writer->feedback->folder, writer->number);
  bool saved = file_make_folder(folder, writer->error) &&
               save_objects(writer, task->student, NULL, "program");
  free(folder);
  for (size_t i = 0; saved && i < task->inputs.count; i++)
    saved =
        !is_given_out(task, task->inputs.at[i]) || save_input(writer, task->inputs.at[i], i + 1);
  saved = saved && save_loose_values(writer) && save_keys(writer);
  for (unsigned i = 0; i < LC3_REGISTERS; i++)
    text_append_format(&writer->script, "register R%u x0000\n", i);
  text_append_format(&writer->script, "register CC ZERO\nregister PC x%04X\nbreak set x%04X\n",
                     task->student_image->entry, writer->issue->word->address);
  saved = saved && save(writer, "replay.lcs", &writer->script);
  VECTOR_FREE(writer->script);
  return saved;
}

bool cases_write(const struct feedback *feedback, struct error *error) {
  for (size_t i = 0; i < feedback->issues.count; i++)
    if (!save_case(&(struct case_writer){feedback, &feedback->issues.at[i], i + 1, {0}, error}))
      return false;
  return true;
}

void cases_remove(const char *run_folder) {
  bool exists = true;
  for (size_t number = 1; exists; number++) {
    char *folder = xformat("%s/issue%zu", run_folder, number);
    exists = file_exists(folder);
    if (exists)
      file_remove_tree(folder);
    free(folder);
  }
}
