// The loop is right, but the condition is made true too early, which only a spurious wake-up sees.
#include <assert.h>
#include <threads.h>

static mtx_t lock;
static cnd_t changed;
static int ready, value;

static int produce(void *unused) {
  mtx_lock(&lock);
  ready = 1;
  mtx_unlock(&lock);
  mtx_lock(&lock);
  value = 1;
  cnd_signal(&changed);
  mtx_unlock(&lock);
  return unused != NULL;
}

int main(void) {
  thrd_t thread;
  mtx_init(&lock, mtx_plain);
  cnd_init(&changed);
  mtx_lock(&lock);
  thrd_create(&thread, produce, NULL);
  while (!ready)
    cnd_wait(&changed, &lock);
  assert(value); // finding: assertion
  mtx_unlock(&lock);
  return thrd_join(thread, NULL);
}
