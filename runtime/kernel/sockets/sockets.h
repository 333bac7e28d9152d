// Sockets: Unix and Internet ones, for streams and for datagrams. They reach each other within the
// program. With --sym-socket, anything else is a peer that sends symbolic bytes.
#pragma once
#include "kernel/descriptors/channels.h"
#include <netinet/in.h>
#include <sys/un.h>

struct address {
  socklen_t length; // 0 if there is none
  union {
    sa_family_t family;
    struct sockaddr_un local;
    struct sockaddr_in version4;
    struct sockaddr_in6 version6;
  };
};

// A socket is never freed. What it receives is in its node's channel.
struct socket {
  struct node *node;
  int family, type;
  struct address own, remote;
  struct channel *sent; // NULL if what it sends is lost, as to a peer
  bool is_connected, is_listening, is_closed, has_stopped_sending;
  struct socket *next_bound;
  struct socket *callers, *next_caller; // connections that wait to be accepted
  size_t calls;                         // that it has had
  struct option *options;
};

// socket_addresses.c

long address_read(const struct socket *socket, const void *from, socklen_t length,
                  struct address *address) KERNEL(address_read);
// As accept and getsockname do. `to` may be NULL.
long address_write(const struct socket *socket, const struct address *address, void *to,
                   socklen_t *length) KERNEL(address_write);
long socket_bind(struct socket *socket, const struct address *address) KERNEL(socket_bind);
// Gives an Internet socket that has no address a port on the loopback interface.
void socket_choose_address(struct socket *socket) KERNEL(socket_choose_address);
// The socket that `from` reaches at an address, or an error.
long socket_find(const struct socket *from, const struct address *address, struct socket **found)
    KERNEL(socket_find);
const struct address *peer_address(int family) KERNEL(peer_address);

// sockets.c

// NULL, with the error, if the descriptor is not a socket's.
struct socket *socket_of(int descriptor, long *error) KERNEL(socket_of);
// Adds what one peer sends.
void socket_hear_peer(struct socket *socket) KERNEL(socket_hear_peer);

static inline bool has_peers(const struct socket *socket) {
  return process.peer_bytes && socket->family != AF_UNIX;
}

// socket_transfer.c

extern const struct file_operations socket_operations KERNEL(socket_operations);
void socket_stop(struct socket *socket, bool receiving, bool sending) KERNEL(socket_stop);
