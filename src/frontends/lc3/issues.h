// What a run saw, as issues to tell a student of.
#pragma once
#include "frontends/lc3/machine.h"
#include "ir/occurrences.h"

// It borrows from the task and from the occurrences.
struct lc3_issue {
  enum lc3_kind kind;
  enum lc3_level level;
  const char *title, *hint;
  const struct lc3_word *word; // the instruction to look at
  const char *routine;
  char *message;
  uint32_t steps, keys_read;
  const uint8_t *input; // the variables, one after another
  const byte_vector *output;
  const byte_vector *expected_output; // NULL unless it is wrong and may be shown
};

typedef VECTOR(struct lc3_issue) lc3_issue_vector;

// Errors come first, and then the order is that of the lines.
lc3_issue_vector lc3_list_issues(const struct lc3_task *task,
                                 const struct occurrences *occurrences);
void lc3_issues_free(lc3_issue_vector *issues);
// The level of an event as soon as it is seen.
enum lc3_level lc3_event_level(const struct lc3_task *task, uint64_t event);
// Whether both programs halted, but the gold one never left anything that a check looks at.
bool lc3_compared_nothing(const struct occurrences *occurrences);
// NULL unless the gold program failed on some input.
const struct occurrence *lc3_gold_failure(const struct occurrences *occurrences,
                                          enum lc3_kind *kind);

// Where a variable starts among the bytes of an input.
size_t lc3_input_offset(const struct lc3_task *task, const struct lc3_variable *variable);
uint16_t lc3_input_word(const struct lc3_task *task, const uint8_t *input,
                        const struct lc3_variable *variable, uint32_t index);
// Such as `N = #3, NAME = "A"`, for the caller to free. "" if there is no input.
char *lc3_describe_input(const struct lc3_task *task, const uint8_t *input, uint32_t keys_read);
