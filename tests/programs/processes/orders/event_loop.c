// An edge-triggered loop hears of data once, and of a child's end through signalfd.
#include "../family.h"
#include <sys/epoll.h>
#include <sys/signalfd.h>

static int loop;

static int next_event(int milliseconds) {
  struct epoll_event event;
  return epoll_wait(loop, &event, 1, milliseconds) == 1 ? event.data.fd : -1;
}

static void watch(int descriptor) {
  epoll_ctl(loop, EPOLL_CTL_ADD, descriptor,
            &(struct epoll_event){EPOLLIN | EPOLLET, {.fd = descriptor}});
}

int main(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGCHLD);
  sigprocmask(SIG_BLOCK, &set, NULL);
  int ends[2], signals = signalfd(-1, &set, 0);
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  loop = epoll_create1(0);
  watch(ends[0]);
  watch(signals);
  char c;
  write(ends[1], "ab", 2);
  assert(next_event(0) == ends[0] && read(ends[0], &c, 1) == 1 && next_event(0) == -1);
  if (!fork())
    _exit(write(ends[1], "c", 1) + read(ends[1], &c, 1));
  assert(next_event(-1) == ends[0] && write(ends[0], "", 1) == 1 && next_event(-1) == signals);
  struct signalfd_siginfo news;
  assert(read(signals, &news, sizeof news) == sizeof news && news.ssi_status == 2);
  assert(status_of((pid_t)news.ssi_pid) == 2);
}
