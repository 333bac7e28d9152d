// The reentrant forms of drand48 and its kin.
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct drand48_data {
  unsigned short state[3], old_state[3], addend, is_ready;
  unsigned long long factor;
};

static void reset(struct drand48_data *data) {
  data->factor = 0x5deece66d;
  data->addend = 0xb;
  data->is_ready = true;
}

static uint64_t step(unsigned short *state, struct drand48_data *data) {
  if (!data->is_ready)
    reset(data);
  uint64_t value = 0;
  memcpy(&value, state, sizeof data->state);
  value = (value * data->factor + data->addend) & ((1ULL << 48) - 1);
  memcpy(state, &value, sizeof data->state);
  return value;
}

int srand48_r(long seed, struct drand48_data *data) {
  memcpy(data->state, &(uint64_t){(uint64_t)seed << 16 | 0x330e}, sizeof data->state);
  reset(data);
  return 0;
}

int seed48_r(const unsigned short *seed, struct drand48_data *data) {
  memcpy(data->old_state, data->state, sizeof data->state);
  memcpy(data->state, seed, sizeof data->state);
  reset(data);
  return 0;
}

#define GENERATOR(with_state, plain, type, from_value)                               \
  int with_state(unsigned short *state, struct drand48_data *data, type result[1]) { \
    uint64_t value = step(state, data);                                              \
    *result = (from_value);                                                          \
    return 0;                                                                        \
  }                                                                                  \
  int plain(struct drand48_data *data, type result[1]) {                             \
    return with_state(data->state, data, result);                                    \
  }
GENERATOR(erand48_r, drand48_r, double, (double)value * 0x1p-48)
GENERATOR(nrand48_r, lrand48_r, long, (long)(value >> 17))
GENERATOR(jrand48_r, mrand48_r, long, (int32_t)(value >> 16))
