// What the unwinder shares with the languages that throw.
#pragma once
#include "compiler/unwind.h"

#include <stdbool.h>

// The Itanium ABI's _Unwind_Exception.
struct unwind_exception {
  uint64_t language;
  void (*clean_up)(int reason, struct unwind_exception *exception);
  uintptr_t pads_to_pass; // that have clauses, before the one that catches it
  intptr_t selector;      // for that one
};

// The engine's calls. Pads that have clauses are counted from 0, going out from the running frame.
const void *__tine_clause(unsigned pad, unsigned index);
// Whether the user's code is in the pad's frame, or in any that has led to it.
int __tine_pad_is_users(unsigned pad);
// Goes to the nearest pad of any kind.
_Noreturn void __tine_throw(void);
// The same, but it returns if the frame that filled the jmp_buf comes first, or there is no pad.
void __tine_throw_before(const void *buffer);

// Leaves the frames that are newer than the one which filled the jmp_buf, running their cleanups,
// and then calls `stop`, which does not return. That is how a thread ends, and whoever catches it
// must throw it again.
_Noreturn void __unwind_by_force(const void *buffer, void (*stop)(void));
// Whether the exception is that one.
bool __unwind_is_forced(const struct unwind_exception *exception);

// Whether a clause for the type catches the exception. If so, it may be prepared for that handler.
bool __cxx_catches(struct unwind_exception *exception, const void *type);
// The filter whose first type is at that index is about to catch the exception.
void __cxx_note_filter(struct unwind_exception *exception, unsigned pad, unsigned index);
// Whether std::terminate is a finding, as it is unless the program has set a handler.
bool __cxx_terminate_fails(void);
// It does not return if the exception is a panic that is a finding.
void __rust_check_raise(struct unwind_exception *exception);
