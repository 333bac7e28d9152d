// tine profile: ranks what made a run slow.
#include "report/profile/profile.h"
#include "base/system/file.h"
#include "command/subject.h"

enum { TABLE_ROWS = 10 };

// A folder that may only be read still has a profile to show.
static bool write_folded(const struct settings *settings, const struct stored_run *run,
                         const struct rankings *rankings, struct terminal *messages,
                         struct error *error) {
  byte_vector text = {0};
  profile_folded(rankings, &text);
  char *path =
      settings->folded ? xstrdup(settings->folded) : file_join(run->path, "profile.folded");
  bool written =
      (settings->folded ? file_write_named : file_write)(path, text.at, text.count, error);
  if (!written && !settings->folded)
    terminal_message(messages, STYLE_CAUTION, "warning", error->message);
  free(path);
  VECTOR_FREE(text);
  return written || !settings->folded;
}

static void print(const struct settings *settings, const struct stored_run *run,
                  const struct rankings *rankings) {
  struct terminal output = terminal_open(stdout);
  if (settings->as_json) {
    json_t *profile = profile_json(rankings, settings->top ? settings->top : SIZE_MAX);
    json_object_set_new(profile, "finished", json_boolean(run->finished));
    json_dumpf(profile, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    terminal_end_line(&output);
    json_decref(profile);
    return;
  }
  if (!run->finished)
    terminal_line(&output, STYLE_CAUTION,
                  "the run is still going, or was killed; this is its first %.1f s",
                  (double)rankings->total.nanoseconds / 1e9);
  profile_print(&output, rankings, settings->top ? settings->top : TABLE_ROWS);
}

enum exit_status command_profile(const struct settings *settings, struct terminal *messages,
                                 struct error *error) {
  struct stored_run *run = subject_open_run(settings, error);
  struct run_details details = {0};
  struct rankings rankings = {0};
  bool shown = run && run_details_read(run, &details, error);
  if (shown && run->setup.no_profile)
    shown = fail(error, "%s has no profile, since it ran with --no-profile", run->path);
  if (shown) {
    rankings_make(&rankings, &details, settings->unfold);
    shown = write_folded(settings, run, &rankings, messages, error);
  }
  if (shown)
    print(settings, run, &rankings);
  rankings_free(&rankings);
  run_details_free(&details);
  stored_run_free(run);
  return shown ? STATUS_CLEAN : STATUS_BAD_INPUT;
}
