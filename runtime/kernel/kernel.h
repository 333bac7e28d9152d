// What all parts of the guest kernel share. docs/reference/linux.md says what it models.
//
// A program links a file of the kernel with all that the file names. So the basic files name
// nothing above them, and reach it through pointers that are filled in once it is used.
//
// Any value may be symbolic. A condition that should cost one fork is built with & and |.
#pragma once
#include "kernel/calls.h"
#include "kernel/engine_calls.h"
#include "unused.h"
#include <errno.h>
#include <stdbool.h>

// Keeps a name apart from the program's.
#define KERNEL(name) __asm__("__kernel_" #name)

// Defines a call that calls.h lists. Its arguments are a to f.
#define SYSTEM_CALL(name)                                                               \
  long __system_call_##name(UNUSED long a, UNUSED long b, UNUSED long c, UNUSED long d, \
                            UNUSED long e, UNUSED long f)

enum { ROOT_USER = 0, USER = 65534, PAGE_BYTES = 4096 };
enum { IS_NARROW = sizeof(long) == 4 };

// A 64-bit argument, which on i386 takes two.
static inline int64_t wide(long low, long high) {
  return IS_NARROW ? (int64_t)((uint64_t)high << 32 | (unsigned long)low) : low;
}

// Whether the condition holds on every input, as far as can be seen without a fork or a query.
static inline bool surely(bool condition) { return !__tine_is_symbolic(condition) && condition; }
// Forks now, where the compiler might have kept both sides in one value.
static inline bool fork_on(bool condition) { return __tine_split(condition); }

// The smaller of the two, made concrete. All the amounts that are enough share one path.
static inline size_t at_most(uint64_t wanted, uint64_t available) {
  return (size_t)__tine_split(fork_on(wanted >= available) ? available : wanted);
}

static inline uint64_t whole_pages(uint64_t bytes) {
  return (bytes + PAGE_BYTES - 1) & -(uint64_t)PAGE_BYTES;
}

// Zeroed memory, which __tine_unmap gives back.
static inline void *kernel_allocate(size_t size) { return __tine_map(size, sizeof(int64_t)); }

// standard_input.c

// read(), for a stream of stdio that reads into its buffer or straight to its caller. It may give
// less than a native call, where the rest would only have waited in the buffer.
long __kernel_read_for_stream(const void *stream, int descriptor, void *bytes, size_t wanted,
                              int is_buffer);
// Whether that call serves the stream from the standard input that no option names.
int __kernel_is_unnamed_input(const void *stream);

// processors.c

unsigned processor_count(void) KERNEL(processor_count);

// libc/start.c

_Noreturn void __tine_start(int argc, char **argv, char **envp);
