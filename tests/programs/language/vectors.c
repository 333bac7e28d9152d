// Vector types, and the loops that the optimiser turns into them.
// variants: -O0 | -O2 | -O3 | -m32 -O2
#include <stdio.h>
#include <tine.h>

typedef int ints __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef _Bool bits __attribute__((ext_vector_type(16)));

__attribute__((noinline)) static unsigned reduce(const unsigned char *data, int count) {
  unsigned sum = 0, most = 0, odd = 0;
  for (int i = 0; i < count; i++) {
    sum += data[i] * 3u;
    most = data[i] > most ? data[i] : most;
    odd ^= data[i] & 1u;
  }
  return sum + most + odd;
}

int main(void) {
  ints a = {1, -2, tine_range(0, 2, "lane"), 4}, b = {5, 6, 7, -8};
  ints c = (a * b + (a > b)) >> 1, d = __builtin_shufflevector(c, b, 7, 0, 2, 5);
  floats f = __builtin_convertvector(b, floats) / 2;
  bytes raw = (bytes)d;
  int index = tine_range(0, 4, "index");
  d[index] = 9;
  bits negative = __builtin_convertvector(raw > 127, bits);
  unsigned char data[100];
  for (int i = 0; i < 100; i++)
    data[i] = (unsigned char)(i * 37 + raw[i % 16]);
  int results[] = {d[0],        d[3 - index], (int)(f[3] * 4),         __builtin_reduce_add(d),
                   negative[1], negative[12], __builtin_reduce_max(b), (int)reduce(data, 100)};
  fwrite(results, sizeof results, 1, stdout);
  return 0;
}
