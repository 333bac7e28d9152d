// What a student is given. It is made from the issues, the student's file and the inputs alone.
#pragma once
#include "frontends/lc3/issues.h"
#include "report/terminal.h"
#include "store/records.h"

struct feedback {
  const struct lc3_task *task;
  lc3_issue_vector issues;
  const struct run_result *result;
  const char *folder;
};

// feedback.c

void feedback_print(struct terminal *terminal, const struct feedback *feedback);
// Writes report.md and report.html.
bool feedback_write(const struct feedback *feedback, struct error *error);
// Those two for a submission that could not be run.
bool feedback_write_refusal(const char *folder, const char *name, const char *cause,
                            struct error *error);

// cases.c

// Writes a folder for each issue, with the program, its input and a script for lc3sim.
bool cases_write(const struct feedback *feedback, struct error *error);
// Removes those that an earlier session wrote, since the issues may now have other numbers.
void cases_remove(const char *run_folder);
// Whether a private file has code or data, which the scripts then lack.
bool cases_are_partial(const struct lc3_task *task);
// Appends the paths of an issue's files that are for reading, within the run folder. The caller
// frees each. Issues are numbered from 1.
void cases_list(const struct feedback *feedback, size_t number, string_vector *paths);
