// System calls that the guest kernel does not have.
#include "engine.h"
#include "kernel/calls.h"
#include "libc/packed_texts.h"
#include <string.h>

static const char names[] =
#include <system_call_names.inc>
    ;

void __kernel_unsupported(long number) {
  const char *name = packed_text(names, sizeof names, number);
  if (!name)
    __tine_unsupported("an unknown system call");
  char message[64];
  __stpcpy(__stpcpy(message, "the system call "), name);
  __tine_unsupported(message);
}
