// Making and connecting sockets, and their options.
#include "kernel/sockets/sockets.h"

enum { BUFFER_BYTES = 212992, CREATION_FLAGS = SOCK_CLOEXEC | SOCK_NONBLOCK };

// An option is kept, and changes nothing.
struct option {
  struct option *next;
  int level, name;
  socklen_t length;
  char bytes[];
};

struct socket *socket_of(int descriptor, long *error) {
  const struct file *file = file_of(descriptor);
  *error = file ? -ENOTSOCK : -EBADF;
  return file ? file->node->socket : NULL;
}

static struct socket *socket_new(int family, int type) {
  struct socket *socket = kernel_allocate(sizeof *socket);
  socket->family = family;
  socket->type = type;
  socket->node = node_new(S_IFSOCK, 0777, VOLUME_NONE);
  socket->node->socket = socket;
  socket->node->channel = channel_new(BUFFER_BYTES, type != SOCK_STREAM);
  socket->node->channel->readers = socket->node->channel->writers = 1;
  socket->node->channel->is_named = true;
  return socket;
}

static int install(struct socket *socket, int descriptor, int flags) {
  flags = (int)__tine_split(flags & CREATION_FLAGS);
  return descriptor_set(descriptor, file_new(socket->node, &socket_operations, O_RDWR | flags),
                        flags);
}

static long check_kind(int family, int type, int protocol) {
  if (family != AF_UNIX && family != AF_INET && family != AF_INET6)
    return -EAFNOSUPPORT;
  if (type == SOCK_RAW && family != AF_UNIX)
    return -EPERM;
  if (type != SOCK_STREAM && type != SOCK_DGRAM && (type != SOCK_SEQPACKET || family != AF_UNIX))
    return -ESOCKTNOSUPPORT;
  int usual = family == AF_UNIX ? AF_UNIX : type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP;
  return !protocol || protocol == usual ? 0 : -EPROTONOSUPPORT;
}

static long make_socket(int family, int flags, int protocol) {
  if (family == AF_NETLINK)
    __tine_unsupported("a netlink socket");
  int type = flags & ~CREATION_FLAGS, descriptor = descriptor_find_free(0);
  long error = check_kind(family, type, protocol);
  if (error || descriptor < 0)
    return error ? error : descriptor;
  return install(socket_new((int)__tine_split(family), (int)__tine_split(type)), descriptor, flags);
}

static void join(struct socket *one, struct socket *other) {
  one->is_connected = other->is_connected = true;
  one->sent = other->node->channel;
  other->sent = one->node->channel;
  one->sent->is_named = other->sent->is_named = false;
}

static long make_pair(int family, int flags, int protocol, int ends[2]) {
  int type = flags & ~CREATION_FLAGS;
  long error = check_kind(family, type, protocol);
  if (error || family != AF_UNIX)
    return error ? error : -EOPNOTSUPP;
  int first = descriptor_find_free(0), second = first < 0 ? first : descriptor_find_free(first + 1);
  if (second < 0)
    return second;
  type = (int)__tine_split(type);
  struct socket *one = socket_new(AF_UNIX, type), *other = socket_new(AF_UNIX, type);
  join(one, other);
  ends[0] = install(one, first, flags);
  ends[1] = install(other, second, flags);
  return 0;
}

void socket_hear_peer(struct socket *socket) {
  __tine_unpredictable("a peer sends it data");
  struct packet *packet = channel_append(socket->node->channel, process.peer_bytes);
  __tine_make_symbolic(packet->bytes, packet->length, "socket");
  packet->sender = socket->is_connected ? &socket->remote : peer_address(socket->family);
}

// The peer sends its bytes and then ends its side of the connection.
static void connect_to_peer(struct socket *socket) {
  socket->is_connected = true;
  socket_hear_peer(socket);
  socket->node->channel->writers = 0;
}

static void call_listener(struct socket *socket, struct socket *listener) {
  struct socket *served = socket_new(listener->family, listener->type), **link = &listener->callers;
  served->own = socket->family == AF_UNIX ? listener->own : socket->remote;
  served->remote = socket->own;
  join(socket, served);
  while (*link)
    link = &(*link)->next_caller;
  *link = served;
  listener->calls++;
}

static long connect_to(struct socket *socket, const struct address *address, bool waits) {
  if (socket->is_listening || (socket->is_connected && socket->type != SOCK_DGRAM))
    return socket->is_listening && socket->family == AF_UNIX ? -EINVAL : -EISCONN;
  struct socket *found = NULL;
  long error = socket_find(socket, address, &found);
  if (!error && socket->type != SOCK_DGRAM && !found->is_listening)
    error = -ECONNREFUSED;
  // UDP does not learn at this point that nobody is there.
  bool is_blind = socket->type == SOCK_DGRAM && socket->family != AF_UNIX;
  if (error && !has_peers(socket) && !(is_blind && error == -ECONNREFUSED))
    return error;
  socket_choose_address(socket);
  socket->remote = *address;
  if (socket->type == SOCK_DGRAM) {
    socket->is_connected = true;
    socket->sent = error ? NULL : found->node->channel;
    return 0;
  }
  if (error)
    connect_to_peer(socket);
  else
    call_listener(socket, found);
  return waits || socket->family == AF_UNIX ? 0 : -EINPROGRESS;
}

static long start_listening(struct socket *socket) {
  if (socket->type == SOCK_DGRAM)
    return -EOPNOTSUPP;
  socket_choose_address(socket);
  if (socket->is_connected || !socket->own.length)
    return -EINVAL;
  socket->is_listening = true;
  return 0;
}

static long accept_caller(int listening, void *address, socklen_t *length, int flags) {
  long error;
  struct socket *listener = socket_of(listening, &error);
  if (!listener)
    return error;
  if (!listener->is_listening || flags & ~CREATION_FLAGS)
    return listener->type == SOCK_DGRAM ? -EOPNOTSUPP : -EINVAL;
  while (!listener->callers && !process.peer_bytes)
    if ((error = waiting_flags(file_of(listening)) ? -EAGAIN : wait_until(NULL, true)) < 0)
      return error;
  int descriptor = descriptor_find_free(0);
  if (descriptor < 0)
    return descriptor;
  struct socket *served = listener->callers;
  if (served) {
    listener->callers = served->next_caller;
  } else {
    served = socket_new(listener->family, listener->type);
    served->own = listener->own;
    served->remote = *peer_address(listener->family);
    connect_to_peer(served);
  }
  error = address_write(served, &served->remote, address, length);
  return error ? error : install(served, descriptor, flags);
}

static long set_option(struct socket *socket, int level, int name, const void *value,
                       socklen_t length) {
  enum { LONGEST = 256 };
  if (length > LONGEST || (level == SOL_SOCKET && name != SO_BINDTODEVICE && length < sizeof(int)))
    return -EINVAL;
  length = (socklen_t)__tine_split(length);
  struct option *option = kernel_allocate(sizeof *option + length);
  *option = (struct option){socket->options, level, name, length};
  __tine_copy(option->bytes, value, length);
  socket->options = option;
  return 0;
}

static int initial_option(const struct socket *socket, int level, int name) {
  switch (level == SOL_SOCKET ? name : -1) {
  case SO_TYPE: return socket->type;
  case SO_DOMAIN: return socket->family;
  case SO_ACCEPTCONN: return socket->is_listening;
  case SO_SNDBUF:
  case SO_RCVBUF: __tine_unpredictable("it asks for a socket's size"); return BUFFER_BYTES;
  case SO_ERROR:
  case SO_REUSEADDR:
  case SO_REUSEPORT:
  case SO_KEEPALIVE:
  case SO_BROADCAST: return 0;
  default: __tine_unsupported("reading this option of a socket");
  }
}

static long get_option(const struct socket *socket, int level, int name, void *value,
                       socklen_t *length) {
  const struct option *option = socket->options;
  while (option && (option->level != level || option->name != name))
    option = option->next;
  int initial = option ? 0 : initial_option(socket, level, name);
  *length = at_most(*length, option ? option->length : sizeof initial);
  __tine_copy(value, option ? (const void *)option->bytes : &initial, *length);
  return 0;
}

static long shut_down(struct socket *socket, unsigned how) {
  if (how > SHUT_RDWR)
    return -EINVAL;
  if (!socket->is_connected && !socket->is_listening && socket->family != AF_UNIX)
    return -ENOTCONN;
  socket_stop(socket, how != SHUT_WR, how != SHUT_RD);
  return 0;
}

// Defines a call whose first argument is the descriptor of `socket`.
#define SOCKET_CALL(name, ...)                         \
  SYSTEM_CALL(name) {                                  \
    long error;                                        \
    struct socket *socket = socket_of((int)a, &error); \
    return socket ? (__VA_ARGS__) : error;             \
  }

static long bind_to_given(struct socket *socket, const void *given, socklen_t length) {
  struct address address;
  long error = address_read(socket, given, length, &address);
  return error ? error : socket_bind(socket, &address);
}

static long connect_to_given(struct socket *socket, const void *given, socklen_t length,
                             bool waits) {
  struct address address;
  long error = address_read(socket, given, length, &address);
  return error ? error : connect_to(socket, &address, waits);
}

static long name_remote(const struct socket *socket, void *address, socklen_t *length) {
  return socket->is_connected ? address_write(socket, &socket->remote, address, length) : -ENOTCONN;
}

SYSTEM_CALL(socket) { return make_socket((int)a, (int)b, (int)c); }
SYSTEM_CALL(socketpair) { return make_pair((int)a, (int)b, (int)c, (int *)d); }
SYSTEM_CALL(accept4) { return accept_caller((int)a, (void *)b, (socklen_t *)c, (int)d); }
#ifdef __NR_accept
SYSTEM_CALL(accept) { return accept_caller((int)a, (void *)b, (socklen_t *)c, 0); }
#endif
SOCKET_CALL(bind, bind_to_given(socket, (const void *)b, c))
SOCKET_CALL(connect, connect_to_given(socket, (const void *)b, c, !waiting_flags(file_of((int)a))))
SOCKET_CALL(listen, start_listening(socket))
SOCKET_CALL(shutdown, shut_down(socket, b))
SOCKET_CALL(getsockname, address_write(socket, &socket->own, (void *)b, (socklen_t *)c))
SOCKET_CALL(getpeername, name_remote(socket, (void *)b, (socklen_t *)c))
SOCKET_CALL(setsockopt, set_option(socket, (int)b, (int)c, (const void *)d, e))
SOCKET_CALL(getsockopt, get_option(socket, (int)b, (int)c, (void *)d, (socklen_t *)e))
