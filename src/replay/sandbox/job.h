// A job is one native run of one test. Tine writes a batch of them to a file, and the runner inside
// the sandbox answers with their results, so that a batch pays for one sandbox.
#pragma once
#include "base/system/process.h"
#include "store/records.h"

// These are beside the runner.
#define RUNNER "tine-runner"
#define RUNNER_BECOME "--become"
#define JOB_FILE "jobs"
#define JOB_SHARED_FILE "shared"   // the files that every job starts with
#define JOB_PRIVATE_FOLDER "spare" // for what the runner writes, and a job is not meant to see

// Where a job starts, in the sandbox, and who it runs as. docs/reference/linux.md describes this
// world.
#define JOB_WORKING_FOLDER "/tmp/work"
enum { JOB_USER = 65534 };

// A file, folder or symbolic link that a job starts with, or one of its streams.
struct job_file {
  const char *path; // from the job's working directory
  uint32_t mode;    // the type and the permissions
  int64_t accessed, modified;
  struct bytes contents; // of a link, its target
  bool linked_twice;     // it is PATH.link2 as well
};

typedef VECTOR(struct job_file) job_file_vector;

struct job {
  const char *program;                  // beside the runner, unless its path is absolute
  string_vector arguments, environment; // without a closing NULL
  job_file_vector files;                // each folder comes before what it holds
  // Each is a regular file, a pipe that holds the contents, or a terminal. With a mode of 0,
  // the output is an ordinary pipe.
  struct job_file input, output;
  struct bytes test; // the .ktest file for the replay library, if the program has that
  size_t max_captured;
  double max_seconds;
  string_vector debugger; // gdb's command line, if the job is to share the user's terminal
};

struct job_reader {
  const uint8_t *next, *end;
  bool overran;
};

// Both sides come from one build, so the encoding is no promise. A decoder returns false when no
// whole record is left. What it gives points into the stream.
void job_encode(byte_vector *stream, const struct job *job);
// Free the job in any case.
bool job_decode(struct job_reader *reader, struct job *job);
void job_free(struct job *job);

void job_file_encode(byte_vector *stream, const struct job_file *file);
bool job_file_decode(struct job_reader *reader, struct job_file *file);

void job_result_encode(byte_vector *stream, const struct process_result *result);
// The result is a copy.
bool job_result_decode(struct job_reader *reader, struct process_result *result);
