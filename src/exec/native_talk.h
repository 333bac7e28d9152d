// One conversation with the native libraries, shared by the files native_*.c.
#pragma once
#include "exec/executor.h"

struct talk {
  struct exec *exec;
  struct native_libraries *libraries;
  struct native_message message; // what is to be said next, and then the reply
  byte_vector transcript;
  struct error failure; // it follows a function's name
  term_t pinned;        // what the call has added to the path
  uint32_t nudges_left;
};

// native_history.c

// Sends the message, and notes both it and its reply in the transcript.
bool talk_exchange(struct talk *talk);
// Brings the libraries to where the running path left them.
bool talk_restore(struct talk *talk);
// Adds the transcript to the running path's history.
void talk_remember(struct talk *talk);

// native_call.c

// The term's value, to which the path is then bound. It has at most 64 bits.
uint64_t talk_pin(struct talk *talk, term_t term, bool is_float);

// native_memory.c

// Replaces the libraries' request with its answer.
bool talk_serve(struct talk *talk);
// Notes that the libraries have seen this word, which may be a pointer.
void native_note_seen(struct exec *exec, uint64_t word);
// A word from the libraries, as a pointer if it leads to one of the program's objects.
struct value native_word(const struct exec *exec, uint64_t word);

// native_mirror.c

// The libraries' own memory may have changed.
void native_mirrors_expire(struct exec *exec);
