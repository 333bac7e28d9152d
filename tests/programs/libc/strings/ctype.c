// <ctype.h> gives glibc's values, through its tables and through its functions.
// variants: -O0 | -O2 | -m32
#include <ctype.h>
#include <stdio.h>

static int (*volatile const functions[])(int) = {isalnum, isalpha, isblank,  iscntrl, isdigit,
                                                 isgraph, islower, isprint,  ispunct, isspace,
                                                 isupper, tolower, isxdigit, toupper};

int main(void) {
  for (int c = -128; c < 256; c++) {
    unsigned digest = 0;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
      digest = digest * 31 + functions[i](c);
    printf("%x %x %d %d\n", digest, (*__ctype_b_loc())[c], (*__ctype_tolower_loc())[c],
           (*__ctype_toupper_loc())[c]);
  }
  return 0;
}
