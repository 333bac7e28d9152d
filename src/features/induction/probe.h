// Probes: the scalars that a C expression such as `n`, `box.low` or `queue->count` names, and how
// to read them from a state.
#pragma once
#include "features/table.h"

// An object whose first bytes began as inputs. These form a list, newest first.
struct made_input {
  const struct made_input *earlier;
  uint64_t origin, size;
  uint32_t first;
};

enum probe_place { PROBE_REGISTER, PROBE_OBJECT, PROBE_STATIC };

struct probe {
  const char *name;
  const char *pointer; // the name of the pointer that it is reached through, or NULL
  char kind;           // as in a layout
  uint32_t size;
  enum probe_place place;
  uint64_t base;                  // a register that holds it or its address, or else an origin
  uint64_t offset, target_offset; // in that object, and in what the pointer leads to
  bool is_old;                    // what the pointer led to is read as it was made
};
typedef VECTOR(struct probe) probe_vector;

enum reading_kind {
  READING_UNKNOWN, // it may be unset, freed, or not yet chosen
  READING_ABSENT,  // the pointer that it is reached through is null
  READING_KNOWN,
};

struct reading {
  enum reading_kind kind;
  term_t term;
};

// Whether the variable can be named at the instruction.
bool variable_is_visible(const struct program *program, const struct variable *variable,
                         uint32_t instruction);
// Appends the locals that are in scope at the instruction, and what those that are pointers to
// structures lead to.
void probes_add_locals(probe_vector *probes, struct program *program, uint32_t instruction);
void probes_add_statics(probe_vector *probes, struct program *program);

struct reading probe_read(struct exec *exec, const struct probe *probe, const struct state *state,
                          const struct frame *frame, const struct made_input *inputs);
// The frame with that many frames at or below it.
const struct frame *frame_at_depth(const struct state *state, uint32_t depth);
uint32_t frame_depth_of(const struct frame *frame);
