// Encodes jobs and results, as numbers and counted bytes.
#include "replay/sandbox/job.h"

#include "base/text.h"

#include <string.h>

static const double MICROSECONDS = 1e6;

static void put_number(byte_vector *stream, uint64_t number) {
  text_append(stream, &number, sizeof number);
}

// A NUL follows, so that text can be used where it lies.
static void put_bytes(byte_vector *stream, const void *bytes, size_t count) {
  put_number(stream, count);
  text_append(stream, bytes, count);
  text_append(stream, "", 1);
}

static void put_text(byte_vector *stream, const char *text) {
  put_bytes(stream, text, text ? strlen(text) : 0);
}

static void put_texts(byte_vector *stream, string_vector texts) {
  put_number(stream, texts.count);
  VECTOR_EACH (text, texts)
    put_text(stream, *text);
}

// NULL if there are not so many bytes.
static const uint8_t *take(struct job_reader *reader, uint64_t count) {
  reader->overran |= count > (uint64_t)(reader->end - reader->next);
  if (reader->overran)
    return NULL;
  reader->next += count;
  return reader->next - count;
}

static uint64_t take_number(struct job_reader *reader) {
  uint64_t number = 0;
  const uint8_t *bytes = take(reader, sizeof number);
  if (bytes)
    memcpy(&number, bytes, sizeof number);
  return number;
}

static struct bytes take_bytes(struct job_reader *reader) {
  uint64_t count = take_number(reader);
  const uint8_t *bytes = take(reader, count);
  return take(reader, 1) ? (struct bytes){bytes, count} : (struct bytes){0};
}

static const char *take_text(struct job_reader *reader) {
  return (const char *)take_bytes(reader).at;
}

static string_vector take_texts(struct job_reader *reader) {
  string_vector texts = {0};
  for (uint64_t left = take_number(reader); left && !reader->overran; left--)
    VECTOR_PUSH(texts, take_text(reader));
  return texts;
}

void job_file_encode(byte_vector *stream, const struct job_file *file) {
  put_text(stream, file->path);
  put_number(stream, file->mode);
  put_number(stream, (uint64_t)file->accessed);
  put_number(stream, (uint64_t)file->modified);
  put_bytes(stream, file->contents.at, file->contents.count);
  put_number(stream, file->linked_twice);
}

bool job_file_decode(struct job_reader *reader, struct job_file *file) {
  file->path = take_text(reader);
  file->mode = (uint32_t)take_number(reader);
  file->accessed = (int64_t)take_number(reader);
  file->modified = (int64_t)take_number(reader);
  file->contents = take_bytes(reader);
  file->linked_twice = take_number(reader);
  return !reader->overran;
}

void job_encode(byte_vector *stream, const struct job *job) {
  put_text(stream, job->program);
  put_texts(stream, job->arguments);
  put_texts(stream, job->environment);
  put_number(stream, job->files.count);
  VECTOR_EACH (file, job->files)
    job_file_encode(stream, file);
  job_file_encode(stream, &job->input);
  job_file_encode(stream, &job->output);
  put_bytes(stream, job->test.at, job->test.count);
  put_number(stream, job->max_captured);
  put_number(stream, (uint64_t)(job->max_seconds * MICROSECONDS));
  put_texts(stream, job->debugger);
}

bool job_decode(struct job_reader *reader, struct job *job) {
  *job = (struct job){.program = take_text(reader)};
  job->arguments = take_texts(reader);
  job->environment = take_texts(reader);
  struct job_file file;
  for (uint64_t left = take_number(reader); left && job_file_decode(reader, &file); left--)
    VECTOR_PUSH(job->files, file);
  job_file_decode(reader, &job->input);
  job_file_decode(reader, &job->output);
  job->test = take_bytes(reader);
  job->max_captured = take_number(reader);
  job->max_seconds = (double)take_number(reader) / MICROSECONDS;
  job->debugger = take_texts(reader);
  return !reader->overran;
}

void job_free(struct job *job) {
  VECTOR_FREE(job->arguments);
  VECTOR_FREE(job->environment);
  VECTOR_FREE(job->files);
  VECTOR_FREE(job->debugger);
}

void job_result_encode(byte_vector *stream, const struct process_result *result) {
  put_number(stream, (uint64_t)result->exit_status);
  put_number(stream, (uint64_t)result->signal);
  put_number(stream, result->timed_out);
  put_bytes(stream, result->output.at, result->output.count);
  put_bytes(stream, result->errors.at, result->errors.count);
}

bool job_result_decode(struct job_reader *reader, struct process_result *result) {
  *result = (struct process_result){.exit_status = (int)take_number(reader)};
  result->signal = (int)take_number(reader);
  result->timed_out = take_number(reader);
  struct bytes output = take_bytes(reader), errors = take_bytes(reader);
  if (reader->overran)
    return false;
  text_append(&result->output, output.at, output.count);
  text_append(&result->errors, errors.at, errors.count);
  return true;
}
