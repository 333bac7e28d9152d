// inet_pton, which in glibc writes nothing unless the whole address is right.
#include "engine.h"
#include "libc/characters.h"
#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

enum { IPV4_BYTES = 4, IPV6_BYTES = 16, GROUP_DIGITS = 4 };

static bool read_ipv4(const char *text, unsigned char *address) {
  for (int i = 0; i < IPV4_BYTES; i++) {
    if (!is_digit(*text))
      return false;
    unsigned value = *text++ - '0';
    // No part has a leading zero.
    while (in_range((int)value, 1, UINT8_MAX) && is_digit(*text))
      value = value * 10 + *text++ - '0';
    if (value > UINT8_MAX || *text++ != (i < IPV4_BYTES - 1 ? '.' : '\0'))
      return false;
    address[i] = value;
  }
  return true;
}

static bool read_ipv6(const char *text, unsigned char *address) {
  int used = 0, gap = -1;
  if (text[0] == ':' && text[1] == ':')
    gap = 0, text += 2;
  while (*text) {
    const char *group = text;
    unsigned value = 0;
    while (text - group < GROUP_DIGITS && digit_value(*text) < 16)
      value = value * 16 + digit_value(*text++);
    if (*text == '.') {
      if (used + IPV4_BYTES > IPV6_BYTES || !read_ipv4(group, address + used))
        return false;
      used += IPV4_BYTES;
      break;
    }
    if (text == group || used == IPV6_BYTES)
      return false;
    address[used++] = value >> 8;
    address[used++] = value;
    if (*text == '\0')
      break;
    if (text[0] != ':' || text[1] == '\0')
      return false;
    text++;
    if (gap < 0 && *text == ':')
      gap = used, text++;
  }
  if (gap < 0 || used == IPV6_BYTES)
    return gap < 0 && used == IPV6_BYTES;
  memmove(address + gap + IPV6_BYTES - used, address + gap, used - gap);
  memset(address + gap, 0, IPV6_BYTES - used);
  return true;
}

int inet_pton(int family, const char *restrict text, void *restrict result) {
  if (family != AF_INET && family != AF_INET6) {
    errno = EAFNOSUPPORT;
    return -1;
  }
  unsigned char address[IPV6_BYTES];
  if (!(family == AF_INET ? read_ipv4 : read_ipv6)(text, address))
    return 0;
  __tine_copy(result, address, family == AF_INET ? IPV4_BYTES : IPV6_BYTES);
  return 1;
}
