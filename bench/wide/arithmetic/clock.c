// Splits seconds into hours, minutes and seconds, prints them and parses them back.
#include <klee/klee.h>

int main(void) {
  unsigned time;
  signed char zone;
  char text[8];
  klee_make_symbolic(&time, sizeof time, "time");
  klee_make_symbolic(&zone, sizeof zone, "zone");
  if (zone < -48 || zone > 56)
    return 1;
  long local = ((long)time + zone * 900L) % 86400;
  if (local < 0)
    local += 86400;
  int parts[3] = {local / 3600, local / 60 % 60, local % 60};
  for (int i = 0; i < 3; i++) {
    text[2 * i] = '0' + parts[i] / 10;
    text[2 * i + 1] = '0' + parts[i] % 10;
  }
  long back = 0;
  for (int i = 0; i < 3; i++)
    back = back * 60 + (text[2 * i] - '0') * 10 + text[2 * i + 1] - '0';
  klee_assert(back == local && text[0] <= '2');
  return 0;
}
