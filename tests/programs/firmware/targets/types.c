// Each processor has its own sizes, alignment, char and va_list, and all have the C library.
// variants: --cflag=-mcpu=cortex-m4 | --cflag=--target=armv7a-linux-gnueabihf -O2
// variants: --cflag=--target=aarch64-none-elf | --cflag=--target=riscv32
// variants: --cflag=--target=riscv64-unknown-elf | --cflag=--target=aarch64-linux-gnu -O2
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct mixed {
  char tag;
  long long wide;
  double real;
};
struct pair {
  float x, y;
};
struct large {
  long parts[5];
};

static struct mixed global = {'a', 1LL << 40, 2.5};

static double add(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  double sum = (double)va_arg(list, long long);
  va_copy(copy, list);
  sum += va_arg(copy, int);
  sum += va_arg(copy, double);
  sum += va_arg(copy, struct pair).y;
  sum += (double)va_arg(copy, struct large).parts[4];
  sum += va_arg(copy, struct mixed).real;
  va_end(copy);
  va_end(list);
  return sum;
}

static void format(char *text, ...) {
  va_list list;
  va_start(list, text);
  const char *pattern = va_arg(list, const char *);
  vsnprintf(text, 64, pattern, list);
  va_end(list);
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  char text[64], byte;
  tine_make_symbolic(&byte, 1, "byte");
  assert(byte >= 0 && CHAR_MIN == 0);
  assert(offsetof(struct mixed, wide) == 8 && global.wide >> 40 == 1 && global.real == 2.5);
  assert(sizeof(long) == sizeof(void *) && SIZE_MAX == ULONG_MAX);
  assert(add(6, 1LL, 2, 4.0, (struct pair){0, 8}, (struct large){{[4] = 16}}, global) == 33.5);

  snprintf(text, sizeof text, "%d %" PRId64 " %c %.2f %zu", 1, INT64_C(-5000000000), 'x', 0.5,
           sizeof text);
  assert(strcmp(text, "1 -5000000000 x 0.50 64") == 0);
  format(text, "%llx %s %g", 0x123456789ULL, "and", 1e10);
  assert(strcmp(text, "123456789 and 1e+10") == 0);
  int numbers[3] = {3, 0, 2};
  assert(sscanf("17", "%d", &numbers[1]) == 1);
  qsort(numbers, 3, sizeof *numbers, compare);
  assert(numbers[2] == 17 && toupper('a') == 'A' && sqrtf(numbers[0] * 2.0f) == 2);
  assert(strtoull("99999999999999999999", NULL, 10) == ULLONG_MAX && errno == ERANGE);
  assert(strtod("2.5", NULL) == 2.5 && pow(numbers[0], 10) == 1024 && lldiv(7, 2).rem == 1);
  jmp_buf buffer;
  if (!setjmp(buffer))
    longjmp(buffer, 1);

  char *copy = strdup("firmware");
  printf("%s %lld\n", copy, global.wide);
  if (byte == 200)
    ((volatile char *)copy)[9] = 0; // finding: out-of-bounds
  free(copy);
  return 0;
}
