#include <stdio.h>

static void count(int argc, char **argv) { printf("%d %d\n", argc, argv[argc] == NULL); }
__attribute__((section(".init_array"), used)) static void (*entry)(int, char **) = count;
