// Symbolic data forks the library's routines no more often than their results demand.
// variants: -O0 | -m32
// options: --exact
// paths: 33
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <tine.h>

int main(void) {
  char text[5];
  tine_string(text, sizeof text, "text");
  int routine = tine_range(0, 6, "routine");
  if (routine == 0) // 1 path
    return (memcmp(text, "abcd", 4) == 0) + (isalnum)(text[0]) + (toupper)(text[1]);
  if (routine == 1) // 5 paths, for the lengths from 0 to 4
    return (int)strlen(text);
  if (routine == 2) // 4 paths, for the places where the comparison can stop
    return strcmp(text, "abc") == 0;
  if (routine == 3) // 5 paths
    return (int)strspn(text, "0123456789");
  if (routine == 4) // 10 paths, for up to 5 digits with either sign
    return printf("%d\n", tine_range(-99999, 100000, "number"));
  // 8 paths: too short in 2 ways, and at each of 3 places either a match or the end
  return strstr(text, "ab") != NULL;
}
