// Describes a run, and gives it a new folder or the one that it is resumed in.
#include "base/clock.h"
#include "base/file.h"
#include "cli/options.h"
#include "cli/session.h"
#include "protocol.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const struct stored_run *earlier_run(const struct session *session) {
  const struct sequel *sequel = session->sequel;
  return !sequel ? NULL : sequel->resumed ? sequel->resumed : sequel->split;
}

bool session_check_unchanged(struct session *session, struct error *error) {
  const struct stored_run *earlier = earlier_run(session);
  if (!session->program)
    return !session->sequel || fail(error, "stopped while loading the program");
  if (session->watcher || session->settings->lazy.count)
    return true;
  program_digest(session->program, &session->digests);
  return !earlier || !earlier->setup.program_digest ||
         (stored_run_is_outdated(earlier)
              ? !stored_run_changed_input(earlier)
              : earlier->setup.program_digest == session->digests.whole) ||
         fail(error,
              "the program has changed since %s was started; to build on that run, start a new one "
              "with '--reuse %s'",
              earlier->path, earlier->path);
}

static struct run_writer *reopen_folder(struct session *session, struct error *error) {
  const struct stored_run *resumed = session->sequel->resumed;
  uint32_t tests, findings;
  if (!checkpoint_counts(resumed, &tests, &findings, error))
    return NULL;
  session->setup.split = resumed->setup.split;
  session->setup.shard = resumed->setup.shard;
  session->setup.shards = resumed->setup.shards;
  for (uint32_t i = 0; i < findings; i++) {
    const struct stored_finding *finding = &resumed->findings.at[i];
    baseline_claim(&session->baseline, &session->setup, &finding->record);
    export_add_finding(&session->driven.export, &finding->record);
    ++*(finding->known ? &session->known_findings : &session->new_findings);
  }
  VECTOR_EACH (folded, resumed->folded)
    if (folded->under <= findings)
      baseline_claim(&session->baseline, &session->setup, &folded->finding.record);
  session->driven.first_test = tests + 1;
  return run_writer_reopen(resumed, &session->setup, tests, findings, error);
}

static struct run_writer *open_folder(struct session *session, struct error *error) {
  const struct run_watcher *watcher = session->watcher;
  const struct sequel *sequel = session->sequel;
  if (sequel && sequel->resumed)
    return reopen_folder(session, error);
  // The program is loaded, so the folder can be where the user is.
  if (sequel && sequel->home && chdir(sequel->home) != 0) {
    fail(error, "cannot go back to %s", sequel->home);
    return NULL;
  }
  const char *out =
      watcher ? watcher->claim_folder(watcher->observer.context, error) : session->settings->out;
  return watcher && !out ? NULL : run_writer_new(out, &session->setup, error);
}

// The link will soon lead to this run, so a later sitting must be told where it leads now.
static void pin_last_run(struct session *session) {
  static const char link[] = "tine-last";
  char target[PATH_MAX];
  ssize_t length = readlink(link, target, sizeof target);
  VECTOR_EACH (word, session->setup.command) {
    if (length <= 0 || strcmp(*word, "--") == 0)
      break;
    const char *equals = strchr(*word, '=');
    if (strncmp(*word, "--", 2) != 0 || !equals)
      continue;
    const char *path = equals + (strncmp(equals, "=./", 3) == 0 ? 3 : 1);
    if (strcspn(path, "/") == strlen(link) && strncmp(path, link, strlen(link)) == 0)
      *word = names_adopt(&session->names, xformat("%.*s=%.*s%s", (int)(equals - *word), *word,
                                                   (int)length, target, path + strlen(link)));
  }
}

bool session_create_folder(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  struct run_setup *setup = &session->setup;
  *setup = (struct run_setup){
      .directory = file_absolute(""),
      .compiler_flags = settings->compiler_flags,
      .pointer_bytes = session->program ? program_pointer_bytes(session->program) : sizeof(void *),
      .environment = settings->environment,
      .host_folders = settings->host_folders,
      .native_libraries = session->libraries.paths,
      .driver_options = session->driven.options,
      .entry = session->has_idle_main ? REPLAY_FUZZ_MAIN : settings->entry,
      .baseline = settings->baseline,
      .rewritten = session->pipeline.effect > PASS_KEEPS_FINDINGS,
      .target = settings->target,
      .no_profile = settings->explore.no_profile,
      .replaces_reach_error = session->program && session->program->task.names_reach_error,
      .flat = session->watcher != NULL,
      .revision = ENGINE_REVISION,
      .program_digest = session->digests.whole,
      .shards = (uint32_t)settings->shards,
      .split = settings->shards ? digest_add(clock_nanoseconds(), (uint64_t)getpid()) | 1 : 0,
      .unchecked = settings->explore.unchecked};
  if (!session->watcher && !settings->lazy.count)
    setup->command = options_lasting(settings);
  pin_last_run(session);
  VECTOR_EACH (rule, session->suppressions.rules)
    setup->suppressed |= rule->kinds;
  for (size_t i = 0; i < settings->operands.count; i++)
    VECTOR_PUSH(setup->inputs, file_absolute(settings->operands.at[i]));
  VECTOR_PUSH(setup->arguments, settings->operands.at[0]);
  for (size_t i = 0; i < settings->program_arguments.count; i++)
    VECTOR_PUSH(setup->arguments, settings->program_arguments.at[i]);
  struct corpus *corpus = &session->corpus;
  if (corpus->is_fuzz_target)
    VECTOR_PUSH(setup->arguments,
                names_adopt(&corpus->names, xformat("-max_len=%" PRIu64, corpus->max_length)));
  const struct run_watcher *watcher = session->watcher;
  session->writer = open_folder(session, error);
  if (session->sequel && session->writer)
    session->sequel->folder = xstrdup(run_writer_path(session->writer));
  if (watcher && session->writer)
    watcher->start(watcher->observer.context, session->program);
  if (session->writer && (corpus->is_fuzz_target || corpus->has_raw_seed || corpus->sync_folder))
    corpus->run_folder = run_writer_path(session->writer);
  return session->writer != NULL;
}
