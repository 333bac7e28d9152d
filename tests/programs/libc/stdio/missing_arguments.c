// A format that takes more arguments than were passed reads out of bounds. One that takes just
// those reads no more.
// variants: -O0 | -m32
#include <stdio.h>
#include <tine.h>
#include <wchar.h>

int main(void) {
  const char *volatile two = "%d %d", *volatile starred = "%*d", *volatile numbered = "%2$d";
  const char *volatile one = "%% %m %d %y", *volatile dropped = "%*d %% %d";
  const wchar_t *volatile wide_two = L"%d %d";
  wchar_t wide[8];
  int number;
  switch (tine_range(0, 6, "call")) {
  case 0: return printf(two, 1);                 // finding: out-of-bounds
  case 1: return printf(starred, 1);             // finding: out-of-bounds
  case 2: return printf(numbered, 1);            // finding: out-of-bounds
  case 3: return sscanf("1 2", two, &number);    // finding: out-of-bounds
  case 4: return swprintf(wide, 8, wide_two, 1); // finding: out-of-bounds
  default: return printf(one, 1) + sscanf("1 % 2", dropped, &number);
  }
}
