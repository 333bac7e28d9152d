// Symbolic arguments keep their places among the others.
// options: -- first --sym-args 0 2 1 middle -sym-arg 2 --save-all-writes
// variants: -O0 | -m32
// paths: 21
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    printf("%zu [%s]\n", strlen(argv[i]), argv[i]);
  return argv[argc] ? -1 : argc;
}
