// What Tine tells a generated driver about a function's types, and how a test records what the
// driver built. The engine's driver, the native one and Tine itself all read this.
//
// Each parameter, each result of a stub and each object is one input. A pointer's own bytes in an
// input are a link: they say which object it leads to, whose input is named "#" and its number.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Every function that Tine adds to the user's code is named so.
#define DRIVER_PREFIX "__tine_driver_"
// In a replay, an input that holds a list of `struct driver_fact`.
#define DRIVER_FACTS "#result"

enum {
  LINK_UNUSED, // the path never used the pointer
  LINK_NULL,
  LINK_SOMETHING, // it is not null, and that is all that the path knows
  LINK_FIRST_OBJECT,
};
enum { LINK_LIMIT = 256 };

struct driver_link {
  uint8_t number, spare;
  uint16_t count; // of the object's elements, without a string's NUL
};

// What is special about a part of an object.
enum slot_kind {
  SLOT_NONE,
  SLOT_MASK,       // no bit is set but those of its value: a _Bool, or flags
  SLOT_ENUM,       // it is one of its values
  SLOT_TEXT,       // an array of characters, whose last is NUL
  SLOT_LENGTH,     // it is at most `max_elements`, or one of its values
  SLOT_BOUNDED,    // it is at most `length`
  SLOT_UNION_WORD, // bytes of a union that may be a pointer; they are no link
  // The rest are links.
  SLOT_OBJECT,
  SLOT_STRING, // with no room after its NUL
  SLOT_BUFFER, // a string in `count` bytes
  SLOT_ARRAY,  // of `length` elements
  SLOT_FIXED,  // of `count` elements
  SLOT_FUNCTION,
  SLOT_STREAM,
};

enum slot_flag {
  SLOT_NULL_UNASKED = 1, // it may be null even if the code does not test that
  SLOT_NEVER_NULL = 2,
  SLOT_RESTRICT = 4,
  // It is the first word of one of libstdc++'s, which owns what it leads to.
  SLOT_OF_STRING = 8,
  SLOT_OF_VECTOR = 16,
  SLOT_OWNS = SLOT_OF_STRING | SLOT_OF_VECTOR,
};

// Where an integer lies in an object.
struct driver_bits {
  uint32_t offset, size, shift, width;
};

struct driver_slot {
  uint32_t kind, flags;
  struct driver_bits bits, length;
  uint32_t count;  // for an integer, how many lie in a row
  uint32_t target; // a shape, or a callback
  uint32_t first_value, value_count;
};

struct driver_shape {
  uint32_t size, first_slot, slot_count;
  uint32_t is_linked; // pointers can lead from it to another of its type
  uint32_t is_too_large;
};

struct driver_parameter {
  uint32_t name, offset, size; // in the names, and in the arguments
};

enum driver_aliases { ALIASES_LIKELY, ALIASES_ALL, ALIASES_NONE };

struct driver_header {
  uint32_t depth, max_elements, aliases;
  uint32_t parameter_count, arguments; // the shape that holds them all
  uint32_t result_size;
};

struct driver_tables {
  const struct driver_header *header;
  const struct driver_shape *shapes;
  const struct driver_slot *slots;
  const uint64_t *values;
  const struct driver_parameter *parameters;
  const char *names;
  void *const *callbacks; // null for one that could not be made
  void (*call)(void *arguments, void *result);
  void *(*open_stream)(void);
};

// What the generated code calls.
// NOLINTBEGIN(bugprone-reserved-identifier)
void __tine_drive(const struct driver_tables *tables);
// Makes the result an input, unless it is null, as an output may be.
void __tine_stub(const struct driver_tables *tables, const char *name, uint32_t shape,
                 void *result);
void *__tine_open_stream(void);
// NOLINTEND(bugprone-reserved-identifier)

// A string that is longer than `max_elements` goes on with this, after the part that is an input.
enum { DRIVER_FILLER = 'a' };
// The longest string in a buffer, which is most often only written to.
enum { DRIVER_BUFFER_LENGTH = 2 };

enum fact_kind {
  FACT_BYTES,
  FACT_BITS,
  FACT_NULL,
  FACT_NOT_NULL,
  FACT_NEW,      // not null, and what it points at is the object `target` from now on
  FACT_INTO,     // it points `delta` bytes into the object `target`
  FACT_DISTANCE, // it points `delta` bytes past where the word before it does
};

// Object 0 is the function's result, and those from LINK_LIMIT on are what FACT_NEW finds.
enum { MAX_FACTS = 256, FACT_OBJECT_LIMIT = LINK_LIMIT + MAX_FACTS };

// Something that is true after the call. Its bytes follow it, and then its text with a NUL.
struct driver_fact {
  uint32_t kind, object;
  struct driver_bits bits;
  uint32_t target;
  int32_t delta;
};

static inline bool slot_is_link(const struct driver_slot *slot) {
  return slot->kind >= SLOT_OBJECT;
}

static inline bool slot_is_string(const struct driver_slot *slot) {
  return slot->kind == SLOT_STRING || slot->kind == SLOT_BUFFER;
}

// Whether the link stands for a null pointer. One that was never used is valid where it must be.
static inline bool slot_is_null(const struct driver_slot *slot, unsigned number) {
  return number == LINK_NULL || (number == LINK_UNUSED && slot->flags & SLOT_NULL_UNASKED);
}

static inline uint64_t driver_read(const void *object, struct driver_bits bits) {
  const uint8_t *bytes = (const uint8_t *)object + bits.offset;
  uint64_t value = 0;
  for (uint32_t i = 0; i < bits.size && i < sizeof value; i++)
    value |= (uint64_t)bytes[i] << 8 * i;
  value >>= bits.shift;
  return bits.width < 64 ? value & ((UINT64_C(1) << bits.width) - 1) : value;
}

// The elements of what a link in `holder` leads to, if the path did not choose their number.
static inline uint32_t slot_least_count(const struct driver_slot *slot, const void *holder) {
  return slot->kind == SLOT_ARRAY   ? (uint16_t)driver_read(holder, slot->length)
         : slot->kind == SLOT_FIXED ? slot->count
                                    : slot->kind == SLOT_OBJECT;
}

// How many elements to allocate for an object that holds `count`.
static inline uint32_t slot_room(const struct driver_slot *slot, uint32_t count) {
  enum { LEAST_CAPACITY = 15 };
  if (slot->flags & SLOT_OF_STRING)
    return (count < LEAST_CAPACITY ? LEAST_CAPACITY : count) + 1;
  return slot->kind == SLOT_BUFFER && count < slot->count ? slot->count
                                                          : count + slot_is_string(slot);
}

// Makes a whole std::string or std::vector of the words at the link's place.
static inline void slot_fill_owner(const struct driver_slot *slot, char *holder, char *elements,
                                   uint32_t count, uint32_t element_size) {
  typedef char *__attribute__((may_alias)) pointer;
  typedef size_t __attribute__((may_alias)) number;
  char *place = holder + slot->bits.offset;
  ((pointer *)place)[0] = elements;
  if (slot->flags & SLOT_OF_STRING) {
    ((number *)place)[1] = count;
    ((number *)place)[2] = slot_room(slot, count) - 1;
  } else {
    ((pointer *)place)[1] = ((pointer *)place)[2] = elements + (size_t)count * element_size;
  }
}

// `name` has room for five bytes.
static inline void driver_object_name(char *name, unsigned number) {
  *name++ = '#';
  for (unsigned unit = 100; unit; unit /= 10)
    if (number >= unit)
      *name++ = (char)('0' + number / unit % 10);
  *name = '\0';
}
