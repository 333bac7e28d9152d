// Hot loops on both sides of a switch between coroutines.
// variants: -O0 | -O2
#include <stdio.h>
#include <ucontext.h>

static ucontext_t consumer, producer;
static unsigned produced;

static void emit(unsigned value) {
  produced = value;
  swapcontext(&producer, &consumer);
}

static void produce(unsigned state) {
  for (;;) {
    unsigned recent[4];
    for (int i = 0; i < 400; i++)
      recent[i % 4] = state = state * 1103515245 + 12345;
    emit(recent[0]);
    emit(recent[3] ^ state >> 3);
  }
}

int main(void) {
  static char stack[1 << 16];
  getcontext(&producer);
  producer.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&producer, (void (*)(void))produce, 1, 7U);
  unsigned sum = 0;
  for (int turn = 0; turn < 4000; turn++) {
    swapcontext(&consumer, &producer);
    for (int bit = 0; bit < 32; bit++)
      sum = sum * 3 + (produced >> bit & 1);
  }
  printf("%u\n", sum);
}
