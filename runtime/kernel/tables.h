// What the engine and the guest kernel both read. Each has one layout on both architectures.
#pragma once
#include <stdint.h>

struct loaded_program {
  uint8_t keeps_klee_behaviour; // it gets no input that was not asked for, and one call as a target
  uint8_t reads_fixed_arguments, reads_environment, reads_processor_model;
  uint8_t replaces_new; // it defines some operator new or operator delete
};

enum { MAPPING_PAGE_BYTES = 4096 };
enum mapping_page { MAPPING_UNMAPPED, MAPPING_NO_ACCESS, MAPPING_READABLE, MAPPING_WRITABLE };

struct mapping_pages {
  // If the mapping is shared with a file, the bytes that its accesses go to; otherwise null.
  union {
    char *file_bytes;
    uint64_t room_for_pointer;
  };
  uint64_t file_end; // the offset from which its pages are past the end of its file
  uint8_t states[];  // an enum mapping_page for each page
};

enum fuzz_call { FUZZ_NO_CALL, FUZZ_NEW_INPUT, FUZZ_SAME_INPUT };
// The inputs of a test. Each new input has the first two. The last counts the calls that follow
// with the same one.
#define FUZZ_SIZE "size"
#define FUZZ_DATA "data"
#define FUZZ_REPEATS "repeats"
// libFuzzer's default for -malloc_limit_mb.
#define FUZZ_MALLOC_LIMIT (UINT64_C(2048) << 20)
