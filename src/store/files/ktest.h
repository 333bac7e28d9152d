// KLEE's .ktest files: a program's arguments and the bytes of each input.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/records.h"

struct ktest {
  string_vector arguments;
  VECTOR(struct input_record) inputs; // each with the layout ""
  byte_vector contents;               // what the inputs point into
  struct names names;
};

// Replaces `file` with a test in version 3. KLEE's tools refuse an input with no bytes or no name,
// so the first is left out and the second is called "unnamed".
void ktest_encode(byte_vector *file, string_vector arguments, const struct input_record *inputs,
                  size_t input_count);

// Reads versions 1 to 3. The test must be freed even after a failure.
bool ktest_read(const char *path, struct ktest *test, struct error *error);
void ktest_free(struct ktest *test);

// Appends the paths of a folder's .ktest files, in the order of their names. Each is allocated.
void ktest_list(const char *folder, string_vector *paths);
