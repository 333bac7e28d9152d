// Stands in for libFuzzer in the ordinary build: gives a target each file that is named.
#include "fuzz.h"

#include <stdio.h>

int main(int count, char **paths) {
  byte_vector input = {0};
  for (int i = 1; i < count; i++) {
    bool is_read = file_read(paths[i], &input, &(struct error){""});
    assert(is_read);
    fprintf(stderr, "%s\n", paths[i]);
    LLVMFuzzerTestOneInput(input.at, input.count);
  }
  VECTOR_FREE(input);
  return count < 2;
}
