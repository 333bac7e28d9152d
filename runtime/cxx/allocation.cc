// operator new and operator delete. Each block knows what made it, so that a mismatch is found.
#include <cstdlib>
#include <new>

extern "C" {
#include "kernel/engine_calls.h"
}

// The standard says which of them calls which, where the program has replaced some. Blocks are then
// malloc's, as they are natively.
#define REPLACEABLE __attribute__((weak))

namespace {
constexpr std::align_val_t plain{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

bool some_are_replaced() { return __tine_program.replaces_new; }

[[gnu::noinline]] void make_room() {
  std::new_handler handler = std::get_new_handler();
  if (!handler)
    throw std::bad_alloc();
  handler();
}

void *allocate(size_t size, std::align_val_t alignment, int maker) {
  for (;; make_room())
    if (void *block =
            some_are_replaced()
                ? alignment > plain ? aligned_alloc(size_t(alignment), size) : malloc(size)
                : __tine_allocate(size, size_t(alignment), TINE_NEVER_FAILS | maker))
      return block;
}

template <typename Allocate> void *or_null(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

void release(void *block, int maker) {
  if (some_are_replaced())
    free(block);
  else
    __tine_delete(block, maker, TINE_ANY_SIZE);
}
} // namespace

using std::align_val_t;
using std::nothrow_t;

REPLACEABLE void *operator new(size_t size) { return allocate(size, plain, TINE_BY_NEW); }
REPLACEABLE void *operator new(size_t size, align_val_t alignment) {
  return allocate(size, alignment, TINE_BY_NEW);
}
REPLACEABLE void *operator new[](size_t size) {
  return some_are_replaced() ? operator new(size) : allocate(size, plain, TINE_BY_NEW_ARRAY);
}
REPLACEABLE void *operator new[](size_t size, align_val_t alignment) {
  return some_are_replaced() ? operator new(size, alignment)
                             : allocate(size, alignment, TINE_BY_NEW_ARRAY);
}

REPLACEABLE void operator delete(void *block) noexcept { release(block, TINE_BY_NEW); }
REPLACEABLE void operator delete(void *block, align_val_t) noexcept { release(block, TINE_BY_NEW); }
REPLACEABLE void operator delete[](void *block) noexcept {
  some_are_replaced() ? operator delete(block) : release(block, TINE_BY_NEW_ARRAY);
}
REPLACEABLE void operator delete[](void *block, align_val_t alignment) noexcept {
  some_are_replaced() ? operator delete(block, alignment) : release(block, TINE_BY_NEW_ARRAY);
}

// The forms that take a size or std::nothrow, with an alignment or without.
#define DERIVED_FORMS(new_form, delete_form, maker, ...)                                   \
  REPLACEABLE void *operator new_form(size_t size __VA_OPT__(, align_val_t __VA_ARGS__),   \
                                      const nothrow_t &) noexcept {                        \
    return or_null([=] { return operator new_form(size __VA_OPT__(, __VA_ARGS__)); });     \
  }                                                                                        \
  REPLACEABLE void operator delete_form(void *block __VA_OPT__(, align_val_t __VA_ARGS__), \
                                        const nothrow_t &) noexcept {                      \
    operator delete_form(block __VA_OPT__(, __VA_ARGS__));                                 \
  }                                                                                        \
  REPLACEABLE void operator delete_form(                                                   \
      void *block, size_t size __VA_OPT__(, align_val_t __VA_ARGS__)) noexcept {           \
    some_are_replaced() ? operator delete_form(block __VA_OPT__(, __VA_ARGS__))            \
                        : __tine_delete(block, maker, size);                               \
  }

DERIVED_FORMS(new, delete, TINE_BY_NEW)
DERIVED_FORMS(new, delete, TINE_BY_NEW, alignment)
DERIVED_FORMS(new[], delete[], TINE_BY_NEW_ARRAY)
DERIVED_FORMS(new[], delete[], TINE_BY_NEW_ARRAY, alignment)
