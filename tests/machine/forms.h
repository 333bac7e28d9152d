// What forms.c and check_forms.c agree on.
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { STATE_VECTORS = 4, STATE_FLOATS = 4 };

// A form's function gets a pointer to `memory`.
struct state {
  _Alignas(32) uint64_t below[4];
  uint64_t memory[8];
  uint64_t generals[8], flags;
  uint64_t vectors[STATE_VECTORS][4];
  uint64_t floats[STATE_FLOATS][2];
  uint64_t status, control, usual_control;
};

#define STATE_OFFSET(field) (offsetof(struct state, field) - offsetof(struct state, memory))

struct form {
  void (*run)(uint64_t *memory);
  const char *text;
  uint32_t undefined_flags;
  int32_t divides; // the width of a division, which is negative if it has a sign
};
