// IPv4 addresses in their older forms, with up to four parts in any base.
#include "engine.h"
#include "libc/characters.h"
#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

enum { PARTS = 4, MOST_IN_PART = 0xff };

static bool read_part(const char **text, uint32_t *part) {
  if (!is_digit(**text))
    return false;
  int code = errno;
  unsigned long long value = strtoull(*text, (char **)text, 0);
  errno = code;
  *part = (uint32_t)value;
  return value <= UINT32_MAX;
}

// Returns where the address ends, or NULL. Its last part fills all the bytes that are left.
static const char *read_address(const char *text, uint32_t *address) {
  uint32_t leading = 0, part;
  for (int shift = 24; read_part(&text, &part); shift -= 8, text++) {
    if (*text != '.') {
      *address = htonl(leading | part);
      return part >> shift <= MOST_IN_PART ? text : NULL;
    }
    if (!shift || part > MOST_IN_PART)
      break;
    leading |= part << shift;
  }
  return NULL;
}

// Whatever follows a space is ignored.
int inet_aton(const char *text, struct in_addr *result) {
  uint32_t address;
  const char *end = read_address(text, &address);
  if (!end || ((*end != '\0') & !is_space(*end)))
    return 0;
  if (result)
    result->s_addr = address;
  return 1;
}

// For getaddrinfo, which allows nothing after the address.
int __inet_aton(const char *text, struct in_addr *result) {
  const char *end = read_address(text, &result->s_addr);
  return end && *end == '\0';
}

in_addr_t inet_addr(const char *text) {
  struct in_addr address;
  return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

// Here hexadecimal may start with a bare 'x', and a number wraps round.
static bool read_network_part(const char **text, uint32_t *part) {
  const char *at = *text;
  bool has_digits = __tine_split(*at == '0');
  unsigned base = has_digits ? 8 : 10;
  at += has_digits;
  if (to_lower(*at) == 'x')
    base = 16, has_digits = false, at++;
  for (*part = 0; digit_value(*at) < base; at++, has_digits = true)
    *part = *part * base + digit_value(*at);
  *text = at;
  return has_digits && *part <= MOST_IN_PART;
}

in_addr_t inet_network(const char *text) {
  uint32_t network = 0, part;
  for (int count = 0; count < PARTS && read_network_part(&text, &part); count++, text++) {
    network = network << 8 | part;
    if (*text == '.')
      continue;
    while (is_space(*text))
      text++;
    return *text ? INADDR_NONE : network;
  }
  return INADDR_NONE;
}

static int host_bits(struct in_addr address) {
  uint32_t first = ntohl(address.s_addr) >> 24;
  return first < 128 ? 24 : first < 192 ? 16 : 8;
}

in_addr_t inet_netof(struct in_addr address) { return ntohl(address.s_addr) >> host_bits(address); }

in_addr_t inet_lnaof(struct in_addr address) {
  return ntohl(address.s_addr) & ((1U << host_bits(address)) - 1);
}

struct in_addr inet_makeaddr(in_addr_t network, in_addr_t host) {
  int bits = network < 128 ? 24 : network < 1 << 16 ? 16 : network < 1 << 24 ? 8 : 0;
  return (struct in_addr){htonl(network << bits | (bits ? host & ((1U << bits) - 1) : host))};
}
