// The folder form of `tine lc3`.
#pragma once
#include "languages/lc3/lc3.h"

// Grades every submission in the folder that the first operand names. The task has none yet.
enum exit_status lc3_grade_folder(const struct settings *settings, struct lc3_task *task,
                                  struct terminal *messages, struct error *error);
