// Dividing a product by one factor tells exactly whether it wrapped.
#include <assert.h>
#include <stdint.h>
#include <tine.h>

int main(void) {
  uint64_t count, size, unused;
  TINE_SYMBOLIC(count);
  TINE_SYMBOLIC(size);
  int has_wrapped = count && count * size / count != size;
  assert(has_wrapped == __builtin_mul_overflow(count, size, &unused));
}
