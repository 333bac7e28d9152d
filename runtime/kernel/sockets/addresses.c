// The addresses of sockets. The only network interface is the loopback.
#include "kernel/files/paths.h"
#include "kernel/sockets/sockets.h"
#include <string.h>

enum { FIRST_FREE_PORT = 1024, FIRST_CHOSEN_PORT = 32768, PEER_PORT = 49152 };
enum { PATH_OFFSET = offsetof(struct sockaddr_un, sun_path), LOOPBACK_NETWORK = 127 };

SHARED static struct socket *bound_sockets;

static uint16_t swap(uint16_t port) { return __builtin_bswap16(port); }

static socklen_t size_of(int family) {
  return family == AF_INET    ? sizeof(struct sockaddr_in)
         : family == AF_INET6 ? sizeof(struct sockaddr_in6)
                              : sizeof(sa_family_t);
}

static bool is_path(const struct address *address) {
  return address->family == AF_UNIX && address->local.sun_path[0];
}

long address_read(const struct socket *socket, const void *from, socklen_t length,
                  struct address *address) {
  socklen_t least = size_of(socket->family);
  if (length < least || (socket->family == AF_UNIX && length > sizeof address->local))
    return -EINVAL;
  __tine_fill(address, 0, sizeof *address);
  address->length = socket->family == AF_UNIX ? (socklen_t)__tine_split(length) : least;
  __tine_copy(&address->local, from, address->length);
  if (address->family != socket->family)
    return socket->family == AF_UNIX ? -EINVAL : -EAFNOSUPPORT;
  if (is_path(address))
    address->length = PATH_OFFSET + strnlen(address->local.sun_path, length - PATH_OFFSET) + 1;
  return 0;
}

long address_write(const struct socket *socket, const struct address *address, void *to,
                   socklen_t *length) {
  if (!to)
    return 0;
  if ((int)*length < 0)
    return -EINVAL;
  const struct address none = {size_of(socket->family), {.local = {.sun_family = socket->family}}};
  address = address->length ? address : &none;
  __tine_copy(to, &address->local, at_most(*length, address->length));
  *length = address->length;
  return 0;
}

static bool is_loopback_or_any(const struct address *address) {
  if (address->family == AF_INET) {
    in_addr_t host = address->version4.sin_addr.s_addr;
    return !host | ((host & 0xff) == LOOPBACK_NETWORK);
  }
  const uint32_t *words = address->version6.sin6_addr.s6_addr32;
  return !(words[0] | words[1] | words[2] | (words[3] & ~__builtin_bswap32(1)));
}

// Internet sockets are told apart by their ports alone. The port is at one place in both versions.
static struct socket *bound_to(const struct socket *like, const struct address *address) {
  for (struct socket *socket = bound_sockets; socket; socket = socket->next_bound) {
    const struct address *own = &socket->own;
    if (socket->is_closed || socket->type != like->type ||
        (socket->family == AF_UNIX) != (like->family == AF_UNIX))
      continue;
    if (like->family == AF_UNIX
            ? own->length == address->length && !memcmp(&own->local, &address->local, own->length)
            : own->version4.sin_port == address->version4.sin_port)
      return socket;
  }
  return NULL;
}

static long bind_path(struct socket *socket, const struct address *address) {
  struct location location;
  long error = locate(AT_FDCWD, address->local.sun_path, AS_NAMED | MAY_BE_MISSING, &location);
  if (error || (error = check_creation(&location, false)))
    return error == -EEXIST ? -EADDRINUSE : error;
  create(&location, node_new(S_IFSOCK, 0777 & ~process.umask, location.directory->volume));
  location.node->socket = socket;
  socket->own = *address;
  return 0;
}

// With peers, a server may take the address that it would have in service.
static long check_internet_address(const struct socket *socket, const struct address *address) {
  uint16_t port = swap(address->version4.sin_port);
  long error = !is_loopback_or_any(address)     ? -EADDRNOTAVAIL
               : port && port < FIRST_FREE_PORT ? -EACCES
                                                : 0;
  if (!error || !has_peers(socket))
    return error;
  __tine_unpredictable("it takes an address that needs a network or a privilege");
  return 0;
}

long socket_bind(struct socket *socket, const struct address *address) {
  UNTRACKED static uint16_t next_port = FIRST_CHOSEN_PORT;
  if (socket->own.length)
    return -EINVAL;
  if (is_path(address))
    return bind_path(socket, address);
  long error = socket->family == AF_UNIX ? 0 : check_internet_address(socket, address);
  if (error || bound_to(socket, address))
    return error ? error : -EADDRINUSE;
  struct address chosen = *address;
  if (socket->family != AF_UNIX && !chosen.version4.sin_port)
    do
      chosen.version4.sin_port = swap(next_port++);
    while (bound_to(socket, &chosen));
  socket->own = chosen;
  socket->next_bound = bound_sockets;
  bound_sockets = socket;
  return 0;
}

static struct address loopback(int family, uint16_t port) {
  struct address address;
  __tine_fill(&address, 0, sizeof address);
  address.length = size_of(family);
  address.family = family;
  if (family == AF_INET)
    address.version4.sin_addr.s_addr = __builtin_bswap32(INADDR_LOOPBACK);
  else if (family == AF_INET6)
    address.version6.sin6_addr.s6_addr[15] = 1;
  if (family != AF_UNIX)
    address.version4.sin_port = swap(port);
  return address;
}

void socket_choose_address(struct socket *socket) {
  if (socket->family == AF_UNIX || socket->own.length)
    return;
  struct address address = loopback(socket->family, 0);
  socket_bind(socket, &address);
}

const struct address *peer_address(int family) {
  UNTRACKED static struct address addresses[AF_INET6 + 1];
  addresses[family] = loopback(family, PEER_PORT);
  return &addresses[family];
}

long socket_find(const struct socket *from, const struct address *address, struct socket **found) {
  if (is_path(address)) {
    struct node *node;
    long error = find_node(AT_FDCWD, address->local.sun_path, 0, &node);
    if (error || !permits(node, W_OK))
      return error ? error : -EACCES;
    *found = node->socket;
  } else if (from->family == AF_UNIX || is_loopback_or_any(address)) {
    *found = bound_to(from, address);
  } else {
    return -ENETUNREACH;
  }
  if (!*found || (*found)->is_closed)
    return -ECONNREFUSED;
  return (*found)->type == from->type ? 0 : -EPROTOTYPE;
}
