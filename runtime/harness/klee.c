// klee/klee.h, as the engine runs it.
#include "harness/inputs.h"
#include "unused.h"
#include <errno.h>
#include <klee/klee.h>
#include <stdarg.h>

void klee_make_symbolic(void *address, size_t size, const char *name) {
  make_input(address, size, name);
}

int klee_int(const char *name) { return int_input(name); }

int klee_range(int begin, int end, const char *name) { return range_input(begin, end, name); }

uintptr_t klee_choose(uintptr_t count) {
  uintptr_t choice;
  __tine_make_symbolic(&choice, sizeof choice, "klee_choose");
  __tine_assume(choice < count);
  return choice;
}

void klee_assume(uintptr_t condition) { __tine_require(condition); }

void klee_prefer_cex(UNUSED void *object, uintptr_t condition) { __tine_prefer(condition); }

void klee_posix_prefer_cex(UNUSED void *object, uintptr_t condition) { __tine_prefer(condition); }

// A finding's place comes from the call stack, so the places that callers pass are not needed.
void klee_assert_fail(const char *expression, UNUSED const char *file, UNUSED unsigned line,
                      UNUSED const char *function) {
  __tine_fail("assertion", expression);
}

void klee_report_error(UNUSED const char *file, UNUSED int line, const char *message,
                       const char *suffix) {
  __tine_report(message, suffix ? suffix : "");
}

void klee_abort(void) { __tine_fail("abort", "klee_abort() was called"); }

void klee_silent_exit(UNUSED int status) { __tine_silent_exit(); }

unsigned klee_is_symbolic(uintptr_t value) { return is_symbolic(value); }

unsigned klee_is_replay(void) { return 0; }

size_t klee_get_obj_size(void *pointer) { return __tine_object_size(pointer); }

int klee_get_errno(void) { return errno; }

void klee_check_memory_access(const void *address, size_t size) {
  __tine_check_access(address, size);
}

#define GET_VALUE(name, type, bits_type)                                                        \
  type name(type value) {                                                                       \
    return __builtin_bit_cast(type,                                                             \
                              (bits_type)__tine_example(__builtin_bit_cast(bits_type, value))); \
  }
GET_VALUE(klee_get_valuef, float, uint32_t)
GET_VALUE(klee_get_valued, double, uint64_t)
GET_VALUE(klee_get_valuel, long, unsigned long)
GET_VALUE(klee_get_valuell, long long, uint64_t)
GET_VALUE(klee_get_value_i32, int32_t, uint32_t)
GET_VALUE(klee_get_value_i64, int64_t, uint64_t)

// The value's type is not known here, and an int is all that every caller passes.
void klee_print_expr(const char *label, ...) {
  va_list arguments;
  va_start(arguments, label);
  __tine_print_value(label, va_arg(arguments, unsigned));
  va_end(arguments);
}

void klee_print_range(const char *label, int value) { __tine_print_range(label, (unsigned)value); }

void klee_warning(const char *message) { __tine_warn(message, 0); }

void klee_warning_once(const char *message) { __tine_warn(message, 1); }

void klee_stack_trace(void) { __tine_print_stack(); }

void klee_define_fixed_object(void *address, size_t size) {
  __tine_define_fixed_object(address, size);
}

void klee_set_forking(unsigned enable) { __tine_set_forking(enable != 0); }

// These three are hints, and no result depends on them.
void klee_mark_global(UNUSED void *object) {}
void klee_open_merge(void) { __tine_open_merge(); }
void klee_close_merge(void) { __tine_close_merge(); }
