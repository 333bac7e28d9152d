// One bug, behind work for each technique. Macros choose the entry point and what else it uses.
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <tine.h>

enum { LENGTH = 10 };

int twice(int value); // in a library that has no bitcode

#ifdef TASK
void reach_error(void);
#undef assert
#define assert(condition) ((condition) ? (void)0 : reach_error())
#endif

#ifdef FIRMWARE
void tick(void) { *(volatile int *)0x40000000 = 1; }
#endif

static void count_digit(unsigned char byte, int *digits) {
  if (byte >= '0')
    ++*digits;
}

int weigh(unsigned char byte) {
  if (byte > 100)
    return byte - 100;
  return 0;
}

static void *increment(void *value) {
  ++*(int *)value;
  return NULL;
}

// Gives its argument back, by way of whatever the program is to use.
static int pass_on(int value) {
#ifdef THREADS
  pthread_t thread;
  value--;
  if (pthread_create(&thread, NULL, increment, &value) == 0)
    pthread_join(thread, NULL);
#endif
#ifdef NATIVE
  value = twice(value) - value;
#endif
#ifdef INVARIANT
  for (int turn = 0; turn < 2; turn++)
    tine_invariant(turn >= 0);
#endif
  return value;
}

int check(const unsigned char *text) {
  int letters = 0, digits = 0;
  for (int i = 2; i < 5; i++)
    if (text[i] == 'a')
      letters++;
  for (int i = 5; i < 9; i++)
    count_digit(text[i] & 0x37, &digits);
  assert(letters + digits <= 7);
  if (letters != 2 || digits != 3 || weigh(text[9]) != 7)
    return 0;
  int *block = malloc(sizeof *block);
  if (!block)
    return 1;
  *block = pass_on(text[9]);
#ifdef BUG
  assert(*block != 107); // planted
#endif
  free(block);
  return 0;
}

// These paths cannot be merged, but nothing reads what they differ in.
__attribute__((always_inline)) static inline void mark(const unsigned char *text) {
  const char *volatile marks[2] = {0};
  for (int i = 0; i < 2; i++)
    if (text[i] & 1)
      marks[i] = "odd";
}

#ifdef FUZZ
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  if (size != LENGTH)
    return 0;
  mark(data);
  check(data);
  return 0;
}
#else
int main(void) {
  unsigned char text[LENGTH];
  TINE_SYMBOLIC(text);
  mark(text);
  return check(text);
}
#endif
