// Fletcher's check bytes make the sums of a message zero.
#include <klee/klee.h>

enum { LENGTH = 6 };

static unsigned fletcher(const unsigned char *data, int length) {
  unsigned low = 0, high = 0;
  for (int i = 0; i < length; i++) {
    low = (low + data[i]) % 255;
    high = (high + low) % 255;
  }
  return high << 8 | low;
}

int main(void) {
  unsigned char message[LENGTH + 2];
  klee_make_symbolic(message, sizeof message, "message");
  unsigned sums = fletcher(message, LENGTH), low = sums & 255, high = sums >> 8;
  message[LENGTH] = 255 - (low + high) % 255;
  message[LENGTH + 1] = 255 - (low + message[LENGTH]) % 255;
  klee_assert(fletcher(message, LENGTH + 2) == 0);
  return 0;
}
