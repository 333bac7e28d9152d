// Annotations: comments that start with "KLC3:" or "TINE:", and declare inputs, checks and rules.
#include "base/text.h"
#include "frontends/lc3/markers.h"
#include "frontends/lc3/task.h"
#include "frontends/lc3/tokens.h"

#include <string.h>

struct reader {
  struct lc3_task *task;
  struct lc3_source *source;
  const struct lc3_line *line;
  struct lc3_token token; // the next
  const char *rest;       // what follows it
  enum lc3_role usual_role, role;
  struct error cause;
};

static struct lc3_token take(struct reader *reader) {
  struct lc3_token token = reader->token;
  reader->token = token_next(&reader->rest);
  return token;
}

static bool accept(struct reader *reader, const char *word) {
  bool is_there = token_is(reader->token, word);
  if (is_there)
    take(reader);
  return is_there;
}

static void skip_line(struct reader *reader) {
  reader->rest = "";
  take(reader);
}

static bool want(struct reader *reader, const char *what) {
  if (reader->token.kind == TOKEN_END)
    return fail(&reader->cause, "the annotation ends where %s is needed", what);
  return fail(&reader->cause, "the annotation has '%.*s' where %s is needed",
              TOKEN_TEXT(reader->token), what);
}

static bool read_word(struct reader *reader, const char *what, const char **word) {
  *word = names_intern_span(&reader->task->names, reader->token.at, (size_t)reader->token.length);
  return reader->token.kind == TOKEN_WORD ? take(reader).length : want(reader, what);
}

static bool read_number(struct reader *reader, int32_t least, int32_t most, int32_t *value) {
  struct lc3_number number;
  if (!token_number(reader->token, &number))
    return want(reader, "a number");
  *value = number.value;
  struct lc3_token token = take(reader);
  return (*value >= least && *value <= most) ||
         fail(&reader->cause, "%.*s is out of range; it must be from %d to %d", TOKEN_TEXT(token),
              least, most);
}

static bool read_text(struct reader *reader, const char **text) {
  if (reader->token.kind != TOKEN_STRING)
    return want(reader, "text in double quotes");
  byte_vector characters = {0};
  token_unquote(take(reader), &characters);
  *text = names_adopt(&reader->task->names, text_take(&characters));
  return true;
}

static struct lc3_variable *find_variable(const struct lc3_task *task, const char *name) {
  VECTOR_EACH (variable, task->variables)
    if (variable->name == name)
      return variable;
  return NULL;
}

// NULL unless the line has data.
static struct lc3_word *data_of(const struct reader *reader) {
  const struct lc3_line *line = reader->line;
  struct lc3_word *first = line->word_count ? &reader->source->words.at[line->first_word] : NULL;
  return first && first->role < LC3_CODE ? first : NULL;
}

static bool need_data(struct reader *reader) {
  return data_of(reader) ||
         fail(&reader->cause, "this annotation belongs on a line with .FILL, .BLKW or .STRINGZ");
}

// NAME or NAME[COUNT].
static bool read_declaration(struct reader *reader, struct lc3_variable *variable) {
  int32_t count = 1;
  if (!read_word(reader, "a name", &variable->name))
    return false;
  variable->is_array = accept(reader, "[");
  if (variable->is_array && !(read_number(reader, 1, LC3_MOST_INPUT_WORDS, &count) &&
                              (accept(reader, "]") || want(reader, "']'"))))
    return false;
  variable->count = (uint32_t)count;
  return true;
}

static bool add_variable(struct reader *reader, struct lc3_variable variable) {
  uint32_t words = variable.count;
  VECTOR_EACH (other, reader->task->variables)
    words += other->count;
  if (find_variable(reader->task, variable.name))
    return fail(&reader->cause, "there is already an input called %.60s", variable.name);
  if (words > LC3_MOST_INPUT_WORDS)
    return fail(&reader->cause, "the inputs have over %d words in all", LC3_MOST_INPUT_WORDS);
  VECTOR_PUSH(reader->task->variables, variable);
  return true;
}

static bool declare(struct reader *reader) {
  struct lc3_variable variable = {0};
  if (!need_data(reader) || !read_declaration(reader, &variable))
    return false;
  if (variable.count != reader->line->word_count)
    return fail(&reader->cause, "this line has %u words, so write %.60s[%u]",
                reader->line->word_count, variable.name, reader->line->word_count);
  if (!add_variable(reader, variable))
    return false;
  VECTOR_PUSH(VECTOR_LAST(reader->task->variables).places, data_of(reader));
  return true;
}

static bool declare_keys(struct reader *reader) {
  struct lc3_variable variable = {.shape = SHAPE_KEYS};
  if (lc3_task_keys(reader->task))
    return fail(&reader->cause, "the keyboard is already declared");
  return (accept(reader, "as") || want(reader, "'as'")) && read_declaration(reader, &variable) &&
         add_variable(reader, variable);
}

static bool read_variable(struct reader *reader, struct lc3_variable **variable) {
  const char *name;
  if (!read_word(reader, "an input's name", &name))
    return false;
  *variable = find_variable(reader->task, name);
  return *variable || fail(&reader->cause, "no input called %.60s has been declared", name);
}

static bool read_shape(struct reader *reader, struct lc3_variable *variable) {
  if (variable->shape != SHAPE_WORDS)
    return fail(&reader->cause, "%.60s is already text", variable->name);
  variable->shape = accept(reader, "fixed-length-string") ? SHAPE_FIXED_STRING
                    : accept(reader, "var-length-string") ? SHAPE_STRING
                                                          : SHAPE_WORDS;
  return variable->shape != SHAPE_WORDS || want(reader, "fixed-length-string or var-length-string");
}

static bool read_comparison(struct reader *reader, const struct lc3_variable *variable) {
  static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
  struct lc3_task *task = reader->task;
  int32_t index = 0, value = 0;
  if (accept(reader, "[")) {
    if (!read_number(reader, 0, (int32_t)variable->count - 1, &index) ||
        !(accept(reader, "]") || want(reader, "']'")))
      return false;
  } else if (variable->count > 1) {
    return want(reader, "an index in brackets");
  }
  enum lc3_relation relation = 0;
  while (relation < COUNT_OF(relations) && !accept(reader, relations[relation]))
    relation++;
  if (relation == COUNT_OF(relations))
    return want(reader, "==, !=, <, <=, > or >=");
  if (!read_number(reader, INT16_MIN, UINT16_MAX, &value))
    return false;
  if (task->comparisons.count == LC3_MOST_COMPARISONS)
    return fail(&reader->cause, "the constraints have over %d comparisons", LC3_MOST_COMPARISONS);
  VECTOR_PUSH(task->comparisons, (struct lc3_comparison){(uint32_t)(variable - task->variables.at),
                                                         (uint32_t)index, relation, (uint16_t)value,
                                                         accept(reader, "&")   ? JOIN_AND
                                                         : accept(reader, "|") ? JOIN_OR
                                                                               : JOIN_END});
  return true;
}

static bool read_symbolic(struct reader *reader) {
  struct lc3_variable *variable = NULL;
  if (accept(reader, "as"))
    return declare(reader);
  if (!read_variable(reader, &variable))
    return false;
  if (accept(reader, "is"))
    return read_shape(reader, variable);
  while (read_comparison(reader, variable)) {
    if (VECTOR_LAST(reader->task->comparisons).join == JOIN_END)
      return true;
    if (!read_variable(reader, &variable))
      return false;
  }
  return false;
}

static bool read_rule(struct reader *reader, struct lc3_rule **rule) {
  const char *name;
  if (!read_word(reader, "an issue's name", &name))
    return false;
  *rule = lc3_task_rule(reader->task, name);
  return *rule || fail(&reader->cause, "there is no issue called %.60s", name);
}

static bool define_issue(struct reader *reader) {
  struct lc3_task *task = reader->task;
  struct lc3_rule rule = {0};
  const char *level;
  if (!read_word(reader, "a level", &level) || !read_word(reader, "a name", &rule.name) ||
      !read_text(reader, &rule.title) ||
      (reader->token.kind != TOKEN_END && !read_text(reader, &rule.hint)))
    return false;
  if (lc3_task_rule(task, rule.name))
    return fail(&reader->cause, "there is already an issue called %.60s", rule.name);
  if (task->rules.count == LC3_KIND_COUNT + LC3_MOST_RULES)
    return fail(&reader->cause, "at most %d issues can be defined", LC3_MOST_RULES);
  VECTOR_PUSH(task->rules, rule);
  return lc3_rule_set_level(task, &VECTOR_LAST(task->rules), level, &reader->cause);
}

// Tine follows a symbolic jump, counts no queries, and refuses a file that does not assemble.
static bool is_klc3_only(struct lc3_token name) {
  return token_is(name, "ERR_SYMBOLIC_PC") || token_is(name, "ERR_STATE_REACH_QUERY_LIMIT") ||
         token_is(name, "ERR_COMPILE") || token_is(name, "WARN_COMPILE");
}

static bool read_issue(struct reader *reader) {
  struct lc3_rule *rule = NULL;
  const char *level;
  if (accept(reader, "DEFINE"))
    return define_issue(reader);
  const char *ahead = reader->rest;
  if (is_klc3_only(token_next(&ahead))) {
    skip_line(reader);
    return true;
  }
  if (accept(reader, "SET_LEVEL"))
    return read_rule(reader, &rule) && read_word(reader, "a level", &level) &&
           lc3_rule_set_level(reader->task, rule, level, &reader->cause);
  if (accept(reader, "SET_DESCRIPTION"))
    return read_rule(reader, &rule) && read_text(reader, &rule->title);
  if (accept(reader, "SET_HINT"))
    return read_rule(reader, &rule) && read_text(reader, &rule->hint);
  return want(reader, "DEFINE, SET_LEVEL, SET_DESCRIPTION or SET_HINT");
}

static bool read_bound(struct reader *reader, enum lc3_kind kind, uint16_t *bound) {
  int32_t value = token_register(reader->token);
  if (kind == LC3_WRONG_MEMORY ? !read_number(reader, 0, UINT16_MAX, &value)
      : value < 0              ? !want(reader, "OUTPUT, MEMORY, LAST_INST or a register")
                               : !take(reader).length)
    return false;
  *bound = (uint16_t)value;
  return true;
}

static bool read_range(struct reader *reader, struct lc3_check *check) {
  if (!read_bound(reader, check->kind, &check->first))
    return false;
  check->last = check->first;
  return (!accept(reader, "to") || read_bound(reader, check->kind, &check->last)) &&
         (check->first <= check->last || fail(&reader->cause, "the range ends before it starts"));
}

static bool read_check(struct reader *reader) {
  struct lc3_task *task = reader->task;
  struct lc3_check check = {.kind = accept(reader, "OUTPUT")      ? LC3_WRONG_OUTPUT
                                    : accept(reader, "LAST_INST") ? LC3_WRONG_HALT
                                    : accept(reader, "MEMORY")    ? LC3_WRONG_MEMORY
                                                                  : LC3_WRONG_REGISTERS};
  struct lc3_rule *rule = &task->rules.at[check.kind];
  bool has_range = check.kind == LC3_WRONG_MEMORY || check.kind == LC3_WRONG_REGISTERS;
  if ((has_range && !read_range(reader, &check)) ||
      (accept(reader, "for") && !read_rule(reader, &rule)))
    return false;
  check.rule = (uint32_t)(rule - task->rules.at);
  check.shows_expected = !accept(reader, "NOT_DUMP_GOLD") && accept(reader, "DUMP_GOLD");
  if (check.kind == LC3_WRONG_OUTPUT) { // it replaces the usual one, which may show too much
    task->checks.at[0] = check;
    return true;
  }
  if (task->checks.count == LC3_MOST_CHECKS)
    return fail(&reader->cause, "an assignment has at most %d checks", LC3_MOST_CHECKS);
  VECTOR_PUSH(task->checks, check);
  return true;
}

static bool accept_role(struct reader *reader, enum lc3_role *role) {
  bool is_blank = accept(reader, "UNINITIALIZED") || accept(reader, "UNINITIALISED");
  if (!is_blank && !accept(reader, "READ_ONLY"))
    return false;
  *role = is_blank ? LC3_BLANK : LC3_READ_ONLY;
  return true;
}

static bool read_command(struct reader *reader) {
  struct lc3_source *source = reader->source;
  const char *name;
  if (token_is(reader->token, "COMMENT")) {
    VECTOR_PUSH(source->remarks, reader->rest + strspn(reader->rest, " \t"));
    skip_line(reader);
    return true;
  }
  // Any file may hold inputs, and every HALT keeps the registers.
  if (accept(reader, "INPUT_FILE") || accept(reader, "INSTANT_HALT"))
    return true;
  if (accept(reader, "ENTRY")) {
    source->is_entry = true;
    return source->words.count || fail(&reader->cause, "this file has no code to start at");
  }
  if (accept(reader, "SET_DATA_DEFAULT_FLAG"))
    return accept_role(reader, &reader->usual_role) || want(reader, "READ_ONLY or UNINITIALIZED");
  if (accept_role(reader, &reader->role))
    return need_data(reader);
  if (accept(reader, "INPUT"))
    return need_data(reader) && read_word(reader, "a name", &name);
  return accept(reader, "SYMBOLIC")   ? read_symbolic(reader)
         : accept(reader, "KEYBOARD") ? declare_keys(reader)
         : accept(reader, "ISSUE")    ? read_issue(reader)
         : accept(reader, "CHECK")    ? read_check(reader)
                                      : want(reader, "a command, such as SYMBOLIC or CHECK");
}

static bool start_annotation(struct reader *reader, const char *comment) {
  reader->rest = comment ? lc3_after_marker(comment) : NULL;
  if (reader->rest)
    take(reader);
  return reader->rest;
}

// A semicolon ends an annotation, and what follows is a comment that may be another.
static bool read_annotations(struct reader *reader) {
  const char *comment = reader->line->comment;
  // The assembler has read what comes before the comment, unless the line is after an .END.
  const char *unread = reader->line->word_count ? (comment ? comment - 1 : "") : reader->line->text;
  while (start_annotation(reader, comment)) {
    while (reader->token.kind != TOKEN_END)
      if (!read_command(reader))
        return false;
    unread = comment = reader->rest;
  }
  return lc3_check_unmarked(unread, &reader->cause);
}

// All that a submission can say is where it keeps an input that the gold program declares.
static void bind_input(struct reader *reader) {
  struct lc3_variable wanted = {0};
  accept_role(reader, &(enum lc3_role){0});
  if (!accept(reader, "SYMBOLIC") || !accept(reader, "as") || !read_declaration(reader, &wanted))
    return;
  struct lc3_variable *variable = find_variable(reader->task, wanted.name);
  if (variable && data_of(reader) && variable->count == reader->line->word_count &&
      variable->places.count == 1 && variable->places.at[0]->source == reader->task->gold)
    VECTOR_PUSH(variable->places, data_of(reader));
}

bool lc3_annotate(struct lc3_task *task, struct lc3_source *source, bool is_trusted,
                  struct error *error) {
  struct reader reader = {.task = task, .source = source, .usual_role = LC3_DATA};
  VECTOR_EACH (line, source->lines) {
    reader.line = line;
    reader.role = reader.usual_role;
    if (!is_trusted && start_annotation(&reader, line->comment))
      bind_input(&reader);
    if (is_trusted && !read_annotations(&reader))
      return lc3_fail_at(source, (uint32_t)(line - source->lines.at) + 1, error, "%s",
                         reader.cause.message);
    struct lc3_word *data = data_of(&reader);
    for (uint32_t i = 0; data && i < line->word_count; i++)
      data[i].role = reader.role;
  }
  return true;
}
