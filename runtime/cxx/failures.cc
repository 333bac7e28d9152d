// The ways in which libstdc++ gives up, as findings.
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <typeinfo>
#include <unwind-cxx.h>

extern "C" {
#include "compiler/precondition.h"

// An "uncaught-exception" finding. The type's name is mangled, and `what` may be null.
[[noreturn]] void __tine_fail_uncaught(const char *type, const char *what);
}

void __gnu_cxx::__verbose_terminate_handler() {
  const std::type_info *type = abi::__cxa_current_exception_type();
  if (!type)
    __tine_fail("abort", "std::terminate was called with no exception, as it is for a thread that "
                         "is destroyed before it is joined");
  void *object =
      abi::__get_object_from_ambiguous_exception(abi::__cxa_get_globals()->caughtExceptions);
  bool is_standard = typeid(std::exception).__do_catch(type, &object, 1);
  __tine_fail_uncaught(type->name(),
                       is_standard ? static_cast<std::exception *>(object)->what() : nullptr);
}

extern "C" void __cxxabiv1::__cxa_pure_virtual() {
  __tine_fail("invalid-call", "a pure virtual function is called");
}

extern "C" void __cxxabiv1::__cxa_deleted_virtual() {
  __tine_fail("invalid-call", "a deleted virtual function is called");
}

namespace std {
[[noreturn]] void __glibcxx_assert_fail(const char *, int, const char *, const char *) noexcept;
}

void std::__glibcxx_assert_fail(const char *, int, const char *, const char *condition) noexcept {
  fail_precondition(condition);
}
