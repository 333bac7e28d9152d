// The hook through which the executor uses native libraries: a conversation, in which each message
// gets one reply.
//
// The libraries see the program's objects at the program's own addresses, and ask for each page as
// they first touch it. What they allocate is a block of the program's heap. So all that they keep
// for themselves is their static variables.
#pragma once
#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { NATIVE_PAGE_BYTES = 4096, NATIVE_MAX_ARGUMENTS = 64, NATIVE_RESULTS = 2 };

#define NATIVE_TOO_SLOW "did not return within --max-native-time"

enum native_kind {
  // The executor opens an exchange with one of these.
  NATIVE_RESET, // become as you were when loaded. READY has the effects of loading in `number`.
  NATIVE_CALL,  // a struct native_call with `number` arguments. Requests follow, then RETURNED.
  NATIVE_FIND,  // ANSWER: the libraries' own memory around `address`; `number` is 1 if constant
  NATIVE_READ,  // ANSWER: the page of that memory at `address`, without its trailing zeros

  // The requests of a call.
  NATIVE_TOUCH,    // ANSWER: the object's part of the page of `address`; `number` is 1 if writable
  NATIVE_PEEK,     // the same, but where there is no object the answer's address is 0
  NATIVE_JUMP,     // ANSWER: the name of the function to run in place of the program's at `address`
  NATIVE_ALLOCATE, // ANSWER: the address of `size` zeros, aligned to `address`
  NATIVE_MEASURE,  // ANSWER: the block at `address` and its size; address 0 if not the program's
  NATIVE_FREE,     // the same, and the block is freed
  NATIVE_WRITTEN,  // what the bytes of a page that was touched have become

  NATIVE_ANSWER,
  NATIVE_READY,
  NATIVE_RETURNED, // a struct native_return; `number` has the call's effects
  NATIVE_FAILED,   // a text that says why. Only RESET may follow.
};

enum native_effect {
  NATIVE_CHANGED = 1, // the libraries' own state may differ from before
  NATIVE_PRINTED = 2,
  NATIVE_OUTSIDE = 4, // they used files, the clock, or something else that is not the model's
};

struct native_message {
  uint32_t kind, count; // of `bytes`
  uint64_t address, size, number;
  uint8_t bytes[NATIVE_PAGE_BYTES];
};

enum { NATIVE_HEADER_BYTES = offsetof(struct native_message, bytes) };

static inline size_t native_message_size(const struct native_message *message) {
  return NATIVE_HEADER_BYTES + message->count;
}

// Leaves its bytes as they are.
static inline void native_message_start(struct native_message *message, enum native_kind kind,
                                        uint64_t address, uint64_t size) {
  message->kind = kind;
  message->count = 0;
  message->address = address;
  message->size = size;
  message->number = 0;
}

enum native_class {
  NATIVE_NONE,
  NATIVE_INTEGER,
  NATIVE_FLOAT, // a word in a vector register
  NATIVE_LONG_DOUBLE,
  NATIVE_MEMORY, // `size` bytes at the address in the first word, aligned to the second
};

struct native_value {
  uint32_t class, size; // a result's size is the bytes that count
  uint64_t words[2];
};

struct native_call {
  int64_t error_number;
  struct native_value results[NATIVE_RESULTS];
  struct native_value arguments[NATIVE_MAX_ARGUMENTS]; // the function's name follows the last
};

struct native_return {
  int64_t error_number;
  uint64_t words[NATIVE_RESULTS];
};

// The executors of one process may share it.
struct native_libraries {
  void *context;
  // Replaces the message with the reply, which is never FAILED. A failure's message follows a
  // function's name, as in "crashed with SIGSEGV".
  bool (*exchange)(void *context, struct native_message *message, struct error *failure);
  unsigned load_effects;
  uint32_t tries; // how many values of its symbolic arguments a call is made with

  // For the executors; zero at first.
  uint64_t histories; // how many have been made
  uint64_t current;   // the serial of the one that the libraries have been through
  bool needs_reset;
};
