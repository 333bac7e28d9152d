// The user, the priority and the environment.
// options: --env B=1 --env PATH=/bin --env B=2 -- --sym-env A 1 --sym-env B 0
// variants: -O0 | -m32
// paths: 2
#include "../observe.h"
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

int main(int argc, char **argv, char **envp) {
  printf("%d %d %s %s %s\n", argc, argv[1] == NULL, envp[0], envp[1],
         *getenv("A") ? "set" : "empty");
  SEE(getuid() + getegid());
  SEE(getgroups(0, NULL));
  SEE(setuid(0));
  SEE(nice(25));
  SEE(setpriority(PRIO_PROCESS, 0, 3));
  SEE(wait(NULL));
  SEE(chroot("."));
  return 0;
}
