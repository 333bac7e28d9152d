// A symbolic name reaches a file, directories and errors, and can be created.
// options: --tests all -- --sym-arg 3 --sym-files 1 2
// variants: -O0 | -m32
#include "../observe.h"

int main(int argc, char **argv) {
  struct stat status;
  int file = SEE(open(argv[argc - 1], O_RDONLY));
  char bytes[4];
  if (file >= 0 && SEE(read(file, bytes, sizeof bytes)) == 2)
    puts(bytes[0] == 'x' ? "x" : "other");
  if (SEE(lstat(argv[1], &status)) == 0)
    puts(S_ISDIR(status.st_mode) ? "directory" : "file");
  else if (SEE(mkdir(argv[1], 0700)) == 0)
    SEE(rmdir("ab"));
  return 0;
}
