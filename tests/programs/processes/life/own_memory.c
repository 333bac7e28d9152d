// A child has its own copy of memory, and its status can depend on input.
#include "../family.h"

static int global = 1;

int main(void) {
  int local = tine_range(0, 200, "local"), *block = malloc(sizeof *block);
  *block = 3;
  printf("before\n");
  fflush(stdout);
  pid_t child = fork();
  if (!child) {
    global = *block = 7;
    free(block);
    printf("child\n");
    exit(local + 1);
  }
  assert(status_of(child) == local + 1);
  assert(global == 1 && *block == 3);
  assert(wait(NULL) == -1 && errno == ECHILD);
  printf("parent\n");
  free(block);
}
