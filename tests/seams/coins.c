// A whole front end, for a language with one statement on each line:
//
//   toss NAME   takes an input, which is heads or tails
//   forbid N    is a finding if exactly N tosses so far were heads
//   audit       calls the builtin of the feature in travels.c
#include "base/system/file.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "frontends/table.h"
#include "ir/builder/operations.h"
#include "session/session.h"

#include <string.h>

enum { LEAST_HEADS = 128 };
enum { FORBIDDEN_COUNT = 70 }; // so far down that no set of 64 bits could hold it

static const struct kind_row kinds[] = {
    [0 ... FORBIDDEN_COUNT - 1] = {"spare", false, SEVERITY_LOW, "Spare", "It never happens.", 0},
    {"forbidden-count", false, SEVERITY_MEDIUM, "Forbidden count", "Too many heads.", 0}};
REGISTER_FINDING_KINDS(coin_kinds, kinds, .frontend = "coins");

static bool builtin_forbid(struct exec *exec) {
  return fault_if(exec, finding_kind_of(&coin_kinds, FORBIDDEN_COUNT),
                  value_term(exec->terms, exec_argument(exec, 0), 1), "that many heads");
}

static const struct builtin builtins[] = {BUILTIN(forbid), {0}};

static void lower_toss(struct emitter *emitter, const char *name, operand heads) {
  operand coin = emit_global(emitter, "", 1, NULL);
  emit_builtin(
      emitter, "make_symbolic", 0,
      ARGUMENTS({coin, 64}, {emit_number(emitter, 1), 64}, {emit_text(emitter, name), 64}));
  label end = emit_unless(emitter, OP_BRANCH_ULT, 8, emit_load(emitter, 8, coin, 0), LEAST_HEADS);
  emit_into(emitter, OP_ADD, 32, heads, heads, emit_number(emitter, 1));
  emit_place(emitter, end);
}

static bool lower_line(struct emitter *emitter, char *line, operand heads) {
  const char *word = strsep(&line, " ");
  if (line && strcmp(word, "toss") == 0)
    lower_toss(emitter, line, heads);
  else if (line && strcmp(word, "forbid") == 0)
    emit_builtin(emitter, "forbid", 0,
                 ARGUMENTS({emit_with(emitter, OP_EQ, 32, heads, strtoul(line, NULL, 10)), 1}));
  else if (strcmp(word, "audit") == 0)
    emit_builtin(emitter, "audit", 0, NULL, 0);
  else
    return false;
  return true;
}

static bool lower(struct program *program, const char *path, char *text, struct error *error) {
  struct emitter emitter = {.program = program};
  program->pointer_bytes = 8;
  program->start = emit_begin(&emitter, "main", ARGUMENTS({0, 32}, {0, 64}, {0, 64}), 0);
  VECTOR_LAST(program->functions).in_runtime = false;
  operand heads = emit_register(&emitter);
  struct location location = {names_intern(&program->names, path), "", "main", .line = 0};
  bool is_valid = true;
  while (is_valid && text && *text) {
    location.line++;
    emitter.location = (uint32_t)program->locations.count;
    VECTOR_PUSH(program->locations, location);
    is_valid = lower_line(&emitter, strsep(&text, "\n"), heads);
  }
  emit_builtin(&emitter, "exit", 0, ARGUMENTS({heads, 32}));
  emit_return(&emitter, 0);
  emit_end(&emitter);
  emitter_free(&emitter);
  return is_valid || fail(error, "%s:%u: this is no statement", path, location.line);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type of the operation
static struct program *load(struct session *session, struct terms *terms, byte_vector *copy,
                            struct error *error) {
  const char *path = session->settings->operands.at[0];
  struct program *program = program_new(terms);
  byte_vector text = {0};
  (void)copy;
  bool is_loaded = file_read(path, &text, error);
  VECTOR_PUSH(text, 0);
  is_loaded = is_loaded && lower(program, path, (char *)text.at, error);
  VECTOR_FREE(text);
  if (is_loaded)
    return program;
  program_free(program);
  return NULL;
}

static bool recognises(string_vector inputs) { return file_has_suffix(inputs.at[0], ".coins"); }

static char *show_value(const struct input_record *input, size_t max_items) {
  (void)max_items;
  return xstrdup(input->bytes.at[0] >= LEAST_HEADS ? "heads" : "tails");
}

const struct frontend coins_frontend = {.name = "coins",
                                        .builtins = builtins,
                                        .recognises = recognises,
                                        .load = load,
                                        .show_value = show_value};
