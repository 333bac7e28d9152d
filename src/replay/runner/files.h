// Makes the files that a job starts with, and removes whatever it leaves.
#pragma once
#include "replay/sandbox/job.h"

// Relative paths and the targets of the job's own links start in the working directory.
bool files_make(const job_file_vector *files, struct error *error);
// A new regular file, open to read and write at its start; or -1.
int files_make_regular(const struct job_file *file, struct error *error);

// Empties a folder, whatever the permissions inside. Links are not followed, and other file systems
// are not entered.
void files_clear(const char *folder);
