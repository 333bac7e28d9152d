// Whether and when a thread heeds a request to cancel it. Much of libc sets that around its work.
#include "threads/cancel.h"
#include <pthread_impl.h>

static int set_mode(volatile unsigned char *field, int mode, int *old) {
  if (mode != 0 && mode != 1)
    return EINVAL;
  if (old)
    *old = *field;
  *field = (unsigned char)mode;
  if (__thread_note_cancel_mode)
    __thread_note_cancel_mode();
  return 0;
}

int __pthread_setcancelstate(int state, int *old) {
  return set_mode(&__pthread_self()->canceldisable, state, old);
}
weak_alias(__pthread_setcancelstate, pthread_setcancelstate);

int pthread_setcanceltype(int type, int *old) {
  return set_mode(&__pthread_self()->cancelasync, type, old);
}
