#include "base/system/coprocess.h"

#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 2, CANNOT_RUN = 127 };

// posix_spawn cannot ask for a signal at the parent's death, and fork is slow in a large process.
static pid_t spawn(const char *const *arguments, int socket) {
  // NOLINTBEGIN(*vfork,*Vfork,bugprone-unsafe-functions,cert-msc*)
  pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions,cert-msc24-c,cert-msc33-c)
  if (child)
    return child;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(socket, STDIN_FILENO);
  dup2(socket, STDOUT_FILENO);
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  execvp(arguments[0], (char *const *)arguments);
  _exit(CANNOT_RUN);
  // NOLINTEND(*vfork,*Vfork,bugprone-unsafe-functions,cert-msc*)
}

// Runs the program, or forks if there are no arguments.
static bool start(struct coprocess *process, const char *const *arguments) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return false;
  pid_t parent = getpid(), child = arguments ? spawn(arguments, ends[1]) : fork();
  if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
    _exit(CANNOT_RUN);
  close(ends[child != 0]);
  if (child < 0)
    close(ends[0]);
  else
    *process = (struct coprocess){child, ends[child == 0]};
  return child >= 0;
}

bool coprocess_start(struct coprocess *process, const char *const *arguments) {
  return start(process, arguments);
}

bool coprocess_fork(struct coprocess *process) { return start(process, NULL); }

void coprocess_stop(struct coprocess *process) {
  if (!process->child)
    return;
  kill(-process->child, SIGKILL);
  kill(process->child, SIGKILL); // it may have left its group
  TEMP_FAILURE_RETRY(waitpid(process->child, NULL, 0));
  close(process->socket);
  *process = (struct coprocess){0};
}

void coprocess_close_input(const struct coprocess *process) { shutdown(process->socket, SHUT_WR); }

bool coprocess_exchange(const struct coprocess *process, const uint8_t **text, size_t *unsent,
                        byte_vector *reply) {
  struct pollfd end = {.fd = process->socket, .events = POLLIN | (*unsent ? POLLOUT : 0)};
  if (poll(&end, 1, POLL_MILLISECONDS) <= 0)
    return true;
  if (end.revents != POLLOUT)
    return file_read_some(process->socket, reply) > 0;
  ssize_t sent = send(process->socket, *text, *unsent, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent > 0) {
    *text += sent;
    *unsent -= (size_t)sent;
  }
  return true;
}
