// What a native run shows of a finding: a sanitizer's report, a message or a signal.
#pragma once
#include "replay/builds/build.h"

struct evidence {
  enum finding_kind kind;
  enum build_kind build; // where to look for it
  const char *text;      // part of a report's first line, or NULL
  int signal;            // or what ends the program
  bool never_ends;       // or that it runs out of time
  bool any_line;         // the report cannot be expected to name the finding's line
  bool is_broader;       // the sanitizer also gives it for what is no finding
  bool is_crash;         // vaguer still, and only for a program that is machine code
  bool last_resort;      // too vague to use if a better build can be made
};

// In the order to try them. It ends with a row that is empty.
extern const struct evidence evidence_table[];

static inline bool evidence_is_end(const struct evidence *evidence) {
  return !evidence->text && !evidence->signal && !evidence->never_ends;
}

// One report on a program's standard error: its first line and the stack under that.
struct native_report {
  const char *start, *end;
};

// Moves to the first report after this one; start from a zeroed report. False if there is none.
bool native_report_next(const byte_vector *errors, struct native_report *report);
// Its first line without process numbers and addresses. The caller frees it.
char *native_report_title(const struct native_report *report);
// Whether the place's line is the innermost mention of its file.
bool native_report_names_line(const struct native_report *report, const struct place *place);
// Whether the report is this evidence, at this place if the place is not NULL.
bool native_report_shows(const struct native_report *report, const struct evidence *evidence,
                         const struct place *place);
