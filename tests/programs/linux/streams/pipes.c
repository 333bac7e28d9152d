// Pipes, and waiting for descriptors.
// variants: -O0 | -m32
// paths: 1
#include "../observe.h"
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>

static void show_events(int descriptor) {
  struct pollfd item = {descriptor, POLLIN | POLLOUT, 0};
  SEE(poll(&item, 1, 1));
  printf("  events %x\n", item.revents);
}

static void event_loop(void) {
  int counter = eventfd(0, EFD_NONBLOCK), epoll = epoll_create1(0);
  struct epoll_event event = {EPOLLIN, {.u32 = 7}}, got[2];
  SEE(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event));
  SEE(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event));
  SEE(epoll_wait(epoll, got, 2, 0));
  SEE(eventfd_write(counter, 3));
  SEE(epoll_wait(epoll, got, 2, -1));
  SEE(got[0].data.u32);
  read_some(counter, 8);
  read_some(counter, 8);
}

int main(void) {
  int ends[2];
  SEE(pipe2(ends, O_NONBLOCK));
  read_some(ends[0], 4);
  show_events(ends[0]);
  show_events(ends[1]);
  SEE(write(ends[1], "abc", 3));
  SEE(write(ends[1], "def", 3));
  fd_set set;
  FD_ZERO(&set);
  FD_SET(ends[0], &set);
  FD_SET(ends[1], &set);
  SEE(select(ends[1] + 1, &set, NULL, NULL, NULL));
  SEE(FD_ISSET(ends[0], &set) - FD_ISSET(ends[1], &set));
  read_some(ends[0], 4);
  SEE(close(ends[1]));
  show_events(ends[0]);
  show_events(ends[1]);
  read_some(ends[0], 4);
  read_some(ends[0], 4);

  SEE(mkfifo("fifo", 0600));
  SEE(open("fifo", O_WRONLY | O_NONBLOCK));
  int reader = SEE(open("fifo", O_RDONLY | O_NONBLOCK)), writer = SEE(open("fifo", O_WRONLY));
  SEE(write(writer, "xy", 2));
  read_some(reader, 1);
  event_loop();
  SEE(close(reader));
  show_events(writer);
  signal(SIGPIPE, SIG_IGN);
  SEE(write(writer, "z", 1));
  signal(SIGPIPE, SIG_DFL);
  fflush(stdout);
  return (int)write(writer, "z", 1); // finding: abort
}
