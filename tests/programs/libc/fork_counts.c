// Symbolic data forks the library's routines no more often than their results demand.
// variants: -O0 | -m32
// options: --exact
// paths: 35
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <tine.h>

int main(void) {
  char text[5];
  tine_string(text, sizeof text, "text");
  int routine = tine_range(0, 9, "routine");
  if (routine == 0) // 1 path
    return (memcmp(text, "abcd", 4) == 0) + (isalnum)(text[0]) + (toupper)(text[1]);
  if (routine == 1) // 5 paths, for the lengths from 0 to 4
    return (int)strlen(text);
  if (routine == 2) // 2 paths, equal or not
    return strcmp(text, "abc") == 0;
  if (routine == 3) // 5 paths
    return (int)strspn(text, "0123456789");
  if (routine == 4) // 10 paths, for up to 5 digits with either sign
    return snprintf(NULL, 0, "%d\n", tine_range(-99999, 100000, "number"));
  if (routine == 5) // 1 path, since the fields have one length
    return printf("%6u %04x\n", tine_range(0, 100000, "number"), (unsigned char)text[0]);
  if (routine == 6) // 2 paths, found or not
    return strchr("+-*/", text[0]) != NULL;
  if (routine == 7) // 1 path
    return fprintf(stderr, "%s: %d\n", text, tine_int("number")) > 0;
  // 8 paths: too short in 2 ways, and at each of 3 places either a match or the end
  return strstr(text, "ab") != NULL;
}
