// The calling convention of x86-64 Linux, by which machine code and bitcode call each other.
#pragma once
#include "frontends/x86/graph/registers.h"
#include "ir/program.h"

enum { INTEGER_ARGUMENTS = 6, VECTOR_ARGUMENTS = 8 };
extern const enum part integer_arguments[INTEGER_ARGUMENTS];

enum value_class { CLASS_INTEGER, CLASS_VECTOR, CLASS_X87, CLASS_COPY };

// Where one of the bytecode's scalars travels.
struct passage {
  enum { IN_REGISTERS, ON_STACK, POINTS_AT_STACK } way;
  uint32_t width;
  bool is_signed;     // it is extended so
  enum part parts[2]; // the second is for the bits from 64 on
  uint32_t shift;     // in the first part
  uint64_t offset;    // among the arguments on the stack
  uint64_t size;      // of what it points at
};

typedef VECTOR(struct passage) passage_vector;

struct passages {
  passage_vector list;
  unsigned integers, vectors, x87s; // how many registers they take
  uint64_t stack_bytes;
};

// A zeroed one is that of `void (void)`.
struct prototype {
  struct passages arguments, results;
  bool is_variadic, never_returns;
  bool is_setjmp, saves_signal_mask;
  bool is_unsupported; // some value has no place
};

// A parameter or a result, which has one scalar unless it is a vector or is copied.
struct typed_value {
  enum value_class class;
  uint32_t width, count;
  uint64_t size, alignment;
  bool is_signed;
};

void prototype_add(struct prototype *prototype, struct typed_value value, bool is_result);
void prototype_free(struct prototype *prototype);

// What a call through a pointer passes, and gets back. A routine that is called by its address
// gives back no more than that either, unless its caller reads more.
struct parts convention_arguments(void);
struct parts convention_results(bool with_rare_ones);
struct parts convention_clobbers(void);
