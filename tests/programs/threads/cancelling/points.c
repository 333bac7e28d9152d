// Each kind of wait ends when its thread is cancelled, and the handlers run, the latest first.
// variants: -O0 | -m32 | --cflag=-fexceptions
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <time.h>
#include <tine.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static pthread_t main_thread;
static sem_t empty;
static char order[8];
static int way;

static void note(void *letter) { strcat(order, letter); }
static void unlock(void *mutex) { assert(pthread_mutex_unlock(mutex) == 0); }
static void wait_for_ever(void) { sem_wait(&empty); }
static void note_once(void) { note("o"); }

static void wait_on_condition(const struct timespec *deadline) {
  pthread_mutex_lock(&lock);
  pthread_cleanup_push(unlock, &lock);
  for (;;)
    deadline ? pthread_cond_timedwait(&never, &lock, deadline) : pthread_cond_wait(&never, &lock);
  pthread_cleanup_pop(0);
}

static void *work(void *unused) {
  pthread_setspecific(key, "k");
  pthread_cleanup_push(note, "b");
  pthread_cleanup_push(note, "a");
  switch (way) {
  case 0: wait_for_ever(); break;
  case 1: wait_on_condition(NULL); break;
  case 2: wait_on_condition(&(struct timespec){0}); break;
  case 3: pthread_join(main_thread, NULL); break;
  case 4: pthread_once(&once, wait_for_ever); break;
  case 5:
    for (;;)
      sleep(1);
  default:
    for (;;)
      pthread_testcancel();
  }
  pthread_cleanup_pop(0);
  pthread_cleanup_pop(0);
  return unused;
}

int main(void) {
  way = tine_range(0, 7, "way");
  main_thread = pthread_self();
  pthread_key_create(&key, note);
  sem_init(&empty, 0, 0);
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, work, NULL);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  pthread_once(&once, note_once);
  assert(result == PTHREAD_CANCELED && strcmp(order, "abko") == 0);
  assert(pthread_mutex_trylock(&lock) == 0);
}
