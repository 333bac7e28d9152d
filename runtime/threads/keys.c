// Thread-specific data. Keys are never reused, so a new one is NULL in every thread.
#include "threads/thread.h"

enum { DESTRUCTOR_ROUNDS = 4 };

static struct key {
  void (*destructor)(void *);
  bool is_live;
} keys[MOST_KEYS];
static unsigned key_count;

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
  if (key_count == MOST_KEYS)
    __tine_unsupported("more than 1,024 thread-specific keys in all");
  keys[key_count] = (struct key){destructor, true};
  *key = key_count++;
  return 0;
}

static bool is_live(pthread_key_t key) { return key < MOST_KEYS && keys[key].is_live; }

int pthread_key_delete(pthread_key_t key) {
  if (!is_live(key))
    return EINVAL;
  keys[key] = (struct key){0};
  return 0;
}

void *pthread_getspecific(pthread_key_t key) {
  return is_live(key) && this_thread()->specifics ? this_thread()->specifics[key] : NULL;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
  struct thread *self = this_thread();
  if (!is_live(key))
    return EINVAL;
  if (!self->specifics)
    self->specifics = __tine_map(MOST_KEYS * sizeof(void *), _Alignof(void *));
  self->specifics[key] = (void *)value;
  return 0;
}

void __thread_end_specifics(struct thread *thread) {
  if (!thread->specifics)
    return;
  for (unsigned round = 0; round < DESTRUCTOR_ROUNDS; round++)
    for (unsigned key = 0; key < key_count; key++) {
      void *value = thread->specifics[key];
      thread->specifics[key] = NULL;
      if (value && keys[key].destructor)
        keys[key].destructor(value);
    }
  __tine_unmap((void *)thread->specifics);
  thread->specifics = NULL;
}
