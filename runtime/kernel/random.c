// Random bytes. A program that mixes them, as for a hash table's seed, can give the solver more
// than it can answer. So a path forks once: one side gets the usual bytes, which are the same in
// every run, and goes on at full speed; on the other side they are inputs.
#include "kernel/files/files.h"
#include "kernel/unnamed_inputs.h"

enum { RANDOM_FLAGS = 7 };
// A loop that draws until it likes the result must come to an end.
enum { MOST_SYMBOLIC_DRAWS = 32, MOST_SYMBOLIC_BYTES = 32 << 10 };

static bool varies(void) {
  UNTRACKED static bool is_decided, answer;
  if (!is_decided) {
    uint8_t choice;
    __tine_make_symbolic(&choice, sizeof choice, UNNAMED_RANDOM_VARIES);
    answer = fork_on(choice == 1);
    is_decided = true;
  }
  return answer;
}

static void make_input(const struct random_source *source, char *bytes, size_t length) {
  char name[sizeof UNNAMED_RANDOM + sizeof ".4294967295"] = UNNAMED_RANDOM;
  if (source->number) {
    char *end = name + sizeof UNNAMED_RANDOM - 1;
    *end = '.';
    for (unsigned left = source->number; left; left /= 10)
      end++;
    for (unsigned left = source->number; left; left /= 10)
      *end-- = (char)('0' + left % 10);
  }
  __tine_make_symbolic(bytes, length, name);
}

struct random_source *random_source_new(void) {
  UNTRACKED static unsigned count;
  struct random_source *source = untracked_allocate(sizeof *source);
  if (!__tine_program.keeps_klee_behaviour)
    source->state = source->number = ++count;
  return source;
}

void fill_randomly(struct random_source *source, char *bytes, size_t length) {
  UNTRACKED static size_t draws_left = MOST_SYMBOLIC_DRAWS, bytes_left = MOST_SYMBOLIC_BYTES;
  __tine_check_access(bytes, length);
  length = (size_t)__tine_split(length);
  if (!length)
    return;
  source->position += length;
  if (__tine_program.keeps_klee_behaviour ||
      (source->number && source->position > REPLAYED_DEVICE_BYTES))
    __tine_unpredictable("it reads random bytes");
  size_t symbolic = 0;
  if (!__tine_program.keeps_klee_behaviour && varies()) {
    symbolic = draws_left ? at_most(length, bytes_left) : 0;
    if (symbolic < length)
      __tine_note_fixed("later_random_bytes");
  }
  if (symbolic) {
    draws_left--;
    bytes_left -= symbolic;
    make_input(source, bytes, symbolic);
  }
  for (size_t i = symbolic; i < length; i++)
    bytes[i] = (char)next_usual_random_byte(&source->state);
}

UNTRACKED static struct random_source calls;

// What Rust's library calls in place of getrandom.
long __tine_hash_seeds(char *bytes, size_t length, UNUSED unsigned flags) {
  __tine_note_fixed("hash_seeds");
  for (size_t i = 0; i < length; i++)
    bytes[i] = (char)next_usual_random_byte(&calls.state);
  return (long)length;
}

SYSTEM_CALL(getrandom) {
  if ((unsigned)c & ~RANDOM_FLAGS)
    return -EINVAL;
  fill_randomly(&calls, (char *)a, b);
  return b;
}
