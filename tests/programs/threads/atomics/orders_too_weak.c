// Each way of handing data over lacks one order, but for the last two.
// variants: -O0 | -m32
// options: --cflag=-Wno-atomic-alignment
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <tine.h>

static int way, flag, data, *block;
static struct large {
  long words[4];
} large, one = {{1}};

static void *give(void *unused) {
  int expected = 5;
  data = *block;
  switch (way) {
  case 0: __atomic_store_n(&flag, 1, __ATOMIC_RELAXED); break;
  case 1: __atomic_fetch_add(&flag, 1, __ATOMIC_ACQUIRE); break;
  case 2:
    atomic_signal_fence(memory_order_seq_cst);
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
    break;
  case 3:
    __atomic_compare_exchange_n(&flag, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
    break;
  case 7: __atomic_store(&large, &one, __ATOMIC_RELAXED); break;
  case 8:
  case 9: __atomic_store(&large, &one, __ATOMIC_RELEASE); break;
  default: __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
  }
  return unused;
}

static void await(int order) {
  struct large seen = {{0}};
  while (way >= 7 && way <= 9 && !seen.words[0])
    __atomic_load(&large, &seen, order);
  while (!seen.words[0] && !__atomic_load_n(&flag, order))
    continue;
}

static int take(void) {
  int expected = 0;
  struct large none = {{0}};
  await(way <= 3 || way == 7 || way == 9 ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED);
  switch (way) {
  case 0: return data; // finding: data-race
  case 1: return data; // finding: data-race
  case 2: return data; // finding: data-race
  case 3: return data; // finding: data-race
  case 4: return data; // finding: data-race
  case 5:
    __atomic_compare_exchange_n(&flag, &expected, 2, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    return data; // finding: data-race
  case 6:
    free(block); // finding: data-race
    return 0;
  case 7: return data; // finding: data-race
  case 8:
    __atomic_compare_exchange(&large, &none, &one, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    return data; // finding: data-race
  case 9: return data;
  default: __sync_synchronize(); return data;
  }
}

int main(void) {
  pthread_t thread;
  way = tine_range(0, 11, "way");
  block = calloc(1, sizeof *block);
  pthread_create(&thread, NULL, give, NULL);
  int seen = take();
  return pthread_join(thread, NULL) + seen;
}
