// Ethernet addresses, as glibc reads and writes them.
#include "libc/characters.h"
#include "unused.h"
#include <netinet/ether.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct ether_addr *ether_aton_r(const char *text, struct ether_addr *address) {
  for (int i = 0; i < ETH_ALEN; i++) {
    bool is_last = i == ETH_ALEN - 1;
    unsigned value = digit_value(*text++);
    if (value >= 16)
      return NULL;
    if (is_last ? (*text != '\0') & !is_space(*text) : *text != ':') {
      if (digit_value(*text) >= 16)
        return NULL;
      value = value * 16 + digit_value(*text++);
    }
    if (!is_last && *text++ != ':')
      return NULL;
    address->ether_addr_octet[i] = value;
  }
  return address;
}

struct ether_addr *ether_aton(const char *text) {
  static struct ether_addr address;
  return ether_aton_r(text, &address);
}

// There is no /etc/ethers.
int ether_ntohost(UNUSED char *name, UNUSED const struct ether_addr *address) { return -1; }
int ether_hostton(UNUSED const char *name, UNUSED struct ether_addr *address) { return -1; }

int ether_line(const char *line, struct ether_addr *address, char *name) {
  const char *const blanks = " \t\n\v\f\r";
  if (!ether_aton_r(line, address))
    return -1;
  line += strcspn(line, blanks);
  line += strspn(line, blanks);
  size_t length = 0;
  while (line[length] && line[length] != '#' && !is_space(line[length]))
    length++;
  if (length)
    *(char *)mempcpy(name, line, length) = '\0';
  return length ? 0 : -1;
}

char *ether_ntoa_r(const struct ether_addr *address, char *to) {
  const uint8_t *bytes = address->ether_addr_octet;
  sprintf(to, "%x:%x:%x:%x:%x:%x", bytes[0], bytes[1], bytes[2], bytes[3], bytes[4], bytes[5]);
  return to;
}

char *ether_ntoa(const struct ether_addr *address) {
  static char text[sizeof "00:00:00:00:00:00"];
  return ether_ntoa_r(address, text);
}
