// Neighbouring elements, atomics, errno, the heap and printing all leave one schedule.
// paths: 1
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 8 };
static int sums[COUNT];
static atomic_int marks[COUNT];
static char letters[COUNT];
static _Thread_local int own = 5;

static void *work(void *argument) {
  int number = (int)(long)argument, *block = malloc(sizeof *block);
  *block = own += number;
  errno = number;
  for (int i = 0; i < 100; i++)
    sums[number] += i;
  marks[number]++;
  letters[number] = 'a';
  printf("thread %d\n", number);
  usleep(10);
  assert(errno == number && own == 5 + number);
  return block;
}

int main(void) {
  pthread_t threads[COUNT];
  for (long i = 0; i < COUNT; i++)
    pthread_create(&threads[i], NULL, work, (void *)i);
  for (int i = 0; i < COUNT; i++) {
    void *block;
    pthread_join(threads[i], &block);
    assert(*(int *)block == 5 + i && sums[i] == 4950 && marks[i] == 1 && own == 5);
    free(block);
  }
  return 0;
}
