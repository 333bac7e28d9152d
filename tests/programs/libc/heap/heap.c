// The malloc family has glibc's corner cases.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each result passes through this, so that the compiler cannot remove its allocation.
static void *volatile block;

static void show_and_free(size_t alignment) {
  printf("%d %d\n", block != NULL, (uintptr_t)block % alignment == 0);
  free(block);
}

int main(void) {
  block = malloc(0);
  show_and_free(16);
  block = calloc(3, 5);
  printf("%d %d\n", ((char *)block)[14], malloc_usable_size(block) >= 15);
  block = realloc(strcpy(block, "kept"), 1000);
  puts(block);
  block = reallocarray(block, 2, 1);
  printf("%.2s\n", (char *)block);
  block = realloc(block, 0);
  show_and_free(1);

  volatile size_t huge = SIZE_MAX / 2 + 2;
  block = calloc(huge, 1);
  show_and_free(1);
  block = malloc(huge);
  show_and_free(1);
  block = reallocarray(NULL, huge, 1);
  printf("%d\n", errno == ENOMEM);

  block = aligned_alloc(64, 128);
  show_and_free(64);
  block = memalign(4096, 1);
  show_and_free(4096);
  void *aligned = NULL;
  printf("%d\n", posix_memalign(&aligned, 256, 8));
  block = aligned;
  show_and_free(256);
  return 0;
}
