// Defines the inputs and assumptions of Test-Comp and SV-COMP, with some older spellings, for the
// engine and for replay. The file that includes this first defines input(address, size, name) and
// assume(condition).
#pragma once
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

// X(NAME, type) for __VERIFIER_nondet_NAME. Each input is named after its type, which says how to
// print it.
#define NONDET_TYPES(X)             \
  X(char, char)                     \
  X(schar, signed char)             \
  X(uchar, unsigned char)           \
  X(unsigned_char, unsigned char)   \
  X(u8, unsigned char)              \
  X(short, short)                   \
  X(ushort, unsigned short)         \
  X(unsigned_short, unsigned short) \
  X(u16, unsigned short)            \
  X(int, int)                       \
  X(uint, unsigned int)             \
  X(unsigned, unsigned int)         \
  X(unsigned_int, unsigned int)     \
  X(u32, unsigned int)              \
  X(U32, unsigned int)              \
  X(long, long)                     \
  X(ulong, unsigned long)           \
  X(unsigned_long, unsigned long)   \
  X(size_t, unsigned long)          \
  X(pthread_t, unsigned long)       \
  X(longlong, long long)            \
  X(loff_t, long long)              \
  X(ulonglong, unsigned long long)  \
  X(u64, unsigned long long)        \
  X(sector_t, unsigned long long)   \
  X(float, float)                   \
  X(double, double)                 \
  X(pointer, void *)                \
  X(pchar, char *)                  \
  X(charp, char *)                  \
  WIDEST_NONDET_TYPES(X)

#ifdef __SIZEOF_INT128__
#define WIDEST_NONDET_TYPES(X) X(int128, __int128) X(uint128, unsigned __int128)
#else
#define WIDEST_NONDET_TYPES(X)
#endif

// A task may define any of these itself.
#define VERIFIER_FUNCTION(declaration) \
  declaration;                         \
  __attribute__((__weak__)) declaration

// What is narrower than an int is returned as one, for tasks that do not declare the function.
#define X(NAME, type)                                                                   \
  VERIFIER_FUNCTION(__typeof__(1 ? (type)0 : (type)0) __VERIFIER_nondet_##NAME(void)) { \
    type value = 0;                                                                     \
    input(&value, sizeof value, #type);                                                 \
    return value;                                                                       \
  }
NONDET_TYPES(X)
#undef X

VERIFIER_FUNCTION(int __VERIFIER_nondet_bool(void)) {
  unsigned char value = 0;
  input(&value, sizeof value, "_Bool");
  assume(value <= 1);
  return value & 1;
}

VERIFIER_FUNCTION(int __VERIFIER_nondet__Bool(void)) { return __VERIFIER_nondet_bool(); }

// A test lists each byte as an input.
VERIFIER_FUNCTION(void __VERIFIER_nondet_memory(void *address, size_t size)) {
  for (size_t i = 0; i < size; i++)
    input((unsigned char *)address + i, 1, "unsigned char");
}

VERIFIER_FUNCTION(void __VERIFIER_assume(int condition)) { assume(condition != 0); }

// NOLINTEND(bugprone-reserved-identifier)
