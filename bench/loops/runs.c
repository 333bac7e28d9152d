// Finds the longest run of equal bytes, with its state in a struct that a pass can take apart.
#include <tine.h>

enum { LENGTH = 8 };

struct progress {
  int current, longest;
};

int main(void) {
  unsigned char text[LENGTH];
  TINE_SYMBOLIC(text);
  struct progress progress = {1, 1};
  for (int i = 1; i < LENGTH; i++) {
    if (text[i] == text[i - 1])
      progress.current++;
    else
      progress.current = 1;
    if (progress.current > progress.longest)
      progress.longest = progress.current;
  }
  if (progress.longest == LENGTH)
    tine_assert(text[0] == text[LENGTH - 1]);
  return 0;
}
