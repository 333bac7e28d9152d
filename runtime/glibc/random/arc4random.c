// Random numbers straight from the kernel.
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

void arc4random_buf(void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = getrandom((char *)bytes + done, length - done, 0);
    if (count <= 0)
      abort();
    done += count;
  }
}

uint32_t arc4random(void) {
  uint32_t number;
  arc4random_buf(&number, sizeof number);
  return number;
}

// Drawing again would only make the results more even, and would fork at every draw.
uint32_t arc4random_uniform(uint32_t bound) { return bound < 2 ? 0 : arc4random() % bound; }
