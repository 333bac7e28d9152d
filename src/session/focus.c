// --focus and --exclude: the files whose coverage counts, and that the searchers aim at.
#include "exec/exec.h"
#include "session/session.h"

// Notes in `used` each glob that matches.
static bool any_matches(const string_vector *globs, const struct place *place, bool *used) {
  bool matches = false;
  for (size_t i = 0; i < globs->count; i++)
    if (glob_matches_file(globs->at[i], place))
      matches = used[i] = true;
  return matches;
}

static void mark_locations(const struct settings *settings, struct program *program, bool *used) {
  struct map files = {0}; // to 1 if it is left out, and 2 if it counts
  VECTOR_EACH (at, program->locations) {
    if (at->in_runtime || at == program->locations.at)
      continue;
    uint64_t *known =
        map_slot(&files, digest_add((uintptr_t)at->file, (uintptr_t)at->directory) | 1);
    if (!*known) {
      struct place place = {at->file, at->directory, .line = 0};
      bool is_chosen = any_matches(&settings->focus, &place, used) || !settings->focus.count;
      bool is_excluded = any_matches(&settings->excluded, &place, used + settings->focus.count);
      *known = is_chosen && !is_excluded ? 2 : 1;
    }
    at->is_out_of_focus |= *known == 1;
  }
  map_free(&files);
}

// A run that was to cover a file, and cannot reach it, must not pass with all of the rest covered.
static bool check_globs(const struct session *session, const bool *used, struct error *error) {
  const struct settings *settings = session->settings;
  for (size_t i = 0; i < settings->focus.count; i++)
    if (!used[i])
      return fail(error, "--focus: the program can reach no code in a file that matches '%s'",
                  settings->focus.at[i]);
  for (size_t i = 0; i < settings->excluded.count; i++)
    if (!used[settings->focus.count + i])
      session_warning(session, xformat("--exclude '%s' matches no code that the program can reach",
                                       settings->excluded.at[i]));
  const bool *target = session->options.target;
  bool has_code = false;
  for (uint32_t i = 0; i < session->program->code.count; i++) {
    bool counts = exec_is_coverable(session->program, i);
    if (target && target[i] && !counts)
      return fail(error, "--target %s is in a file that --focus or --exclude leaves out",
                  settings->target);
    has_code |= counts;
  }
  return has_code || fail(error, "--exclude leaves no code that the program can reach");
}

bool session_focus(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  size_t count = settings->focus.count + settings->excluded.count;
  if (!count || !session->program)
    return true;
  bool *used = xcalloc(count, sizeof *used);
  mark_locations(settings, session->program, used);
  bool is_valid = check_globs(session, used, error);
  free(used);
  return is_valid;
}
