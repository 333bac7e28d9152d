// The functions of libc that the libraries get from us instead.
//
// During a call, blocks come from the program's heap. So they fork with its state, are checked like
// its own, and can be freed by either side. Those made while loading stay in glibc's heap.
#include "session/native_host/host.h"

#pragma GCC visibility push(default)
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *__libc_memalign(size_t alignment, size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

#define GLIBC(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static bool in_call(void) { return host && host->in_call; }

void *memalign(size_t alignment, size_t size) {
  if (!in_call())
    return __libc_memalign(alignment, size);
  void *block = (void *)channel_ask(NATIVE_ALLOCATE, alignment, size)->address;
  if (!block)
    errno = ENOMEM;
  return block;
}

void *malloc(size_t size) { return memalign(_Alignof(max_align_t), size); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }
void *valloc(size_t size) { return memalign(NATIVE_PAGE_BYTES, size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
  if (alignment < sizeof *block || alignment & (alignment - 1))
    return EINVAL;
  void *made = memalign(alignment, size);
  if (made)
    *block = made;
  return made ? 0 : ENOMEM;
}

// The program's blocks start as zeros.
void *calloc(size_t count, size_t size) {
  size_t total;
  if (!in_call() || __builtin_mul_overflow(count, size, &total))
    return __libc_calloc(count, size);
  return memalign(_Alignof(max_align_t), total);
}

// Whether the block is the program's. Its size is then in the host's message.
static bool ask_about(enum native_kind kind, void *block) {
  return block && in_call() && channel_ask(kind, (uintptr_t)block, 0)->address;
}

void free(void *block) {
  if (ask_about(NATIVE_FREE, block))
    pages_drop((uintptr_t)block, host->message.size);
  else
    __libc_free(block);
}

size_t malloc_usable_size(void *block) {
  return ask_about(NATIVE_MEASURE, block) ? host->message.size : GLIBC(malloc_usable_size)(block);
}

void *realloc(void *block, size_t size) {
  if (!block)
    return malloc(size);
  if (!ask_about(NATIVE_MEASURE, block))
    return __libc_realloc(block, size);
  size_t kept = host->message.size < size ? host->message.size : size;
  void *moved = size ? malloc(size) : NULL;
  if (moved)
    memcpy(moved, block, kept);
  if (moved || !size)
    free(block);
  return moved;
}

// These make no system call. Natively the program would share the generators of random numbers.
#define OUTSIDE(type, name, parameters, ...) \
  type name parameters {                     \
    if (host)                                \
      host->effects |= NATIVE_OUTSIDE;       \
    return GLIBC(name)(__VA_ARGS__);         \
  }

OUTSIDE(time_t, time, (time_t *now), now)
OUTSIDE(int, gettimeofday, (struct timeval * now, void *zone), now, zone)
OUTSIDE(int, clock_gettime, (clockid_t clock, struct timespec *now), clock, now)
OUTSIDE(int, timespec_get, (struct timespec * now, int base), now, base)
OUTSIDE(int, rand, (void), )
OUTSIDE(long, random, (void), )
OUTSIDE(long, lrand48, (void), )
OUTSIDE(long, mrand48, (void), )
OUTSIDE(double, drand48, (void), )
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
