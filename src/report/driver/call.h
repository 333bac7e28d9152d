// One test of a generated driver, decoded: the objects that it builds, and what is true afterwards.
#pragma once
#include "frontends/llvm/driver/driver.h"
#include "store/records.h"

enum view_kind { VIEW_VALUE, VIEW_POINTER, VIEW_ARRAY };

// How C code reaches an object.
struct view {
  enum view_kind kind;
  const char *expression; // the object itself for VIEW_VALUE, and else a pointer to it
  uint32_t shape;
  uint64_t count;
};

// A field of one element of an object, or the whole of an array of numbers.
struct part {
  const struct field *field;
  const char *lvalue;     // for an array of numbers, a pointer to it
  const char *designator; // as in an initializer of its element
  uint64_t element, offset;
  uint64_t count; // 0 unless it is an array
};

typedef VECTOR(struct part) part_vector;

struct call_object {
  struct view view;
  const struct field *maker; // the first pointer to it; NULL for the arguments or a stub's result
  const struct stub *stub;   // whose result it is, or NULL
  uint32_t number;           // of its link, or LINK_UNUSED if it is no input
  uint32_t room;             // in elements
  uint8_t *bytes;
  struct map links; // from an offset plus 1 to an index of the call's objects, which is never 0
};

struct fact {
  struct driver_fact native;
  const uint8_t *bytes;
  const char *text, *condition; // for a reader; and in C or C++, or NULL if it needs no test
  bool is_news;                 // it was not so before the call
};

struct call {
  const struct driver *driver;
  VECTOR(struct call_object) objects; // the arguments come first
  VECTOR(struct input_record) others; // inputs that are not the driver's
  const char *result;                 // the name of the variable that gets it
  bool has_returned;
  VECTOR(struct fact) facts;
  struct names names;
};

// call.c

// The call borrows from the driver and the test.
void call_read(struct call *call, const struct driver *driver, string_vector arguments,
               const struct test_record *test);
void call_free(struct call *call);
// The text lasts as long as the call.
const char *call_format(struct call *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
part_vector call_parts(struct call *call, const struct view *view);
// What a link leads to; NULL if that is no object.
const struct call_object *call_target(const struct call *call, const struct call_object *holder,
                                      const struct part *link);
// A part's value as it was given, in C. An array of numbers is in braces.
const char *call_value(struct call *call, const struct call_object *holder,
                       const struct part *part);
// Whether a test in the function's own file can name the parts of what the link leads to.
bool field_leads_to_known_type(const struct field *link);

// Whether it is one of the two members of a string, a vector or a view; and that whole, as an
// lvalue.
static inline bool part_is_in_container(const struct part *part) {
  return part->field->leaf.holder && part->field->leaf.holder->container;
}
const char *part_container(struct call *call, const struct part *part);

// literals.c

// Whether the part is only written as a run of bytes.
bool part_is_block(const struct part *part);
uint64_t part_size(const struct part *part);
// `bytes` are the part's own.
const char *part_literal(struct call *call, const struct part *part, const uint8_t *bytes);
// A pointer to the same value in memory, for a part that is a block.
const char *part_block_literal(struct call *call, const struct part *part, const uint8_t *bytes);
const char *part_address(struct call *call, const struct part *part);
const char *string_literal(struct call *call, const uint8_t *bytes, size_t count);

// facts.c

void call_observe(struct call *call, const struct snapshot *snapshot);
// Appends them in the form that a native replay checks.
void call_encode_facts(const struct call *call, byte_vector *encoded);

// text.c

// An initializer of all that the object holds.
const char *call_contents(struct call *call, const struct call_object *object);
// Lines for a reader, which the caller frees.
char *call_describe_inputs(struct call *call);
char *call_describe_result(struct call *call);
