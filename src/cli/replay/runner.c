// tine-runner, the small program that runs a batch of jobs inside the sandbox. Each job starts in
// an empty folder. Results go to standard output, and the runner's own failure to standard error.
#include "base/file.h"
#include "cli/replay/job.h"
#include "protocol.h"

#include <errno.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NOBODY = 65534, USUAL_STACK_BYTES = 8 << 20 };

static bool give_up_root(struct error *error) {
  if (geteuid() == 0 && (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0))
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

static bool run_job(struct job *job, struct process_result *result, struct error *error) {
  char *test = file_absolute(JOB_WORK_FOLDER "/test.ktest");
  char *folder = file_absolute(JOB_WORK_FOLDER "/current");
  char *program = job->interactive ? xstrdup(job->program) : file_absolute(job->program);
  char *setting = xformat(REPLAY_TEST_FILE "=%s", test);
  VECTOR_PUSH(job->arguments, NULL);
  VECTOR_PUSH(job->environment, setting);
  VECTOR_PUSH(job->environment, NULL);
  struct process_options options = {.program = program,
                                    .arguments = job->arguments.at,
                                    .environment = job->environment.at,
                                    .clean_environment = !job->interactive,
                                    .directory = folder,
                                    .share_input = job->interactive,
                                    .capture_output = !job->interactive,
                                    .capture_errors = !job->interactive,
                                    .max_captured = job->max_captured,
                                    .max_seconds = job->max_seconds};
  bool ran = file_write(test, job->test, job->test_size, error) &&
             file_make_folder(folder, error) && process_run(&options, result, error);
  file_remove_tree(folder);
  free(setting);
  free(program);
  free(folder);
  free(test);
  return ran;
}

static bool run_jobs(struct error *error) {
  byte_vector jobs = {0}, answer = {0};
  bool ran = file_read(JOB_FILE, &jobs, error);
  struct job_reader reader = {jobs.at, jobs.at + jobs.count};
  for (struct job job; ran && job_decode(&reader, &job); job_free(&job)) {
    struct process_result result = {0};
    ran = run_job(&job, &result, error);
    if (ran && !job.interactive) {
      answer.count = 0;
      job_result_encode(&answer, &result);
      fwrite(answer.at, 1, answer.count, stdout);
    }
    process_result_free(&result);
  }
  VECTOR_FREE(jobs);
  VECTOR_FREE(answer);
  return ran;
}

int main(int count, char **arguments) {
  struct error error;
  bool sandboxed = count > 1 && strcmp(arguments[1], "--sandboxed") == 0;
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_STACK, USUAL_STACK_BYTES);
  if ((!sandboxed || give_up_root(&error)) && run_jobs(&error))
    return 0;
  fprintf(stderr, "%s\n", error.message);
  return 1;
}
