// Schedules a short key into a permutation of sixteen.
#include <klee/klee.h>

int main(void) {
  unsigned char key[3], state[16];
  klee_make_symbolic(key, sizeof key, "key");
  for (int i = 0; i < 16; i++)
    state[i] = i;
  for (int i = 0, j = 0; i < 16; i++) {
    j = (j + state[i] + key[i % 3]) % 16;
    unsigned char kept = state[i];
    state[i] = state[j];
    state[j] = kept;
  }
  klee_assert(state[0] != state[1]);
  if (state[state[1]] == 3)
    return 1;
  return 0;
}
