// Calls a libFuzzer harness, and holds it to libFuzzer's contract. It runs the test that KTEST_FILE
// names or, without that, each raw file among its arguments.
#include "kernel/tables.h"
#include "replay.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((weak));
int tine_replay_fuzz_main(int argc, char **argv);

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __asan_poison_memory_region(const volatile void *address, size_t size) __attribute__((weak));

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *))
    __attribute__((weak));

static bool is_in_target; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): for hooks

static void break_contract(const char *how) {
  is_in_target = false;
  tine_replay_fail(REPLAY_FUZZ_TARGET, how);
}

static void on_exit_call(void) {
  if (is_in_target)
    break_contract("calls exit");
}

static void on_malloc(UNUSED const volatile void *block, size_t size) {
  if (is_in_target && size >= FUZZ_MALLOC_LIMIT)
    break_contract("allocates 2 GB or more at once");
}

static void on_free(UNUSED const volatile void *block) {}

// A test cannot make valloc fail. AddressSanitizer gives an empty block one byte.
static uint8_t *allocate(size_t size) {
  uint8_t *block = valloc(size); // NOLINT(clang-analyzer-optin.taint.TaintedAlloc): a file's size
  if (block && !size && __asan_poison_memory_region)
    __asan_poison_memory_region(block, 1);
  return block;
}

static void call_target(const uint8_t *input, size_t size) {
  uint8_t *data = allocate(size);
  memcpy(data, input, size);
  is_in_target = true;
  LLVMFuzzerTestOneInput(data, size);
  is_in_target = false;
  if (memcmp(data, input, size) != 0)
    break_contract("changes its input");
  free(data);
}

static void run_test(void) {
  do {
    uint32_t size = 0;
    tine_replay_input(&size, sizeof size, FUZZ_SIZE);
    uint8_t *data = allocate(size);
    tine_replay_input(data, size, FUZZ_DATA);
    call_target(data, size);
    uint16_t repeats = 0;
    if (tine_replay_is_next(FUZZ_REPEATS))
      tine_replay_input(&repeats, sizeof repeats, FUZZ_REPEATS);
    for (; repeats; repeats--)
      call_target(data, size);
    free(data);
  } while (tine_replay_is_next(FUZZ_SIZE));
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
    call_target(data, (size_t)size);
  free(data);
  return read;
}

int tine_replay_fuzz_main(int argc, char **argv) {
  if (LLVMFuzzerInitialize)
    LLVMFuzzerInitialize(&argc, &argv);
  atexit(on_exit_call);
  if (__sanitizer_install_malloc_and_free_hooks)
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
  if (!tine_replay_has_test() && argc > 1) {
    bool read = true;
    for (int i = 1; i < argc; i++)
      read &= argv[i][0] == '-' || run_file(argv[i]);
    return read ? 0 : REPLAY_MISFIT_STATUS;
  }
  run_test();
  return 0;
}

// A linker takes this file only for a program that has no main, or that is told to start above.
API int main(int argc, char **argv) { return tine_replay_fuzz_main(argc, argv); }
