// Runs numbered tasks, in order, a few at a time, under a progress bar.
#pragma once
#include "report/study/grid.h"
#include "report/terminal.h"

#include <stdatomic.h>

struct work {
  size_t count;
  uint64_t jobs;
  void *context;
  // In a process of its own, so what it changes is lost.
  struct measurement (*run)(void *context, size_t task);
  // In the caller's process, and it may print. False lets no other task start.
  bool (*finish)(void *context, size_t task, const struct measurement *measurement);
  const atomic_int *stop;
  struct terminal *terminal; // NULL for no progress bar
  size_t done_before;        // tasks of an earlier session, for the bar
};

void work_run(const struct work *work);

// As in "42s", "7min" or "1.5h". The caller frees it.
char *duration_text(double seconds);
