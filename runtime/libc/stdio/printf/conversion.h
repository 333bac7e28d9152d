// One conversion of a printf format, and how it is read.
#pragma once
#include <stdint.h>
#include <stdio.h>

// A flag's bit is its character's distance from the space.
#define FLAG(character) (1U << ((character) - ' '))

enum argument_type {
  NO_ARGUMENT,
  CHAR_ARGUMENT,
  SHORT_ARGUMENT,
  INT_ARGUMENT,
  LONG_ARGUMENT,
  LONG_LONG_ARGUMENT,
  POINTER_ARGUMENT,
  DOUBLE_ARGUMENT,
  LONG_DOUBLE_ARGUMENT,
};

// Where a value comes from: one of these, or else the argument with that number, from 1.
enum { FROM_FORMAT = -1, FROM_NEXT_ARGUMENT = 0 };

struct conversion {
  unsigned flags;
  int width;
  int precision; // negative if there is none
  int value_source, width_source, precision_source;
  enum argument_type size; // of an integer, going by the length modifier
  enum argument_type type; // of the argument
  char letter;
};

// Reads the conversion that follows a '%', and returns what follows it. NULL, with errno set, if
// the format ends or a number in it is too large.
const char *__parse_conversion(const char *format, struct conversion *conversion);
