// Starts the runner under bubblewrap.
#include "cli/replay/sandbox.h"

#include "base/file.h"
#include "cli/machine.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INSIDE "/tmp/tine"
#define RUNNER "tine-runner"
#define WRITABLE "--size", "268435456", "--perms", "1777", "--tmpfs"

static void append_words(string_vector *words, const char *const *more, size_t count) {
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(*words, more[i]);
}

static void append_bubblewrap(string_vector *words, const char *folder) {
  // A read-only mount does not stop a program from using a socket, so /run is hidden. As process 1
  // the runner is deaf to signals from the tests.
  // clang-format off
  const char *const common[] = {
      "bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run",
      WRITABLE, "/tmp", "--ro-bind", folder, INSIDE, WRITABLE, (INSIDE "/" JOB_WORK_FOLDER),
      "--chdir", INSIDE, "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
      "--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"};
  // clang-format on
  // In a user namespace root would only seem to be someone else. The runner really changes user.
  const char *const for_root[] = {"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"};
  append_words(words, common, COUNT_OF(common));
  if (geteuid() == 0)
    append_words(words, for_root, COUNT_OF(for_root));
}

static bool start_runner(const struct sandbox *sandbox, const byte_vector *jobs, bool interactive,
                         struct process_result *result, struct error *error) {
  string_vector words = {0};
  if (sandbox->isolated)
    append_bubblewrap(&words, sandbox->folder);
  VECTOR_PUSH(words, "./" RUNNER);
  if (sandbox->isolated)
    VECTOR_PUSH(words, "--sandboxed");
  VECTOR_PUSH(words, NULL);
  struct process_options options = {.arguments = words.at,
                                    .directory = sandbox->folder,
                                    .share_input = interactive,
                                    .capture_output = !interactive,
                                    .capture_errors = !interactive,
                                    .stop = sandbox->stop};
  char *path = file_join(sandbox->folder, JOB_FILE);
  *result = (struct process_result){0};
  bool ran = file_write(path, jobs->at, jobs->count, error) && process_run(&options, result, error);
  free(path);
  VECTOR_FREE(words);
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
  for (struct job_reader reader = {answer.output.at, answer.output.at}; ran && count; count--) {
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

bool sandbox_import(const struct sandbox *sandbox, const char *path, const char *name,
                    struct error *error) {
  byte_vector contents = {0};
  char *copy = file_join(sandbox->folder, name);
  bool copied =
      file_read(path, &contents, error) && file_write(copy, contents.at, contents.count, error);
  chmod(copy, 0755);
  free(copy);
  VECTOR_FREE(contents);
  return copied;
}

bool sandbox_open(struct sandbox *sandbox, bool isolated, const atomic_int *stop,
                  struct error *error) {
  *sandbox = (struct sandbox){
      .scratch = file_make_scratch_folder(error), .isolated = isolated, .stop = stop};
  if (!sandbox->scratch)
    return false;
  // The scratch folder is private. What is inside must be open to the user that tests run as.
  umask(022);
  sandbox->folder = file_join(sandbox->scratch, "files");
  char *work = file_join(sandbox->folder, JOB_WORK_FOLDER);
  char *runner = machine_resource("runtime/" RUNNER);
  bool made = file_make_folder(work, error) && sandbox_import(sandbox, runner, RUNNER, error);
  free(runner);
  free(work);
  struct error cause;
  if (!made || !isolated || sandbox_run(sandbox, &(byte_vector){0}, 0, NULL, &cause))
    return made;
  return fail(error,
              "tests need a sandbox, and bubblewrap does not work here (%s); install or allow it, "
              "or pass --no-sandbox if these tests may do anything that you can",
              cause.message);
}

void sandbox_close(struct sandbox *sandbox) {
  if (sandbox->scratch)
    file_remove_tree(sandbox->scratch);
  free(sandbox->scratch);
  free(sandbox->folder);
}
