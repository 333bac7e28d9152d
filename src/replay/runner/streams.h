// A job's standard input and output: regular files, pipes or terminals.
#pragma once
#include "replay/sandbox/job.h"

// Each descriptor is -1 where there is none.
struct stream {
  int program; // the program's end
  int other;   // a pipe's or a terminal's other end
  bool regular;
};

// Each leaves a stream that must be closed even after a failure.
bool stream_open_input(const struct job_file *file, struct stream *stream, struct error *error);
bool stream_open_output(const struct job_file *file, struct stream *stream, struct error *error);
void stream_close(struct stream *stream);

// Hangs up a terminal whose input has all been read, so that a program waiting for more goes on.
void stream_hang_up_if_drained(struct stream *input);
// Appends what lies before a regular file's offset, up to `limit` bytes.
void stream_read_written(const struct stream *output, byte_vector *bytes, size_t limit);
