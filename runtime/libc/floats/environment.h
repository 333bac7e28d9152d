// A thread's rounding modes and exception flags. The front ends read and write this too.
#pragma once
#include <stdint.h>

#define FLOAT_ENVIRONMENT "__float_environment"
// Only a program that links this function has its operations use the environment.
#define FLOAT_ENVIRONMENT_USER "fetestexcept"

// x87 computes with long double, and SSE with the rest.
enum float_unit { UNIT_SSE, UNIT_X87, UNIT_COUNT };

// It starts as zeros. Modes and flags are as in term/float.h.
struct float_environment {
  uint8_t modes[UNIT_COUNT], flags[UNIT_COUNT];
  uint16_t x87_changes; // the other bits in which its control word differs from the usual one
};

// 0 for the usual modes.
static inline uint64_t float_modes_digest(const struct float_environment *environment) {
  return (environment->modes[UNIT_SSE] | environment->modes[UNIT_X87] << 8) * 0x9E3779B97F4A7C15U;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern _Thread_local struct float_environment __float_environment;
