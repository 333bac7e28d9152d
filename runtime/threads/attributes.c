// The attributes whose limits or defaults are not the same in glibc as in musl.
#include "threads/thread.h"

enum { LEAST_STACK = 16384, MUTEX_ADAPTIVE = 3 };

unsigned __default_stacksize = 8 << 20;
unsigned __default_guardsize = PAGE_SIZE;

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
  if (size < LEAST_STACK)
    return EINVAL;
  attributes->_a_stacksize = size;
  return 0;
}

int pthread_attr_setstack(pthread_attr_t *attributes, void *lowest, size_t size) {
  int error = pthread_attr_setstacksize(attributes, size);
  if (!error)
    attributes->_a_stackaddr = (uintptr_t)lowest + size;
  return error;
}

int pthread_getattr_default_np(pthread_attr_t *attributes) { return pthread_attr_init(attributes); }

int pthread_setattr_default_np(const pthread_attr_t *attributes) {
  if (attributes->_a_stackaddr)
    return EINVAL;
  if (attributes->_a_detach || attributes->_a_stacksize > INT32_MAX)
    __tine_unsupported("default attributes that detach threads, or give them over 2 GB of stack");
  __default_stacksize = (unsigned)attributes->_a_stacksize;
  __default_guardsize = (unsigned)attributes->_a_guardsize;
  return 0;
}

// An adaptive mutex differs from a normal one only in how it waits.
int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type) {
  if ((unsigned)type > MUTEX_ADAPTIVE)
    return EINVAL;
  attributes->__attr = (attributes->__attr & ~(unsigned)MUTEX_KIND_MASK) | (unsigned)type;
  return 0;
}
