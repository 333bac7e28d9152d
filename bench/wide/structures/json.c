// A recursive-descent check of JSON arrays, strings and numbers.
#include <klee/klee.h>

enum { LENGTH = 10 };
static char text[LENGTH + 1];
static int at;

static int value(void) {
  while (text[at] == ' ')
    at++;
  if (text[at] == '[') {
    if (text[++at] == ']')
      return ++at;
    while (value()) {
      if (text[at] == ']')
        return ++at;
      if (text[at] != ',')
        return 0;
      at++;
    }
    return 0;
  }
  if (text[at] == '"') {
    for (at++; text[at] && text[at] != '"'; at++)
      if (text[at] == '\\' && text[at + 1])
        at++;
    return text[at] ? ++at : 0;
  }
  if (text[at] == '-')
    at++;
  int start = at;
  while (text[at] >= '0' && text[at] <= '9')
    at++;
  return at > start;
}

int main(void) {
  klee_make_symbolic(text, sizeof text, "text");
  text[LENGTH] = 0;
  int valid = value();
  klee_assert(at <= LENGTH);
  return valid && !text[at];
}
