// The sequences of glibc's rand, random, random_r and rand_r.
//
// random() is an additive feedback generator: by default word i is the sum of words i-3 and i-31,
// and its top 31 bits are the result. The word before a state keeps its kind and position.
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

enum { KIND_COUNT = 5, DEFAULT_STATE_SIZE = 128, DISCARDED_ROUNDS = 10, DEFAULT_SEED = 1 };

// A degree of 0 stands for a linear congruential generator.
static const struct kind {
  int least_size, degree, separation;
} kinds[KIND_COUNT] = {{8, 0, 0}, {32, 7, 3}, {64, 15, 1}, {128, 31, 3}, {256, 63, 1}};

// glibc's struct random_data.
struct generator {
  int32_t *front, *rear, *words;
  int kind, degree, separation;
  int32_t *end;
};

static int invalid(void) {
  errno = EINVAL;
  return -1;
}

int random_r(struct generator *generator, int32_t *result) {
  if (!generator || !result)
    return invalid();
  if (generator->degree == 0) {
    *result = *generator->words = (*generator->words * 1103515245 + 12345) & INT32_MAX;
    return 0;
  }
  *generator->front += *generator->rear;
  *result = (int32_t)((uint32_t)*generator->front >> 1);
  if (++generator->front == generator->end)
    generator->front = generator->words;
  if (++generator->rear == generator->end)
    generator->rear = generator->words;
  return 0;
}

// Park and Miller's generator, by Schrage's method.
static int32_t next_seed(int32_t seed) {
  int32_t next = 16807 * (seed % 127773) - 2836 * (seed / 127773);
  return next < 0 ? next + INT32_MAX : next;
}

int srandom_r(unsigned seed, struct generator *generator) {
  if (!generator)
    return invalid();
  int32_t *words = generator->words, discarded;
  words[0] = seed ? (int32_t)seed : DEFAULT_SEED;
  for (int i = 1; i < generator->degree; i++)
    words[i] = next_seed(words[i - 1]);
  generator->rear = words;
  generator->front = words + generator->separation;
  for (int i = 0; i < DISCARDED_ROUNDS * generator->degree; i++)
    random_r(generator, &discarded);
  return 0;
}

static void save_position(const struct generator *generator) {
  if (generator->words)
    generator->words[-1] = (int)(generator->rear - generator->words) * KIND_COUNT + generator->kind;
}

static void adopt(struct generator *generator, int32_t *state, int code) {
  int kind = code % KIND_COUNT, rear = code / KIND_COUNT;
  int degree = kinds[kind].degree, separation = kinds[kind].separation;
  int32_t *words = state + 1;
  *generator = (struct generator){words + (degree ? (rear + separation) % degree : 0),
                                  words + rear,
                                  words,
                                  kind,
                                  degree,
                                  separation,
                                  words + degree};
}

int initstate_r(unsigned seed, char *state, size_t size, struct generator *generator) {
  int kind = KIND_COUNT - 1;
  while (kind >= 0 && size < (size_t)kinds[kind].least_size)
    kind--;
  if (!generator || kind < 0)
    return invalid();
  save_position(generator);
  adopt(generator, (int32_t *)state, kind);
  save_position(generator);
  return srandom_r(seed, generator);
}

int setstate_r(char *state, struct generator *generator) {
  if (!state || !generator)
    return invalid();
  save_position(generator);
  int code = *(int32_t *)state;
  if (code < 0)
    return invalid();
  adopt(generator, (int32_t *)state, code);
  return 0;
}

static struct generator *shared_generator(void) {
  static int32_t state[DEFAULT_STATE_SIZE / sizeof(int32_t)];
  static struct generator generator;
  if (!generator.words)
    initstate_r(DEFAULT_SEED, (char *)state, sizeof state, &generator);
  return &generator;
}

void srandom(unsigned seed) { srandom_r(seed, shared_generator()); }
weak_alias(srandom, srand);

long random(void) {
  int32_t result = 0;
  random_r(shared_generator(), &result);
  return result;
}

char *initstate(unsigned seed, char *state, size_t size) {
  char *old = (char *)(shared_generator()->words - 1);
  return initstate_r(seed, state, size, shared_generator()) ? NULL : old;
}

char *setstate(char *state) {
  char *old = (char *)(shared_generator()->words - 1);
  return setstate_r(state, shared_generator()) ? NULL : old;
}

int rand(void) { return (int)random(); }

static unsigned next_bits(unsigned *state, int count) {
  *state = *state * 1103515245 + 12345;
  return (*state >> 16) & ((1U << count) - 1);
}

int rand_r(unsigned *state) {
  unsigned result = next_bits(state, 11);
  result = result << 10 | next_bits(state, 10);
  return (int)(result << 10 | next_bits(state, 10));
}
