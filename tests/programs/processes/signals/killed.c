// A sleeping child is stopped, continued and killed.
#include "../family.h"

int main(void) {
  int status;
  pid_t child = fork();
  while (!child)
    sleep(10);
  kill(child, SIGSTOP);
  assert(waitpid(child, &status, WUNTRACED) == child && WSTOPSIG(status) == SIGSTOP);
  kill(child, SIGCONT);
  assert(waitpid(child, &status, WCONTINUED) == child && WIFCONTINUED(status));
  kill(child, SIGTERM);
  assert(status_of(child) == -SIGTERM && kill(child, 0) == -1);
}
