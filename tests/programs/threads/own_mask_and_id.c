// A thread starts with its creator's signal mask, and then has its own, and its own id.
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static long workers_id;

static int is_blocked(int number) {
  sigset_t set;
  pthread_sigmask(SIG_BLOCK, NULL, &set);
  return sigismember(&set, number);
}

static void block(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static void *work(void *none) {
  assert(is_blocked(SIGUSR1) && !is_blocked(SIGHUP));
  block(SIGUSR2);
  workers_id = syscall(SYS_gettid);
  assert(syscall(SYS_tgkill, getpid(), workers_id, 0) == 0);
  return none;
}

int main(void) {
  pthread_t worker;
  block(SIGUSR1);
  pthread_create(&worker, NULL, work, NULL);
  block(SIGHUP);
  pthread_join(worker, NULL);
  assert(!is_blocked(SIGUSR2) && workers_id != syscall(SYS_gettid));
  return 0;
}
