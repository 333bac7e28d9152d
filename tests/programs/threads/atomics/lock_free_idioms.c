// Each is correct with the weakest orders that C11 allows.
// variants: -DCOUNT | -DCOUNT -O2 | -DCOUNT_BY_FENCES | -DRING | -DRING -m32 | -DSPIN | -DSEQUENCE
// | -DSTACK | -DSTACK -O2
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define RELAXED memory_order_relaxed
#define ACQUIRE memory_order_acquire
#define RELEASE memory_order_release

#if defined COUNT || defined COUNT_BY_FENCES
static struct shared {
  atomic_int references;
  int parts[2];
} *shared;

static void start(void) {
  shared = calloc(1, sizeof *shared);
  shared->references = 2;
}

static void drop(void) {
#ifdef COUNT
  if (atomic_fetch_sub_explicit(&shared->references, 1, RELEASE) != 1)
    return;
#else
  atomic_thread_fence(RELEASE);
  if (atomic_fetch_sub_explicit(&shared->references, 1, RELAXED) != 1)
    return;
#endif
  atomic_thread_fence(ACQUIRE);
  assert(shared->parts[0] && shared->parts[1]);
  free(shared);
}

static void work(int side) {
  atomic_fetch_add_explicit(&shared->references, 1, RELAXED);
  shared->parts[side] = 1;
  drop();
  drop();
}
#elif defined RING
static atomic_uint head, tail;
static unsigned slots[2];

static void start(void) {}

static void work(int side) {
  for (unsigned i = 0; i < 3; i++) {
    unsigned own = atomic_load_explicit(side ? &head : &tail, RELAXED);
    while (own - atomic_load_explicit(side ? &tail : &head, ACQUIRE) == (side ? 2 : 0))
      continue;
    if (side)
      slots[own % 2] = i;
    else
      assert(slots[own % 2] == i);
    atomic_store_explicit(side ? &head : &tail, own + 1, RELEASE);
  }
}
#elif defined SPIN
static atomic_int taken;
static int legacy, first, second;

static void start(void) {}

static void work(int side) {
  for (int free = 0; !atomic_compare_exchange_weak_explicit(&taken, &free, 1, ACQUIRE, RELAXED);)
    free = 0;
  first += side;
  atomic_store_explicit(&taken, 0, RELEASE);
  while (__sync_lock_test_and_set(&legacy, 1))
    continue;
  second += side;
  __sync_lock_release(&legacy);
}
#elif defined SEQUENCE
static atomic_int version, low, high;

static void start(void) {}

static void work(int side) {
  if (side) {
    atomic_store_explicit(&version, 1, RELAXED);
    atomic_thread_fence(RELEASE);
    atomic_store_explicit(&low, 7, RELAXED);
    atomic_store_explicit(&high, 7, RELAXED);
    atomic_store_explicit(&version, 2, RELEASE);
    return;
  }
  int before, difference;
  do {
    before = atomic_load_explicit(&version, ACQUIRE);
    difference = atomic_load_explicit(&low, RELAXED) - atomic_load_explicit(&high, RELAXED);
    atomic_thread_fence(ACQUIRE);
  } while (before & 1 || before != atomic_load_explicit(&version, RELAXED));
  assert(!difference);
}
#else
static struct node {
  struct node *next;
  int value;
} nodes[2], *_Atomic top;

static void start(void) {}

static void work(int side) {
  struct node *node = &nodes[side];
  node->value = 1;
  node->next = atomic_load_explicit(&top, RELAXED);
  while (!atomic_compare_exchange_weak_explicit(&top, &node->next, node, RELEASE, RELAXED))
    continue;
  for (node = atomic_load_explicit(&top, memory_order_consume); node; node = node->next)
    assert(node->value);
}
#endif

static void *other_side(void *unused) {
  work(1);
  return unused;
}

int main(void) {
  pthread_t thread;
  start();
  pthread_create(&thread, NULL, other_side, NULL);
  work(0);
  return pthread_join(thread, NULL);
}
