// libc's turn: prints, sorts, searches and parses 200,000 records.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 200000 };

static int by_text(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(void) {
  static char *lines[COUNT];
  unsigned seed = 1;
  for (int i = 0; i < COUNT; i++) {
    char line[64];
    seed = seed * 1664525 + 1013904223;
    snprintf(line, sizeof line, "%s-%05u:%d:%x", seed >> 31 ? "left" : "right", seed >> 16, i,
             seed);
    lines[i] = strdup(line);
  }
  qsort(lines, COUNT, sizeof *lines, by_text);
  long sum = 0;
  for (int i = 0; i < COUNT; i++) {
    char **found = bsearch(&lines[i], lines, COUNT, sizeof *lines, by_text);
    sum += strtol(strchr(*found, ':') + 1, NULL, 10);
    if (strlen(*found) < 12 || strstr(*found, "middle") || !memcmp(*found, "up", 2))
      __builtin_trap();
  }
  for (int i = 0; i < COUNT; i++)
    free(lines[i]);
  if (sum != (long)COUNT * (COUNT - 1) / 2)
    __builtin_trap();
}
