// sum.c on two threads, which add their halves to the total in either order. With -DFAULTY, the
// second leaves out a number.
#include <pthread.h>

struct half {
  const double *numbers;
  int count;
  double *total;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *add_half(void *argument) {
  const struct half *half = argument;
  double part = 0;
  for (int i = 0; i < half->count; i++)
    part += half->numbers[i];
  pthread_mutex_lock(&lock);
  *half->total += part;
  pthread_mutex_unlock(&lock);
  return NULL;
}

double sum(const double numbers[static 4]) {
  double total = 0;
  struct half halves[] = {{numbers, 2, &total}, {numbers + 2, 2, &total}};
#ifdef FAULTY
  halves[1].count--;
#endif
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, add_half, &halves[i]);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
  return total;
}
