// What ASan refuses to allocate is a finding, after which the program gets glibc's answer.
// variants: -O0 | -m32
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  volatile size_t huge = SIZE_MAX / 2 + 2, odd = 24;
  void *block = NULL;
  switch (tine_range(0, 8, "request")) {
  case 0: block = calloc(huge, 2); break;             // finding: invalid-allocation
  case 1: block = reallocarray(NULL, 2, huge); break; // finding: invalid-allocation
  case 2: block = memalign(odd, 8); break;            // finding: invalid-allocation
  case 3: block = aligned_alloc(odd, 48); break;      // finding: invalid-allocation
  case 4: block = aligned_alloc(16, odd); break;
  case 5: errno = posix_memalign(&block, odd, 8); break; // finding: invalid-allocation
  case 6: errno = posix_memalign(&block, 2, 8); break;   // finding: invalid-allocation
  default: block = aligned_alloc(8, odd);
  }
  printf("%d %d\n", block != NULL, errno);
  free(block);
  return 0;
}
