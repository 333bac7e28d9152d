// What libsupc++ leaves to its personality routine and its pool of memory: which handler an
// exception fits, and where it is kept.
#include <cxxabi.h>
#include <exception>
#include <typeinfo>
#include <unwind-cxx.h>

extern "C" {
#include "compiler/exceptions.h"
#include "engine.h"
}

using namespace __cxxabiv1;

namespace {
constexpr unsigned most_listed_types = 16;

// The types of the dynamic exception specification that was last broken.
struct specification {
  const std::type_info *types[most_listed_types];
  unsigned count;
};
thread_local specification broken;

// Returns what a handler for that type would be given.
bool converts(const std::type_info *thrown, const std::type_info *wanted, void *&object) {
  void *converted = thrown->__is_pointer_p() ? *static_cast<void **>(object) : object;
  if (!wanted->__do_catch(thrown, &converted, 1))
    return false;
  object = converted;
  return true;
}

bool allows(const specification &listed, const std::type_info *thrown, void *object) {
  for (unsigned i = 0; i < listed.count; i++)
    if (converts(thrown, listed.types[i], object))
      return true;
  return false;
}

void *allocate(size_t header, size_t size) {
  auto *block =
      static_cast<char *>(__tine_allocate(header + size, __BIGGEST_ALIGNMENT__, TINE_NEVER_FAILS));
  __tine_fill(block, 0, header);
  return block;
}
} // namespace

bool __cxx_catches(unwind_exception *exception, const void *type) {
  auto *header = reinterpret_cast<_Unwind_Exception *>(exception);
  if (!__is_gxx_exception_class(header->exception_class))
    return !type || (__unwind_is_forced(exception) &&
                     *static_cast<const std::type_info *>(type) == typeid(__forced_unwind));
  void *object = __get_object_from_ue(header);
  const std::type_info *thrown = __get_exception_header_from_obj(object)->exceptionType;
  if (type && !converts(thrown, static_cast<const std::type_info *>(type), object))
    return false;
  __get_exception_header_from_ue(header)->adjustedPtr = object;
  return true;
}

bool __cxx_terminate_fails() {
  return std::get_terminate() == __gnu_cxx::__verbose_terminate_handler;
}

void __cxx_note_filter(unwind_exception *exception, unsigned pad, unsigned index) {
  __cxx_catches(exception, nullptr);
  broken.count = 0;
  for (const void *type;
       (type = __tine_clause(pad, index++)) != reinterpret_cast<void *>(CLAUSE_FILTER_END);) {
    if (broken.count == most_listed_types)
      __tine_unsupported("an exception specification with over 16 types");
    broken.types[broken.count++] = static_cast<const std::type_info *>(type);
  }
}

extern "C" void __cxxabiv1::__cxa_call_unexpected(void *exception) {
  const specification listed = broken;
  const __cxa_exception *header =
      __get_exception_header_from_ue(static_cast<_Unwind_Exception *>(exception));
  std::terminate_handler on_terminate = header->terminateHandler;
  __cxa_begin_catch(exception);
  struct ending {
    ~ending() { __cxa_end_catch(); }
  } ends_catch;
  try {
    __unexpected(header->unexpectedHandler);
  } catch (...) {
    void *object = __get_object_from_ambiguous_exception(__cxa_get_globals()->caughtExceptions);
    if (allows(listed, __get_exception_header_from_obj(object)->exceptionType, object))
      throw;
    if (allows(listed, &typeid(std::bad_exception), nullptr))
      throw std::bad_exception();
    __terminate(on_terminate);
  }
}

extern "C" void *__cxxabiv1::__cxa_allocate_exception(size_t size) noexcept {
  return static_cast<__cxa_refcounted_exception *>(
             allocate(sizeof(__cxa_refcounted_exception), size)) +
         1;
}

extern "C" void __cxxabiv1::__cxa_free_exception(void *object) noexcept {
  __tine_free(__get_refcounted_exception_header_from_obj(object));
}

extern "C" __cxa_dependent_exception *__cxxabiv1::__cxa_allocate_dependent_exception() noexcept {
  return static_cast<__cxa_dependent_exception *>(allocate(sizeof(__cxa_dependent_exception), 0));
}

extern "C" void
__cxxabiv1::__cxa_free_dependent_exception(__cxa_dependent_exception *exception) noexcept {
  __tine_free(exception);
}
