// A job is one native run of one test. Tine writes a batch of them to a file, and the runner inside
// the sandbox answers with their results, so that a batch pays for one sandbox.
#pragma once
#include "base/process.h"

#define JOB_FILE "jobs"        // in the runner's working directory
#define JOB_WORK_FOLDER "work" // the only place there that a job may write to

struct job {
  const char *program;                  // in the runner's directory, or else on PATH
  string_vector arguments, environment; // without a closing NULL
  const void *test;                     // the contents of the .ktest file
  size_t test_size;
  size_t max_captured;
  double max_seconds;
  bool interactive; // it shares the user's terminal, and `program` is on PATH
};

struct job_reader {
  const uint8_t *next, *end;
};

// Both sides come from one build, so the encoding is no promise. A decoder returns false when no
// whole record is left.
void job_encode(byte_vector *stream, const struct job *job);
// The job points into the stream. Free it after a success.
bool job_decode(struct job_reader *reader, struct job *job);
void job_free(struct job *job);

void job_result_encode(byte_vector *stream, const struct process_result *result);
bool job_result_decode(struct job_reader *reader, struct process_result *result);
