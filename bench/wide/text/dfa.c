// A table-driven scanner of numbers agrees with a count of their points.
#include <klee/klee.h>

enum { LENGTH = 12 };
enum { START, SIGN, WHOLE, POINT, FRACTION, MARK, POWER, WRONG };
static const unsigned char next[8][5] = {
    {WHOLE, SIGN, POINT, WRONG, WRONG},    {WHOLE, WRONG, POINT, WRONG, WRONG},
    {WHOLE, WRONG, FRACTION, MARK, WRONG}, {FRACTION, WRONG, WRONG, WRONG, WRONG},
    {FRACTION, WRONG, WRONG, MARK, WRONG}, {POWER, POWER, WRONG, WRONG, WRONG},
    {POWER, WRONG, WRONG, WRONG, WRONG},   {WRONG, WRONG, WRONG, WRONG, WRONG}};

int main(void) {
  unsigned char text[LENGTH], classes[256], state = START;
  int points = 0;
  klee_make_symbolic(text, sizeof text, "text");
  for (int c = 0; c < 256; c++)
    classes[c] = c >= '0' && c <= '9' ? 0 : c == '-' ? 1 : c == '.' ? 2 : c == 'e' ? 3 : 4;
  for (int i = 0; i < LENGTH; i++) {
    state = next[state][classes[text[i]]];
    if (state == WRONG)
      return 1;
    if (text[i] == '.')
      points++;
  }
  klee_assert(points <= 1);
  return 0;
}
