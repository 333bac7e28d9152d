// strverscmp, with glibc's order and values. A run of digits is a whole number, or a fraction if it
// starts with a zero.
#include "libc/characters.h"
#include <stdbool.h>
#include <string.h>

// The longer run of digits is the greater number.
static int compare_lengths(const unsigned char *left, const unsigned char *right, int otherwise) {
  while (is_digit(*left) & is_digit(*right))
    left++, right++;
  int longer = is_digit(*left) - is_digit(*right);
  return longer ? longer : otherwise;
}

int strverscmp(const char *left_text, const char *right_text) {
  const unsigned char *left = (const unsigned char *)left_text;
  const unsigned char *right = (const unsigned char *)right_text;
  // What the digits just before the first difference are.
  bool in_digits = false, is_whole = false, only_zeros = false;
  for (; *left == *right; left++, right++) {
    if (*left == '\0')
      return 0;
    is_whole = is_digit(*left) & (is_whole | (!in_digits & (*left != '0')));
    only_zeros = (*left == '0') & (only_zeros | !in_digits);
    in_digits = is_digit(*left);
  }
  int difference = *left - *right;
  if (is_whole | (!in_digits & in_range(*left, '1', '9') & in_range(*right, '1', '9')))
    return compare_lengths(left, right, difference);
  // Zeros that go on into a fraction come before zeros that end.
  int shorter = is_digit(*right) - is_digit(*left);
  return (only_zeros & (shorter != 0)) ? shorter : difference;
}
