// The balance is overdrawn only for one amount, and in one order.
#include <assert.h>
#include <pthread.h>
#include <tine.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int balance = 100, amount;

static void *withdraw(void *unused) {
  pthread_mutex_lock(&lock);
  int is_covered = balance >= amount;
  if (amount == 77) {
    pthread_mutex_unlock(&lock);
    pthread_mutex_lock(&lock);
  }
  if (is_covered)
    balance -= amount;
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t first, second;
  amount = tine_range(0, 1000, "amount");
  pthread_create(&first, NULL, withdraw, NULL);
  pthread_create(&second, NULL, withdraw, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  assert(balance >= 0); // finding: assertion
  return 0;
}
