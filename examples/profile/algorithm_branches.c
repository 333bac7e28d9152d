// A password check that counts matching bytes with a branch for each, so its paths double with
// every byte. The repair counts without branching.
#include <string.h>
#include <tine.h>

enum { LENGTH = 17 };

// Bottleneck: algorithm
static int count_matches(const char *guess, const char *secret) {
  int matches = 0;
  for (int i = 0; i < LENGTH; i++) {
#ifdef REPAIRED
    matches += guess[i] == secret[i];
#else
    if (guess[i] == secret[i])
      matches++;
#endif
  }
  return matches;
}

// Concrete work, which each path repeats.
static unsigned write_audit_record(int accepted) {
  unsigned sum = (unsigned)accepted;
  for (unsigned i = 0; i < 400; i++)
    sum = sum * 31 + i;
  return sum;
}

int main(void) {
  char guess[LENGTH];
  TINE_SYMBOLIC(guess);
  if (count_matches(guess, "correct horse bat") == LENGTH)
    return write_audit_record(1) == 0;
  return write_audit_record(0) == 0;
}
