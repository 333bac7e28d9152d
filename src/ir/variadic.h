// Where a variadic function finds its arguments on x86: in an object that has a header, the saved
// registers of x86-64, and then what would be on the stack.
#pragma once

enum {
  // The first offsets of the two classes of register, and the size of the stack's part.
  VARIADIC_HEADER = 16,
  VARIADIC_INTEGERS_END = 48, // six integer registers, then eight vector registers
  VARIADIC_FLOATS_END = 176,
};
