// A child shares its parent's shared mappings, and dies holding a robust mutex in one.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct account {
  pthread_mutex_t lock;
  int balance;
};

static void *map(int flags, int file) {
  return mmap(NULL, 4096, PROT_READ | PROT_WRITE, flags, file, 0);
}

int main(void) {
  int file = memfd_create("account", 0);
  ftruncate(file, 4096);
  struct account *account = map(MAP_SHARED | MAP_ANONYMOUS, -1);
  int *in_file = map(MAP_SHARED, file), *own = map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&account->lock, &attributes);
  if (!fork()) {
    pthread_mutex_lock(&account->lock);
    account->balance = *in_file = *own = 7;
    _exit(0);
  }
  wait(NULL);
  assert(pthread_mutex_lock(&account->lock) == EOWNERDEAD);
  assert(account->balance == 7 && *in_file == 7 && *own == 0);
}
