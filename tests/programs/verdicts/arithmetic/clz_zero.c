// A size class is computed with __builtin_clz of a value that can be zero, whose result is
// undefined.
#include <tine.h>
int main(void) {
  unsigned size = tine_range(0, 5000, "size");
  int size_class = 32 - __builtin_clz(size); // finding: invalid-builtin
  return size_class > 6;
}
