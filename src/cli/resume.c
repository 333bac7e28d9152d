// tine resume, tine split and tine merge: runs that go on from run folders.
#include "base/system/file.h"
#include "cli/klee.h"
#include "command/options.h"
#include "compat/klee/request.h"
#include "frontends/table.h"
#include "report/values.h"
#include "session/run.h"
#include "session/run_files.h"
#include "store/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STATES_PER_SHARD = 32, MOST_SHARDS = 100000 };

static bool check_command(const struct stored_run *stored, struct error *error) {
  return stored->setup.command.count ||
         fail(error, "%s cannot go on: it keeps no checkpoints, as with --gold and no --resumable",
              stored->path);
}

static enum command command_of(const struct frontend *frontend) {
  for (enum command command = 0; frontend->command && command < COMMAND_COUNT; command++)
    if (strcmp(command_texts[command].name, frontend->command) == 0)
      return command;
  return COMMAND_RUN;
}

// The stored command, with the options of this one after its own.
static bool parse_again(const struct stored_run *stored, enum command command,
                        const struct settings *typed, struct settings *settings,
                        struct error *error) {
  string_vector words = {0};
  bool has_ended = false;
  VECTOR_EACH (word, stored->setup.command) {
    for (size_t i = 0; !has_ended && strcmp(*word, "--") == 0 && i < typed->given.count; i++)
      VECTOR_PUSH(words, typed->given.at[i]);
    has_ended |= strcmp(*word, "--") == 0;
    VECTOR_PUSH(words, *word);
  }
  VECTOR_PUSH(words, NULL);
  bool is_parsed = options_parse(command, (char **)words.at, settings, error);
  settings->explore.started = typed->explore.started;
  settings->cluster = typed->cluster;
  VECTOR_FREE(words);
  return is_parsed;
}

// The command's paths are relative to where it was first given.
static enum exit_status run_again(const struct stored_run *stored, const struct settings *typed,
                                  struct resumption *resumption, struct terminal *messages,
                                  struct error *error) {
  struct settings settings = {0};
  enum exit_status status = STATUS_BAD_INPUT;
  const struct frontend *frontend = frontend_of_run(&stored->setup, error);
  if (!frontend)
    return status;
  if (stored->passed_over) {
    fail(error, "%s has changed since the run; put it back, or start a new run with --reuse",
         stored->passed_over);
    return status;
  }
  if (stored_run_is_outdated(stored) && !typed->quiet)
    terminal_message(messages, STYLE_STRONG, "note",
                     "another version of Tine made this run, with other checks; its tests and "
                     "findings are kept, and the search starts again");
  bool is_klee = klee_is_stored_in(&stored->setup.command);
  if (is_klee || parse_again(stored, command_of(frontend), typed, &settings, error)) {
    resumption->home = file_is_same(".", stored->setup.directory) ? NULL : file_absolute("");
    if (chdir(stored->setup.directory) != 0)
      fail(error, "cannot go to %s, where the run was started: %s", stored->setup.directory,
           strerror(errno));
    else if (is_klee)
      status = klee_resume(typed, resumption, messages, error);
    else
      status = run_session(&settings, NULL, resumption, messages, error);
    free(resumption->home);
  }
  settings_free(&settings);
  return status;
}

// It keeps its name if that means the same where the run was started.
static struct stored_run *open_anywhere(const char *path, struct error *error) {
  struct stored_run *stored = stored_run_open(path, error);
  if (!stored || file_is_same(".", stored->setup.directory))
    return stored;
  char *absolute = file_absolute(path);
  stored_run_free(stored);
  stored = stored_run_open(absolute, error);
  free(absolute);
  return stored;
}

static bool check_resumable(const struct stored_run *stored, struct error *error) {
  return check_command(stored, error) &&
         (!stored->setup.split || stored->setup.shard ||
          fail(error,
               "%s is a split; resume each folder in %s/shards, and then give it to 'tine merge'",
               stored->path, stored->path));
}

enum exit_status command_resume(const struct settings *settings, struct terminal *messages,
                                struct error *error) {
  const char *path = settings->operands.count ? settings->operands.at[0] : "tine-last";
  int lock = settings->operands.count <= 1 && is_run_folder(path) ? folder_lock(path) : -1;
  struct resumption resumption = {0};
  if (settings->operands.count > 1)
    fail(error, "resume takes one run folder");
  else if (lock < 0 && is_run_folder(path))
    fail(error, "%s is still running", path);
  else
    resumption.resumed = open_anywhere(path, error);
  enum exit_status status =
      resumption.resumed && check_resumable(resumption.resumed, error)
          ? run_again(resumption.resumed, settings, &resumption, messages, error)
          : STATUS_BAD_INPUT;
  free(resumption.folder);
  stored_run_free(resumption.resumed);
  if (lock >= 0)
    close(lock);
  return status;
}

static char *shard_path(const char *split, uint32_t shard) {
  return xformat("%s/shards/%u", split, shard);
}

static bool write_shard(const struct stored_run *split, uint32_t shard, struct error *error) {
  struct run_setup setup = split->setup;
  setup.shard = shard;
  char *path = shard_path(split->path, shard);
  struct run_writer *writer = run_writer_new(path, &setup, error);
  bool is_written = writer && shard_write(split, writer, shard, error);
  if (writer)
    run_writer_free(writer);
  free(path);
  return is_written;
}

static bool write_shards(const char *folder, bool is_quiet, struct terminal *messages,
                         struct error *error) {
  struct stored_run *split = stored_run_open(folder, error);
  bool is_written = split;
  for (uint32_t shard = 1; is_written && shard <= split->setup.shards; shard++)
    is_written = write_shard(split, shard, error);
  if (is_written && !is_quiet) {
    char *word = values_shell_path(folder);
    terminal_line(messages, STYLE_STRONG, "%" PRIu64 " waiting states are dealt to %u shards",
                  split->result.totals.waiting_states, split->setup.shards);
    terminal_line(messages, STYLE_PLAIN, "  for N from 1 to %u: tine resume %s/shards/N",
                  split->setup.shards, word);
    terminal_line(messages, STYLE_PLAIN, "  and then: tine merge %s", word);
    free(word);
  }
  stored_run_free(split);
  return is_written;
}

enum exit_status command_split(const struct settings *settings, struct terminal *messages,
                               struct error *error) {
  if (!settings->shards || settings->shards > MOST_SHARDS) {
    fail(error, "split needs --shards N, with N from 1 to %d", MOST_SHARDS);
    return STATUS_BAD_INPUT;
  }
  struct settings shallow = *settings;
  if (!shallow.explore.split_queue)
    shallow.explore.split_queue =
        shallow.explore.split_depth ? UINT64_MAX : STATES_PER_SHARD * settings->shards;
  shallow.jobs = 1;
  shallow.require_safe = false;
  struct resumption resumption = {0};
  enum exit_status status = run_session(&shallow, NULL, &resumption, messages, error);
  if (status <= STATUS_FINDINGS &&
      !write_shards(resumption.folder, settings->quiet, messages, error))
    status = STATUS_TINE_FAILED;
  free(resumption.folder);
  return status;
}

// A run's results and its waiting states are read at different times, so it must be at rest. The
// lock keeps it so until this process ends.
static struct stored_run *open_at_rest(const char *path, struct error *error) {
  if (folder_keep_at_rest(path))
    return open_anywhere(path, error);
  fail(error, "%s is still running; wait for it, or stop it", path);
  return NULL;
}

// Every shard is open at once.
static void allow_many_files(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool add_shard(struct resumption *resumption, const char *path, struct error *error) {
  const struct run_setup *split = &resumption->split->setup;
  struct stored_run *shard = open_at_rest(path, error);
  if (!shard)
    return false;
  uint32_t index = shard->setup.shard - 1;
  if (shard->setup.split != split->split || index >= split->shards) {
    fail(error, "%s is not a shard of %s", path, resumption->split->path);
  } else if (resumption->shards[index]) {
    fail(error, "shard %u is doubled: it is both %s and %s", index + 1,
         resumption->shards[index]->path, shard->path);
  } else {
    resumption->shards[index] = shard;
    return true;
  }
  stored_run_free(shard);
  return false;
}

static bool add_shards(struct resumption *resumption, const string_vector *operands,
                       struct terminal *messages, struct error *error) {
  bool is_added = true;
  for (size_t i = 1; i < operands->count && is_added; i++)
    is_added = add_shard(resumption, operands->at[i], error);
  for (uint32_t i = 0; operands->count == 1 && i < resumption->split->setup.shards && is_added;
       i++) {
    char *path = shard_path(operands->at[0], i + 1);
    is_added = !is_run_folder(path) || add_shard(resumption, path, error);
    free(path);
  }
  for (uint32_t i = 0; i < resumption->split->setup.shards && is_added; i++) {
    const struct stored_run *shard = resumption->shards[i];
    char *text = xformat("shard %u of %u is %s", i + 1, resumption->split->setup.shards,
                         shard ? "not finished" : "missing");
    if (!shard || !shard->finished || shard->result.totals.waiting_states)
      terminal_message(messages, STYLE_CAUTION, "warning", text);
    free(text);
  }
  return is_added;
}

static bool check_split(const struct stored_run *split, struct error *error) {
  if (split->setup.shard)
    return fail(error, "%s is a shard; name the folder that 'tine split' made first", split->path);
  return (split->setup.split && split->setup.shards <= MOST_SHARDS) ||
         fail(error, "%s was not made by 'tine split'", split->path);
}

enum exit_status command_merge(const struct settings *settings, struct terminal *messages,
                               struct error *error) {
  struct resumption resumption = {0};
  enum exit_status status = STATUS_BAD_INPUT;
  allow_many_files();
  if (!settings->operands.count)
    fail(error, "no split; name the folder that 'tine split' made");
  else
    resumption.split = open_at_rest(settings->operands.at[0], error);
  if (resumption.split && check_split(resumption.split, error)) {
    resumption.shards =
        (struct stored_run **)xcalloc(resumption.split->setup.shards, sizeof *resumption.shards);
    if (add_shards(&resumption, &settings->operands, messages, error))
      status = run_again(resumption.split, settings, &resumption, messages, error);
    for (uint32_t i = 0; i < resumption.split->setup.shards; i++)
      stored_run_free(resumption.shards[i]);
    free((void *)resumption.shards);
  }
  free(resumption.folder);
  stored_run_free(resumption.split);
  return status;
}
