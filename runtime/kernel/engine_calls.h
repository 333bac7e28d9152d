// The calls that only the kernel makes to the engine. engine.h has the others.
#pragma once
#include "engine.h"
#include "kernel/tables.h"

// What the loader has found out.
extern const struct loaded_program __tine_program;

// Says that the path rests on something that stays fixed: a name from FIXED_VALUES in counters.h.
void __tine_note_fixed(const char *name);
// Whether the path follows a test whose next input has a name that starts so.
int __tine_is_given_next(const char *prefix);
// A new input, in memory of its own whose size may be symbolic.
void *__tine_map_input(size_t size, const char *name);
// Has each access to the object checked against the table or, with NULL, no longer. The table is
// from __tine_map, and must be passed again whenever it has changed.
void __tine_set_page_table(void *object, const struct page_table *table);
struct page_table *__tine_page_table(const void *object);
// The start and the size of the variable or the heap block that the address is in. The first is
// NULL if there is none, or if it cannot have a page table.
char *__tine_protectable_start(const void *address);
size_t __tine_protectable_size(const void *address);
// Whether no object is among those addresses, or is likely to come there.
int __tine_is_vacant(uintptr_t address, size_t size);
// Zeroed memory at vacant addresses, which is never removed. If such memory already starts at the
// address, it grows to the size.
void *__tine_map_at(uintptr_t address, size_t size);
// Zeroes a part of a mapping's own bytes, whatever its table says, and frees their storage.
void __tine_discard(void *object, size_t offset, size_t size);

// Threads and processes. threads/steps.h has the step with which a system call starts or waits.

void __tine_share(const void *object, enum sharing sharing);
// Names the piece by the word at `address` and any number. It replaces what accesses of that word
// would count as.
void __tine_touch(const void *address, size_t number, enum kernel_touch touch);
void __tine_end_call(void);
// Whether the thread is alone, or its last wait has ended because no other could go on.
int __tine_is_idle(void);
// Returns its thread's number in the new process, and 0 in this one, where a step must follow at
// once. From now on a thread that is long in a loop is made to call `pause`, which ends with the
// second.
unsigned __tine_fork(void (*pause)(void));
_Noreturn void __tine_end_pause(void);
// Whether another thread or process is known to send the signal. With `is_sent` it is from now on,
// in a new search of the schedules. Number 0 stands for any that kills.
int __tine_signal_is_sent(int number, int is_sent);
// Whether the running wait for any child may take the first that it finds, with no other order
// tried. If it does, it says what it has found.
int __tine_may_reap_blindly(void);
void __tine_reap_blindly(int status, int others_are_left);
// The parent gets what this process has written to the variables and blocks of both, as after
// vfork.
void __tine_hand_back(void);
// The process's other threads never run again. Leaks are looked for as by __tine_exit.
void __tine_end_threads(int check_leaks);
// The process gets the memory that the program started with, but for the objects that have a
// sharing, and runs `start(argument)`.
_Noreturn void __tine_exec(void (*start)(void *), void *argument);
// Whether the machine that Tine runs on has such a program in /usr/bin or /usr/sbin.
int __tine_host_has_program(const char *name);

// For libFuzzer harnesses. The first notes where the input is written to, and returns a copy for
// the second, which reports a difference.
void *__tine_guard_fuzz_input(const void *data);
void __tine_check_fuzz_input(const void *data, const void *copy);
// What to do after that many calls of the target. It is asked before the first call too.
enum fuzz_call __tine_next_fuzz_call(unsigned calls, unsigned repeats);
// Not 0 if the fuzzer wants a mutation by the harness, in place of a call. The second mutates as
// LLVMFuzzerMutate does, or gives another input of the corpus. The third hands the result over.
unsigned __tine_mutation_seed(void);
size_t __tine_mutate(void *data, size_t size, size_t most, int takes_other);
void __tine_mutated(const void *data, size_t size);

// Copies a string without forking on its length: up to a byte that is surely NUL, or as far as
// there is room and the bytes are surely there and set. Returns how many were copied.
size_t __tine_copy_text(char *to, const char *from, size_t room);
// Copies what fits of a file in a --host-folder, and returns its size, or -1 if it cannot be read.
// A link holds its target, and a folder holds its entries. File 0 lists the folders themselves,
// named by where they are shown.
int64_t __tine_host_read(uint32_t file, void *bytes, size_t room);
struct host_entry {
  int64_t size, modified;
  uint32_t file, mode;
  uint32_t length; // of the entry, which is a multiple of 8
  char name[];
};

// These are about the frame that is so many calls below the caller's. The first gives how many
// bytes the stack held as it began, or -1 if there is no such frame. The second gives a number that
// stands for the call that made it, or 0.
long __tine_frame_depth(unsigned level);
uintptr_t __tine_return_address(unsigned level);
// What frames' addresses point into. It is undefined, so an access loses the path.
extern char __tine_frames[];
