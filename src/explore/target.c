// --target: finds the instructions of a line or an address, and ends the run once a test reaches
// one.
#include "base/system/file.h"
#include "base/text.h"
#include "explore/run.h"
#include "features/merge/merge.h"
#include "ir/growth.h"
#include "store/sources/module_place.h"

#include <string.h>

enum { TURNS_TO_FINISH = 64 };

static bool names_file(const struct location *at, const char *wanted, const char *real) {
  char *path = file_join(at->directory, at->file), *resolved = real ? realpath(path, NULL) : NULL;
  size_t rest = strlen(path) - strlen(wanted);
  bool named = (file_has_suffix(path, wanted) && (!rest || path[rest - 1] == '/')) ||
               (resolved && strcmp(resolved, real) == 0);
  free(resolved);
  free(path);
  return named;
}

static uint64_t gap(uint64_t a, uint64_t b) { return a < b ? b - a : a - b; }

// Returns the file's line of code that is nearest, or 0.
static uint32_t mark_line(const struct program *program, const char *file, uint64_t line,
                          bool *marks) {
  char *real = realpath(file, NULL);
  struct map files = {0}; // to 1 if it is not the one, and 2 if it is
  uint32_t nearest = 0;
  for (uint32_t i = 0; i < program->code.count; i++) {
    const struct location *at =
        &program->locations.at[program_user_location(program, program->code_locations.at[i])];
    if (!at->line || !exec_is_coverable(program, i))
      continue;
    uint64_t *known = map_slot(&files, hash_u64((uintptr_t)at->file) ^ (uintptr_t)at->directory);
    if (!*known)
      *known = names_file(at, file, real) ? 2 : 1;
    marks[i] = *known == 2 && at->line == line;
    if (*known == 2 && (!nearest || gap(at->line, line) < gap(nearest, line)))
      nearest = at->line;
  }
  map_free(&files);
  free(real);
  return nearest;
}

static bool *mark_address(const struct program *program, const char *module, uint32_t address,
                          struct error *error) {
  struct program_source *source = program->source;
  struct error cause = {
      "an address is for machine code, and this program has none; give FILE:LINE"};
  uint32_t location =
      source && source->locate ? source->locate(source, module, address, &cause) : 0;
  bool *marks = xcalloc(program->code.count, sizeof *marks), has_any = false;
  for (uint32_t i = 0; location && i < program->code.count; i++) {
    marks[i] = program->code_locations.at[i] == location && exec_is_coverable(program, i);
    has_any |= marks[i];
  }
  if (has_any)
    return marks;
  fail(error, "--target: %s",
       location ? "that instruction is in code of the system's, whose coverage is not followed"
                : cause.message);
  free(marks);
  return NULL;
}

bool *target_find(const struct program *program, const char *text, struct error *error) {
  uint32_t address;
  char *module = place_read_address(text, &address);
  if (module) {
    bool *marks = mark_address(program, module, address, error);
    free(module);
    return marks;
  }
  const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : "";
  uint64_t line = 0;
  if (colon == text || !text_read_number(&digits, &line) || *digits || !line) {
    fail(error, "--target takes FILE:LINE%s, not '%s'",
         program->source && program->source->locate ? ", 0xADDRESS or MODULE+0xADDRESS" : "", text);
    return NULL;
  }
  char *file = xformat("%.*s", (int)(colon - text), text);
  bool *marks = xcalloc(program->code.count, sizeof *marks);
  uint32_t nearest = mark_line(program, file, line, marks);
  if (!nearest)
    fail(error, "--target: the program can reach no code in a file named %s", file);
  else if (nearest != line)
    fail(error, "--target: the program can reach no code at %s; the nearest is on line %u", text,
         nearest);
  free(file);
  if (nearest == line)
    return marks;
  free(marks);
  return NULL;
}

void target_start(struct run *run) {
  for (uint32_t i = 0; run->options->target && i < run->program->code.count; i++)
    if (run->options->target[i])
      VECTOR_PUSH(run->target, i);
}

bool target_is_reached(struct run *run) {
  const struct coverage *coverage = exec_coverage(run->exec);
  bool reached = false;
  VECTOR_EACH (instruction, run->target) {
    reached |= !coverage->uncovered[*instruction];
    if (!run->recorder.totals.target_test)
      run->recorder.totals.target_test = coverage->first_runs[*instruction].test;
  }
  return reached;
}

// A merged state keeps apart what its other paths were the first to run.
static bool may_have_reached(const struct run *run, struct state *state) {
  const struct discovery *all = exec_coverage(run->exec)->discoveries.at;
  for (const struct discovery *at = &all[state->coverage.discovery]; at->status != DISCOVERY_TESTED;
       at = &all[at->earlier])
    if (run->options->target[at->instruction])
      return true;
  return merge_has_untested(run->exec, state);
}

void target_check(struct run *run, struct state *state, bool is_last_turn) {
  run->finishing = NULL;
  if (run->recorder.totals.target_test || !target_is_reached(run) ||
      run->recorder.totals.target_test || !may_have_reached(run, state))
    return;
  if (!is_last_turn && ++run->finishing_turns < TURNS_TO_FINISH) {
    run->finishing = state;
    return;
  }
  record_test(&run->recorder, state);
  state->coverage.is_new = false;
  target_is_reached(run);
}

void target_check_turn(struct run *run, struct state *state) {
  target_check(run, state, state->ending);
  VECTOR_EACH (fork, run->forks)
    if (!run->finishing && !(*fork)->pending && !(*fork)->ending)
      target_check(run, *fork, true);
}
