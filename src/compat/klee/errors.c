#include "compat/klee/errors.h"

#include "base/text.h"
#include "store/sources/module_place.h"

#include <stdio.h>
#include <string.h>

struct wording {
  const char *type, *suffix, *message;
  bool tells_more; // Tine's own words follow the message
};

static const struct wording finding_wordings[CORE_KIND_COUNT] = {
    [FINDING_OUT_OF_BOUNDS] = {"Ptr", "ptr.err", "memory error: out of bound pointer", false},
    [FINDING_NULL_DEREFERENCE] = {"Ptr", "ptr.err", "memory error: null page access", false},
    [FINDING_USE_AFTER_FREE] = {"Ptr", "ptr.err", "memory error: use after free", false},
    [FINDING_USE_AFTER_RETURN] = {"Ptr", "ptr.err", "memory error: use after free", false},
    [FINDING_DOUBLE_FREE] = {"Ptr", "ptr.err", "memory error: double free", false},
    [FINDING_INVALID_FREE] = {"Free", "free.err", "memory error: invalid pointer: free", false},
    [FINDING_READ_ONLY_WRITE] = {"ReadOnly", "read_only.err", "memory error: object read only",
                                 false},
    [FINDING_INVALID_CALL] = {"Execution", "exec.err", "invalid function pointer", false},
    [FINDING_DIVISION_BY_ZERO] = {"ReportError", "div.err", "divide by zero", false},
    [FINDING_SIGNED_OVERFLOW] = {"Overflow", "overflow.err", "signed-integer-overflow", false},
    [FINDING_INVALID_SHIFT] = {"ReportError", "overshift.err", "overshift error", false},
    [FINDING_UNREACHABLE] = {"Execution", "exec.err", "reached \"unreachable\" instruction", false},
    [FINDING_ASSERTION] = {"Assert", "assert.err", "ASSERTION FAIL: ", true},
    [FINDING_ABORT] = {"Abort", "abort.err", "abort failure", false},
    [FINDING_UNCAUGHT_EXCEPTION] = {"Execution", "exec.err", "", true},
};

static const struct wording loss_wordings[LOSS_REASON_COUNT] = {
    [LOSS_SOLVER_TIMEOUT] = {"Solver", "solver.err", "Query timed out (fork).", false},
    [LOSS_UNDEFINED_FUNCTION] = {"External", "external.err", "failed external call: ", true},
    [LOSS_UNDEFINED_VARIABLE] = {"External", "external.err", "undefined variable: ", true},
    [LOSS_UNSUPPORTED] = {"Model", "model.err", "unsupported: ", true},
    [LOSS_HARNESS_ERROR] = {"User", "user.err", "", true},
};

static struct klee_error worded(const struct wording *wording, const char *more,
                                struct place place) {
  struct klee_error error = {.type = wording->type, .place = place};
  snprintf(error.suffix, sizeof error.suffix, "%s", wording->suffix);
  snprintf(error.message, sizeof error.message, "%s%s", wording->message,
           wording->tells_more ? more : "");
  return error;
}

// The harness chooses the suffix, which must not replace a test or name another folder.
static bool is_usable_suffix(const char *suffix) {
  return suffix && *suffix && !strchr(suffix, '/') && strcmp(suffix, "ktest") != 0;
}

struct klee_error klee_error_of_finding(const struct finding_record *finding) {
  static const char own_prefix[] = "assertion failed: ";
  struct wording wording = finding_wordings[finding->kind];
  if (!wording.type)
    wording = (struct wording){
        "ReportError", is_usable_suffix(finding->label) ? finding->label : "report_error.err", "",
        true};
  size_t skipped = text_starts_with(finding->message, own_prefix) ? strlen(own_prefix) : 0;
  struct klee_error error = worded(&wording, finding->message + skipped, finding->place);
  error.finding = finding;
  return error;
}

bool klee_error_of_loss(const struct loss_record *loss, struct klee_error *error) {
  const struct wording *wording = &loss_wordings[loss->reason];
  if (wording->type)
    *error = worded(wording, loss->detail, loss->place);
  return wording->type != NULL;
}

static void append_frame(byte_vector *text, size_t number, const struct place *place) {
  // KLEE's number is the frame's, and then eight digits for a line of assembly.ll.
  text_append_format(text, "\t#%zu00000000 in %s()", number, place->function);
  if (place->line)
    text_append_format(text, " at " PLACE_FORMAT, PLACE_WORDS(place->file, place->line));
  text_append_format(text, "\n");
}

char *klee_error_text(const struct klee_error *error) {
  const struct finding_record *finding = error->finding;
  byte_vector text = {0};
  text_append_format(&text, "Error: %s\n", error->message);
  if (error->place.line)
    text_append_format(&text, "File: %s\nLine: %u\n", error->place.file, error->place.line);
  text_append_format(&text, "Stack: \n");
  if (!finding) {
    append_frame(&text, 0, &error->place);
    return text_take(&text);
  }
  size_t count = finding->stack_count;
  while (count && finding->stack[count - 1].in_runtime) // what called main
    count--;
  for (size_t i = 0; i < count; i++)
    append_frame(&text, i, &finding->stack[i].place);
  text_append_format(&text, "Info: \n\t%s\n", finding->message);
  for (size_t i = 0; i < finding->note_count; i++)
    text_append_format(&text, "\t" PLACE_FORMAT ": %s\n",
                       PLACE_WORDS(finding->notes[i].place.file, finding->notes[i].place.line),
                       finding->notes[i].text);
  return text_take(&text);
}

bool klee_error_type_exists(const char *name) {
  static const char *const types[] = {"Abort",
                                      "Assert",
                                      "BadVectorAccess",
                                      "Execution",
                                      "External",
                                      "Free",
                                      "Model",
                                      "Overflow",
                                      "Ptr",
                                      "ReadOnly",
                                      "ReportError",
                                      "User",
                                      "InvalidBuiltin",
                                      "ImplicitTruncation",
                                      "InvalidLoad",
                                      "UnreachableCall",
                                      "MissingReturn",
                                      "NullableAttribute",
                                      "ImplicitConversion"};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (strcmp(types[i], name) == 0)
      return true;
  return false;
}
