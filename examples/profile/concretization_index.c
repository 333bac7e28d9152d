// A ring buffer whose first position is an input, so each update may meet every earlier one. The
// repair takes the positions one by one.
#include <tine.h>

enum { SLOTS = 96, ITEMS = 80 };

struct ring {
  unsigned char slots[SLOTS];
  unsigned head;
};

// Bottleneck: missed concretization
static void push(struct ring *ring, unsigned char item) {
#ifdef REPAIRED
  ring->head = tine_split(ring->head);
#endif
  ring->slots[ring->head] ^= item;
  ring->head = (ring->head + 1) % SLOTS;
}

static void check_oldest(const struct ring *ring, unsigned char item) {
  tine_assert(ring->slots[(ring->head + SLOTS - ITEMS) % SLOTS] == item);
}

int main(void) {
  unsigned char items[ITEMS];
  TINE_SYMBOLIC(items);
  struct ring ring = {.head = (unsigned)tine_range(0, SLOTS, "head")};
  for (int i = 0; i < ITEMS; i++)
    push(&ring, items[i]);
  check_oldest(&ring, items[0]);
  return 0;
}
