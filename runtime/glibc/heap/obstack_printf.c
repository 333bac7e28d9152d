// Formatting onto the object that an obstack is growing.
#include "glibc/fortify/fortify.h"
#include "glibc/heap/obstack.h"
#include "unused.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int obstack_vprintf(struct obstack *stack, const char *format, va_list arguments) {
  char *text;
  int length = vasprintf(&text, format, arguments);
  if (length < 0)
    return length;
  if (stack->chunk_limit - stack->next_free < length)
    _obstack_newchunk(stack, length);
  stack->next_free = mempcpy(stack->next_free, text, length);
  free(text);
  return length;
}

int obstack_printf(struct obstack *stack, const char *format, ...) {
  FORWARD(obstack_vprintf, stack);
}

int __obstack_vprintf_chk(struct obstack *stack, UNUSED int flag, const char *format,
                          va_list arguments) {
  return obstack_vprintf(stack, format, arguments);
}

int __obstack_printf_chk(struct obstack *stack, UNUSED int flag, const char *format, ...) {
  FORWARD(obstack_vprintf, stack);
}
