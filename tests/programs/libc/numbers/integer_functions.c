// abs, div and their kin overflow however they are called.
// variants: -O0 | -m32
#include <inttypes.h>
#include <stdlib.h>
#include <tine.h>

int (*volatile absolute)(int) = abs;
long (*volatile long_absolute)(long) = labs;
long long (*volatile longer_absolute)(long long) = llabs;

int main(void) {
  long long a, b;
  TINE_SYMBOLIC(a);
  TINE_SYMBOLIC(b);
  switch (tine_range(0, 9, "function")) {
  case 0: return absolute((int)a) == 1;       // finding: signed-overflow
  case 1: return long_absolute((long)a) == 1; // finding: signed-overflow
  case 2: return longer_absolute(a) == 1;     // finding: signed-overflow
  case 3: return imaxabs(a) == 1;             // finding: signed-overflow
  case 4: return div((int)a, (int)b | 1).rem; // finding: signed-overflow
  case 5: return (int)ldiv((long)a, -1).rem;  // finding: signed-overflow
  case 6: return (int)lldiv(a, -1).rem;       // finding: signed-overflow
  case 7: return (int)imaxdiv(1, b).rem;      // finding: division-by-zero
  default: return absolute((short)a) + div((short)a, -1).rem;
  }
}
