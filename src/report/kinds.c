#include "report/kinds.h"

// A kind that has no row here does not compile.
// clang-format off
#define ABOUT_OUT_OF_BOUNDS "Access out of bounds", \
  "An access leaves the object that its pointer came from.", 119
#define ABOUT_NULL_DEREFERENCE "Null dereference", \
  "An access is through a null pointer.", 476
#define ABOUT_USE_AFTER_FREE "Use after free", \
  "An access is to a block that has been freed.", 416
#define ABOUT_USE_AFTER_RETURN "Use after return", \
  "An access is to a local variable whose function or block has ended.", 825
#define ABOUT_DOUBLE_FREE "Double free", \
  "A block that has been freed is freed or reallocated.", 415
#define ABOUT_INVALID_FREE "Invalid free", \
  "What is freed is not the start of a block on the heap, or was made in another way.", 763
#define ABOUT_READ_ONLY_WRITE "Write to read-only memory", \
  "A write is to a constant, a string literal or code.", 758
#define ABOUT_INVALID_CALL "Invalid call", \
  "A call or a jump goes to no function or label.", 758
#define ABOUT_STACK_OVERFLOW "Stack overflow", \
  "The running functions need more than the stack holds.", 770
#define ABOUT_MEMORY_LEAK "Memory leak", \
  "At the program's exit, nothing leads to a block that was not freed.", 401
#define ABOUT_UNINITIALISED_READ "Use of an uninitialised value", \
  "An unset bit decides a branch, an address, a size, a divisor, output or the exit status.", 457
#define ABOUT_DIVISION_BY_ZERO "Division by zero", \
  "An integer divisor is zero.", 369
#define ABOUT_SIGNED_OVERFLOW "Signed overflow", \
  "The result of signed arithmetic does not fit its type.", 190
#define ABOUT_INVALID_SHIFT "Invalid shift", \
  "A shift's count is negative, or the width of its operand or more.", 1335
#define ABOUT_UNREACHABLE "Unreachable code reached", \
  "A place that was declared unreachable is reached.", 758
#define ABOUT_ASSERTION "Failed assertion", \
  "An assertion is false.", 617
#define ABOUT_ABORT "Abort", \
  "The program aborts, or runs a trap instruction.", 0
#define ABOUT_REPORTED "Failure reported by the harness", \
  "The harness calls tine_fail or klee_report_error.", 0
#define ABOUT_HANG "Endless loop", \
  "The program comes back to a state that it was in, with no new input.", 835
#define ABOUT_DATA_RACE "Data race", \
  "Two threads access the same memory with nothing to order them, and one writes.", 362
#define ABOUT_DEADLOCK "Deadlock", \
  "Every thread waits for something that no other will do.", 833
#define ABOUT_INVARIANT "Broken invariant", \
  "A loop's invariant is false on entry, or is not kept by a turn.", 0
#define ABOUT_DIFFERENCE "Versions differ", \
  "Two versions give different results on the same input.", 0
#define ABOUT_OVERLAPPING_COPY "Overlapping copy", \
  "The source and the destination of memcpy, strcpy, sprintf or their kin overlap.", 475
#define ABOUT_MISALIGNED_ACCESS "Misaligned access", \
  "An access is less aligned than its type requires.", 758
#define ABOUT_FLOAT_CAST_OVERFLOW "Float out of range", \
  "A floating-point value does not fit the integer type that it is converted to.", 681
#define ABOUT_POINTER_OVERFLOW "Pointer overflow", \
  "Adding an offset to a pointer wraps round the address space.", 823
#define ABOUT_INVALID_POINTER_PAIR "Pointers into different objects", \
  "Pointers into different objects are subtracted or ordered.", 469
#define ABOUT_INVALID_BUILTIN "Invalid use of a builtin", \
  "A count of leading or trailing zeros is taken of zero, or a __builtin_assume is false.", 475
#define ABOUT_INVALID_VLA_SIZE "Invalid array length", \
  "A variable-length array's length is not positive.", 1284
#define ABOUT_THREAD_MISUSE "Misuse of a thread or a lock", \
  "A lock is released or destroyed wrongly, or a thread is joined or detached twice.", 667
#define ABOUT_INVALID_VALUE "Invalid value", \
  "A bool is neither 0 nor 1, or a pointer that is declared to be non-null is null.", 758
#define ABOUT_INVALID_ALLOCATION "Invalid allocation", \
  "An array's size overflows in calloc or reallocarray, or an alignment is not valid.", 131
#define ABOUT_UNCAUGHT_EXCEPTION "Uncaught exception", \
  "An exception ends a thread, or leaves the function under test.", 248
#define ABOUT_PANIC "Panic", \
  "Rust's code panics, and nothing of the user's catches that.", 248
// clang-format on

struct kind_description kind_describe(enum finding_kind kind) {
#define X(NAME, ...) {ABOUT_##NAME},
  static const struct kind_description descriptions[] = {FINDING_KINDS(X)};
#undef X
  const struct kind_row *row = finding_kind_row(kind);
  return kind < CORE_KIND_COUNT
             ? descriptions[kind]
             : (struct kind_description){row->title, row->meaning, row->weakness};
}
