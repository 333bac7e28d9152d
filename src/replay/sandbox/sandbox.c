// Keeps the sandbox's folder, and starts the runner on batches of jobs.
#include "replay/sandbox/sandbox.h"

#include "base/system/file.h"
#include "command/machine.h"
#include "replay/sandbox/bubblewrap.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool start_runner(const struct sandbox *sandbox, const byte_vector *jobs, bool interactive,
                         struct process_result *result, struct error *error) {
  struct process_options options = {.arguments = sandbox->command.at,
                                    .directory = sandbox->folder,
                                    .share_input = interactive,
                                    .capture_output = !interactive,
                                    .capture_errors = !interactive,
                                    .stop = sandbox->stop};
  *result = (struct process_result){0};
  bool ran = sandbox_put(sandbox, JOB_FILE, jobs, error) && process_run(&options, result, error);
  if (!ran || result->exit_status == 0)
    return ran;
  const char *said = (const char *)result->errors.at;
  return *said ? fail(error, "%.*s", (int)strcspn(said, "\n"), said)
               : fail(error, "the tests could not be run");
}

bool sandbox_run(const struct sandbox *sandbox, const byte_vector *jobs, size_t count,
                 result_vector *results, struct error *error) {
  struct process_result answer;
  bool ran = start_runner(sandbox, jobs, false, &answer, error);
  for (struct job_reader reader = {.next = answer.output.at}; ran && count; count--) {
    struct process_result result;
    reader.end = answer.output.at + answer.output.count;
    ran = job_result_decode(&reader, &result) || fail(error, "a test's result was lost");
    if (ran)
      VECTOR_PUSH(*results, result);
  }
  process_result_free(&answer);
  return ran;
}

bool sandbox_interact(const struct sandbox *sandbox, const byte_vector *job, struct error *error) {
  struct process_result answer;
  bool ran = start_runner(sandbox, job, true, &answer, error);
  process_result_free(&answer);
  return ran;
}

bool sandbox_start(const struct sandbox *sandbox, const string_vector *words,
                   const string_vector *environment, struct coprocess *process,
                   struct error *error) {
  string_vector command = {0};
  for (const char **word = sandbox->command.at; *word; word++)
    VECTOR_PUSH(command, *word);
  VECTOR_PUSH(command, RUNNER_BECOME);
  VECTOR_EACH (word, *words)
    VECTOR_PUSH(command, *word);
  VECTOR_PUSH(command, "--");
  VECTOR_EACH (variable, *environment)
    VECTOR_PUSH(command, *variable);
  VECTOR_PUSH(command, NULL);
  bool started = coprocess_start(process, command.at);
  VECTOR_FREE(command);
  return started || fail(error, "cannot start a process: %s", strerror(errno));
}

bool sandbox_put(const struct sandbox *sandbox, const char *name, const byte_vector *contents,
                 struct error *error) {
  char *path = file_join(sandbox->folder, name);
  bool written = file_write(path, contents->at, contents->count, error);
  chmod(path, 0755);
  free(path);
  return written;
}

bool sandbox_import(const struct sandbox *sandbox, const char *path, const char *name,
                    struct error *error) {
  byte_vector contents = {0};
  bool copied = file_read(path, &contents, error) && sandbox_put(sandbox, name, &contents, error);
  VECTOR_FREE(contents);
  return copied;
}

static bool export_file(const char *from, const char *folder, const char *to, struct error *error) {
  byte_vector contents = {0};
  bool copied = file_read(from, &contents, error) && file_make_folder(folder, error) &&
                file_write(to, contents.at, contents.count, error);
  VECTOR_FREE(contents);
  return copied;
}

// Jobs may have left anything here, so links are not followed.
static bool export_folder(const char *source, const char *target, struct error *error) {
  DIR *folder = opendir(source);
  bool copied = true;
  for (const struct dirent *entry; folder && copied && (entry = readdir(folder));) {
    char *from = file_join(source, entry->d_name), *to = file_join(target, entry->d_name);
    struct stat status;
    bool real = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                lstat(from, &status) == 0;
    if (real && S_ISDIR(status.st_mode))
      copied = export_folder(from, to, error);
    else if (real && S_ISREG(status.st_mode) && file_has_suffix(from, ".gcda"))
      copied = export_file(from, target, to, error);
    free(from);
    free(to);
  }
  if (folder)
    closedir(folder);
  return copied;
}

bool sandbox_export_counts(const struct sandbox *sandbox, const char *folder, struct error *error) {
  return export_folder(sandbox->counts, folder, error);
}

static bool fill_folder(struct sandbox *sandbox, const byte_vector *shared_files,
                        struct error *error) {
  // The scratch folder is private. What is inside must be open to the user that tests run as.
  umask(022);
  char *spare = file_join(sandbox->folder, JOB_PRIVATE_FOLDER);
  char *runner = machine_resource("runtime/" RUNNER);
  bool filled = file_make_folder(spare, error) && sandbox_import(sandbox, runner, RUNNER, error) &&
                sandbox_put(sandbox, JOB_SHARED_FILE, shared_files, error);
  if (filled && sandbox->counts) {
    filled = file_make_folder(sandbox->counts, error);
    chmod(sandbox->counts, ACCESSPERMS);
  }
  free(runner);
  free(spare);
  return filled;
}

static bool try_isolation(const struct sandbox *sandbox, const char *guests, struct error *error) {
  struct error cause;
  return sandbox_run(sandbox, &(byte_vector){0}, 0, NULL, &cause) ||
         fail(error,
              "%s need a sandbox, and bubblewrap does not work here (%s); install or allow it, "
              "or pass --no-sandbox if these %s may do anything that you can",
              guests, cause.message, guests);
}

bool sandbox_open(struct sandbox *sandbox, const struct sandbox_options *options,
                  byte_vector *shared_files, struct error *error) {
  *sandbox = (struct sandbox){.scratch = file_make_scratch_folder(error), .stop = options->stop};
  if (!sandbox->scratch)
    return false;
  sandbox->inside = sandbox->folder = file_join(sandbox->scratch, "files");
  if (options->keeps_counts)
    sandbox->counts = file_join(sandbox->folder, SANDBOX_COUNTS);
  if (options->isolated) {
    if (!bubblewrap_prepare(sandbox, options, error))
      return false;
    bubblewrap_add_links(shared_files);
  } else {
    char *runner = file_join(sandbox->folder, RUNNER);
    VECTOR_PUSH(sandbox->command, names_intern(&sandbox->names, runner));
    free(runner);
  }
  VECTOR_PUSH(sandbox->command, NULL);
  return fill_folder(sandbox, shared_files, error) &&
         (!options->isolated ||
          try_isolation(sandbox, options->guests ? options->guests : "tests", error));
}

void sandbox_close(struct sandbox *sandbox) {
  if (sandbox->scratch)
    file_remove_tree(sandbox->scratch);
  free(sandbox->scratch);
  free(sandbox->counts);
  free(sandbox->folder);
  VECTOR_FREE(sandbox->command);
  names_free(&sandbox->names);
}
