// A spin lock in assembly orders its threads, and an increment with no prefix does not.
// replay: no
#include <pthread.h>
#include <tine.h>

static int lock, guarded, atomic, bare;

static void *work(void *unused) {
  for (int held = 1; held;)
    __asm__ volatile("xchgl %0, %1" : "+r"(held), "+m"(lock) : : "memory");
  guarded++;
  __asm__ volatile("movl $0, %0" : "=m"(lock) : : "memory");
  __asm__ volatile("lock; incl %0" : "+m"(atomic));
  __asm__ volatile("incl %0" : "+m"(bare)); // finding: data-race
  return unused;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, work, NULL);
  work(NULL);
  pthread_join(other, NULL);
  tine_assert(guarded == 2 && atomic == 2);
}
