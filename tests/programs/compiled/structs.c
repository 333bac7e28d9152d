// Structs that compiled code keeps in registers: with padding, pointers, floats and unions. A rare
// call of the kernel makes them real in the middle of the calls that hold them.
// variants: -O0 | -O2 | -m32 | --enable=jit
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct padded {
  char kind;
  long number;
  short small;
  const int *place;
};

struct point {
  float x, y, z;
};

union word {
  uint64_t whole;
  uint32_t halves[2];
  uint8_t bytes[8];
  const int *place;
};

static const int table[] = {3, 1, 4, 1, 5, 9, 2, 6};
static struct padded kept[37];
static unsigned long rare;

static struct padded make(unsigned i) {
  struct padded made;
  made.kind = (char)(i % 5);
  made.place = &table[i % 8];
  if (made.kind)
    made.number = (long)(i % 1000);
  made.small = (short)(i % 77);
  if (i % 4099 == 4098)
    rare += getpid() > 0;
  return made;
}

static long weigh(struct padded a, struct padded b) {
  a.small += b.small;
  return a.small + *b.place + (a.kind ? a.number : 0) - (b.kind ? b.number : 0);
}

static struct point mix(struct point a, struct point b) {
  return (struct point){(a.y + b.x) / 2, (a.z + b.y) / 2, (a.x - b.z) / 2};
}

static unsigned pick(unsigned i) {
  union word word;
  if (i % 3 == 0)
    word.place = &table[i % 7];
  else if (i % 3 == 1)
    word.whole = i * UINT64_C(0x9E3779B97F4A7C15);
  else
    memset(&word, (int)i, sizeof word);
  if (i % 3)
    word.bytes[5] ^= word.bytes[2];
  return i % 3 ? word.halves[1] : (unsigned)word.place[1];
}

static unsigned deep(struct padded held, unsigned levels) {
  struct padded own = make(levels * 4098);
  return levels ? deep(own, levels - 1) + (unsigned)weigh(held, own) : 0;
}

int main(void) {
  unsigned sum = 0;
  struct point point = {1, 2, 3};
  for (unsigned i = 0; i < 37; i++)
    kept[i] = make(i);
  for (unsigned i = 0; i < 30000; i++) {
    struct padded made = make(i);
    sum = sum * 31 + (unsigned)weigh(made, kept[i * 7 % 37]) + pick(i);
    kept[i % 37] = made;
    point = mix(point, (struct point){(float)(i % 16), 0.5F, -1});
    if (i % 1000 == 0)
      sum += deep(made, i / 10);
  }
  printf("%u %lu %.1f %.1f %.1f\n", sum, rare, point.x, point.y, point.z);
  return 0;
}
