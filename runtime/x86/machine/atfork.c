// What glibc links into a program for pthread_atfork calls this.
#include "unused.h"

#include <pthread.h>

int __register_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void),
                      UNUSED void *library) {
  return pthread_atfork(before, in_parent, in_child);
}
