// Bad input. A function that can meet it returns false or NULL and leaves the cause here.
#pragma once
#include <stdbool.h>

struct error {
  char message[1024]; // one sentence, in lower case, with no full stop
};

// Always returns false, so that a caller can `return fail(error, ...)`.
bool fail(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
