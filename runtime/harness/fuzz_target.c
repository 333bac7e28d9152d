// The main function of a libFuzzer harness. The command passes the limit on the input's length as
// the last argument, in libFuzzer's own form.
#include "kernel/kernel.h"
#include "libc/exit_steps.h"
#include <string.h>

// Copying a symbolic number of bytes costs as much as the most that there can be.
enum { MOST_SYMBOLIC_LENGTH = 4096 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *argc, char ***argv) weak;
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) weak;
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed) weak;

static uint32_t read_limit(const char *word) {
  uint32_t limit = 0;
  for (const char *digit = word + strlen("-max_len="); *digit; digit++)
    limit = limit * 10 + (*digit - '0');
  return limit;
}

// A run from a seed goes far, so its length is a plain number: first the seed's own, and then one
// of each magnitude.
static size_t choose_size(uint32_t limit) {
  uint32_t size;
  __tine_make_symbolic(&size, sizeof size, FUZZ_SIZE);
  __tine_assume(size <= limit);
  uint64_t seeded = __tine_seeded_value(size);
  if (fork_on(size == seeded))
    return (size_t)seeded;
  if (seeded == UINT64_MAX && limit <= MOST_SYMBOLIC_LENGTH)
    return size;
  for (uint32_t bound = 4; bound < limit && fork_on(size >= bound);)
    bound *= 2;
  return (size_t)__tine_split(size);
}

static uint8_t *allocate(size_t size) { return __tine_allocate(size, 16, TINE_NEVER_FAILS); }

// Frees the input, and returns a copy of it.
static void *call_target(uint8_t *data, size_t size) {
  void *copy = __tine_guard_fuzz_input(data);
  __exit_steps.is_in_fuzz_target = true;
  LLVMFuzzerTestOneInput(data, size);
  __exit_steps.is_in_fuzz_target = false;
  __tine_check_fuzz_input(data, copy);
  __tine_free(data);
  return copy;
}

// The fuzzer may want the harness's own mutation of the input, in place of a call of the target.
static void mutate_if_asked(const uint8_t *data, size_t size, size_t limit) {
  enum { MUTATIONS_PER_CROSS = 8 };
  unsigned seed = __tine_mutation_seed();
  if (!seed)
    return;
  uint8_t *out = allocate(limit);
  if (LLVMFuzzerCustomCrossOver && (!LLVMFuzzerCustomMutator || seed % MUTATIONS_PER_CROSS == 0)) {
    uint8_t *other = allocate(limit);
    size_t other_size = __tine_mutate(other, 0, limit, true);
    size = LLVMFuzzerCustomCrossOver(data, size, other, other_size, out, limit, seed);
  } else {
    __tine_copy(out, data, size);
    size = LLVMFuzzerCustomMutator(out, size, limit, seed);
  }
  __tine_mutated(out, size);
}

static size_t make_input(uint32_t limit, uint8_t **data) {
  size_t size = choose_size(limit);
  *data = allocate(size);
  __tine_make_symbolic(*data, size, FUZZ_DATA);
  if (LLVMFuzzerCustomMutator || LLVMFuzzerCustomCrossOver)
    mutate_if_asked(*data, size, limit);
  return size;
}

int __tine_fuzz_main(int argc, char **argv) {
  uint32_t limit = read_limit(argv[argc - 1]);
  if (LLVMFuzzerInitialize)
    LLVMFuzzerInitialize(&argc, &argv);
  uint8_t *data;
  size_t size = 0;
  if (__tine_program.keeps_klee_behaviour) {
    size = make_input(limit, &data);
    LLVMFuzzerTestOneInput(data, size);
    __tine_free(data);
    return 0;
  }
  void *last = NULL; // a copy of the last input
  uint16_t count = 0;
  unsigned calls = 0, repeats = 0;
  for (enum fuzz_call call; (call = __tine_next_fuzz_call(calls, repeats)); calls++) {
    if (call == FUZZ_NEW_INPUT) {
      size = make_input(limit, &data);
    } else {
      if (!repeats)
        __tine_make_symbolic(&count, sizeof count, FUZZ_REPEATS);
      __tine_assume(count > repeats++);
      __tine_copy(data = allocate(size), last, size);
    }
    if (last)
      __tine_unmap(last);
    last = call_target(data, size);
  }
  __tine_assume(count == repeats);
  return 0;
}
