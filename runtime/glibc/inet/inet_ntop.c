// inet_ntop, with glibc's choice of the zeros to leave out.
#include "engine.h"
#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { GROUPS = 8, IPV4_GROUP = 6 };

static void write_ipv4(const unsigned char *address, char *to) {
  sprintf(to, "%u.%u.%u.%u", address[0], address[1], address[2], address[3]);
}

static unsigned group_at(const unsigned char *address, size_t index) {
  return address[2 * index] << 8 | address[2 * index + 1];
}

static void write_ipv6(const unsigned char *address, char *to) {
  // The first of the longest runs of two or more zeros.
  size_t start = GROUPS, length = 1;
  for (size_t i = 0, run = 0; i < GROUPS; i++) {
    run = __tine_split(group_at(address, i) == 0) ? run + 1 : 0;
    if (run > length)
      start = i + 1 - run, length = run;
  }
  for (size_t i = 0; i < GROUPS; i++) {
    if (i == start) {
      to = stpcpy(to, start + length == GROUPS ? "::" : ":");
      i += length - 1;
    } else if (i == IPV4_GROUP && start == 0 &&
               (length == IPV4_GROUP || (length == i - 1 && group_at(address, i - 1) == 0xffff))) {
      write_ipv4(address + 2 * i, stpcpy(to, ":"));
      return;
    } else {
      to += sprintf(to, i ? ":%x" : "%x", group_at(address, i));
    }
  }
}

const char *inet_ntop(int family, const void *restrict address, char *restrict to, socklen_t room) {
  if (family != AF_INET && family != AF_INET6) {
    errno = EAFNOSUPPORT;
    return NULL;
  }
  char text[INET6_ADDRSTRLEN];
  (family == AF_INET ? write_ipv4 : write_ipv6)(address, text);
  if (strlen(text) < room)
    return strcpy(to, text);
  errno = ENOSPC;
  return NULL;
}
