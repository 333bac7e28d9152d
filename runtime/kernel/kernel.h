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

// A variable is its process's own, and exec resets it, unless it has one of these. See enum
// sharing.
#define KEPT __attribute__((section(SECTION_KEPT)))
#define SHARED __attribute__((section(SECTION_KERNEL)))
#define UNTRACKED __attribute__((section(SECTION_UNTRACKED)))

// Zeroed memory, which __tine_unmap gives back.
static inline void *allocate_shared_as(enum sharing sharing, size_t size, size_t alignment) {
  void *memory = __tine_map(size, alignment);
  __tine_share(memory, sharing);
  return memory;
}
static inline void *process_allocate(size_t size) { return __tine_map(size, sizeof(int64_t)); }
static inline void *kernel_allocate(size_t size) {
  return allocate_shared_as(SHARING_KERNEL, size, sizeof(int64_t));
}
static inline void *untracked_allocate(size_t size) {
  return allocate_shared_as(SHARING_UNTRACKED, size, sizeof(int64_t));
}

static inline void touch(const void *address, size_t number, enum kernel_touch kind) {
  if (__kernel_is_in_company())
    __tine_touch(address, number, kind);
}

static inline void note_no_wait(void) { touch(&__tine_program, 0, KERNEL_HURRIES); }

// process/fork.c

// It is linked only if the program may fork, and returns if this process is the only one.
__attribute__((__weak__)) void process_end(int status, int signal, bool checks_leaks)
    KERNEL(process_end);

// `signal` is that which kills the process, or 0.
static inline _Noreturn void process_exit(int status, int signal, bool checks_leaks) {
  if (process_end)
    process_end(status, signal, checks_leaks);
  __tine_exit(signal ? 128 + signal : status, checks_leaks);
}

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

// Sets `environ`, and the names by which messages call the program.
void __name_process(char *path, char **variables);
_Noreturn void __tine_start(int argc, char **argv, char **envp);
