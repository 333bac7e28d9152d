// Loads the libraries, and supervises the workers.
//
//   tine-native-host SECONDS LIBRARY...   a worker that is silent for SECONDS is killed; 0 is never
#include "session/native_host/host.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 50, SOCKET_DESCRIPTOR = 900 }; // out of the libraries' way

struct host *host;

static void make_null(int descriptor) {
  int null = open("/dev/null", O_RDWR);
  if (null < 0)
    _exit(1);
  dup2(null, descriptor);
  close(null);
}

// Binding at once keeps first calls from changing a library. It fails if the library needs a name
// from one that is not loaded yet, or from the program.
static bool load_all(char **paths) {
  for (size_t round = 0; round <= host->library_count; round++)
    for (size_t i = 0; i < host->library_count; i++) {
      bool is_last = round == host->library_count;
      if (!host->libraries[i])
        host->libraries[i] = dlopen(paths[i], RTLD_GLOBAL | (is_last ? RTLD_LAZY : RTLD_NOW));
      if (!host->libraries[i] && is_last)
        return false;
    }
  return true;
}

static bool load(char **paths) {
  static char output_buffer[BUFSIZ]; // or stdio would allocate one in the program's heap
  setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
  make_null(STDIN_FILENO);
  int printed = memfd_create("printed", 0);
  dup2(printed, STDOUT_FILENO);
  bool loaded = load_all(paths);
  if (!loaded)
    channel_send_failure("%s", dlerror());
  fflush(stdout);
  if (lseek(printed, 0, SEEK_END) > 0)
    host->effects |= NATIVE_PRINTED;
  close(printed);
  make_null(STDOUT_FILENO);
  return loaded;
}

// Returns whether it had to be killed.
static bool await(pid_t worker, const sigset_t *child_ended, double seconds, int *status) {
  const struct timespec tick = {.tv_nsec = 1000000000 / TICKS_PER_SECOND};
  unsigned long seen = 0, ticks = 0;
  bool killed = false;
  while (waitpid(worker, status, WNOHANG) == 0) {
    if (sigtimedwait(child_ended, NULL, &tick) == SIGCHLD)
      continue;
    unsigned long turn = host->shared->turn;
    ticks = turn == seen && turn % 2 ? ticks + 1 : 0;
    seen = turn;
    if (seconds > 0 && (double)ticks > seconds * TICKS_PER_SECOND)
      killed = kill(worker, SIGKILL) == 0;
  }
  return killed;
}

static void report_end(int status, bool killed) {
  const char *signal = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : NULL;
  if (killed)
    channel_send_failure(NATIVE_TOO_SLOW);
  else if (WIFSIGNALED(status))
    channel_send_failure("crashed with SIG%s", signal ? signal : "RT");
  else
    channel_send_failure("exited with status %d", WEXITSTATUS(status));
  do
    channel_receive();
  while (host->message.kind != NATIVE_RESET);
}

static void supervise(double seconds) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &child_ended, NULL);
  for (;;) {
    host->shared->was_reset = false;
    pid_t worker = fork();
    if (worker < 0)
      return;
    if (!worker) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      sigprocmask(SIG_UNBLOCK, &child_ended, NULL);
      worker_run();
    }
    int status = 0;
    bool killed = await(worker, &child_ended, seconds, &status);
    if (!host->shared->was_reset)
      report_end(status, killed);
  }
}

int main(int count, char **arguments) {
  if (count < 3 || count - 2 > MAX_LIBRARIES)
    return 2;
  struct host own = {.socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, SOCKET_DESCRIPTOR),
                     .library_count = (size_t)count - 2};
  host = &own;
  own.shared =
      mmap(NULL, sizeof *own.shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (own.shared == MAP_FAILED)
    _exit(1);
  channel_receive(); // the first reset
  if (load(arguments + 2)) {
    worker_warm_up();
    own.is_unwatched = !own_memory_survey();
    supervise(strtod(arguments[1], NULL));
  }
  _exit(1); // without the libraries' destructors
}
