// One conversation with the native libraries, shared by the files of this folder.
#pragma once
#include "features/native/history.h"
#include "features/native/native.h"

struct talk {
  struct exec *exec;
  struct native_libraries *libraries;
  struct native_message message; // what is to be said next, and then the reply
  byte_vector transcript;
  struct error failure; // it follows a function's name
  term_t pinned;        // what the call has added to the path
  uint32_t nudges_left;
};

// The feature's mark is on each mirror, which is fixed, and on each heap block that the libraries
// may point to.
static inline bool is_mirror(const struct object *object) {
  return object->fixed && object_has_mark(object, FEATURE_native);
}

// From an address, to its object.
static inline struct map *constant_mirrors(const struct exec *exec) {
  return feature_own(exec, FEATURE_native);
}

// history.c

// Sends the message, and notes both it and its reply in the transcript.
bool talk_exchange(struct talk *talk);
// Brings the libraries to where the running path left them.
bool talk_restore(struct talk *talk);
// Adds the transcript to the running path's history.
void talk_remember(struct talk *talk);

// call.c

void native_call(struct exec *exec, const struct function *callee);
// `effects` is a set of enum native_effect.
void native_note_effects(struct exec *exec, struct state *state, unsigned effects);
// The term's value, to which the path is then bound. It has at most 64 bits.
uint64_t talk_pin(struct talk *talk, term_t term, bool is_float);

// memory.c

// Replaces the libraries' request with its answer.
bool talk_serve(struct talk *talk);
// Notes that the libraries have seen this word, which may be a pointer.
void native_note_seen(struct exec *exec, uint64_t word);
// A word from the libraries, as a pointer if it leads to one of the program's objects.
struct value native_word(const struct exec *exec, uint64_t word);

// mirror.c

// The libraries' own memory may have changed.
void native_mirrors_expire(struct exec *exec);
// If the pointer leads into the libraries' own memory, makes that an object, which may only be
// read.
bool native_resolve(struct exec *exec, struct value pointer, enum pointer_use use);
void native_mirrors_free(struct exec *exec);
