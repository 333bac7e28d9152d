// stderr: bad pattern "^(a|b <-- ": a ( has no )
// stderr: too large once its counts are written out
#include <stdlib.h>
#include <tine.h>

int main(void) {
  char *text = tine_string("text", 4), endless[4];
  TINE_SYMBOLIC(endless);
  switch (tine_range(0, 7, "case")) {
  case 0: return tine_string_matches(text, "^(a|b");         // finding: reported
  case 1: return tine_string_matches(text, "(a{99}){99}");   // finding: reported
  case 2: return *tine_string("huge", (size_t)-1);           // finding: reported
  case 3: return (int)tine_string_length(endless);           // finding: out-of-bounds
  case 4: return text[tine_string_length(text) + 1];         // finding: out-of-bounds
  case 5: free(text); return tine_string_equal(text, "abc"); // finding: use-after-free
  default: return tine_string_matches(text + (*text & 1), "a") + *tine_string(NULL, 0);
  }
}
