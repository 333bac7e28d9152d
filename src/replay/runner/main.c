// tine-runner, the small program that runs a batch of jobs inside the sandbox. Results go to
// standard output, and the runner's own failure to standard error.
//
//   tine-runner                        runs jobs in a folder beside itself
//   tine-runner --sandboxed FOLDER...  empties these folders after each job
//   tine-runner --debuggee ...         becomes the first job's program; gdb starts it so
//
// The first two may end with `--become PROGRAM ARGUMENT... -- VARIABLE...`, which replaces the
// jobs.
#include "base/system/file.h"
#include "protocol.h"
#include "replay/runner/files.h"
#include "replay/runner/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_STACK_BYTES = 8 << 20, USUAL_DESCRIPTORS = 1024 };

struct runner {
  bool sandboxed;
  const char *home; // the folder that it is in
  char *private_folder, *working_folder, *test_path, *test_variable;
  char **scratch_folders;
  char **successor; // the words after RUNNER_BECOME, or NULL
  job_file_vector shared_files;
};

static bool give_up_root(const struct runner *runner, struct error *error) {
  if (geteuid() != 0)
    return true;
  // The program owns its copies of the host's folders. The others are open to all.
  for (char **folder = runner->scratch_folders; *folder; folder++) {
    struct stat status;
    if (stat(*folder, &status) == 0 && !(status.st_mode & S_ISVTX) &&
        chown(*folder, JOB_USER, JOB_USER) != 0)
      return fail(error, "cannot hand over %s: %s", *folder, strerror(errno));
  }
  if (setgroups(0, NULL) != 0 || setgid(JOB_USER) != 0 || setuid(JOB_USER) != 0)
    return fail(error, "cannot stop being root: %s", strerror(errno));
  prctl(PR_SET_PDEATHSIG, SIGKILL); // changing user cleared it
  return true;
}

static void set_limit(int resource, rlim_t value) {
  struct rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = min_u64(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

// Jobs inherit all this, and must get nothing from the shell that started Tine.
static void reset_process(void) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  closefrom(STDERR_FILENO + 1);
  umask(0);
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_STACK, USUAL_STACK_BYTES);
  set_limit(RLIMIT_NOFILE, USUAL_DESCRIPTORS);
  prctl(PR_SET_DUMPABLE, 0); // so that a job cannot reach our descriptors through /proc
}

static void finish_words(const struct runner *runner, struct job *job) {
  if (job->test.count)
    VECTOR_PUSH(job->environment, runner->test_variable);
  VECTOR_PUSH(job->environment, NULL);
  VECTOR_PUSH(job->arguments, NULL);
}

static bool enter_working_folder(const struct runner *runner, struct error *error) {
  return (mkdir(runner->working_folder, S_IRWXU) == 0 && chdir(runner->working_folder) == 0) ||
         fail(error, "cannot create %s: %s", runner->working_folder, strerror(errno));
}

static bool make_world(const struct runner *runner, const struct job *job, struct error *error) {
  return enter_working_folder(runner, error) && files_make(&runner->shared_files, error) &&
         files_make(&job->files, error) &&
         (!job->test.count || file_write(runner->test_path, job->test.at, job->test.count, error));
}

static void clear_world(const struct runner *runner) {
  files_clear(runner->private_folder);
  for (char **folder = runner->scratch_folders; *folder; folder++)
    files_clear(*folder);
}

static void on_idle(void *input) { stream_hang_up_if_drained(input); }

static bool run_program(const struct runner *runner, struct job *job, struct process_result *result,
                        struct error *error) {
  struct stream input, output = {-1, -1, false};
  bool ran = stream_open_input(&job->input, &input, error) &&
             stream_open_output(&job->output, &output, error);
  if (ran) {
    finish_words(runner, job);
    char *program = file_join(runner->home, job->program);
    struct process_streams streams = {input.program, output.program, output.other};
    if (output.regular)
      streams.output = fcntl(output.program, F_DUPFD_CLOEXEC, 0);
    else
      output.program = output.other = -1;
    struct process_options options = {.program = program,
                                      .arguments = job->arguments.at,
                                      .environment = job->environment.at,
                                      .clean_environment = true,
                                      .streams = &streams,
                                      .capture_errors = true,
                                      .own_group = runner->sandboxed,
                                      .max_captured = job->max_captured,
                                      .max_seconds = job->max_seconds,
                                      .on_idle = on_idle,
                                      .context = &input};
    ran = process_run(&options, result, error);
    free(program);
  }
  if (ran && output.regular)
    stream_read_written(&output, &result->output, job->max_captured);
  stream_close(&input);
  stream_close(&output);
  return ran;
}

static bool run_debugger(struct job *job, struct process_result *result, struct error *error) {
  VECTOR_PUSH(job->debugger, NULL);
  struct process_options options = {.arguments = job->debugger.at, .share_input = true};
  return process_run(&options, result, error);
}

static bool run_job(const struct runner *runner, struct job *job, struct error *error) {
  struct process_result result = {0};
  bool ran = make_world(runner, job, error) &&
             (job->debugger.count ? run_debugger(job, &result, error)
                                  : run_program(runner, job, &result, error));
  clear_world(runner);
  if (ran && !job->debugger.count) {
    byte_vector answer = {0};
    job_result_encode(&answer, &result);
    fwrite(answer.at, 1, answer.count, stdout);
    VECTOR_FREE(answer);
  }
  process_result_free(&result);
  return ran;
}

// Standard output stays the debugger's, for the user to watch.
static bool become_program(const struct runner *runner, struct job *job, struct error *error) {
  struct stream input;
  if (!stream_open_input(&job->input, &input, error))
    return false;
  dup2(input.program, STDIN_FILENO);
  if (input.other >= 0)
    fcntl(input.other, F_SETFD, 0); // closing it would hang the terminal up
  finish_words(runner, job);
  char *program = file_join(runner->home, job->program);
  execve(program, (char *const *)job->arguments.at, (char *const *)job->environment.at);
  fail(error, "cannot run %s: %s", program, strerror(errno));
  free(program);
  return false;
}

static struct job_reader read_beside(const struct runner *runner, const char *name,
                                     byte_vector *contents, struct error *error) {
  char *path = file_join(runner->home, name);
  bool read = file_read(path, contents, error);
  free(path);
  return (struct job_reader){contents->at, read ? contents->at + contents->count : NULL, !read};
}

static bool for_each_job(struct runner *runner,
                         bool (*act)(const struct runner *, struct job *, struct error *),
                         struct error *error) {
  byte_vector shared = {0}, encoded = {0};
  struct job_reader files = read_beside(runner, JOB_SHARED_FILE, &shared, error);
  struct job_reader jobs = read_beside(runner, JOB_FILE, &encoded, error);
  bool ran = !files.overran && !jobs.overran;
  for (struct job_file file; job_file_decode(&files, &file);)
    VECTOR_PUSH(runner->shared_files, file);
  struct job job = {0};
  for (; ran && job_decode(&jobs, &job); job_free(&job))
    ran = act(runner, &job, error);
  job_free(&job);
  VECTOR_FREE(runner->shared_files);
  VECTOR_FREE(shared);
  VECTOR_FREE(encoded);
  return ran;
}

// Ends the words before `mark`, and returns those after it; NULL if there is none.
static char **cut_at(char **words, const char *mark) {
  while (*words && strcmp(*words, mark) != 0)
    words++;
  if (!*words)
    return NULL;
  *words = NULL;
  return words + 1;
}

static bool become_successor(const struct runner *runner, struct error *error) {
  if (!enter_working_folder(runner, error))
    return false;
  char **environment = cut_at(runner->successor, "--");
  if (!*runner->successor || !environment)
    return fail(error, RUNNER_BECOME " takes a program, its arguments, -- and its variables");
  execve(*runner->successor, runner->successor, environment);
  return fail(error, "cannot run %s: %s", *runner->successor, strerror(errno));
}

static bool serve(struct runner *runner, const char *mode, struct error *error) {
  if (strcmp(mode, "--debuggee") == 0)
    return for_each_job(runner, become_program, error);
  // Anywhere else, the folders to be emptied would be the host's.
  if (runner->sandboxed && getpid() != 1)
    return fail(error, "this is no sandbox");
  if (runner->sandboxed && !give_up_root(runner, error))
    return false;
  reset_process();
  return runner->successor ? become_successor(runner, error) : for_each_job(runner, run_job, error);
}

int main(int count, char **arguments) {
  const char *mode = count > 1 ? arguments[1] : "";
  char *home = xformat("%.*s", (int)(file_base_name(arguments[0]) - arguments[0]), arguments[0]);
  struct runner runner = {.sandboxed = strcmp(mode, "--sandboxed") == 0, .home = home};
  runner.successor = cut_at(arguments, RUNNER_BECOME);
  runner.scratch_folders = arguments + (runner.sandboxed ? 2 : count);
  runner.private_folder = file_join(home, JOB_PRIVATE_FOLDER);
  runner.working_folder =
      runner.sandboxed ? xstrdup(JOB_WORKING_FOLDER) : file_join(runner.private_folder, "work");
  runner.test_path = file_join(runner.private_folder, "test.ktest");
  runner.test_variable = xformat(REPLAY_TEST_FILE "=%s", runner.test_path);
  struct error error;
  bool served = serve(&runner, mode, &error);
  if (!served)
    fprintf(stderr, "%s\n", error.message);
  free(runner.test_variable);
  free(runner.test_path);
  free(runner.working_folder);
  free(runner.private_folder);
  free(home);
  return !served;
}
