// Shows a sanitizer the faults that happen inside libc, which is not instrumented.
//
// Before the real call, a child process makes it with one pointer replaced. The new one leads to a
// copy of the bytes that the sanitizer allows, which ends at a guard page. If libc touches that
// page, the parent hands the address that it stands for to the sanitizer, which reports it as
// usual.
#include "inserted.h"
#include "replay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
char *__asan_region_is_poisoned(const void *address, size_t size) __attribute__((weak));
void __asan_report_load1(const void *address) __attribute__((weak));
void __asan_report_store1(const void *address) __attribute__((weak));
intptr_t __msan_test_shadow(const void *address, size_t size) __attribute__((weak));
void __msan_check_mem_is_initialized(const void *address, size_t size) __attribute__((weak));
void __sanitizer_set_report_fd(void *descriptor) __attribute__((weak));
// Unlike sigaction, it is not intercepted, so it can replace the sanitizer's handler.
int __sigaction(int signal, const struct sigaction *action, struct sigaction *old);
// NOLINTEND(bugprone-reserved-identifier)

enum { PAGE_BYTES = 4096, MOST_COPIED = 16 << 20, GUARD_BYTES = 1 << 20, PAGE_FAULT_IS_WRITE = 2 };
enum { KEPT_DESCRIPTORS = 16, CHILD_SECONDS = 2, MOST_TRIES = 16 };

// What the child leaves for its parent.
struct touch {
  const char *address; // in the original object; NULL if the guard was not touched
  bool is_write;
};

// The inserted calls have no context argument.
static struct {
  struct touch *touch; // shared with the child
  bool is_child;
  unsigned depth;           // of probed calls within the child's own
  const char *guard, *edge; // the guard page, and the first byte that it stands for
} probe;                    // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static bool is_probing(void) { return !probe.is_child && tine_replay_settings()->probes_calls; }

// The first byte from there on that the sanitizer forbids, or NULL.
static const char *first_poisoned(const char *address) {
  if (__asan_region_is_poisoned)
    return __asan_region_is_poisoned(address, MOST_COPIED);
  for (size_t done = 0; done < MOST_COPIED; done += PAGE_BYTES) {
    intptr_t offset = __msan_test_shadow(address + done, PAGE_BYTES);
    if (offset >= 0)
      return address + done + offset;
  }
  return NULL;
}

// _exit is intercepted, and would run the sanitizer's own checks.
static _Noreturn void end_child(void) {
  for (;;)
    syscall(SYS_exit_group, 0);
}

static void on_signal(int signal, siginfo_t *information, void *context) {
  uintptr_t offset = (uintptr_t)information->si_addr - (uintptr_t)probe.guard;
  greg_t code = ((ucontext_t *)context)->uc_mcontext.gregs[REG_ERR];
  if (signal == SIGSEGV && probe.guard && offset < GUARD_BYTES)
    *probe.touch = (struct touch){probe.edge + offset, code & PAGE_FAULT_IS_WRITE};
  end_child();
}

// The child must print nothing, and take nothing out of a pipe that the parent will read.
static void isolate_child(void) {
  static const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  __sigaction(SIGSEGV, &action, NULL);
  __sigaction(SIGALRM, &action, NULL);
  alarm(CHILD_SECONDS);
  int copy[2];
  if (syscall(SYS_pipe, copy) == 0) {
    if (tee(STDIN_FILENO, copy[1], INT_MAX, SPLICE_F_NONBLOCK) > 0)
      dup2(copy[0], STDIN_FILENO);
    close(copy[1]);
  }
  int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere < 0)
    end_child();
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  __sanitizer_set_report_fd((void *)(intptr_t)nowhere);
}

// The copy reaches to the first forbidden byte at or after `from`.
static char *copy_before_guard(const char *pointer, const char *from) {
  probe.edge = first_poisoned(from);
  if (!probe.edge)
    end_child();
  size_t size = (size_t)(probe.edge - pointer), room = (size / PAGE_BYTES + 1) * PAGE_BYTES;
  char *pages = mmap(NULL, room + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages, room, PROT_READ | PROT_WRITE) != 0)
    end_child();
  volatile char *copy = pages + room - size; // so that no intercepted memcpy copies the poison too
  for (size_t i = 0; i < size; i++)
    copy[i] = pointer[i];
  probe.guard = pages + room;
  return (char *)copy;
}

// Returns in the child at once, and in the parent once the child has ended. The program's own
// handlers and calls of wait notice neither.
static void try_call(char **argument, const char *from) {
  off_t offsets[KEPT_DESCRIPTORS];
  for (int i = 0; i < KEPT_DESCRIPTORS; i++)
    offsets[i] = lseek(i, 0, SEEK_CUR);
  *probe.touch = (struct touch){0};
  long child = syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (!child) {
    probe.is_child = true;
    isolate_child();
    *argument = copy_before_guard(*argument, from);
    return;
  }
  while (child > 0 && syscall(SYS_wait4, child, NULL, __WALL, NULL) < 0 && errno == EINTR)
    continue;
  for (int i = 0; i < KEPT_DESCRIPTORS; i++)
    if (offsets[i] >= 0)
      lseek(i, offsets[i], SEEK_SET);
}

// False if libc went to a byte that is allowed, beyond one that is not, such as a struct's padding.
static bool settle(const char *pointer, struct touch touch) {
  if (!touch.address)
    return true;
  if (__asan_region_is_poisoned) {
    (touch.is_write ? __asan_report_store1 : __asan_report_load1)(first_poisoned(pointer));
    return true;
  }
  if (touch.is_write || __msan_test_shadow(touch.address, 1) < 0)
    return false;
  __msan_check_mem_is_initialized(touch.address, 1);
  return true;
}

void tine_replay_enter_call(void) { probe.depth += probe.is_child; }

void tine_replay_probe_value(const void *value, size_t size) {
  if (is_probing() && __msan_check_mem_is_initialized)
    __msan_check_mem_is_initialized(value, size);
}

void tine_replay_probe_pointer(char **argument) {
  if (!is_probing() || (uintptr_t)*argument < PAGE_BYTES)
    return;
  int saved = errno;
  if (!probe.touch)
    probe.touch = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const char *from = *argument;
  for (unsigned i = 0; probe.touch != MAP_FAILED && i < MOST_TRIES; i++) {
    try_call(argument, from);
    if (probe.is_child || settle(*argument, *probe.touch))
      break;
    from = probe.touch->address + 1;
  }
  errno = probe.is_child ? 0 : saved;
}

// The kernel answers with EFAULT where libc would get a signal.
void tine_replay_leave_call(void) {
  if (!probe.is_child || probe.depth--)
    return;
  if (errno == EFAULT)
    probe.touch->address = probe.edge;
  end_child();
}
