// A child that is killed may leave shared memory half written.
#include "../family.h"

int main(void) {
  int *pair = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child = fork();
  if (!child) {
    pair[0] = 1;
    pair[1] = 1;
    _exit(0);
  }
  kill(child, SIGKILL);
  wait(NULL);
  assert(pair[0] == pair[1]); // finding: assertion
}
