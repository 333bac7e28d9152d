// The issues, for a terminal and as a report.
#include "report/lc3/feedback.h"

#include "base/system/file.h"
#include "base/text.h"
#include "report/lc3/document.h"
#include "report/totals.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LINES_AROUND = 2, MOST_QUOTED = 160, MOST_SHOWN = 4000 };

// Only the student's own file is quoted.
static bool is_students(const struct feedback *feedback, const struct lc3_issue *issue) {
  return issue->word->source == feedback->task->student;
}

static char *quote(const struct lc3_source *source, uint32_t line) {
  byte_vector text = {0};
  text_append_format(&text, "%6u | ", line);
  size_t start = text.count;
  for (const char *at = source->lines.at[line - 1].text; *at && text.count < MOST_QUOTED; at++)
    if (*at == '\t')
      text_append_format(&text, "%*s", (int)(8 - (text.count - start) % 8), "");
    else
      text_append(&text, at, 1);
  return text_take(&text);
}

void feedback_print(struct terminal *terminal, const struct feedback *feedback) {
  VECTOR_EACH (issue, feedback->issues) {
    terminal_print(terminal, STYLE_STRONG, "%s:%u: ", issue->word->source->path, issue->word->line);
    terminal_print(terminal, issue->level == LC3_ERROR ? STYLE_BAD : STYLE_CAUTION,
                   "%s: ", lc3_level_name(issue->level));
    terminal_line(terminal, STYLE_PLAIN, "%s: %s [%s]", issue->title, issue->message,
                  lc3_kind_row(issue->kind)->name);
    char *line = quote(issue->word->source, issue->word->line);
    char *input = lc3_describe_input(feedback->task, issue->input, issue->keys_read);
    if (is_students(feedback, issue))
      terminal_line(terminal, STYLE_PLAIN, "%s", line);
    if (*input) {
      terminal_print(terminal, STYLE_STRONG, "  input: ");
      terminal_line(terminal, STYLE_PLAIN, "%s", input);
    }
    terminal_print(terminal, STYLE_STRONG, "  hint: ");
    terminal_line(terminal, STYLE_PLAIN, "%s", issue->hint);
    terminal_end_line(terminal);
    free(line);
    free(input);
  }
}

static void add_source(struct document *document, const struct lc3_word *word) {
  byte_vector text = {0};
  uint32_t last = (uint32_t)min_u64(word->line + LINES_AROUND, word->source->lines.count);
  for (uint32_t line = word->line - (uint32_t)min_u64(word->line - 1, LINES_AROUND); line <= last;
       line++) {
    char *quoted = quote(word->source, line);
    text_append_format(&text, "%c%s\n", line == word->line ? '>' : ' ', quoted);
    free(quoted);
  }
  document_block(document, text.at, text.count);
  VECTOR_FREE(text);
}

static void add_output(struct document *document, const char *lead, const byte_vector *output) {
  document_paragraph(document, lead, "%zu character%s%s", output->count, plural(output->count),
                     output->count > MOST_SHOWN ? ", of which these are the first" : "");
  if (output->count)
    document_block(document, output->at, min_u64(output->count, MOST_SHOWN));
}

// lc3sim looks for a breakpoint only after an instruction, so it passes one at the entry.
static void add_replay(struct document *document, const struct feedback *feedback, size_t number) {
  const struct lc3_issue *issue = &feedback->issues.at[number - 1];
  bool is_first = issue->word->address == feedback->task->student_image->entry;
  document_paragraph(
      document, "To see it:",
      "in this folder, run lc3sim and type \"execute issue%zu/replay.lcs\". %sEach \"continue\" "
      "stops just before the line's next run, which in a loop may not yet be the faulty one.%s%s",
      number, is_first ? "The program starts at this line, and \"step\" runs it. " : "",
      issue->keys_read ? " When it waits, type the keys in keys.txt." : "",
      cases_are_partial(feedback->task)
          ? " The script lacks the assignment's private code or data, so it may not show the issue."
          : "");
}

static void add_issue(struct document *document, const struct feedback *feedback, size_t number) {
  const struct lc3_issue *issue = &feedback->issues.at[number - 1];
  char *heading =
      xformat("%zu. %s at %s:%u: %s", number, issue->level == LC3_ERROR ? "Error" : "Warning",
              file_base_name(issue->word->source->path), issue->word->line, issue->title);
  document_heading(document, lc3_level_name(issue->level), heading);
  free(heading);
  document_paragraph(document, NULL, "%c%s. The program has then run %u instruction%s.",
                     toupper(issue->message[0]), issue->message + 1, issue->steps,
                     plural(issue->steps));
  if (is_students(feedback, issue))
    add_source(document, issue->word);
  document_paragraph(document, "Hint:", "%s", issue->hint);
  char *input = lc3_describe_input(feedback->task, issue->input, issue->keys_read);
  if (*input)
    document_paragraph(
        document, feedback->result->loss_count ? "Smallest input found:" : "Smallest input:", "%s",
        input);
  free(input);
  if (issue->kind == LC3_WRONG_OUTPUT || issue->kind == LC3_OUTPUT_LIMIT)
    add_output(document, "Your output:", issue->output);
  if (issue->expected_output)
    add_output(document, "Expected output:", issue->expected_output);
  string_vector paths = {0};
  cases_list(feedback, number, &paths);
  document_links(document, "Files:", &paths);
  VECTOR_EACH (path, paths)
    free((void *)*path);
  VECTOR_FREE(paths);
  add_replay(document, feedback, number);
}

static void add_summary(struct document *document, const struct feedback *feedback) {
  const struct run_result *result = feedback->result;
  size_t errors = 0;
  VECTOR_EACH (issue, feedback->issues)
    errors += issue->level == LC3_ERROR;
  size_t warnings = feedback->issues.count - errors;
  char *counts =
      xformat("%zu error%s and %zu warning%s.", errors, plural(errors), warnings, plural(warnings));
  const char *lead = feedback->issues.count ? counts : "No issue was found.";
  if (result->loss_count)
    document_paragraph(document, lead, "Not every input was tried, since %s.",
                       loss_reason_meaning(result->losses[0].reason));
  else
    document_paragraph(document, lead,
                       "The program was checked on every input that the assignment allows.");
  free(counts);
  for (size_t i = 0; i < result->assumption_count; i++)
    document_paragraph(document, "Note:", "%s.", result->assumptions[i]);
  byte_vector unrun = {0};
  for (size_t i = 0, first = 0; i < result->line_count; i++) {
    const struct line_record *lines = result->lines;
    first = i && !lines[i - 1].reach.covered ? first : i;
    if (lines[i].reach.covered || (i + 1 < result->line_count && !lines[i + 1].reach.covered))
      continue;
    text_append_format(&unrun, "%s%u", unrun.count ? ", " : "", lines[first].line);
    if (first < i)
      text_append_format(&unrun, " to %u", lines[i].line);
  }
  if (unrun.count && !feedback->task->student->is_object)
    document_paragraph(document, "Lines that never ran:", "%s.", (const char *)unrun.at);
  VECTOR_FREE(unrun);
}

static void start(struct document *document, const char *path) {
  char *title = xformat("Feedback on %s", file_base_name(path));
  document_start(document, title);
  free(title);
}

bool feedback_write(const struct feedback *feedback, struct error *error) {
  struct document document;
  start(&document, feedback->task->student->path);
  add_summary(&document, feedback);
  for (size_t number = 1; number <= feedback->issues.count; number++)
    add_issue(&document, feedback, number);
  return document_save(&document, feedback->folder, error);
}

bool feedback_write_refusal(const char *folder, const char *name, const char *cause,
                            struct error *error) {
  struct document document;
  start(&document, name);
  document_paragraph(&document, "The program could not be run:", "%s", cause);
  return document_save(&document, folder, error);
}
