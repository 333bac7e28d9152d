// The guest kernel's system calls. Each returns a result, or a negated errno, as Linux does.
//
// Where the number is a constant, __kernel_call folds to one direct call, so a program links only
// the parts of the kernel that it can reach. All of musl is compiled again when this file changes.
#pragma once
#include <bits/syscall.h>

enum { KERNEL_PROCESS_ID = 1000 };

// clang-format off
// The calls that have one name on both architectures.
#define KERNEL_CALLS(X)                                                                            \
  X(read) X(readv) X(pread64) X(preadv) X(write) X(writev) X(pwrite64) X(pwritev) X(lseek)         \
  X(close) X(dup) X(dup2) X(dup3) X(flock) X(ioctl) X(pipe) X(pipe2) X(eventfd) X(eventfd2)        \
  X(inotify_init) X(inotify_init1) X(inotify_add_watch) X(inotify_rm_watch) X(brk) X(mincore)      \
  X(setxattr) X(lsetxattr) X(fsetxattr) X(removexattr) X(lremovexattr) X(fremovexattr) X(splice)   \
  X(sched_setaffinity) X(sched_get_priority_max) X(sched_get_priority_min) X(sched_getparam)       \
  X(sched_getscheduler) X(sched_setparam) X(sched_setscheduler) X(getcpu) X(personality)           \
  X(poll) X(ppoll) X(pselect6) X(epoll_create) X(epoll_create1) X(epoll_ctl) X(epoll_wait)         \
  X(epoll_pwait) X(open) X(openat) X(creat) X(memfd_create) X(statx) X(access) X(faccessat)        \
  X(faccessat2) X(readlink) X(readlinkat) X(getdents64) X(getcwd) X(chdir) X(fchdir) X(chroot)     \
  X(mkdir) X(mkdirat) X(mknod) X(mknodat) X(link) X(linkat) X(symlink) X(symlinkat) X(unlink)      \
  X(unlinkat) X(rmdir) X(rename) X(renameat) X(renameat2) X(chmod) X(fchmod) X(fchmodat)           \
  X(fchownat) X(utimensat) X(umask) X(fallocate) X(copy_file_range) X(sync) X(syncfs) X(fsync)     \
  X(fdatasync) X(getxattr) X(lgetxattr) X(fgetxattr) X(listxattr) X(llistxattr) X(flistxattr)      \
  X(munmap) X(mremap) X(mprotect) X(madvise) X(msync) X(nanosleep) X(setitimer) X(getitimer)       \
  X(timer_create) X(timer_delete) X(timer_getoverrun) X(timerfd_create) X(signalfd4)               \
  X(times) X(getrusage) X(pause) X(rt_sigaction) X(rt_sigprocmask) X(rt_sigpending)                \
  X(rt_sigsuspend) X(rt_sigtimedwait) X(rt_sigqueueinfo) X(sigaltstack) X(kill) X(tkill) X(tgkill) \
  X(socket) X(socketpair) X(bind) X(listen) X(connect) X(accept4) X(shutdown) X(getsockname)       \
  X(getpeername) X(setsockopt) X(getsockopt) X(sendto) X(recvfrom) X(sendmsg) X(recvmsg)           \
  X(getpid) X(getppid) X(getpgid) X(setpgid) X(getsid) X(getpriority) X(setpriority)               \
  X(prlimit64) X(uname) X(sysinfo) X(getrandom) X(sched_getaffinity) X(execve) X(execveat)         \
  X(gettid) X(wait4) X(waitid) X(exit) X(futex) X(fork) X(vfork) X(clone) X(setsid) X(getpgrp)

// X(Linux's name, the call that serves it)
#define KERNEL_SHARED_CALLS(X)                                                                     \
  X(exit_group, exit) X(sched_yield, succeed) X(signalfd, absent)                                  \
  X(mlock, succeed) X(munlock, succeed) X(mlockall, succeed) X(munlockall, succeed)                \
  X(mount, refuse) X(umount2, refuse) X(sethostname, refuse) X(setdomainname, refuse)              \
  X(acct, refuse) X(init_module, refuse) X(finit_module, refuse) X(delete_module, refuse)          \
  X(ioperm, refuse) X(iopl, refuse) X(syslog, refuse) X(pivot_root, refuse) X(vhangup, refuse)     \
  X(setns, refuse) X(mlock2, succeed) X(readahead, fsync) X(sync_file_range, fsync)                \
  X(reboot, refuse) X(swapon, refuse) X(swapoff, refuse)

// X(the call, its name on x86-64, its name on i386)
#define KERNEL_RENAMED_CALLS(X)                                                                    \
  X(fcntl, fcntl, fcntl64) X(select, select, _newselect) X(mmap, mmap, mmap2)                      \
  X(stat, stat, stat64) X(lstat, lstat, lstat64) X(fstat, fstat, fstat64)                          \
  X(fstatat, newfstatat, fstatat64) X(statfs, statfs, statfs64) X(fstatfs, fstatfs, fstatfs64)     \
  X(truncate, truncate, truncate64) X(ftruncate, ftruncate, ftruncate64)                           \
  X(fadvise, fadvise64, fadvise64_64) X(sendfile, sendfile, sendfile64)                            \
  X(chown, chown, chown32) X(lchown, lchown, lchown32) X(fchown, fchown, fchown32)                 \
  X(getuid, getuid, getuid32) X(getuid, geteuid, geteuid32) X(getuid, getgid, getgid32)            \
  X(getuid, getegid, getegid32) X(getresuid, getresuid, getresuid32)                               \
  X(getresuid, getresgid, getresgid32) X(setuid, setuid, setuid32) X(setuid, setgid, setgid32)     \
  X(setreuid, setreuid, setreuid32) X(setreuid, setregid, setregid32)                              \
  X(setresuid, setresuid, setresuid32) X(setresuid, setresgid, setresgid32)                        \
  X(getgroups, getgroups, getgroups32) X(refuse, setgroups, setgroups32)                           \
  X(clock_gettime, clock_gettime, clock_gettime64) X(refuse, clock_settime, clock_settime32)       \
  X(timer_settime, timer_settime, timer_settime32)                                                 \
  X(timer_gettime, timer_gettime, timer_gettime32)                                                 \
  X(timerfd_settime, timerfd_settime, timerfd_settime32)                                           \
  X(timerfd_gettime, timerfd_gettime, timerfd_gettime32)                                           \
  X(clock_getres, clock_getres, clock_getres_time32)                                               \
  X(clock_nanosleep, clock_nanosleep, clock_nanosleep_time32)

// Names are pasted at once, since some of them are macros.
#define KERNEL_PLAIN(name) KERNEL_ROW(__NR_##name, __system_call_##name)
#define KERNEL_SHARED(name, call) KERNEL_ROW(__NR_##name, __system_call_##call)
#if __SIZEOF_LONG__ == 8
#define KERNEL_RENAMED(call, wide, narrow) KERNEL_ROW(__NR_##wide, __system_call_##call)
#define KERNEL_OWN_CALLS(X)                                                                        \
  X(accept, accept) X(shmget, shmget) X(shmat, shmat) X(shmdt, shmdt) X(shmctl, shmctl)            \
  X(semget, semget) X(semop, semop) X(semctl, semctl)
#else
#define KERNEL_RENAMED(call, wide, narrow) KERNEL_ROW(__NR_##narrow, __system_call_##call)
// Without the calls for 64-bit times, musl falls back on the older ones.
#define KERNEL_OWN_CALLS(X)                                                                        \
  X(_llseek, llseek) X(clock_nanosleep_time64, absent) X(utimensat_time64, absent)                 \
  X(timer_settime64, absent) X(timer_gettime64, absent) X(timerfd_settime64, absent)               \
  X(timerfd_gettime64, absent)                                                                     \
  X(pselect6_time64, absent) X(ppoll_time64, absent) X(rt_sigtimedwait_time64, absent)
#endif

#define KERNEL_ROWS                                                                                \
  KERNEL_CALLS(KERNEL_PLAIN) KERNEL_SHARED_CALLS(KERNEL_SHARED)                                    \
  KERNEL_RENAMED_CALLS(KERNEL_RENAMED) KERNEL_OWN_CALLS(KERNEL_SHARED)
// clang-format on

typedef long __system_call(long a, long b, long c, long d, long e, long f);

#define KERNEL_ROW(number, function) __system_call function;
KERNEL_ROWS
#undef KERNEL_ROW

// Ends the path, naming the call.
_Noreturn void __kernel_unsupported(long number);

// Once there are other threads or processes, each call is made through this. It is linked only if
// there may be any.
__attribute__((__weak__)) long __kernel_call_in_company(__system_call *call, long a, long b, long c,
                                                        long d, long e, long f);
__attribute__((__weak__)) extern _Bool __kernel_has_company;

__attribute__((always_inline)) static inline _Bool __kernel_is_in_company(void) {
  return &__kernel_has_company && __kernel_has_company;
}

__attribute__((always_inline)) static inline long __kernel_call(long number, long a, long b, long c,
                                                                long d, long e, long f) {
#define KERNEL_ROW(number, function) [number] = (function),
  static __system_call *const calls[] = {KERNEL_ROWS};
#undef KERNEL_ROW
  if ((unsigned long)number >= sizeof calls / sizeof *calls || !calls[number])
    __kernel_unsupported(number);
  if (__kernel_is_in_company())
    return __kernel_call_in_company(calls[number], a, b, c, d, e, f);
  return calls[number](a, b, c, d, e, f);
}
