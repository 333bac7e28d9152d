// exec starts afresh, with the descriptors that are to stay.
#include "../family.h"

static int starts;

int main(int argc, char **argv) {
  assert(!starts++);
  if (argc > 1) {
    assert(fcntl(3, F_GETFD) == 0 && fcntl(4, F_GETFD) == -1 && !strcmp(getenv("A"), "b"));
    printf("%s\n", argv[1]);
    return 5;
  }
  open("/dev/null", O_RDONLY);
  open("/dev/null", O_RDONLY | O_CLOEXEC);
  pid_t child = fork();
  if (!child)
    execle("/proc/self/exe", "again", "word", NULL, (char *[]){"A=b", NULL});
  assert(status_of(child) == 5);
}
