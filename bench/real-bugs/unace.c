// Runs "unace t" on the file A. The tool opens only files whose names have an extension.
#include <errno.h>
#include <unistd.h>

#undef main // The build renames the tool's.
int unace_main(int argc, char **argv);

int main(void) {
  char *arguments[] = {"unace", "t", "input.ace", NULL};
  return symlink("A", arguments[2]) && errno != EEXIST ? 1 : unace_main(3, arguments);
}
