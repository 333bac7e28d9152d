// The fortified functions that wait for descriptors, receive from them or log to one.
#include "glibc/fortify/fortify.h"
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/socket.h>
#include <syslog.h>
#include <time.h>

ssize_t __recv_chk(int socket, void *buffer, size_t size, size_t room, int flags) {
  require_room(size, room);
  return recv(socket, buffer, size, flags);
}

ssize_t __recvfrom_chk(int socket, void *buffer, size_t size, size_t room, int flags,
                       struct sockaddr *address, socklen_t *length) {
  require_room(size, room);
  return recvfrom(socket, buffer, size, flags, address, length);
}

int __poll_chk(struct pollfd *items, nfds_t count, int milliseconds, size_t room) {
  require_room(count, room / sizeof *items);
  return poll(items, count, milliseconds);
}

// glibc's timespec is two longs on both architectures.
int __ppoll_chk(struct pollfd *items, nfds_t count, const long *limit, const sigset_t *mask,
                size_t room) {
  require_room(count, room / sizeof *items);
  return ppoll(items, count,
               limit ? &(struct timespec){.tv_sec = limit[0], .tv_nsec = limit[1]} : NULL, mask);
}

void __vsyslog_chk(int priority, UNUSED int flag, const char *format, va_list arguments) {
  vsyslog(priority, format, arguments);
}

void __syslog_chk(int priority, UNUSED int flag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsyslog(priority, format, arguments);
  va_end(arguments);
}
