// What Tine tells the driver of `tine diff` about two versions, and how a test records where they
// differ. The engine's driver, the native one and Tine itself all read this.
#pragma once
#include "driver/tables.h"

// What each version's external names end with.
#define DIFF_OLD_SUFFIX ".old"
#define DIFF_NEW_SUFFIX ".new"
// An input that holds a `struct diff_route`, in the test of a difference in memory.
#define DIFF_ROUTE "#difference"
// In a replay, inputs whose presence picks the old version, and asks for the first line below.
#define DIFF_RUN_OLD "#old"
#define DIFF_CONFIRMING "#confirming"
// How the native driver's lines on standard error begin: the function has returned, and this is
// what the route leads to.
#define DIFF_RETURNED "tine-replay: the function returned"
#define DIFF_OBSERVED "tine-replay: observed: "
#define DIFF_NEW_BLOCK "a pointer to a new block"

enum version { VERSION_OLD, VERSION_NEW, VERSION_COUNT };

enum value_kind {
  VALUE_SIGNED,
  VALUE_UNSIGNED,
  VALUE_FLOAT,
  VALUE_REAL,       // a float that stands for the exact result of its arithmetic
  VALUE_BYTES,      // of no known type, so a word of them may be a pointer
  VALUE_POINTER,    // to objects of the shape `target`
  VALUE_STRING,     // a pointer; what a version made for it ends at its NUL
  VALUE_ADDRESS,    // a pointer that is not followed
  VALUE_CHARACTERS, // a std::string's pointer, whose length is the next word
  VALUE_ITEMS,      // a std::vector's, whose end is
  VALUE_ITEM_BYTES, // that next word, as the distance from the first
  // No field has these kinds, which are for reports.
  VALUE_TEXT,   // the bytes of a string
  VALUE_WORDS,  // a description
  VALUE_OUTPUT, // all that went to a stream
  VALUE_CALL,   // which stub is called
};

struct diff_field {
  uint32_t kind;
  struct driver_bits bits;
  uint32_t count; // of an array's elements, or 0
  uint32_t target;
  uint32_t name;    // in the names, as in ".rows[2].name"
  uint32_t is_text; // it points to characters
};

// Shapes have the numbers that they have in the driver's tables. What no field covers is padding.
struct diff_shape {
  uint32_t size, first_field, field_count;
  uint32_t is_flexible; // no other follows it, and the bytes that do are its own
};

// A static variable that both versions have.
struct diff_variable {
  uint32_t name, size;
  uint32_t shape, is_array; // if so, the shape is that of an element
};

// What the integer after a pointer, among a stub's arguments, says of the elements that count.
enum diff_counting { COUNT_NONE, COUNT_LEAST, COUNT_EXACT, COUNT_OF_TEXT };

// One argument of a call of a stub, numbered from 1. The call itself has position 0, and no value.
struct diff_argument {
  uint32_t stub, position, shape, counting;
  uint64_t count;
};

struct diff_header {
  uint32_t result, bytes; // the shapes of what the function returns, and of one untyped byte
  uint32_t is_real, variable_count;
};

typedef void diff_constructor(int argc, char **argv, char **envp);
typedef void diff_destructor(void);

struct diff_version {
  void (*call)(void *arguments, void *result);         // null for a whole program
  int (*function)(int argc, char **argv, char **envp); // main, or else the function to compare
  diff_constructor *const *constructors; // each list is in order of priority, and ends with null
  diff_destructor *const *destructors;
  const char *const *variables; // their addresses
};

struct diff_tables {
  const struct driver_tables *driver;
  const struct diff_header *header;
  const struct diff_shape *shapes;
  const struct diff_field *fields;
  const struct diff_variable *variables;
  const char *names;
  const uint32_t *stub_names; // in the names
  struct diff_version versions[VERSION_COUNT];
};

// Among objects, the result is 0, and the variables come after all inputs. Last come the calls of
// stubs and their arguments, in the order in which a version passes them.
enum { DIFF_FIRST_VARIABLE = LINK_LIMIT, DIFF_FIRST_PASSED = 1 << 30 };

// From an object it follows the pointer at each of `hops` offsets, which come after it in the
// input. There it finds a value.
struct diff_route {
  uint32_t object, hops, kind;
  struct driver_bits bits;
};

// The number as an object of the version's variable that the address lies in, or 0.
static inline unsigned diff_variable_at(const struct diff_tables *tables, enum version version,
                                        const char *address) {
  for (unsigned i = 0; i < tables->header->variable_count; i++)
    if ((uintptr_t)address - (uintptr_t)tables->versions[version].variables[i] <
        tables->variables[i].size)
      return DIFF_FIRST_VARIABLE + i;
  return 0;
}

// To compare the callee with null would make the path try a null callback.
static inline int diff_is_call_of(const struct diff_tables *tables, uint32_t stub,
                                  const void *callee) {
  return tables->driver->callbacks[stub] && callee == tables->driver->callbacks[stub];
}

// What the generated code calls.
// NOLINTBEGIN(bugprone-reserved-identifier)
_Noreturn void __tine_diff(const struct diff_tables *tables, int argc, char **argv, char **envp);
// Tells of the members of a `struct diff_argument` and where its value lies, if the callee is that
// stub.
void __tine_diff_pass(uint32_t stub, uint32_t position, uint32_t shape, uint32_t counting,
                      uint64_t count, const void *value, const void *callee);
// What a FILE * leads to.
void *__tine_open_output(void);
// NOLINTEND(bugprone-reserved-identifier)
