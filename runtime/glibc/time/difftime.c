// difftime, whose difference does not overflow.
#include <time.h>

double difftime(time_t end, time_t start) {
  unsigned long long distance =
      end < start ? (unsigned long long)start - end : (unsigned long long)end - start;
  return end < start ? -(double)distance : (double)distance;
}
