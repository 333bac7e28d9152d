// Watches the libraries' system calls, to know when a result rests on the world outside.
//
// This is no defence; the sandbox is. A filter turns each call into a signal, whose handler makes
// it from the one place that the filter lets through.
#include "session/native_host/host.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>

enum { ARGUMENTS = 6 };

// libc's `syscall` would not do, since the libraries use it too.
extern const char system_call_end[] __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        ".globl system_call, system_call_end\n"
        ".hidden system_call, system_call_end\n"
        "system_call:\n"
        "  mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "  mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9\n"
        "  syscall\n"
        "system_call_end:\n"
        "  ret\n"
        ".popsection");

static void note(long number, long descriptor) {
  switch (number) {
  case SYS_clone:
  case SYS_clone3:
  case SYS_fork:
  case SYS_vfork:
  case SYS_execve:
  case SYS_execveat: channel_give_up("started a thread or a process, which Tine cannot follow");
  case SYS_futex:
  case SYS_sched_yield:
  case SYS_nanosleep:
  case SYS_clock_nanosleep:
  case SYS_sysinfo: // qsort chooses its method by it
  case SYS_rt_sigprocmask: return;
  case SYS_mmap:
  case SYS_munmap:
  case SYS_mremap:
  case SYS_mprotect:
  case SYS_madvise:
  case SYS_brk:
  case SYS_rt_sigaction: host->is_unwatched = true; return;
  case SYS_write:
  case SYS_writev:
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) {
      host->effects |= descriptor == STDOUT_FILENO ? NATIVE_PRINTED : 0;
      return;
    }
    break;
  }
  host->effects |= NATIVE_OUTSIDE;
  host->is_unwatched = true;
}

static long perform(long number, const long *with) {
  return system_call(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

static void on_system_call(int signal, siginfo_t *information, void *untyped) {
  (void)signal;
  ucontext_t *context = untyped;
  greg_t *registers = context->uc_mcontext.gregs;
  long number = information->si_syscall;
  long with[ARGUMENTS] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                          registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
  note(number, with[0]);
  if (number == SYS_rt_sigaction && (with[0] == SIGSEGV || with[0] == SIGSYS))
    with[1] = 0; // our handlers stay
  long result = perform(number, with);
  // The kernel sends no signal for a page that is missing. Any argument may be the pointer.
  for (size_t i = 0; result == -EFAULT && host->in_call && i < ARGUMENTS; i++) {
    pages_prepare((uint64_t)with[i]);
    result = perform(number, with);
  }
  if (result == -EFAULT)
    channel_give_up("made a system call on memory that Tine could not show to it");
  if (number == SYS_rt_sigprocmask) { // returning would undo it
    system_call(number, SIG_BLOCK, 0, (long)&context->uc_sigmask, with[3], 0, 0);
    sigdelset(&context->uc_sigmask, SIGSEGV);
    sigdelset(&context->uc_sigmask, SIGSYS);
  }
  registers[REG_RAX] = result;
}

#define LOAD(field, offset) \
  BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + (offset))
#define IF_EQUAL(value, then_skip, else_skip) \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), then_skip, else_skip)

bool system_calls_watch(void) {
  uint64_t own = (uintptr_t)system_call_end;
  struct sock_filter filter[] = {
      LOAD(nr, 0),
      IF_EQUAL(SYS_rt_sigreturn, 5, 0),
      IF_EQUAL(SYS_exit_group, 4, 0),
      LOAD(instruction_pointer, 0),
      IF_EQUAL(own, 0, 3),
      LOAD(instruction_pointer, 4),
      IF_EQUAL(own >> 32, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
  };
  struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  struct sigaction action = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO | SA_NODEFER};
  return sigaction(SIGSYS, &action, NULL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
