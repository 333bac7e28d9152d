// The main function of a libFuzzer harness, which a linker takes only for a program that has none.
// It runs the test that KTEST_FILE names or, without that, each raw file among its arguments.
#include "replay.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((weak));

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __asan_poison_memory_region(const volatile void *address, size_t size) __attribute__((weak));

// A test cannot make valloc fail. AddressSanitizer gives an empty block one byte.
static uint8_t *allocate(size_t size) {
  uint8_t *block = valloc(size);
  if (block && !size && __asan_poison_memory_region)
    __asan_poison_memory_region(block, 1);
  return block;
}

static bool run_file(const char *path) {
  FILE *file = fopen(path, "rbe");
  long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  uint8_t *data = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? allocate((size_t)size) : NULL;
  bool read = data && fread(data, 1, (size_t)size, file) == (size_t)size;
  if (!read)
    perror(path);
  if (file)
    fclose(file);
  if (read)
    LLVMFuzzerTestOneInput(data, (size_t)size);
  free(data);
  return read;
}

API int main(int argc, char **argv) {
  if (LLVMFuzzerInitialize)
    LLVMFuzzerInitialize(&argc, &argv);
  if (!tine_replay_has_test() && argc > 1) {
    bool read = true;
    for (int i = 1; i < argc; i++)
      read &= argv[i][0] == '-' || run_file(argv[i]);
    return read ? 0 : REPLAY_MISFIT_STATUS;
  }
  uint32_t size = 0;
  tine_replay_input(&size, sizeof size, "size");
  uint8_t *data = allocate(size);
  tine_replay_input(data, size, "data");
  LLVMFuzzerTestOneInput(data, size);
  free(data);
  return 0;
}
