// Both sides of a fork have threads, whose variables do not race with each other's.
#include "../family.h"

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void *add(void *unused) {
  pthread_mutex_lock(&guard);
  total++;
  pthread_mutex_unlock(&guard);
  return unused;
}

int main(void) {
  pid_t child = fork();
  pthread_t thread;
  pthread_create(&thread, NULL, add, NULL);
  add(NULL);
  pthread_join(thread, NULL);
  if (!child)
    exit(total);
  assert(status_of(child) == 2 && total == 2);
}
