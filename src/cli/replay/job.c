// Encodes jobs and results: each is a header of sizes, followed by the bytes that it counts.
#include "cli/replay/job.h"

#include "base/text.h"

#include <string.h>

struct job_header {
  uint64_t test_size, argument_count, environment_count, text_size, max_captured, interactive;
  double max_seconds;
};

struct result_header {
  int64_t exit_status, signal, timed_out;
  uint64_t output_size, errors_size;
};

static void append_strings(byte_vector *text, string_vector strings) {
  VECTOR_EACH (string, strings)
    text_append(text, *string, strlen(*string) + 1);
}

void job_encode(byte_vector *stream, const struct job *job) {
  byte_vector text = {0};
  text_append(&text, job->program, strlen(job->program) + 1);
  append_strings(&text, job->arguments);
  append_strings(&text, job->environment);
  struct job_header header = {job->test_size,  job->arguments.count, job->environment.count,
                              text.count,      job->max_captured,    job->interactive,
                              job->max_seconds};
  text_append(stream, &header, sizeof header);
  text_append(stream, job->test, job->test_size);
  text_append(stream, text.at, text.count);
  VECTOR_FREE(text);
}

// NULL if there are not so many bytes.
static const void *take(struct job_reader *reader, uint64_t count) {
  if (count > (uint64_t)(reader->end - reader->next))
    return NULL;
  reader->next += count;
  return reader->next - count;
}

static bool take_header(struct job_reader *reader, void *header, size_t size) {
  const void *bytes = take(reader, size);
  if (bytes)
    memcpy(header, bytes, size);
  return bytes != NULL;
}

bool job_decode(struct job_reader *reader, struct job *job) {
  struct job_header header;
  if (!take_header(reader, &header, sizeof header))
    return false;
  *job = (struct job){.test = take(reader, header.test_size),
                      .test_size = header.test_size,
                      .max_captured = header.max_captured,
                      .max_seconds = header.max_seconds,
                      .interactive = header.interactive};
  const char *text = job->program = take(reader, header.text_size);
  if (!job->test || !text)
    return false;
  for (uint64_t i = 0; i < header.argument_count; i++)
    VECTOR_PUSH(job->arguments, text += strlen(text) + 1);
  for (uint64_t i = 0; i < header.environment_count; i++)
    VECTOR_PUSH(job->environment, text += strlen(text) + 1);
  return true;
}

void job_free(struct job *job) {
  VECTOR_FREE(job->arguments);
  VECTOR_FREE(job->environment);
}

void job_result_encode(byte_vector *stream, const struct process_result *result) {
  struct result_header header = {result->exit_status, result->signal, result->timed_out,
                                 result->output.count, result->errors.count};
  text_append(stream, &header, sizeof header);
  text_append(stream, result->output.at, result->output.count);
  text_append(stream, result->errors.at, result->errors.count);
}

bool job_result_decode(struct job_reader *reader, struct process_result *result) {
  struct result_header header;
  if (!take_header(reader, &header, sizeof header))
    return false;
  const void *output = take(reader, header.output_size), *errors = take(reader, header.errors_size);
  if (!output || !errors)
    return false;
  *result = (struct process_result){.exit_status = (int)header.exit_status,
                                    .signal = (int)header.signal,
                                    .timed_out = header.timed_out};
  text_append(&result->output, output, header.output_size);
  text_append(&result->errors, errors, header.errors_size);
  return true;
}
