// Edits a text in a gap buffer.
#include <klee/klee.h>
#include <string.h>

enum { SIZE = 12 };

int main(void) {
  char text[SIZE] = "abcd";
  unsigned char edits[3][2];
  unsigned start = 4, end = SIZE;
  klee_make_symbolic(edits, sizeof edits, "edits");
  for (int i = 0; i < 3; i++) {
    unsigned at = edits[i][0];
    if (at > start + SIZE - end)
      return 1;
    if (at < start)
      memmove(text + end - (start - at), text + at, start - at);
    else
      memmove(text + start, text + end, at - start);
    end += at - start;
    start = at;
    if (edits[i][1] && start < end)
      text[start++] = edits[i][1];
    else if (start)
      start--;
  }
  return text[0] == 'x';
}
