// A stream's lock, which orders the threads that take it. musl's own does the counting and waiting.
#include "threads/steps.h"
#include <stdio_impl.h>

void __musl_flockfile(FILE *stream);
int __musl_ftrylockfile(FILE *stream);
void __musl_funlockfile(FILE *stream);

static void step(FILE *stream, unsigned flags) {
  __tine_step(&stream->lockcount, sizeof stream->lockcount, STEP_WRITES | flags, 0);
}

void flockfile(FILE *stream) {
  step(stream, 0);
  __musl_flockfile(stream);
  step(stream, STEP_ACQUIRES);
}

int ftrylockfile(FILE *stream) {
  step(stream, 0);
  int failure = __musl_ftrylockfile(stream);
  if (!failure)
    step(stream, STEP_ACQUIRES);
  return failure;
}

void funlockfile(FILE *stream) {
  step(stream, STEP_RELEASES);
  __musl_funlockfile(stream);
}
