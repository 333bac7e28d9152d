// An index one past an array member, reached through a pointer, overwrites the member after it.
#include <tine.h>
struct port {
  unsigned char vlan[4];
  unsigned char trusted;
};
struct card {
  struct port ports[2];
};
static void set_vlan(struct card *card, int slot) {
  if (slot > 4)
    return;
  card->ports[0].vlan[slot] = 7; // finding: out-of-bounds
}
int main(void) {
  struct card card = {0};
  set_vlan(&card, tine_range(0, 16, "slot"));
  return 0;
}
