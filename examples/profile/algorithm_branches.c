// A password check that lists its matching bytes, with a branch for each, so its paths double with
// every byte. The lists differ in length and are read later, so the paths can be neither merged nor
// pruned. The repair keeps a flag for every byte, and counts without branching.
#include <tine.h>

enum { LENGTH = 17 };

static unsigned char notes[LENGTH];
static volatile unsigned audit_record;

// Bottleneck: algorithm
static int count_matches(const char *guess, const char *secret) {
  int matches = 0;
  for (int i = 0; i < LENGTH; i++) {
#ifdef REPAIRED
    notes[i] = guess[i] == secret[i];
    matches += notes[i];
#else
    if (guess[i] == secret[i])
      notes[matches++] = (unsigned char)(i + 1);
#endif
  }
  return matches;
}

// Work that each path repeats.
static void write_audit_record(void) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 400; i++)
    sum = sum * 31 + notes[i % LENGTH];
  audit_record = sum;
}

int main(void) {
  char guess[LENGTH];
  TINE_SYMBOLIC(guess);
  int matches = count_matches(guess, "correct horse bat");
  write_audit_record();
  return matches == LENGTH ? 0 : 1;
}
