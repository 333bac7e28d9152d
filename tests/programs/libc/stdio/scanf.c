// The scanf family takes as much as glibc's does, and converts it alike.
// variants: -O0 | -O2 -m32
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

static const char *const texts[] = {"",       " ",
                                    "-",      "0",
                                    "0x",     "0xg",
                                    "-0x1fz", "089",
                                    "+12 3",  "1e",
                                    "1e+x",   ".",
                                    "-.5e",   "0x.",
                                    "0x1p",   "1.2.",
                                    "nan(1)", "nax y",
                                    "infix",  "infinity!",
                                    "in",     "(nil)",
                                    "%5",     "a-c]d",
                                    "300000", "99999999999999999999"};

static void try(const char *format, const char *text) {
  union {
    unsigned char bytes[32];
    long double aligned;
  } value = {0};
  FILE *stream = fopen("input", "w+");
  fputs(text, stream);
  rewind(stream);
  int count = fscanf(stream, format, &value);
  printf(" %d@%ld:", count, ftell(stream));
  for (int i = 0; i < 10; i++)
    printf("%x", value.bytes[i]);
  fclose(stream);
}

int main(void) {
  static const char *const formats[] = {"%d",   "%hhi", "%2x",   "%o",   "%Lu",    "%'qd",
                                        "%p",   "%f",   "%3lf",  "%La",  "%3c",    "%2s",
                                        "%%%d", "0%n",  "%*d%c", "%2ls", "%[^]x]", "%[-+0-9]"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    for (size_t j = 0; j < sizeof formats / sizeof *formats; j++)
      try(formats[j], texts[i]);
    printf(" '%s'\n", texts[i]);
  }
  char *word;
  int number, count = sscanf("7, seven", "%2$d ,%1$ms", &word, &number);
  printf("%d %d %s\n", count, number, word);
  free(word);
  return 0;
}
