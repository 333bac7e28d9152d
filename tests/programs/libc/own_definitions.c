// The program's strlen is for its own calls, while the library keeps its own.
// variants: -O0 | -m32
#include <stddef.h>
#include <stdio.h>

size_t strlen(const char *text) { return text[0] == '\0' ? 0 : 1; }

int main(void) {
  const char *volatile text = "whole";
  puts(text);
  return (int)strlen(text);
}
