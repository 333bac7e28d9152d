// Runs of subject.c, which is loaded only once.
#pragma once
#include "explore/explore.h"

struct engine {
  struct program *program;
  struct program_digests digests;
  struct run_setup setup;
  struct explore_options options; // those of a short run
  struct explore_observer observer;
};

const struct engine *engine_get(void);
// If the run is ready, explores and completes its folder. Then frees both.
void engine_finish(struct run *run, bool is_ready, struct run_writer *writer);
