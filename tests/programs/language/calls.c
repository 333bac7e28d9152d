// Structs by value, variadic arguments of every class, and calls through mismatched types.
// variants: -O0 | -O2 | -m32 | -m32 -O2
#include <stdarg.h>
#include <stdio.h>
#include <tine.h>

struct pair {
  float x, y;
};
struct mixed {
  long count;
  double weight;
};
struct three {
  char a, b, c;
};
struct large {
  long words[5];
  const char *name;
};
typedef int four __attribute__((vector_size(16)));

__attribute__((noinline)) static struct large changed(struct large copy, struct mixed by) {
  copy.words[2] += by.count;
  return copy;
}

__attribute__((noinline)) static struct pair swapped(struct pair p) {
  return (struct pair){p.y, p.x};
}

static void print_list(const char *kinds, va_list list) {
  for (; *kinds; kinds++)
    switch (*kinds) {
    case 'i': printf("%d ", va_arg(list, int)); break;
    case 'q': printf("%lld ", va_arg(list, long long)); break;
    case 'd': printf("%g ", va_arg(list, double)); break;
    case 'D': printf("%Lg ", va_arg(list, long double)); break;
    case 's': printf("%s ", va_arg(list, char *)); break;
    case 'p': printf("%g ", va_arg(list, struct pair).y); break;
    case 'm': printf("%g ", va_arg(list, struct mixed).weight); break;
    case 't': printf("%d ", va_arg(list, struct three).c); break;
    case 'l': printf("%s ", va_arg(list, struct large).name); break;
#ifdef __x86_64__
    case 'v': printf("%d ", va_arg(list, four)[3]); break;
    case 'w': printf("%d ", (int)(va_arg(list, __int128) >> 70)); break;
#endif
    }
  puts("");
}

static void print_twice(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  print_list(kinds, list);
  print_list(kinds, again);
  va_end(again);
  va_end(list);
}

static int first_of(int a) { return a; }
static int order[3], ran;
__attribute__((constructor(200))) static void second(void) { order[ran++] = 2; }
__attribute__((constructor(101))) static void first(void) { order[ran++] = 1; }
__attribute__((destructor(101))) static void last(void) { puts("last"); }
__attribute__((destructor)) static void next_to_last(void) { puts("next to last"); }

int main(int argc, char **argv) {
  struct large large = {{1, 2, 3, 4, 5}, "large"};
  struct mixed mixed = {tine_range(0, 3, "count"), 2.5};
  printf("%ld %ld\n", changed(large, mixed).words[2], large.words[2]);
  print_twice("idDsqpmtli", 1, 2.0, 3.0L, "four", 5LL << 40, swapped((struct pair){6, 7}), mixed,
              (struct three){7, 8, 9}, large, 10);
#ifdef __x86_64__
  print_twice("iviwiiwiw", 1, (four){1, 2, 3, 4}, 2, (__int128)5 << 70, 3, 4, (__int128)6 << 70, 7,
              (__int128)8 << 70);
#endif
  int (*volatile loose)(int, int) = (int (*)(int, int))(void (*)(void))first_of;
  printf("%d %d %d %d %d\n", loose(4, 5), order[0], order[1], argc, argv[argc] == NULL);
  return 0;
}
