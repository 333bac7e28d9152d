// What the engine and the guest kernel both read. Each has one layout on both architectures.
#pragma once
#include <stdint.h>

struct loaded_program {
  uint8_t keeps_klee_behaviour; // it gets no input that was not asked for, and one call as a target
  uint8_t reads_fixed_arguments, reads_environment, reads_processor_model;
  uint8_t replaces_new; // it defines some operator new or operator delete
  uint8_t has_plugin_input;
  uint8_t is_foreign; // it is for another processor than x86
};

// The function that calls each signal's handler.
#define HANDLER_CALLER "__kernel_run_handler"

// The flags of __tine_allow_interrupt.
enum {
  INTERRUPT_IS_CERTAIN = 1, // it comes in the end, so a loop that waits for it gets it
  INTERRUPT_IS_SOON = 2,    // it is tried even if its handler shares no variable
};

// Which processes see an object. A fork copies one of the first two sorts.
enum sharing {
  SHARING_NONE,
  SHARING_KEPT,      // by its process, across exec
  SHARING_MAPPED,    // all see it, and it is tracked as the memory of threads is
  SHARING_KERNEL,    // all see it, and each access is a touch of the system call that makes it
  SHARING_UNTRACKED, // the same, but only the touches that the kernel declares count
};
// A variable is given its sharing by its section.
#define SECTION_KEPT "tine.kept"
#define SECTION_KERNEL "tine.kernel"
#define SECTION_UNTRACKED "tine.untracked"

// What a system call does to a piece of the kernel's state. The other order of two calls is tried
// only if one writes a piece that the other reads or writes. Of a call's touches of one piece, the
// last in this list counts.
enum kernel_touch {
  KERNEL_HURRIES, // of no piece: the call would not have waited, so the next two only read
  KERNEL_AWAITS,  // it reads, and would have waited for the last write
  KERNEL_FINDS,   // the same, unless the call finds another piece too
  KERNEL_READS,
  KERNEL_SHOWS, // the order shows in the output, and nowhere else
  KERNEL_WRITES,
  KERNEL_COUNTS,  // it adds or drops a reference, which commutes with the same
  KERNEL_EMPTIES, // it drops the last, so its writes are the work of all who dropped one
};

// The size of __tine_frames, and what the user is told that it is.
#define FRAMES_NAME "the memory of a frame"
enum { FRAMES_BYTES = 16 << 20 };

enum { MAPPING_PAGE_BYTES = 4096 };
enum mapping_page {
  MAPPING_ABSENT, // it has never been mapped
  MAPPING_UNMAPPED,
  MAPPING_NO_ACCESS,
  MAPPING_READABLE,
  MAPPING_WRITABLE
};

// Neighbouring pages that are alike. Offsets are from the start of their object.
struct mapping_run {
  uint64_t end;
  uint64_t file_end; // the offset from which they are past the end of their file, or UINT64_MAX
  // If they are shared with a file, where in its bytes an access at offset 0 would go; else null.
  union {
    char *file_bytes;
    uint64_t room_for_bytes;
  };
  uint32_t state; // an enum mapping_page
  // The rest is the kernel's own.
  uint16_t is_shared, is_read_only;
  union {
    struct node *node; // NULL if they are anonymous
    uint64_t room_for_node;
  };
  int64_t file_offset; // that offset 0 would have
};

// The runs are in order, and cover the object.
struct page_table {
  uint64_t count;
  struct mapping_run runs[];
};

enum fuzz_call { FUZZ_NO_CALL, FUZZ_NEW_INPUT, FUZZ_SAME_INPUT };
// The inputs of a test. Each new input has the first two. The last counts the calls that follow
// with the same one.
#define FUZZ_SIZE "size"
#define FUZZ_DATA "data"
#define FUZZ_REPEATS "repeats"
// libFuzzer's default for -malloc_limit_mb.
#define FUZZ_MALLOC_LIMIT (UINT64_C(2048) << 20)
