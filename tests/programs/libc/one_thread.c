// Mutexes, once-only calls and thread keys work in a program with one thread.
// variants: -O0 | -O2 | -m32
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

static void announce(void) { puts("once"); }

int main(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, announce);
  pthread_once(&once, announce);

  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  printf("%d\n", pthread_mutex_lock(&mutex));
  printf("%d\n", pthread_mutex_trylock(&mutex) == EBUSY);
  printf("%d\n", pthread_mutex_unlock(&mutex));

  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&mutex, &attributes);
  for (int i = 0; i < 5; i++)
    printf("%d\n", i < 2 ? pthread_mutex_lock(&mutex) : pthread_mutex_unlock(&mutex));

  pthread_key_t key;
  pthread_key_create(&key, NULL);
  pthread_setspecific(key, "specific");
  puts(pthread_getspecific(key));
  return 0;
}
