// A long symbolic name forks for its outcomes, not for its bytes: the empty name and all the
// missing ones share a path, and the file's type and permissions are not decided. options: --tests
// all -- --sym-arg 200 --sym-files 1 2 paths: 2
#include <tine.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  tine_assume((name[0] != '/') & (name[0] != '.') & (name[1] != '/'));
  return access(name, F_OK) == 0;
}
