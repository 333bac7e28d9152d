// What the parts of the engine's driver for `tine diff` share.
#pragma once
#include "diff/calls.h"
#include "driver/on_demand.h"
#include "engine.h"

typedef const char *__attribute__((may_alias, aligned(1))) stored_pointer;

// An object that both versions may change. Its clone holds how it started while the old version
// runs, and from then on how that left it.
struct saved {
  struct saved *earlier;
  char *object, *clone;
};

// What the old version was given by one call of a stub.
struct answer {
  struct answer *later;
  const char *name; // null once the new version has had it
  char bytes[];
};

// An object as it was when the old version called a stub.
struct copy {
  const struct copy *earlier;
  struct extent extent;
  const char *clone;
};

// A call of a stub by the old version, or one of its arguments.
struct passed {
  struct passed *later;
  struct diff_argument argument;
  const struct copy *copies;
  unsigned input_count; // input objects from this number on had not been made
  char bytes[];
};

// Two pointers that have been followed, to objects that are no inputs.
struct visit {
  struct visit *earlier;
  const char *pointers[VERSION_COUNT], *bases[VERSION_COUNT];
  uint32_t shape;
};

// The one variable, which is not put back between the versions.
struct diff {
  const struct diff_tables *tables;
  int stage;
  char *arguments, *result;
  struct saved *saved;
  char *clones[LINK_LIMIT];            // of the input objects
  const char *originals[LINK_LIMIT];   // the same, as they were made
  struct passed *passed, **passed_end; // those that the new version has yet to match
  const struct passed *comparing;      // null unless that argument is being compared
  uint32_t passed_count;               // of those that it has matched
  struct answer *answers, **answers_end;
  struct visit *visits;
  struct {
    bool has_returned;
    uint8_t status;
  } endings[VERSION_COUNT];
};

// Where a value lies, told by the way to it.
struct spot {
  const struct spot *pointer;     // that leads to its object; null for one that has a number
  uint32_t object;                // that number
  bool is_among_several;          // its object has several elements, or is a string
  uint32_t element, item;         // in the object, and in a field that is an array
  uint32_t offset;                // from the object's start, or from where the pointer leads
  const struct diff_field *field; // null for the object as a whole
};

// NOLINTBEGIN(bugprone-reserved-identifier)
extern struct diff __tine_diff_state;

// rewind.c

// Notes how all static memory is, and from then on how each input object starts.
void __tine_diff_save(void);
// Puts that back.
void __tine_diff_rewind(void);
// Where the bytes of the object that starts at `base` lie as the old version left them.
const char *__tine_diff_old_bytes(const char *base);

// compare.c

// Returns if the function's result and its input objects are the same.
void __tine_diff_compare_memory(void);
// The same for the static variables.
void __tine_diff_compare_variables(void);
// The same for the argument in `diff->comparing`.
void __tine_diff_compare_argument(const char *old, const char *new);

// stub_calls.c

// Finds the old version's object as it was at the call that is being compared, and returns where
// its bytes now lie.
const char *__tine_diff_locate_passed(const char *pointer, struct extent *extent);
// Returns if the new version has made all the calls that the old one did.
void __tine_diff_compare_call_counts(void);

// report.c

enum { DIFF_TEXT_ROOM = 80 };

// Each reports that `what` differs.
_Noreturn void __tine_diff_fail(const char *what, const void *old, const void *new, uint32_t kind,
                                uint32_t shift, uint32_t width);
// The same for the value at a spot, to which the test gets a route. For VALUE_WORDS, that is a
// pointer, or an input object that one version has freed.
_Noreturn void __tine_diff_fail_at(const struct spot *spot, const void *old, const void *new,
                                   uint32_t kind);
// The same for the next call of a stub. Null stands for none.
_Noreturn void __tine_diff_fail_at_call(const struct diff_argument *old,
                                        const struct diff_argument *new);
// Writes an expression for the pointer that first led to an input object, or for one to a variable.
void __tine_diff_name_object(char text[DIFF_TEXT_ROOM], unsigned number, size_t offset);
// NOLINTEND(bugprone-reserved-identifier)

static struct diff *const diff = &__tine_diff_state;

// Except during a call of a stub, what lies on the stack is about to go.
static inline struct extent extent_of(const void *pointer) {
  struct extent extent;
  __tine_locate(pointer, &extent);
  if (extent.storage == STORAGE_STACK && !diff->comparing)
    extent.storage = STORAGE_GONE;
  return extent;
}

// The number of the input object that starts there, or 0.
static inline unsigned input_number(const char *base) {
  for (unsigned number = LINK_FIRST_OBJECT; base && number < __tine_on_demand.next_number; number++)
    if (__tine_input_addresses[number] == base)
      return number;
  return 0;
}
