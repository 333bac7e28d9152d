// Either child may be the first to be waited for, which shows in each of these ways.
#include "../family.h"

int main(void) {
  int way = tine_range(0, 3, "way"), status;
  pid_t first = fork();
  if (!first)
    _exit(way == 2 ? mkdir("first", 0700) : 0);
  if (!fork())
    _exit(way == 1);
  if (way == 0) {
    assert(wait(NULL) == first); // finding: assertion
  } else if (way == 1) {
    wait(&status);
    assert(!status); // finding: assertion
  } else {
    wait(NULL);
    assert(!rmdir("first")); // finding: assertion
  }
  wait(NULL);
}
