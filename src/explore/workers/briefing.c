// All that a worker on another machine needs: the program, and the options of the search.
#include "base/system/clock.h"
#include "explore/run.h"
#include "explore/workers/worker_pool.h"
#include "ir/growth.h"
#include "ir/occurrences.h"
#include "ir/transfer.h"
#include "solver/memo.h"

#include <string.h>

static void put_seed(const struct seed *seed, byte_vector *out) {
  wire_put(out, seed->kind);
  wire_put(out, seed->random);
  wire_put_text(out, seed->path);
  wire_put(out, seed->inputs.values.count);
  VECTOR_EACH (input, seed->inputs.values) {
    wire_put_text(out, input->name);
    wire_put_bytes(out, input->bytes, input->count);
  }
}

static struct seed *get_seed(struct wire *wire) {
  struct seed *seed = xcalloc(1, sizeof *seed);
  seed->kind = wire_get(wire);
  seed->random = wire_get(wire);
  seed->path = wire_get_text(wire);
  for (size_t count = wire_get_count(wire); count--;) {
    const char *name = wire_get_optional(wire);
    struct wire bytes = wire_get_bytes(wire);
    VECTOR_PUSH(seed->inputs.values, (struct given_input){bytes.at, wire_left(&bytes), name});
  }
  return seed;
}

void briefing_put_seeds(const seed_vector *seeds, size_t first, byte_vector *out) {
  wire_put(out, seeds->count - first);
  for (size_t i = first; i < seeds->count; i++)
    put_seed(seeds->at[i], out);
}

void briefing_get_seeds(struct wire *wire, seed_vector *seeds) {
  for (size_t count = wire_get_count(wire); count--;)
    VECTOR_PUSH(*seeds, get_seed(wire));
}

void briefing_put(const struct run *run, byte_vector *out) {
  const struct explore_options *options = run->options;
  program_complete(run->program, NULL); // the worker has no front end
  program_put(run->program, out);
  wire_put_bytes(out, options, sizeof *options);
  wire_put_text(out, options->frontend);
  wire_put_texts(out, options->arguments);
  wire_put_texts(out, options->environment);
  wire_put_texts(out, options->assumptions);
  wire_put(out, options->host_folders.count);
  VECTOR_EACH (folder, options->host_folders) {
    wire_put_text(out, folder->path);
    wire_put_text(out, folder->guest_path);
  }
  wire_put_bytes(out, options->target, options->target ? run->program->code.count : 0);
  wire_put(out, options->lazy_functions.count);
  VECTOR_EACH (function, options->lazy_functions)
    wire_put(out, *function);
  briefing_put_seeds(&options->seeds, 0, out);
  wire_put_bytes(out, options->tokens.at, options->tokens.count);
  const byte_vector *answers = solver_learnt(run->solver);
  wire_put_bytes(out, answers->at, answers->count);
  wire_put_seconds(out, run->earlier_seconds + clock_seconds() - options->started);
}

// The process ends after this, so nothing is freed.
void briefing_serve(struct wire briefing, const atomic_int *stop, struct worker_pool *link,
                    const struct builtin *(*builtins_of)(const char *frontend)) {
  struct explore_options options;
  struct run_setup setup = {0};
  struct occurrences occurrences = {0};
  struct program *program = program_get(&briefing, terms_new());
  memcpy(&options, wire_get_bytes(&briefing).at, sizeof options);
  options.solver.stop = stop;
  options.host_folders = (host_folder_vector){0};
  options.seeds = (seed_vector){0};
  options.digests = NULL;
  options.occurrences = options.occurrences ? &occurrences : NULL;
  options.frontend = wire_get_text(&briefing);
  options.builtins = builtins_of(options.frontend);
  options.arguments = wire_get_texts(&briefing);
  options.environment = wire_get_texts(&briefing);
  options.assumptions = wire_get_texts(&briefing);
  for (size_t count = wire_get_count(&briefing); count--;) {
    const char *path = wire_get_text(&briefing);
    VECTOR_PUSH(options.host_folders, (struct host_folder){path, wire_get_text(&briefing)});
  }
  struct wire target = wire_get_bytes(&briefing);
  options.target = wire_left(&target) ? (const bool *)target.at : NULL;
  options.lazy_functions = (u32_vector){0};
  for (size_t count = wire_get_count(&briefing); count--;)
    VECTOR_PUSH(options.lazy_functions, (uint32_t)wire_get(&briefing));
  briefing_get_seeds(&briefing, &options.seeds);
  struct wire tokens = wire_get_bytes(&briefing), answers = wire_get_bytes(&briefing);
  options.tokens = (byte_vector){0};
  wire_put_raw(&options.tokens, tokens.at, wire_left(&tokens));
  options.started = clock_seconds() - wire_get_seconds(&briefing);
  options.setup = &setup;
  struct run *run = run_new(program, &options, NULL, NULL);
  solver_learn(run->solver, answers);
  worker_serve(run, link);
}
