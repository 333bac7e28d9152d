// The fortified functions pass calls that fit, and fail one that does not.
// variants: -O2 | -O2 -m32
#define _FORTIFY_SOURCE 2
#include <stdio.h>
#include <string.h>
#include <tine.h>

int main(void) {
  struct {
    char name[8];
    char rest[8];
  } record = {"", ""};
  const char *volatile text = "abc";
  strcat(strcpy(record.name, text), text);
  snprintf(record.rest, sizeof record.rest, "%s%d", text, 12);
  printf("%s %s\n", record.name, record.rest);
  // This stays inside the structure, so only the fortified call can object.
  sprintf(record.name, "%u", (unsigned)tine_int("number")); // finding: out-of-bounds
  return 0;
}
