// Findings and tests, printed as a compiler prints its errors.
#pragma once
#include "frontends/frontend.h"
#include "report/terminal.h"
#include "store/sources/source_cache.h"

struct diagnostic {
  const struct frontend *frontend;
  const struct finding_record *finding;
  const struct test_record *test;
  const struct run_setup *setup;
  const char *run_folder;
  bool known;                   // the baseline has it too
  bool source_stale;            // the source has changed since the run, so its lines are not quoted
  uint32_t folded;              // as in struct stored_finding
  struct source_cache *sources; // may be NULL
};

void diagnostic_print(struct terminal *terminal, const struct diagnostic *diagnostic);
// Only its first line.
void diagnostic_print_heading(struct terminal *terminal, const struct finding_record *finding,
                              bool known);
// A warning or a harness's message. `place` may be NULL.
void diagnostic_print_message(struct terminal *terminal, const struct place *place,
                              const char *text);
// Lines under a heading, or nothing if there are none.
void diagnostic_print_lines(struct terminal *terminal, const char *heading, const char *lines,
                            size_t max_items);
// A test's command, if `arguments` has any, then its inputs and injected failures, with arrays cut
// short after `max_items`.
void diagnostic_print_inputs(struct terminal *terminal, const struct frontend *frontend,
                             string_vector arguments, const struct test_record *test,
                             size_t max_items);

// "file:line", or the function's name without debug information; "" if nothing is known. The
// caller frees it.
char *diagnostic_place(const struct place *place);
// The order in which its threads ran, if it has any.
void diagnostic_print_schedule(struct terminal *terminal, const struct test_record *test,
                               size_t max_items);
