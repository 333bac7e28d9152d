// Four events have 24 orders, each of which runs every event once.
// options: --tests all
// paths: 24
#include <stdio.h>
#include <tine.h>

int main(void) {
  int order[4], many[24];
  unsigned seen = 0;
  tine_event_order(NULL, 0, "none");
  tine_event_order(many, 24, "many");
  tine_event_order(order, 4, "order");
  for (int i = 0; i < 4; i++) {
    int event = tine_split(order[i]);
    seen |= 1U << event;
    putchar('a' + event);
  }
  tine_assert(seen == 15);
  return 0;
}
