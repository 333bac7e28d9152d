// The simplest commands are run exactly.
#include "../family.h"

int main(void) {
  assert(system("true") == 0 && WEXITSTATUS(system("exit 3")) == 3);
  FILE *output = popen("echo 'hello  there' world", "r");
  char line[32];
  assert(fgets(line, sizeof line, output) && !strcmp(line, "hello  there world\n"));
  assert(pclose(output) == 0);
  FILE *input = popen("cat", "w");
  fputs("through cat\n", input);
  assert(pclose(input) == 0);
  pid_t child;
  assert(!posix_spawnp(&child, "false", NULL, NULL, (char *[]){"false", NULL}, environ));
  assert(status_of(child) == 1);
  assert(posix_spawn(&child, "./missing", NULL, NULL, (char *[]){"x", NULL}, environ) == ENOENT);
}
