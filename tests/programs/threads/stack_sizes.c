// variants: -O0 | -m32
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <tine.h>

static _Alignas(64) char own_stack[64 << 10];

static void *fits(void *size) {
  volatile char local[(size_t)size];
  local[0] = 1;
  printf("%.1f\n", local[0] / 2.0);
  return NULL;
}

static void *too_large(void *size) {
  volatile char local[(size_t)size]; // finding: stack-overflow
  local[0] = 1;
  return NULL;
}

static void *too_large_by_default(void *size) {
  volatile char local[(size_t)size]; // finding: stack-overflow
  local[0] = 1;
  return NULL;
}

static void *too_deep(void *depth) {
  return depth ? too_deep((char *)depth - 1) : NULL; // finding: stack-overflow
}

static int run(pthread_attr_t *attributes, void *(*function)(void *), size_t size) {
  pthread_t thread;
  pthread_create(&thread, attributes, function, (void *)size);
  return pthread_join(thread, NULL);
}

int main(void) {
  pthread_attr_t small, large, given;
  size_t size;
  pthread_attr_init(&small);
  pthread_attr_init(&large);
  pthread_attr_init(&given);
  assert(!pthread_attr_getstacksize(&small, &size) && size == 8 << 20);
  assert(pthread_attr_setstacksize(&small, 8192) == EINVAL);
  pthread_attr_setstacksize(&small, 16 << 10);
  pthread_attr_setstacksize(&large, 64 << 20);
  pthread_attr_setstack(&given, own_stack, sizeof own_stack);
  switch (tine_range(0, 6, "way")) {
  case 0: return run(&small, fits, 4 << 10);
  case 1: return run(&large, fits, 32 << 20);
  case 2: return run(NULL, fits, 7 << 20);
  case 3: return run(&given, too_large, 65 << 10);
  case 4: return run(NULL, too_large_by_default, 9 << 20);
  default: return run(&small, too_deep, 4000);
  }
}
