#include <pthread.h>
#include <semaphore.h>
#include <threads.h>
#include <tine.h>

static pthread_mutex_t mutex, other;
static pthread_rwlock_t table;
static pthread_cond_t changed;
static sem_t started;
static int way, is_over;

static void *work(void *unused) {
  switch (way) {
  case 0: pthread_mutex_unlock(&mutex); break;  // finding: thread-misuse
  case 1: pthread_rwlock_unlock(&table); break; // finding: thread-misuse
  case 2:
    pthread_rwlock_rdlock(&table); // finding: thread-misuse
    pthread_rwlock_unlock(&table); // finding: thread-misuse
    break;
  case 3:
  case 4:
    pthread_mutex_lock(&mutex);
    sem_post(&started);
    while (!is_over)
      pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
  }
  return unused;
}

static void meddle_with_wait(void) {
  sem_wait(&started);
  pthread_mutex_lock(&mutex);
  if (way == 3) {
    if (!pthread_cond_destroy(&changed)) // finding: thread-misuse
      pthread_cond_init(&changed, NULL);
  } else {
    pthread_mutex_lock(&other);
    pthread_cond_timedwait(&changed, &other, &(struct timespec){0}); // finding: thread-misuse
    pthread_mutex_unlock(&other);
  }
  is_over = 1;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
}

int main(void) {
  pthread_t thread;
  way = tine_range(0, 11, "way");
  sem_init(&started, 0, 0);
  if (way == 0)
    pthread_mutex_lock(&mutex);
  if (way == 1)
    pthread_rwlock_rdlock(&table);
  pthread_create(&thread, NULL, work, NULL); // finding: thread-misuse
  switch (way) {
  case 2: pthread_rwlock_destroy(&table); break; // finding: thread-misuse
  case 3:
  case 4: meddle_with_wait(); break;
  case 5: pthread_join(thread, NULL); return pthread_join(thread, NULL); // finding: thread-misuse
  case 6: pthread_detach(thread); return pthread_detach(thread);         // finding: thread-misuse
  case 7: pthread_detach(thread); return pthread_join(thread, NULL);     // finding: thread-misuse
  case 8: pthread_join(thread, NULL); return pthread_detach(thread);     // finding: thread-misuse
  case 9: thrd_join(thread, NULL); return thrd_join(thread, NULL);       // finding: thread-misuse
  case 10: return 0;
  }
  return pthread_join(thread, NULL);
}
