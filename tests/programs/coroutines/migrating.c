// Two threads take turns at one coroutine, whose count is in no memory.
#include <assert.h>
#include <pthread.h>
#include <ucontext.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ucontext_t task, *back;
static int is_done, finisher;

static void count_to_three(void) {
  for (int i = 0; i < 3; i++)
    swapcontext(&task, back);
  is_done = 1;
  swapcontext(&task, back);
}

static void *work(void *name) {
  for (int stops = 0; !stops;) {
    ucontext_t here;
    pthread_mutex_lock(&lock);
    if (!is_done) {
      back = &here;
      swapcontext(&here, &task);
      finisher = *(char *)name;
    }
    stops = is_done;
    pthread_mutex_unlock(&lock);
  }
  return NULL;
}

int main(void) {
  static char stack[1 << 16];
  getcontext(&task);
  task.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&task, count_to_three, 0);
  pthread_t other;
  pthread_create(&other, NULL, work, "a");
  work("b");
  pthread_join(other, NULL);
  assert(is_done);
  if (finisher == 'a')
    assert(!"the other thread finishes it"); // finding: assertion
  assert(!"main finishes it");               // finding: assertion
}
