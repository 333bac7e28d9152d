// Child processes, through posix_spawn, which stays cheap however much memory Tine holds.
#include "base/system/process.h"

#include "base/system/clock.h"
#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 2, POLL_MILLISECONDS = 50 };

static bool defines(const char *const *entries, const char *entry) {
  size_t length = strcspn(entry, "=") + 1;
  for (; entries && *entries; entries++)
    if (strncmp(*entries, entry, length) == 0)
      return true;
  return false;
}

static string_vector merge_environment(const struct process_options *options) {
  const char *const *extra = options->environment;
  string_vector merged = {0};
  for (char **entry = environ; !options->clean_environment && *entry; entry++)
    if (!defines(extra, *entry))
      VECTOR_PUSH(merged, *entry);
  for (; extra && *extra; extra++)
    VECTOR_PUSH(merged, *extra);
  VECTOR_PUSH(merged, NULL);
  return merged;
}

static const char *program_of(const struct process_options *options) {
  return options->program ? options->program : options->arguments[0];
}

// Returns 0 or an errno. `writers` holds the pipe for each captured stream, else -1.
static int spawn(const struct process_options *options, const int writers[STREAMS], pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < STREAMS; i++)
    if (writers[i] >= 0)
      posix_spawn_file_actions_adddup2(&actions, writers[i], STDOUT_FILENO + i);
  if (options->streams)
    posix_spawn_file_actions_adddup2(&actions, options->streams->input, STDIN_FILENO);
  else if (!options->share_input)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO,
                                     options->input ? options->input : "/dev/null", O_RDONLY, 0);
  if (options->directory)
    posix_spawn_file_actions_addchdir_np(&actions, options->directory);

  // A signal that we ignore would stay ignored in the child.
  posix_spawnattr_t attributes;
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF |
                                            (options->own_group ? POSIX_SPAWN_SETPGROUP : 0));

  string_vector environment = merge_environment(options);
  int cause = posix_spawnp(child, program_of(options), &actions, &attributes,
                           (char *const *)options->arguments, (char *const *)environment.at);
  VECTOR_FREE(environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

static void close_stream(int *descriptor) {
  if (*descriptor >= 0)
    close(*descriptor);
  *descriptor = -1;
}

static void collect(struct pollfd *reader, byte_vector *bytes, size_t limit) {
  if (!reader->revents)
    return;
  ssize_t count = file_read_some(reader->fd, bytes);
  if (count <= 0 || (limit && bytes->count >= limit))
    close_stream(&reader->fd);
  if (limit)
    bytes->count = min_u64(bytes->count, limit);
}

static void await_child(pid_t child, struct pollfd readers[STREAMS],
                        const struct process_options *options, struct process_result *result) {
  double deadline = clock_seconds() + options->max_seconds;
  bool limited = options->max_seconds > 0 || options->stop;
  int status = 0, idle_milliseconds = 0;
  for (;;) {
    if (!result->timed_out && ((options->max_seconds > 0 && clock_seconds() > deadline) ||
                               (options->stop && *options->stop))) {
      result->timed_out = true;
      kill(child, SIGKILL);
    }
    bool reading = !result->timed_out && (readers[0].fd >= 0 || readers[1].fd >= 0);
    if (!reading) {
      pid_t ended = waitpid(child, &status, limited && !result->timed_out ? WNOHANG : 0);
      if (ended == child || (ended < 0 && errno != EINTR))
        break;
      // A child exits just after it closes its streams, so the first naps are short.
      idle_milliseconds += idle_milliseconds < POLL_MILLISECONDS;
      usleep((useconds_t)(idle_milliseconds * idle_milliseconds * 10));
    } else if (poll(readers, STREAMS, POLL_MILLISECONDS) > 0) {
      collect(&readers[0], &result->output, options->max_captured);
      collect(&readers[1], &result->errors, options->max_captured);
    } else if (options->on_idle) {
      options->on_idle(options->context);
    }
  }
  if (options->own_group) {
    kill(-child, SIGKILL);
    while (waitpid(-child, NULL, 0) > 0) {
    } // orphans are ours if we are process 1
  }
  result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void terminate(byte_vector *bytes) {
  VECTOR_PUSH(*bytes, 0);
  bytes->count--;
}

bool process_run(const struct process_options *options, struct process_result *result,
                 struct error *error) {
  *result = (struct process_result){0};
  const bool captured[STREAMS] = {options->capture_output, options->capture_errors};
  struct pollfd readers[STREAMS];
  int writers[STREAMS], cause = 0;
  for (int i = 0; i < STREAMS; i++) {
    int ends[2] = {-1, -1};
    if (options->streams && i == 0) {
      ends[0] = options->streams->output_reader;
      ends[1] = options->streams->output;
    } else if (captured[i] && pipe2(ends, O_CLOEXEC) != 0)
      cause = errno;
    readers[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    writers[i] = ends[1];
  }
  pid_t child = 0;
  if (!cause)
    cause = spawn(options, writers, &child);
  for (int i = 0; i < STREAMS; i++)
    close_stream(&writers[i]);
  if (!cause)
    await_child(child, readers, options, result);
  for (int i = 0; i < STREAMS; i++)
    close_stream(&readers[i].fd);
  if (cause)
    return fail(error, "cannot run %s: %s", program_of(options), strerror(cause));
  terminate(&result->output);
  terminate(&result->errors);
  return true;
}

void process_result_free(struct process_result *result) {
  VECTOR_FREE(result->output);
  VECTOR_FREE(result->errors);
}
