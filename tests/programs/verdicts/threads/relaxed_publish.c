// Plain data is published with a relaxed flag, which orders nothing, so the read races with the
// write.
#include <pthread.h>
#include <stdatomic.h>
static int setting;
static atomic_int loaded;
static void *loader(void *unused) {
  setting = 3;
  atomic_store_explicit(&loaded, 1, memory_order_relaxed);
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, loader, 0);
  while (!atomic_load_explicit(&loaded, memory_order_relaxed)) {
  }
  int seen = setting; // finding: data-race
  pthread_join(thread, 0);
  return seen != 3;
}
