// Constructors, exit handlers, destructors and the last flush run in glibc's order.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor(101))) static void last(void) { puts("last destructor"); }
__attribute__((destructor(102))) static void first(void) { puts("first destructor"); }

static void late(void) { puts("registered during exit"); }

static void plain(void) {
  puts("plain");
  atexit(late);
}

static void with_status(int status, void *name) { printf("%s %d\n", (char *)name, status); }

int main(void) {
  on_exit(with_status, "status");
  atexit(plain);
  static sigjmp_buf place;
  switch (sigsetjmp(place, 1)) {
  case 0: siglongjmp(place, 0);
  case 1: siglongjmp(place, 5);
  default: exit(7);
  }
}
