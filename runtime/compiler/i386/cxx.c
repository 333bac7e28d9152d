// What C++ needs of its library on a 32-bit processor, where Tine has no libstdc++. As in most
// firmware there are no exceptions, so what would throw one is a finding.
#include "compiler/precondition.h"
#include "kernel/engine_calls.h"
#include "unused.h"
#include <features.h>
#include <stdlib.h>

#define NAMED(name) __asm__(#name)

enum { NEW_ALIGNMENT = 16 };

static void *allocate(size_t size, int maker) {
  void *block = __tine_program.replaces_new
                    ? malloc(size)
                    : __tine_allocate(size, NEW_ALIGNMENT, TINE_NEVER_FAILS | maker);
  if (!block)
    __tine_fail("abort", "operator new cannot give so large a block");
  return block;
}

static void release(void *block, int maker, size_t size) {
  if (__tine_program.replaces_new)
    free(block);
  else
    __tine_delete(block, maker, size);
}

// The program may replace the first two, and then the others call its own.
weak void *new_one(size_t size) NAMED(_Znwj);
weak void delete_one(void *block) NAMED(_ZdlPv);
void *new_array(size_t size) NAMED(_Znaj);
void *new_one_or_null(size_t size, const void *tag) NAMED(_ZnwjRKSt9nothrow_t);
void *new_array_or_null(size_t size, const void *tag) NAMED(_ZnajRKSt9nothrow_t);
void delete_sized(void *block, size_t size) NAMED(_ZdlPvj);
void delete_array(void *block) NAMED(_ZdaPv);
void delete_sized_array(void *block, size_t size) NAMED(_ZdaPvj);
const char nothrow NAMED(_ZSt7nothrow) = 0;

void *new_one(size_t size) { return allocate(size, TINE_BY_NEW); }
void delete_one(void *block) { release(block, TINE_BY_NEW, TINE_ANY_SIZE); }

void *new_array(size_t size) {
  return __tine_program.replaces_new ? new_one(size) : allocate(size, TINE_BY_NEW_ARRAY);
}

void *new_one_or_null(size_t size, UNUSED const void *tag) { return new_one(size); }
void *new_array_or_null(size_t size, UNUSED const void *tag) { return new_array(size); }

void delete_sized(void *block, size_t size) {
  if (__tine_program.replaces_new)
    delete_one(block);
  else
    release(block, TINE_BY_NEW, size);
}

void delete_array(void *block) {
  if (__tine_program.replaces_new)
    delete_one(block);
  else
    release(block, TINE_BY_NEW_ARRAY, TINE_ANY_SIZE);
}

void delete_sized_array(void *block, UNUSED size_t size) { delete_array(block); }

void __cxa_pure_virtual(void) { __tine_fail("invalid-call", "a pure virtual function is called"); }

#define THROWS(function, name, type) \
  void function(void) NAMED(name);   \
  void function(void) { __tine_fail("uncaught-exception", "the library throws " #type); }

THROWS(throw_range, _ZSt20__throw_out_of_rangePKc, std::out_of_range)
THROWS(throw_length, _ZSt20__throw_length_errorPKc, std::length_error)
THROWS(throw_logic, _ZSt19__throw_logic_errorPKc, std::logic_error)
THROWS(throw_call, _ZSt25__throw_bad_function_callv, std::bad_function_call)
THROWS(throw_allocation, _ZSt17__throw_bad_allocv, std::bad_alloc)
THROWS(throw_array, _ZSt28__throw_bad_array_new_lengthv, std::bad_array_new_length)

void throw_formatted(const char *format, ...) NAMED(_ZSt24__throw_out_of_range_fmtPKcz);
void throw_formatted(UNUSED const char *format, ...) { throw_range(); }

void terminate(void) NAMED(_ZSt9terminatev);
void terminate(void) { __tine_fail("abort", "std::terminate was called"); }

void fail_check(const char *file, int line, const char *function, const char *condition)
    NAMED(_ZSt21__glibcxx_assert_failPKciS0_S0_);
void fail_check(UNUSED const char *file, UNUSED int line, UNUSED const char *function,
                const char *condition) {
  fail_precondition(condition);
}
