// Splits a line of quoted fields in place.
#include <klee/klee.h>

enum { LENGTH = 10 };

int main(void) {
  char line[LENGTH + 1], *fields[4], *out = line;
  int count = 1, is_quoted = 0;
  klee_make_symbolic(line, sizeof line, "line");
  line[LENGTH] = 0;
  fields[0] = line;
  for (char *in = line; *in; in++)
    if (*in == '"' && is_quoted && in[1] == '"') {
      *out++ = *in++;
    } else if (*in == '"') {
      is_quoted = !is_quoted;
    } else if (*in == ',' && !is_quoted) {
      if (count == 4)
        return -1;
      *out++ = 0;
      fields[count++] = out;
    } else {
      *out++ = *in;
    }
  *out = 0;
  return *fields[count - 1] == '#';
}
