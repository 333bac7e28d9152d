// The calls that only the kernel makes to the engine. engine.h has the others.
#pragma once
#include "engine.h"
#include "kernel/tables.h"

// What the loader has found out.
extern const struct loaded_program __tine_program;

// Says that the path rests on something that stays fixed: a name from FIXED_VALUES in counters.h.
void __tine_note_fixed(const char *name);
// A new input, in memory of its own whose size may be symbolic.
void *__tine_map_input(size_t size, const char *name);
// Makes what __tine_map returned a mapping, or with NULL plain memory again. `pages` is the whole
// of an object, and must be passed again whenever it has changed.
void __tine_describe_mapping(void *start, const struct mapping_pages *pages);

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
