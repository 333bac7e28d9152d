// variants: -O0 | -m32
#include <assert.h>
#include <threads.h>
#include <time.h>

static mtx_t lock;
static cnd_t changed;
static once_flag once = ONCE_FLAG_INIT;
static int count, starts;

static void start_up(void) { starts++; }

static int work(void *unused) {
  call_once(&once, start_up);
  mtx_lock(&lock);
  mtx_lock(&lock);
  count++;
  cnd_broadcast(&changed);
  mtx_unlock(&lock);
  mtx_unlock(&lock);
  return unused ? 0 : -7;
}

int main(void) {
  thrd_t threads[2];
  mtx_init(&lock, mtx_plain | mtx_recursive);
  cnd_init(&changed);
  for (int i = 0; i < 2; i++)
    thrd_create(&threads[i], work, NULL);
  mtx_lock(&lock);
  while (!count)
    cnd_timedwait(&changed, &lock, &(struct timespec){0});
  while (count < 2)
    cnd_wait(&changed, &lock);
  mtx_unlock(&lock);
  for (int i = 0, result; i < 2; i++)
    assert(thrd_join(threads[i], &result) == thrd_success && result == -7 && starts == 1);
  mtx_destroy(&lock);
  return 0;
}
