/* Tine's harness API: mark a program's inputs, narrow them, and state what must hold.
 *
 * Under `tine run` an input takes every possible value. Under `tine replay` the same calls read
 * the values of one test. The header is valid from C89 on, and in C++. */
#ifndef TINE_H
#define TINE_H

#include <stddef.h>

/* Any scalar, a pointer or a 64-bit mask included, converts to a condition without truncation. */
#ifdef __cplusplus
typedef bool tine_condition;
extern "C" {
#else
__extension__ typedef _Bool tine_condition;
#endif

/* Makes `size` bytes an input. They may be part of an object. A null name means "unnamed". */
void tine_make_symbolic(void *address, size_t size, const char *name);

/* Makes a whole variable, array or field an input, named as it is written. Of a C++ container such
 * as std::string or std::vector it takes the elements that are there, which must be plain data. */
#if defined __cplusplus && __cplusplus >= 201103
#define TINE_SYMBOLIC(variable) tine::make_symbolic(variable, #variable, 0)
#else
#define TINE_SYMBOLIC(variable) tine_make_symbolic(&(variable), sizeof(variable), #variable)
#endif

/* A new input with any value. */
int tine_int(const char *name);

/* A new input from `begin` up to, but not including, `end`. A range of one value makes no input,
 * and an empty range is a "reported" finding. */
int tine_range(int begin, int end, const char *name);

/* Makes the buffer an input of `size` bytes whose last is NUL: any string that fits. A size of
 * zero is a "reported" finding. */
void tine_string(char *buffer, size_t size, const char *name);

/* A new input: any string of up to `max_length` characters, in a block of its own that need not be
 * freed. It can also be written `tine_string(name, max_length)`. */
char *tine_string_new(const char *name, size_t max_length);

/* These four take any C strings. Each makes one formula, and not a path for each character. */
size_t tine_string_length(const char *text);
int tine_string_equal(const char *left, const char *right);
/* The result is a new block, which need not be freed. */
char *tine_string_concat(const char *left, const char *right);
/* Whether a POSIX extended regular expression matches somewhere in the text; use ^ and $ to match
 * all of it. A bad pattern is a "reported" finding. */
int tine_string_matches(const char *text, const char *pattern);

/* Makes the array an input that holds each of 0 to `count` - 1 once, in any order. */
void tine_event_order(int *order, size_t count, const char *name);

/* Considers only inputs for which the condition holds. */
void tine_assume(tine_condition condition);

/* Asks for tests that satisfy the condition, where the path allows it. No path is lost. */
void tine_prefer(tine_condition condition);

/* An "assertion" finding if the condition can be false, whether or not NDEBUG is defined. */
void tine_assert(tine_condition condition);

/* At the head of a loop: an "invariant" finding if the condition can be false. It is checked by
 * induction, so the loop needs no bound. In a replay it is a plain check. */
void tine_invariant(tine_condition condition);

/* Ends the path with a "reported" finding. */
__attribute__((__noreturn__)) void tine_fail(const char *message);

/* Ends the path with no test and no finding. */
__attribute__((__noreturn__)) void tine_silent_exit(void);

/* The value of `x`, a scalar of at most 8 bytes, with a path for each value that it can have. No
 * input is lost, so use it where there are few: `n = tine_split(n)`. */
#define tine_split(x) TINE_FIX_(x, tine_split_object)

/* One value that `x` can have, which it keeps from then on. If it had others they are lost, and
 * the verdict cannot be "safe". */
#define tine_concretize(x) TINE_FIX_(x, tine_concretize_object)

/* The same two for the bytes of an object, in place. */
void tine_split_object(void *address, size_t size);
void tine_concretize_object(void *address, size_t size);

#define TINE_FIX_(x, fix)                                                                    \
  __extension__({                                                                            \
    __typeof__((x) + 0) tine_value_ = (x);                                                   \
    fix(&tine_value_, sizeof(char[sizeof tine_value_ <= 8 ? (int)sizeof tine_value_ : -1])); \
    tine_value_;                                                                             \
  })

/* Whether the value depends on an input. Never so in a replay. */
int tine_is_symbolic(size_t value);

/* Whether this is a native replay of a test. */
int tine_is_replay(void);

/* tine_string with two arguments is tine_string_new. */
#ifdef __cplusplus
}
extern "C++" inline char *tine_string(const char *name, size_t max_length) {
  return tine_string_new(name, max_length);
}

#if __cplusplus >= 201103
extern "C++" {
namespace tine {
template <class T> void make_symbolic(T &variable, const char *name, ...) {
  tine_make_symbolic((void *)__builtin_addressof(variable), sizeof variable, name);
}

/* The elements are shown by the type of the variable that is made an input. */
template <class T, class Element = typename T::value_type>
auto make_symbolic(T &items, const char *name, int) -> decltype(void(items.data())) {
  static_assert(__is_trivial(Element), "the elements of an input must be plain data");
  if (items.empty())
    return;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvla"
  Element elements[items.size()];
#pragma GCC diagnostic pop
  tine_make_symbolic(elements, sizeof elements, name);
  __builtin_memcpy((void *)items.data(), elements, sizeof elements);
}
} /* namespace tine */
}
#endif
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvariadic-macros"
#define tine_string(...) \
  TINE_FOURTH_(__VA_ARGS__, tine_string, tine_string_new, tine_string, 0)(__VA_ARGS__)
#define TINE_FOURTH_(first, second, third, fourth, ...) fourth
#pragma GCC diagnostic pop
#endif

#endif
