// A decoder for run-length encoded packets, with a bug that few inputs reach.
//
// A packet is the magic "RL", a checksum, and pairs of a count and a byte to repeat.
#include <stdio.h>
#include <tine.h>

enum { PAIRS = 3, TEXT_SIZE = 16 };

struct packet {
  char magic[2];
  unsigned char checksum;
  struct {
    unsigned char count, byte;
  } pairs[PAIRS];
};

static int is_valid(const struct packet *packet) {
  unsigned char sum = 0;
  for (int i = 0; i < PAIRS; i++)
    sum = 31 * sum + packet->pairs[i].count + packet->pairs[i].byte;
  return packet->magic[0] == 'R' && packet->magic[1] == 'L' && packet->checksum == sum;
}

// Returns the length of the text, or -1 if it does not fit.
static int decode(const struct packet *packet, char text[TEXT_SIZE]) {
  int length = 0;
  for (int i = 0; i < PAIRS; i++) {
    if (length + packet->pairs[i].count > TEXT_SIZE)
      return -1;
    for (int copy = 0; copy < packet->pairs[i].count; copy++)
      text[length++] = (char)packet->pairs[i].byte;
  }
  text[length] = '\0';
  return length;
}

int main(void) {
  struct packet packet;
  TINE_SYMBOLIC(packet);

  char text[TEXT_SIZE];
  if (!is_valid(&packet) || decode(&packet, text) < 0)
    return 1;
  puts("decoded");
  return 0;
}
