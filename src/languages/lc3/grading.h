// What a session keeps for an LC-3 submission.
#pragma once
#include "languages/lc3/lc3.h"
#include "report/lc3/feedback.h"
#include "session/session.h"

#include <sys/types.h>

struct grading {
  struct session *session;
  const struct lc3_task *task; // a class shares one; else it is `own_task`
  struct lc3_task own_task;
  struct occurrences occurrences;
  pid_t coordinator;
  double deadline;
  uint64_t issues_seen;
  bool is_cut_short;     // an issue has brought the deadline forward
  const char *unchecked; // NULL, or a constant that says why no result was compared
  lc3_issue_vector issues;
  struct run_result result;
  VECTOR(struct loss_record) losses;
  string_vector assumptions;
};

// grade.c

bool lc3_finish(struct session *session, struct run_result *result, struct error *error);
enum exit_status lc3_conclude(struct session *session, const struct run_result *result,
                              struct error *error);
