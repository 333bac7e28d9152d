#include "languages/llvm/proofs.h"

#include "base/system/file.h"
#include "base/text.h"
#include "ir/growth.h"
#include "report/values.h"

#include <string.h>

static const char heading[] =
    "// Tests of the crate's proofs, written by Tine. To run them, add this file to the crate\n"
    "// with `include!`, and compile with `--cfg kani` and Tine's crate `kani`.\n";

static void append_input(byte_vector *text, const struct input_record *input) {
  char *value = values_format(input, SIZE_MAX), *shown = text_escape(value, strlen(value));
  text_append_format(text, "        // %s\n        vec![", shown);
  for (size_t i = 0; i < input->bytes.count; i++)
    text_append_format(text, "%s%u", i ? ", " : "", input->bytes.at[i]);
  text_append_format(text, "],\n");
  free(shown);
  free(value);
}

static const char *why_omitted(const struct test_record *test) {
  if (test->outcome == OUTCOME_PARTIAL)
    return "its path was not followed to the end";
  if (test_schedule(test))
    return "it needs its threads to keep to a schedule";
  for (size_t i = 0; i < test->input_count; i++)
    if (*test->inputs[i].name == '#')
      return "it has inputs that are not the proof's";
  return NULL;
}

void proofs_add_test(struct proofs *proofs, uint32_t number, const struct test_record *test) {
  const string_vector *paths = &proofs->paths.list;
  size_t first = paths->count > 1;
  uint32_t chosen = 0;
  if (!paths->count || test->input_count < first)
    return;
  if (first)
    memcpy(&chosen, test->inputs->bytes.at, min_u64(test->inputs->bytes.count, sizeof chosen));
  if (why_omitted(test) || chosen >= paths->count) {
    text_append_format(&proofs->tests, "\n// Test %u is left out, since %s.\n", number,
                       chosen < paths->count ? why_omitted(test) : "it runs no proof");
    return;
  }
  const char *path = paths->at[chosen];
  text_append_format(&proofs->tests, "\n#[test]\nfn %s_test%06u() {\n    let inputs = vec![\n",
                     strrchr(path, ':') + 1 + 2 * (strrchr(path, ':')[2] == '#'), number);
  for (size_t i = first; i < test->input_count; i++)
    append_input(&proofs->tests, &test->inputs[i]);
  text_append_format(&proofs->tests, "    ];\n    kani::play_back!(\"%s\", inputs);\n}\n", path);
}

// Of the two branches that a macro has put at that place, the first is on its condition and the
// second is behind that.
struct goal {
  bool is_met;
  uint32_t test, other_test; // one that meets it; one that has come to the condition
};

static struct goal goal_at(const struct run_result *result, const struct location *at) {
  struct goal goal = {0};
  uint32_t last = 0;
  for (size_t i = 0; i < result->branch_count; i++) {
    const struct branch_record *branch = &result->branches[i];
    const struct line_record *line = &result->lines[branch->line - 1];
    if (line->line != at->line || branch->column != at->column || strcmp(line->file, at->file) != 0)
      continue;
    if (branch->ordinal > last)
      goal = (struct goal){.other_test = goal.test};
    last = branch->ordinal;
    goal.is_met |= branch->reach.covered;
    goal.test = goal.test ? goal.test : branch->reach.test;
  }
  return goal;
}

static void tell_of_cover(struct session *session, const struct place *place, struct goal goal,
                          bool is_complete) {
  char *text = goal.is_met && goal.test
                   ? xformat("this cover is satisfied, as by test %u", goal.test)
                   : xformat("this cover %s", goal.is_met   ? "is satisfied"
                                              : is_complete ? "cannot be satisfied"
                                                            : "has not been satisfied so far");
  session->observer.message(session->observer.context, place, text);
  free(text);
}

static bool report_calm(struct session *session, const struct place *place, uint32_t test,
                        struct run_result *result, struct error *error) {
  struct stack_entry frame = {*place, false};
  struct finding_record finding = {.kind = FINDING_REPORTED,
                                   .place = *place,
                                   .message = "this proof should panic, and no input makes it",
                                   .unconfirmable = "no one run shows that none panics",
                                   .stack = &frame,
                                   .stack_count = 1,
                                   .test = test,
                                   .cause = {.fingerprint = "", .note.text = ""}};
  if (!run_writer_add_finding(session->writer, &finding, error))
    return false;
  result->totals.findings++;
  session->observer.finding(session->observer.context, &finding, &(struct test_record){0});
  return true;
}

static bool judge_goals(struct session *session, struct run_result *result, struct error *error) {
  const struct program *program = program_outline(session->program);
  struct map seen = {0};
  bool ok = true, is_complete = !result->loss_count;
  for (uint32_t i = 1; ok && i < program->code.count; i++) {
    const struct instruction *call = &program->code.at[i];
    const struct location *at = &program->locations.at[program->code_locations.at[i]];
    const char *callee = call->op == OP_CALL && !(call->flags & FLAG_INDIRECT)
                             ? program->functions.at[call->a].name
                             : "";
    if (!text_starts_with(callee, "tine_rust_") ||
        (*map_slot(&seen,
                   digest_add((uintptr_t)at->file, source_position(at->line, at->column)) | 1))++)
      continue;
    struct place place = {at->file, at->directory, at->function, at->line, at->column};
    struct goal goal = goal_at(result, at);
    if (strcmp(callee, "tine_rust_covered") == 0)
      tell_of_cover(session, &place, goal, is_complete);
    else if (is_complete && !goal.is_met && goal.other_test)
      ok = report_calm(session, &place, goal.other_test, result, error);
  }
  map_free(&seen);
  return ok;
}

bool proofs_finish(struct proofs *proofs, struct session *session, struct run_result *result,
                   struct error *error) {
  if (!proofs->paths.list.count || !judge_goals(session, result, error))
    return !proofs->paths.list.count;
  if (!proofs->tests.count)
    return true;
  const char *folder = run_writer_path(session->writer);
  char *path = session->first_test > 1 ? xformat("%s/tests-from-%u.rs", folder, session->first_test)
                                       : file_join(folder, "tests.rs");
  char *text = xformat("%s%s", heading, (const char *)proofs->tests.at);
  bool written = file_write(path, text, strlen(text), error);
  session->exported = names_adopt(&session->names, xformat("the tests as Rust: %s", path));
  free(text);
  free(path);
  return written;
}

void proofs_free(struct proofs *proofs) {
  words_free(&proofs->paths);
  VECTOR_FREE(proofs->tests);
}
