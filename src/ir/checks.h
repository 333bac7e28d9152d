// What OP_CHECK can check. Each fails where its first operand, unsigned, is not below its second.
#pragma once

// X(NAME, kind, it ends the path even if its kind does not, message)
#define CHECKS(X)                                                                                 \
  X(MEMBER_INDEX, OUT_OF_BOUNDS, true, "array member")                                            \
  X(ROW_INDEX, OUT_OF_BOUNDS, true, "row")                                                        \
  X(NEGATIVE_INDEX, OUT_OF_BOUNDS, true, "an index into an array member is negative")             \
  X(INDEX, OUT_OF_BOUNDS, true, "an index is outside its row")                                    \
  X(STRAY_POINTER, POINTER_OVERFLOW, false,                                                       \
    "a pointer is moved outside its array, further than just past its end")                       \
  X(ALIGNED_COPY, MISALIGNED_ACCESS, false,                                                       \
    "a copy's address is less aligned than its type requires")                                    \
  X(ALIGNED_VECTOR, MISALIGNED_ACCESS, true, "an aligned vector access has a misaligned address") \
  X(FLOAT_FITS, FLOAT_CAST_OVERFLOW, false,                                                       \
    "a floating-point value does not fit the integer type that it is converted to")               \
  X(QUOTIENT_FITS, SIGNED_OVERFLOW, true, "a quotient does not fit its register")                 \
  X(STACK_DEPTH, STACK_OVERFLOW, true, "a local object does not fit on the 8 MB stack")           \
  X(RETURN_ADDRESS, OUT_OF_BOUNDS, true, "the return address has been overwritten")               \
  X(LEADING_ZEROS, INVALID_BUILTIN, false, "the leading zeros of zero are counted")               \
  X(TRAILING_ZEROS, INVALID_BUILTIN, false, "the trailing zeros of zero are counted")             \
  X(ASSUMPTION, INVALID_BUILTIN, false, "the condition of __builtin_assume is false")             \
  X(ASSUMED_ALIGNMENT, INVALID_BUILTIN, false,                                                    \
    "a pointer is less aligned than it is assumed to be")                                         \
  X(EMPTY_ARRAY, INVALID_VLA_SIZE, false, "a variable-length array has the length 0")             \
  X(NEGATIVE_LENGTH, INVALID_VLA_SIZE, true, "a variable-length array has a negative length")     \
  X(BOOLEAN, INVALID_VALUE, false, "a bool holds a value other than 0 or 1")                      \
  X(VALID_VALUE, INVALID_VALUE, true, "a bool, a char or an enum has an invalid value")           \
  X(NULL_ARGUMENT, INVALID_VALUE, false,                                                          \
    "a null pointer is passed as a reference, as this or as nonnull")                             \
  X(NULL_RESULT, INVALID_VALUE, false, "a returns_nonnull function returns a null pointer")       \
  X(PRINTED_STRING, NULL_DEREFERENCE, true, "a null pointer is printed as a string")              \
  X(OVERFLOW, SIGNED_OVERFLOW, false, "signed arithmetic overflows")                              \
  X(CONSTANT_SIGNED_SHIFT, SIGNED_OVERFLOW, false,                                                \
    "a signed constant is negative, or overflows, when it is shifted left")                       \
  X(CONSTANT_SHIFT, INVALID_SHIFT, false,                                                         \
    "a constant is shifted by a negative count, or by its width or more")                         \
  X(CONSTANT_DIVISION, DIVISION_BY_ZERO, true,                                                    \
    "a constant is divided by zero, or the least integer by -1")

enum check {
#define X(NAME, kind, ends_path, message) CHECK_##NAME,
  CHECKS(X)
#undef X
      CHECK_COUNT
};
