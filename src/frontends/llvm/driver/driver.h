// A generated driver: what the user asked for, the types that were found, and the plan that turns
// those into inputs. frontends/llvm/driver/load.c fills it in, and adds the code that follows the
// plan.
#pragma once
#include "base/error.h"
#include "diff/tables.h"
#include "ir/c_types.h"
#include "store/sources/source_language.h"

enum driver_nulls { NULLS_LIKELY, NULLS_ALL, NULLS_TESTED };
enum driver_floats { FLOATS_BITS, FLOATS_REAL };

// command/option_table.c says what each field means.
struct driver_options {
  const char *function; // NULL if there are only stubs, and the program starts at main
  string_vector stubs, pointers;
  uint64_t depth, max_elements;
  enum driver_nulls nulls;
  enum driver_aliases aliases;
  bool compares; // two versions
  enum driver_floats floats;
};

// What the function's own code shows of a pointer parameter.
struct parameter_use {
  bool is_indexed; // it reaches other elements than the first
  bool is_passed;  // it goes where that cannot be seen
  bool is_string;  // it goes to a function that looks for a NUL
  bool is_never_null;
  uint64_t least_count;      // by the constant indexes
  uint64_t declared_bytes;   // by `static` in an array's brackets, or 0
  const struct c_type *cast; // what a void * is taken to point at, or NULL
};

// What a pointer leads to.
struct role {
  enum slot_kind kind;
  const struct c_type *element;
  uint64_t count;                // as in a slot
  const struct c_member *length; // of the same structure
  bool is_chosen;                // by the user, so it is no guess
};

struct field {
  struct c_leaf leaf;
  struct driver_slot slot;      // its `bits` are filled in whatever its kind
  const struct c_type *element; // for a link, as declared
};

// The plan for the objects of one type.
struct shape_plan {
  const struct c_type *type; // plain
  struct driver_shape shape;
  VECTOR(struct field) fields;
};

// A function that returns an input: one that was named, or a callback. Each parameter that a named
// one writes through has an entry of its own, an output, whose result is what it writes.
struct stub {
  struct signature signature; // its type is NULL if only that of the result is known
  const char *input;          // the name of each of its inputs
  const struct c_type *result;
  uint32_t shape;
  uint32_t owner, parameter; // of an output: its stub's index, and a number from 1; else both 0
  uint32_t first_parameter;  // in a comparison's `parameter_shapes`
  bool is_callback, is_defined, is_static;
};

// What an argument of a stub is compared as, if its C type is not known.
enum plain_type {
  PLAIN_INT,
  PLAIN_DOUBLE,
  PLAIN_POINTER,
  PLAIN_STRING,
  PLAIN_BYTES,
  PLAIN_TYPE_COUNT
};
enum { PLAIN_BYTES_SIZE = 16 };

// The tables by which two versions' results are compared.
struct comparison {
  struct diff_header header;
  VECTOR(struct diff_shape) shapes;
  VECTOR(struct diff_field) fields;
  VECTOR(struct diff_variable) variables;
  VECTOR(const struct c_type *) elements; // of each variable, which the plan gives its shape
  string_vector left_out;                 // the names of the variables that are not compared
  u32_vector parameter_shapes, stub_names;
  uint32_t plain_shapes[PLAIN_TYPE_COUNT];
  byte_vector names;
  bool has_exit_handlers;
};

// Zeroed but for its options at the start.
struct driver {
  const struct driver_options *options;
  struct c_types types;
  uint32_t pointer_bytes;           // known only when versions are compared
  enum source_language language;    // the function's
  bool is_method;                   // its first parameter is the object
  string_vector spelled_parameters; // their types, if it is C++
  bool runs_proof;                  // the function is a proof in Rust, so nothing is generated
  bool is_missing;                  // no input defines the function
  bool is_only_inline;              // its file gives it no external definition
  // If the function is machine code, the symbol by which its wrapper calls it; else NULL.
  const char *machine_callee;
  bool is_exported; // that function is, by a library
  struct signature signature;
  VECTOR(struct parameter_use) uses;
  u32_vector buffer_sizes; // of the arrays in the code, in ascending order
  VECTOR(struct stub) stubs;

  const struct c_type *arguments; // a structure of the parameters
  struct driver_header header;
  uint32_t result; // a shape
  VECTOR(struct shape_plan) shapes;
  VECTOR(struct driver_slot) slots;
  VECTOR(uint64_t) values;
  struct comparison comparison;
  string_vector assumptions; // sentences
};

static inline bool driver_is_wanted(const struct driver_options *options) {
  return options->function || options->stubs.count || options->compares;
}

static inline bool stub_writes(const struct driver *driver, const struct stub *stub,
                               const struct stub *output) {
  return output->parameter && &driver->stubs.at[output->owner] == stub;
}

// plan.c

bool driver_check_options(const struct driver_options *options, struct error *error);
bool driver_has_stub(const struct driver *driver, const char *name);
// Fills in the second part of the driver, and adds a stub for each callback.
bool driver_plan(struct driver *driver, struct error *error);
void driver_free(struct driver *driver);

// comparison.c

// Whether two versions' types lay out the same values in the same way, whatever their names.
bool driver_types_match(const struct c_type *old, const struct c_type *new);
// Adds a static variable that both versions have, before the driver is planned. False if its type
// cannot be compared.
bool driver_compare_variable(struct driver *driver, const char *name, const struct c_type *type);
// Whether its parameters' types are known, and each is a number or a pointer.
bool stub_has_scalar_parameters(const struct stub *stub);
const struct c_type *driver_plain_type(struct driver *driver, enum plain_type plain);
// Fills in the comparison of a driver that has been planned.
void driver_plan_comparison(struct driver *driver);
