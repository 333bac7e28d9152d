// An assignment: its inputs, what is compared, its rules, and the programs to run on it.
#pragma once
#include "frontends/lc3/kinds.h"
#include "frontends/lc3/source.h"

enum {
  LC3_MOST_INPUT_WORDS = 4096,
  LC3_MOST_COMPARISONS = 16384,
  LC3_MOST_CHECKS = 64,
  LC3_MOST_RULES = 256,
  LC3_MOST_INSTRUCTIONS = 16384, // in one program
  LC3_MOST_STEPS = 100000000,
  LC3_MOST_OUTPUT = 1 << 20,
};

enum lc3_shape { SHAPE_WORDS, SHAPE_FIXED_STRING, SHAPE_STRING, SHAPE_KEYS };

struct lc3_variable {
  const char *name;
  enum lc3_shape shape;
  uint32_t count;
  bool is_array;
  VECTOR(const struct lc3_word *) places; // its first word, in each file that declares it
};

// Of an input's words, how many bytes each takes in a test.
static inline unsigned lc3_variable_grain(const struct lc3_variable *variable) {
  return variable->shape == SHAPE_WORDS ? 2 : 1;
}

// As in struct input_record, for the caller to free.
char *lc3_variable_layout(const struct lc3_variable *variable);

enum lc3_relation { IS_EQUAL, IS_UNEQUAL, IS_LESS, IS_AT_MOST, IS_GREATER, IS_AT_LEAST };

// A constraint is a run of these, of which the last has JOIN_END. Words are signed.
struct lc3_comparison {
  uint32_t variable, index;
  enum lc3_relation relation;
  uint16_t value;
  enum { JOIN_AND, JOIN_OR, JOIN_END } join; // with the next; "and" binds tighter
};

struct lc3_rule {
  const char *name;
  enum lc3_level level;
  const char *title, *hint;
};

// Something that must be the same in both programs when they halt.
struct lc3_check {
  enum lc3_kind kind;   // LC3_WRONG_OUTPUT, LC3_WRONG_REGISTERS, LC3_WRONG_MEMORY or LC3_WRONG_HALT
  uint16_t first, last; // registers or addresses
  uint32_t rule;
  bool shows_expected;
};

// A program's memory as it starts.
struct lc3_image {
  const struct lc3_word *words[LC3_WORDS]; // NULL where no file puts one
  uint16_t entry;
};

struct lc3_task {
  VECTOR(struct lc3_source *) inputs;
  struct lc3_source *student, *gold; // `gold` may be NULL
  struct lc3_image *student_image, *gold_image;
  VECTOR(struct lc3_variable) variables; // in the order of a test's inputs
  VECTOR(struct lc3_comparison) comparisons;
  VECTOR(struct lc3_rule) rules; // one for each kind, and then those that the instructor defines
  VECTOR(struct lc3_check) checks;
  uint64_t max_steps, max_output, max_keys;
  struct names names;
};

// It starts with the usual rules and limits, and with a check of the output.
void lc3_task_init(struct lc3_task *task);
void lc3_task_free(struct lc3_task *task);

// Reads the instructor's files. `gold` may be NULL. No message quotes the gold program.
bool lc3_task_load(struct lc3_task *task, const string_vector *inputs, const char *gold,
                   struct error *error);
// Adds the student's program. Unless it is trusted, its annotations change nothing of the task.
bool lc3_task_submit(struct lc3_task *task, const char *path, bool is_trusted, struct error *error);
// Declares `max_keys` keys, if no annotation has and a program may read the keyboard.
void lc3_task_add_keys(struct lc3_task *task);

// By Tine's name or KLC3's; NULL if there is none.
struct lc3_rule *lc3_task_rule(const struct lc3_task *task, const char *name);
bool lc3_rule_set_level(struct lc3_task *task, struct lc3_rule *rule, const char *level,
                        struct error *error);
// NULL if no keys are typed.
const struct lc3_variable *lc3_task_keys(const struct lc3_task *task);
bool lc3_task_check_limits(const struct lc3_task *task, struct error *error);

// annotations.c

// Obeys the source's annotations. The task borrows the source from then on.
bool lc3_annotate(struct lc3_task *task, struct lc3_source *source, bool is_trusted,
                  struct error *error);

// rules.c

// Obeys a file of levels, hints and limits.
bool lc3_read_rules(struct lc3_task *task, const char *path, struct error *error);
