// Reference counts free each shared buffer exactly once under symbolic assignments.
#include <klee/klee.h>
#include <stdlib.h>

enum { STEPS = 5, HANDLES = 3 };
struct buffer {
  int references;
};
static int live;

static void assign(struct buffer **handle, struct buffer *value) {
  if (value)
    value->references++;
  if (*handle && --(*handle)->references == 0) {
    free(*handle);
    live--;
  }
  *handle = value;
}

static struct buffer *create(void) {
  struct buffer *buffer = calloc(1, sizeof *buffer);
  if (!buffer)
    exit(1);
  live++;
  return buffer;
}

int main(void) {
  static struct buffer *handles[HANDLES];
  unsigned char commands[STEPS];
  klee_make_symbolic(commands, sizeof commands, "commands");
  for (int i = 0; i < STEPS; i++)
    for (int h = 0; h < HANDLES; h++) {
      if (commands[i] >> 2 != h)
        continue;
      switch (commands[i] & 3) {
      case 0: assign(&handles[h], create()); break;
      case 1: assign(&handles[h], handles[(h + 1) % HANDLES]); break;
      default: assign(&handles[h], 0);
      }
    }
  for (int h = 0; h < HANDLES; h++)
    assign(&handles[h], 0);
  klee_assert(live == 0);
  return 0;
}
