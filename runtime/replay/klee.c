// klee/klee.h, in a native replay.
#include "replay.h"

#include <errno.h>
#include <klee/klee.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Present only in a build with AddressSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
void __asan_loadN(uintptr_t address, size_t size) __attribute__((weak));
const char *__asan_locate_address(void *address, char *name, size_t name_size, void **region,
                                  size_t *region_size) __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

API void klee_make_symbolic(void *address, size_t size, const char *name) {
  tine_replay_input(address, size, name);
}

API int klee_int(const char *name) { return tine_replay_int(name); }

API int klee_range(int begin, int end, const char *name) {
  return tine_replay_range(begin, end, name);
}

API uintptr_t klee_choose(uintptr_t count) {
  uintptr_t choice = 0;
  tine_replay_input(&choice, sizeof choice, "klee_choose");
  tine_replay_assume(choice < count);
  return choice;
}

API void klee_assume(uintptr_t condition) { tine_replay_assume(condition); }

API void klee_assert_fail(const char *expression, UNUSED const char *file, UNUSED unsigned line,
                          UNUSED const char *function) {
  tine_replay_fail(REPLAY_ASSERTION, expression);
}

API void klee_report_error(UNUSED const char *file, UNUSED int line, const char *message,
                           UNUSED const char *suffix) {
  tine_replay_fail(REPLAY_REPORTED, message);
}

API void klee_abort(void) { abort(); }

API void klee_silent_exit(int status) { exit(status); }

API unsigned klee_is_symbolic(UNUSED uintptr_t value) { return tine_replay_is_symbolic(); }

API unsigned klee_is_replay(void) { return tine_replay_is_replay(); }

API size_t klee_get_obj_size(void *pointer) {
  void *region = NULL;
  size_t size = 0;
  if (__asan_locate_address)
    __asan_locate_address(pointer, NULL, 0, &region, &size);
  else
    tine_replay_may_differ("it asks for an object's size, which only AddressSanitizer knows");
  return size;
}

API int klee_get_errno(void) { return errno; }

API void klee_check_memory_access(const void *address, size_t size) {
  if (!size)
    return;
  if (__asan_loadN)
    __asan_loadN((uintptr_t)address, size);
  (void)*(const volatile char *)address;
}

#define GET_VALUE(name, type)                                       \
  API type name(type value) {                                       \
    tine_replay_may_differ("it asks for an example of some value"); \
    return value;                                                   \
  }
GET_VALUE(klee_get_valuef, float)
GET_VALUE(klee_get_valued, double)
GET_VALUE(klee_get_valuel, long)
GET_VALUE(klee_get_valuell, long long)
GET_VALUE(klee_get_value_i32, int32_t)
GET_VALUE(klee_get_value_i64, int64_t)

// Page by page, since two objects may share one.
API void klee_define_fixed_object(void *address, size_t size) {
  uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE), end = (uintptr_t)address + size;
  for (uintptr_t page = (uintptr_t)address & ~(page_size - 1); page < end; page += page_size)
    if (mmap((void *)page, page_size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
      tine_replay_may_differ("the address of its fixed object is not free in a native process");
}

// These speak to the engine or to its user, and have no effect on the program.
API void klee_prefer_cex(UNUSED void *object, UNUSED uintptr_t condition) {}
API void klee_posix_prefer_cex(UNUSED void *object, UNUSED uintptr_t condition) {}
API void klee_print_expr(UNUSED const char *label, ...) {}
API void klee_print_range(UNUSED const char *label, UNUSED int value) {}
API void klee_warning(UNUSED const char *message) {}
API void klee_warning_once(UNUSED const char *message) {}
API void klee_stack_trace(void) {}
API void klee_mark_global(UNUSED void *object) {}
API void klee_set_forking(UNUSED unsigned enable) {}
API void klee_open_merge(void) {}
API void klee_close_merge(void) {}
