// The calls that guest code makes to the engine. None has a definition: the front end turns each
// into one bytecode instruction, so their addresses cannot be taken.
//
// The engine starts a program at __tine_start(argc, argv, envp), which never returns, and provides
// __init_array_start, __init_array_end, __fini_array_start and __fini_array_end. It also runs
// setjmp, _setjmp, __sigsetjmp and sigsetjmp itself, keeping 32 bytes at the start of the buffer.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Inputs and assumptions

void __tine_make_symbolic(void *address, size_t size, const char *name);
// The value under the path's model if that started from a seed, and else UINT64_MAX.
uint64_t __tine_seeded_value(uint64_t value);
// Drops the path, uncounted, where the condition is zero.
void __tine_assume(uintptr_t condition);
// The same, but under `tine klee` a condition that cannot hold is an error.
void __tine_require(uintptr_t condition);
// Tests satisfy the condition if they can.
void __tine_prefer(uintptr_t condition);
int __tine_is_symbolic(uint64_t value);
// Whether the condition is not zero for some input of the path. It does not fork.
int __tine_may_hold(int condition);
// One value that the argument can have. The argument itself is not constrained.
uint64_t __tine_example(uint64_t value);
// One value that the argument can have, to which the path is then bound. The others are lost.
uint64_t __tine_settle(uint64_t value, const char *why);
// The same, but the inputs that it reads stay free to give that value in any way, and unset bits
// stay unset. With `splits`, each other value gets a path.
uint64_t __tine_fix(uint64_t value, int splits);
// Forks until the value is concrete on each path.
uint64_t __tine_split(uint64_t value);
// While off, a symbolic branch follows one side only.
void __tine_set_forking(int on);

// The paths from the first call to the second are merged there, as far as they can be.
void __tine_open_merge(void);
void __tine_close_merge(void);
// Says whether a signal is due that could end a loop in which nothing changes.
void __tine_await_signal(int due);

// A finding of the named kind where `is_wrong` is not zero. It does not fork, and the path goes on
// if it does after that kind.
void __tine_check(const char *kind, uintptr_t is_wrong, const char *message);

// Ending a path

// The process ends. Leaks are looked for if `check_leaks` is not zero, as after exit().
_Noreturn void __tine_exit(int status, int check_leaks);
// The path is dropped with no test and no finding.
_Noreturn void __tine_silent_exit(void);
// `kind` is a finding's name: "assertion", "abort", "reported", "out-of-bounds" and so on.
_Noreturn void __tine_fail(const char *kind, const char *message);
// Says that such a finding will follow, once its message is made. Until then the path keeps to one
// input, which loses nothing.
void __tine_will_fail(const char *kind);
// A "reported" finding, whose file under `tine klee` has this suffix.
_Noreturn void __tine_report(const char *message, const char *suffix);
// The path is lost, and the verdict can no longer be "safe".
_Noreturn void __tine_unsupported(const char *what);

// Memory. A size or a length may be symbolic.

enum { TINE_ZEROED = 1, TINE_NEVER_FAILS = 2, TINE_NEVER_LEAKS = 32 };
// What makes a block, and so what must free it.
enum { TINE_BY_MALLOC = 0, TINE_BY_NEW = 8, TINE_BY_NEW_ARRAY = 16 };
// A heap block. NULL if no machine could give that size, or if a failure is injected.
void *__tine_allocate(size_t size, size_t alignment, int flags);
// Does nothing for NULL.
void __tine_free(void *block);
// The same for a block of any maker, which the program says to be of that size.
#define TINE_ANY_SIZE SIZE_MAX
void __tine_delete(void *block, int maker, size_t size);
// The size of a block that is about to be freed; reports whatever freeing it would report.
size_t __tine_block_size(void *block);
// The size of any object that the pointer points into.
size_t __tine_object_size(const void *pointer);
// memmove and memset, in one step, keeping unset bits and the identity of pointers.
void __tine_copy(void *to, const void *from, size_t length);
void __tine_fill(void *to, int byte, size_t length);
// memcpy: the first, and then an "overlapping-copy" finding if the ranges overlap but differ.
void __tine_copy_apart(void *to, const void *from, size_t length);
// That finding if these ranges have a byte in common. It does not fork, and the path goes on.
void __tine_check_apart(const void *to, size_t to_length, const void *from, size_t from_length);
// Reports what reading the bytes would report; the second also reports any that are unset.
void __tine_check_access(const void *address, size_t length);
void __tine_check_set(const void *address, size_t length);
// These two never report or fork, and may answer 0 if they cannot tell. Both count leading bytes,
// at most `limit`, that are certain to be in bounds and set. The first ends with the first concrete
// NUL, and the second ends before any byte that is symbolic, NUL or `stop`.
size_t __tine_readable(const void *text, size_t limit);
size_t __tine_skip(const void *text, int stop, size_t limit);
// The difference at the first byte where two ranges differ or, if they are texts, end; else 0. It
// answers only if all that memcmp or strncmp may read is concrete, and never reports or forks.
enum { TINE_UNDECIDED = 256 };
int __tine_compare(const void *left, const void *right, size_t limit, int are_texts);
// Zeroed memory that is not on the heap: it never leaks, and what it points to is reachable.
void *__tine_map(size_t size, size_t alignment);
void __tine_unmap(void *memory);
// Makes zeroed memory appear at a fixed address, such as a device's registers.
void __tine_define_fixed_object(void *address, size_t size);

// Control

// Returns `value` from the call that filled the buffer, on whichever coroutine's stack that is.
_Noreturn void __tine_longjmp(const void *buffer, int value);
// Fills 16 bytes as setjmp does, but for a return from the function that calls this.
void __tine_save_caller(void *buffer);
// Leaves the running stack for a new one, whose last byte is at `top`, and runs `start(argument)`
// there, which never returns. Any coroutine that had its stack in those bytes ends.
_Noreturn void __tine_start_coroutine(void (*start)(const void *), const void *argument, void *top,
                                      size_t size);
// The running coroutine ends when it is next left.
void __tine_end_coroutine(void);

// Output

// Appends to the path's standard output (1) or standard error (2). Unset bytes are a finding.
void __tine_output(int stream, const void *bytes, size_t length);
// Names the two pointers between which stdout's unflushed bytes lie, so that a path that ends in a
// finding can show all that it printed. Byte i is left out if `gaps[i]` is not zero.
void __tine_watch_output(unsigned char *const *begin, unsigned char *const *end,
                         const unsigned char *gaps);
// Says why a native run of this path may differ, as in "it reads the clock".
void __tine_unpredictable(const char *why);
// Messages from the harness to the person running Tine.
void __tine_warn(const char *message, int once);
void __tine_print_value(const char *label, uint64_t value);
void __tine_print_range(const char *label, uint64_t value);
void __tine_print_stack(void);
