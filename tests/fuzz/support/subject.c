// The program that the targets explore: it has terms of many kinds, a finding, and threads.
#include <pthread.h>
#include <tine.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int shared;

static void *work(void *unused) {
  shared++;
  pthread_mutex_lock(&mutex);
  if (shared < 2)
    pthread_cond_wait(&changed, &mutex);
  pthread_mutex_unlock(&mutex);
  return unused;
}

static int run_threads(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], 0, work, 0);
  pthread_cond_signal(&changed);
  pthread_cond_signal(&changed);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], 0);
  return shared;
}

int main(void) {
  static const char table[8] = "a table";
  unsigned char input[4];
  TINE_SYMBOLIC(input);
  if (input[0] == 'T')
    return run_threads();
  if (table[input[1] & 7] == 'a' && (input[1] << 8 | input[2]) % 3)
    return 100 / (input[3] - 7);
  if (input[2] > input[3])
    return tine_range(0, 4, "late") * input[2] > 9 ? 1 : 2;
  return 0;
}
