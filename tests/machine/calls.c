// The ways in which compiled code calls, jumps and keeps its variables.
#include <alloca.h>
#include <complex.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static _Thread_local int own = 5;
static atomic_int shared;
static jmp_buf back;
static volatile int seed = 3;
static void *work(void *argument) {
  own += (int)(long)argument;
  shared += own;
  return NULL;
}
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
__attribute__((noinline)) static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}
__attribute__((noinline)) static double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double all = 0;
  while (count--)
    all += va_arg(list, double);
  va_end(list);
  return all;
}
__attribute__((noinline)) static void leap(int depth) {
  if (depth)
    leap(depth - 1);
  longjmp(back, 9);
}
__attribute__((noinline)) static int pick(int n) {
  switch (n) {
  case 0: return puts("a");
  case 1: return seed * 4;
  case 2: return puts("c");
  case 3: return seed - 9;
  case 4: return seed << 3;
  case 6: return 77;
  }
  return -1;
}
struct wide {
  long a, b, c;
};
__attribute__((noinline)) static struct wide turn(struct wide w, int a, int b, int c, int d, int e,
                                                  int f, int g) {
  return (struct wide){w.c + g, w.a + f, w.b + a + b + c + d + e};
}
__attribute__((noinline)) static void fence(void) { atomic_thread_fence(memory_order_seq_cst); }
static void caught(int number) { printf("signal %d\n", number); }
static void bye(void) { puts("bye"); }
__attribute__((constructor)) static void first(void) { puts("first"); }
static int threaded(const char *code) {
  static void *labels[] = {&&add, &&twice, &&end};
  int n = 1;
  goto *labels[*code++ - '0'];
add:
  n += 3;
  goto *labels[*code++ - '0'];
twice:
  n *= 2;
  goto *labels[*code++ - '0'];
end:
  return n;
}
int main(int argc, char **argv) {
  atexit(bye);
  fence();
  pthread_atfork(NULL, NULL, NULL);
  int numbers[seed + 2];
  for (int i = 0; i < seed + 2; i++)
    numbers[i] = i * 7 % 5;
  qsort(numbers, seed + 2, sizeof *numbers, compare);
  char *text = alloca(seed * 10);
  sprintf(text, "%d %d %.2Lf", numbers[0], numbers[4], seed / 7.0L);
  say("%s %d %d %d %d %d %d %g %Lg\n", text, 1, 2, 3, 4, 5, 6,
      sum(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.), 2.5L);
  for (int i = 0; i < 8; i++)
    printf("%d\n", pick(i) > 0);
  struct wide w = turn((struct wide){seed, 2, 3}, 1, 2, 3, 4, 5, seed, 7);
  printf("%ld %ld %ld %d\n", w.a, w.b, w.c, threaded(seed ? "0110012" : "2"));
  ldiv_t d = ldiv(seed * 11, 4);
  printf("%ld %ld %g %g %g %Lg\n", d.quot, d.rem, sqrt(seed), floor(seed / 2.), cabs(seed + 4 * I),
         strtold("1.25", NULL) * seed);
  errno = 0;
  strtol("99999999999999999999", NULL, 10);
  printf("%d\n", errno);
#ifndef STATIC
  int how = setjmp(back);
  if (!how)
    leap(seed);
  printf("%d\n", how);
  pthread_t thread;
  pthread_create(&thread, NULL, work, (void *)2L);
  pthread_join(thread, NULL);
  signal(SIGUSR1, caught);
  raise(SIGUSR1);
#endif
  work(NULL);
  printf("%d %d\n", own, shared);
  return 0;
}
