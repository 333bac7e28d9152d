// Processes share a mutex, a condition variable, a barrier and a named semaphore.
// variants: -O0 | -m32
#include "../family.h"

struct shared {
  pthread_mutex_t guard;
  pthread_cond_t change;
  pthread_barrier_t start;
  int count;
};

static struct shared *share(void) {
  struct shared *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_mutexattr_t mutex;
  pthread_mutexattr_init(&mutex);
  pthread_mutexattr_setpshared(&mutex, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_settype(&mutex, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(&shared->guard, &mutex);
  pthread_condattr_t condition;
  pthread_condattr_init(&condition);
  pthread_condattr_setpshared(&condition, PTHREAD_PROCESS_SHARED);
  pthread_cond_init(&shared->change, &condition);
  pthread_barrierattr_t barrier;
  pthread_barrierattr_init(&barrier);
  pthread_barrierattr_setpshared(&barrier, PTHREAD_PROCESS_SHARED);
  pthread_barrier_init(&shared->start, &barrier, 2);
  return shared;
}

int main(void) {
  struct shared *shared = share();
  sem_t *done = sem_open("/done", O_CREAT, 0600, 0);
  assert(done != SEM_FAILED && !sem_unlink("/done"));
  pid_t child = fork();
  pthread_barrier_wait(&shared->start);
  assert(!pthread_mutex_lock(&shared->guard));
  shared->count++;
  pthread_cond_signal(&shared->change);
  while (shared->count < 2)
    pthread_cond_wait(&shared->change, &shared->guard);
  assert(!pthread_mutex_unlock(&shared->guard));
  if (!child)
    _exit(sem_post(done));
  assert(!sem_wait(done) && !status_of(child));
}
