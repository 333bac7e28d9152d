// How the values of a call to a native library travel, in the x86-64 ABI.
//
// A signature is a text: a letter for each result, a colon, and a letter for each argument. So
// `double ldexp(double, int)` is "f:fs".
#pragma once

enum signature_letter {
  SIGNATURE_INTEGER = 'i',     // or a pointer
  SIGNATURE_SIGNED = 's',      // an integer that is extended by its sign
  SIGNATURE_FLOAT = 'f',       // or a double
  SIGNATURE_UPPER_FLOAT = 'u', // it shares a register with the float before it
  SIGNATURE_LONG_DOUBLE = 'l',
  SIGNATURE_MEMORY = 'm', // a pointer to what goes on the stack; then "SIZE/ALIGNMENT"
  SIGNATURE_UNSUPPORTED = '?',
  SIGNATURE_SEPARATOR = ':',
};
