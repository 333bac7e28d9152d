// Grading LC-3 programs.
#pragma once
#include "command/command.h"
#include "frontends/lc3/task.h"

// assignment.c

// Reads the instructor's files into a task that has been initialised.
bool lc3_load_assignment(const struct settings *settings, struct lc3_task *task,
                         struct error *error);
// The command line overrides the rules, which override annotations.
bool lc3_apply_options(const struct settings *settings, struct lc3_task *task, struct error *error);

// frontend.c

// Runs the submission that the first operand names.
enum exit_status lc3_grade_operand(const struct settings *settings, struct terminal *messages,
                                   struct error *error);
// Runs the submission that the task has, as one of a class, and writes its run folder at `out`. The
// time limit counts from `started`. If no result was compared, `*unchecked` gets a constant that
// says why. `messages` is NULL to print nothing.
enum exit_status lc3_grade(const struct settings *settings, const struct lc3_task *task,
                           const char *out, double started, struct terminal *messages,
                           const char **unchecked, struct error *error);
double lc3_time_limit(const struct settings *settings);

// grades.c

struct grade {
  char *name;              // within the folder of submissions
  enum exit_status status; // of its run
  char *cause;             // NULL, or why it has no run folder or a spoilt one
  double seconds;
  const char *unchecked; // NULL, or a constant that says why no result was compared
  bool is_invalid;       // the cause lies in the submission itself
  bool is_skipped;       // it is not taken for a submission
};

typedef VECTOR(struct grade) grade_vector;

// Writes grades.csv from the run folders in `folder`. One that cannot be read becomes a failure.
bool grades_write(const char *folder, grade_vector *grades, struct error *error);

// submissions.c

// Lists what the folder that the first operand names holds. Those that have no cause are to be run.
bool submissions_list(const struct settings *settings, grade_vector *grades, struct error *error);
