// The .ktest format. Integers are 32 bits and big-endian; a string is a length and its bytes.
#include "store/files/ktest.h"

#include "base/system/file.h"
#include "base/text.h"

#include <dirent.h>
#include <endian.h>
#include <string.h>

enum { KTEST_VERSION = 3, MAGIC_BYTES = 5 };

static void put_number(byte_vector *file, size_t number) {
  uint32_t word = htobe32((uint32_t)number);
  text_append(file, &word, sizeof word);
}

static void put_bytes(byte_vector *file, const void *bytes, size_t count) {
  put_number(file, count);
  text_append(file, bytes, count);
}

void ktest_encode(byte_vector *file, string_vector arguments, const struct input_record *inputs,
                  size_t input_count) {
  file->count = 0;
  text_append(file, "KTEST", MAGIC_BYTES);
  put_number(file, KTEST_VERSION);
  put_number(file, arguments.count);
  VECTOR_EACH (argument, arguments)
    put_bytes(file, *argument, strlen(*argument));
  put_number(file, 0); // two fields that KLEE no longer uses
  put_number(file, 0);
  size_t kept = 0;
  for (size_t i = 0; i < input_count; i++)
    kept += inputs[i].bytes.count != 0;
  put_number(file, kept);
  for (size_t i = 0; i < input_count; i++) {
    if (!inputs[i].bytes.count)
      continue;
    const char *name = *inputs[i].name ? inputs[i].name : "unnamed";
    put_bytes(file, name, strlen(name));
    put_bytes(file, inputs[i].bytes.at, inputs[i].bytes.count);
  }
}

struct cursor {
  struct bytes rest;
  bool overran; // from then on, every read gives nothing
};

static struct bytes take(struct cursor *cursor, size_t count) {
  cursor->overran |= count > cursor->rest.count;
  struct bytes taken = {cursor->rest.at, cursor->overran ? 0 : count};
  cursor->rest.at += taken.count;
  cursor->rest.count -= taken.count;
  return taken;
}

static uint32_t take_number(struct cursor *cursor) {
  uint32_t word = 0;
  struct bytes bytes = take(cursor, sizeof word);
  memcpy(&word, bytes.at, bytes.count);
  return be32toh(word);
}

static const char *take_string(struct cursor *cursor, struct names *names) {
  struct bytes bytes = take(cursor, take_number(cursor));
  return names_intern_span(names, (const char *)bytes.at, bytes.count);
}

bool ktest_read(const char *path, struct ktest *test, struct error *error) {
  *test = (struct ktest){0};
  if (!file_read(path, &test->contents, error))
    return false;
  const char *magic = (const char *)test->contents.at;
  if (!text_starts_with(magic, "KTEST") && !text_starts_with(magic, "BOUT\n"))
    return fail(error, "%s is not a .ktest file", path);
  struct cursor cursor = {.rest = {test->contents.at, test->contents.count}};
  take(&cursor, MAGIC_BYTES);
  uint32_t version = take_number(&cursor);
  if (version > KTEST_VERSION)
    return fail(error, "%s has version %u, and this Tine reads up to version %d", path, version,
                KTEST_VERSION);
  for (uint32_t left = take_number(&cursor); left && !cursor.overran; left--)
    VECTOR_PUSH(test->arguments, take_string(&cursor, &test->names));
  if (version >= 2)
    take(&cursor, 2 * sizeof(uint32_t));
  for (uint32_t left = take_number(&cursor); left && !cursor.overran; left--) {
    struct input_record input = {.name = take_string(&cursor, &test->names), .layout = ""};
    input.bytes = take(&cursor, take_number(&cursor));
    VECTOR_PUSH(test->inputs, input);
  }
  return !cursor.overran || fail(error, "%s is truncated", path);
}

void ktest_free(struct ktest *test) {
  VECTOR_FREE(test->arguments);
  VECTOR_FREE(test->inputs);
  VECTOR_FREE(test->contents);
  names_free(&test->names);
}

void ktest_list(const char *folder, string_vector *paths) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, versionsort);
  for (int i = 0; i < count; i++) {
    if (file_has_suffix(entries[i]->d_name, ".ktest"))
      VECTOR_PUSH(*paths, file_join(folder, entries[i]->d_name));
    free(entries[i]);
  }
  free((void *)entries);
}
