// Writes machine code for a graph whose registers are allocated.
#pragma once
#include "exec/jit/graph/allocate.h"
#include "exec/jit/x86/space.h"

// Code that seldom runs is written after the rest.
struct detour {
  ref node;
  x86_label start, back;
  x86_label other, resume; // of an access: for states or a tag of the less likely sort
};

struct generator {
  struct exec *exec;
  const struct graph *graph;
  const struct allocation *allocation;
  struct assembler *assembler;
  x86_label first_block_label; // each block has one, by its number
  VECTOR(struct detour) detours;
  const struct reload *reload; // the next
};

#define ARGUMENT(index, field) EXECUTOR_WORD(machine.arguments[index].field)

// generate.c

void generate_code(struct exec *exec, const struct graph *graph,
                   const struct allocation *allocation, struct assembler *assembler);
// The label at which the node's service is called.
struct detour *add_detour(struct generator *generator, ref which);
void call_site(struct generator *generator, const struct node *node);

// values.c

static inline struct place slot_place(uint32_t slot) { return at_offset(RSP, 8 * (int64_t)slot); }
struct place host_place(const struct generator *generator, ref which);
// Its register; or else the scratch, to which it is moved.
int register_of(struct generator *generator, ref which, int scratch);
// A general register, memory, or a number that an instruction of that width can hold.
struct place integer_of(struct generator *generator, ref which, unsigned width, int scratch);
// Puts a value that has just been computed in its register and its slot.
void define_value(struct generator *generator, ref which, struct place value);
// Sets the flags, and returns the code under which the node's comparison holds.
enum condition_code generate_comparison(struct generator *generator, const struct node *user);
// For a node that only computes.
void generate_value(struct generator *generator, ref which);

// access.c

void generate_access(struct generator *generator, ref which);
void generate_access_detour(struct generator *generator, const struct detour *detour);
