// Describes a run, and gives it a new folder or the one that it is resumed in.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text.h"
#include "command/options.h"
#include "session/session.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const struct stored_run *session_earlier_run(const struct session *session) {
  const struct resumption *resumption = session->resumption;
  return !resumption ? NULL : resumption->resumed ? resumption->resumed : resumption->split;
}

struct folder_move session_move(const struct session *session) {
  const struct stored_run *earlier = session_earlier_run(session);
  return earlier ? earlier->setup.moved : (struct folder_move){0};
}

static bool refuse_change(const struct stored_run *earlier, const char *change,
                          struct error *error) {
  return fail(error,
              "%s since %s was started; to build on that run, start a new one with '--reuse %s'",
              change, earlier->path, earlier->path);
}

static bool check_role(const struct stored_run *earlier, enum dependency_role role,
                       struct error *error) {
  char *change = stored_run_change(earlier, role);
  bool is_same = !change || refuse_change(earlier, change, error);
  free(change);
  return is_same;
}

// The program is judged by its digest, since a comment may change. Seeds only steer the search.
static bool check_files_of(const struct stored_run *earlier, struct error *error) {
  for (enum dependency_role role = 0; role < DEPENDENCY_ROLE_COUNT; role++)
    if (role != DEPENDENCY_PROGRAM && role != DEPENDENCY_SEED && !check_role(earlier, role, error))
      return false;
  return true;
}

// Shards have their split's list of files. If it has none, each made its own when it was resumed.
bool session_check_files(const struct session *session, struct error *error) {
  const struct stored_run *earlier = session_earlier_run(session);
  if (!earlier)
    return true;
  struct stored_run *const *shards = session->resumption->shards;
  for (uint32_t i = 0; shards && !earlier->setup.dependencies.count && i < earlier->setup.shards;
       i++)
    if (shards[i] &&
        !(check_files_of(shards[i], error) && check_role(shards[i], DEPENDENCY_PROGRAM, error)))
      return false;
  run_files_warn(earlier, DEPENDENCY_SEED,
                 "which can change the search but not a complete run's verdict", session->terminal);
  return check_files_of(earlier, error);
}

// What was compiled before the move still names its sources where they were.
static void relocate_locations(struct program *program, struct folder_move moved) {
  VECTOR_EACH (location, program->locations) {
    location->file = names_adopt(&program->names, relocate_path(moved, location->file));
    location->directory = names_adopt(&program->names, relocate_path(moved, location->directory));
  }
}

// The longest seed may have set it, and the finished paths hold only for that length.
static void keep_max_length(const struct stored_run *earlier, struct corpus *corpus) {
  static const char prefix[] = "-max_len=";
  const string_vector *arguments = &earlier->setup.arguments;
  if (corpus->is_fuzz_target && arguments->count &&
      text_starts_with(VECTOR_LAST(*arguments), prefix))
    corpus->max_length = strtoull(VECTOR_LAST(*arguments) + strlen(prefix), NULL, 10);
}

bool session_check_unchanged(struct session *session, struct error *error) {
  const struct stored_run *earlier = session_earlier_run(session);
  if (!session->program)
    return !session->resumption || fail(error, "stopped while loading the program");
  if (session->keeps_no_checkpoint || !earlier)
    return true;
  program_digest(program_outline(session->program), &session->digests);
  if (earlier->setup.moved.from)
    relocate_locations(session->program, earlier->setup.moved);
  keep_max_length(earlier, &session->corpus);
  if (!earlier->setup.program_digest)
    return true;
  if (stored_run_is_outdated(earlier))
    return check_role(earlier, DEPENDENCY_PROGRAM, error);
  return earlier->setup.program_digest == session->digests.whole ||
         (check_role(earlier, DEPENDENCY_PROGRAM, error) &&
          refuse_change(earlier, "the program has changed", error));
}

static void tell_count(byte_vector *text, uint64_t count, const char *noun, const char *verb) {
  text_append_format(text, "%s%" PRIu64 " %s%s %s", text->count ? ", " : "", count, noun,
                     count == 1 ? "" : "s", verb);
}

void session_tell_reuse(const struct session *session, const struct run_result *result) {
  if (!session->reused || session->settings->quiet)
    return;
  const struct counters *counters = &result->totals.counters;
  byte_vector text = {0};
  tell_count(&text, counters->tests_rerun, "test", "rerun");
  tell_count(&text, counters->stages[STAGE_MEMO].answers, "answer", "taken");
  tell_count(&text, counters->skipped, "finished subtree", "skipped");
  terminal_line(session->terminal, STYLE_PLAIN, "  reused from %s: %s", session->settings->reuse,
                (const char *)text.at);
  VECTOR_FREE(text);
  for (enum dependency_role role = 0; role < DEPENDENCY_ROLE_COUNT; role++) {
    char *change = stored_run_change(session->reused, role);
    if (change)
      terminal_line(session->terminal, STYLE_PLAIN, "    since that run, %s", change);
    free(change);
  }
}

static struct run_writer *reopen_folder(struct session *session, struct error *error) {
  const struct stored_run *resumed = session->resumption->resumed;
  uint32_t tests, findings;
  if (!checkpoint_counts(resumed, &tests, &findings, error))
    return NULL;
  session->setup.split = resumed->setup.split;
  session->setup.shard = resumed->setup.shard;
  session->setup.shards = resumed->setup.shards;
  for (uint32_t i = 0; i < findings; i++) {
    const struct stored_finding *finding = &resumed->findings.at[i];
    baseline_claim(&session->baseline, &session->setup, &finding->record);
    if (session->frontend->export_finding)
      session->frontend->export_finding(session, &finding->record, NULL);
    ++*(finding->known ? &session->known_findings : &session->new_findings);
  }
  VECTOR_EACH (folded, resumed->folded)
    if (folded->under <= findings)
      baseline_claim(&session->baseline, &session->setup, &folded->finding.record);
  session->first_test = tests + 1;
  return run_writer_reopen(resumed, &session->setup, tests, findings, error);
}

static struct run_writer *open_folder(struct session *session, struct error *error) {
  const struct run_watcher *watcher = session->watcher;
  const struct resumption *resumption = session->resumption;
  if (resumption && resumption->resumed)
    return reopen_folder(session, error);
  session->first_test = resumption && resumption->split;
  // The program is loaded, so the folder can be where the user is.
  if (resumption && resumption->home && chdir(resumption->home) != 0) {
    fail(error, "cannot go back to %s", resumption->home);
    return NULL;
  }
  const char *out =
      watcher ? watcher->claim_folder(watcher->observer.context, error) : session->settings->out;
  return watcher && !out ? NULL : run_writer_new(out, &session->setup, error);
}

// The link will soon lead to this run, so a later session must be told where it leads now.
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
      .frontend = session->frontend->name,
      .directory = file_absolute(""),
      .pointer_bytes = session->program ? program_pointer_bytes(session->program) : sizeof(void *),
      .environment = settings->environment,
      .host_folders = settings->host_folders,
      .native_libraries = session->libraries,
      .baseline = settings->baseline,
      .reused = settings->reuse,
      .target = settings->target,
      .no_profile = settings->explore.no_profile,
      .flat = session->watcher != NULL,
      .revision = ENGINE_REVISION,
      .program_digest = session->digests.whole,
      .shards = (uint32_t)settings->shards,
      .split = settings->shards ? digest_add(clock_nanoseconds(), (uint64_t)getpid()) | 1 : 0,
      .unchecked = settings->explore.unchecked};
  setup->command = options_lasting(settings);
  pin_last_run(session);
  run_files_list(session->included, setup->command, &setup->dependencies, &session->names);
  if (session->keeps_no_checkpoint)
    VECTOR_FREE(setup->command);
  VECTOR_EACH (rule, session->suppressions.rules)
    setup->suppressed = finding_set_union(setup->suppressed, rule->kinds);
  for (size_t i = 0; i < settings->operands.count; i++)
    VECTOR_PUSH(setup->inputs, file_absolute(settings->operands.at[i]));
  // The program's name is data to it, and so stays the same when the project moves.
  const struct stored_run *earlier = session_earlier_run(session);
  VECTOR_PUSH(setup->arguments, earlier && earlier->setup.arguments.count
                                    ? earlier->setup.arguments.at[0]
                                    : settings->operands.at[0]);
  for (size_t i = 0; i < settings->program_arguments.count; i++)
    VECTOR_PUSH(setup->arguments, settings->program_arguments.at[i]);
  struct corpus *corpus = &session->corpus;
  if (corpus->is_fuzz_target)
    VECTOR_PUSH(setup->arguments,
                names_adopt(&corpus->names, xformat("-max_len=%" PRIu64, corpus->max_length)));
  if (session->frontend->describe)
    session->frontend->describe(session, setup);
  const struct run_watcher *watcher = session->watcher;
  session->writer = open_folder(session, error);
  if (session->resumption && session->writer)
    session->resumption->folder = xstrdup(run_writer_path(session->writer));
  if (watcher && session->writer)
    watcher->start(watcher->observer.context, session->program);
  if (session->writer && (corpus->is_fuzz_target || corpus->has_raw_seed || corpus->sync_folder))
    corpus->run_folder = run_writer_path(session->writer);
  return session->writer != NULL;
}
