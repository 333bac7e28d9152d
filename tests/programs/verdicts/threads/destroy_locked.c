// An early return leaves a mutex locked, and it is then destroyed.
#include <pthread.h>
#include <tine.h>
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static int balance = 10;
static void spend(int amount) {
  pthread_mutex_lock(&guard);
  if (amount > balance)
    return;
  balance -= amount;
  pthread_mutex_unlock(&guard);
}
int main(void) {
  spend(tine_range(0, 3, "tens") * 20);
  pthread_mutex_destroy(&guard); // finding: thread-misuse
  return 0;
}
