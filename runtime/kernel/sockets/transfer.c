// Sending and receiving on sockets.
#include "kernel/process/signals.h"
#include "kernel/sockets/sockets.h"
#include <poll.h>

enum {
  KNOWN_FLAGS = MSG_PEEK | MSG_TRUNC | MSG_DONTWAIT | MSG_WAITALL | MSG_NOSIGNAL | MSG_MORE |
                MSG_EOR | MSG_CMSG_CLOEXEC
};

static int flags_for(const struct file *file, int flags) {
  if (flags & ~KNOWN_FLAGS)
    __tine_unsupported("out-of-band data, or another flag of send or recv");
  return (int)__tine_split(flags) | waiting_flags(file);
}

// A new datagram is always waiting, unless the socket is connected within the process.
static bool awaits_peer(const struct socket *socket) {
  return socket->type == SOCK_DGRAM && has_peers(socket) && !socket->sent;
}

static long receive(struct file *file, const struct iovec *parts, int count, int flags,
                    struct receipt *receipt) {
  struct socket *socket = file->node->socket;
  if (socket->type != SOCK_DGRAM && !socket->is_connected)
    return socket->family == AF_UNIX ? -EINVAL : -ENOTCONN;
  if (awaits_peer(socket) && !file->node->channel->first)
    socket_hear_peer(socket);
  return channel_read(file->node->channel, parts, count, flags_for(file, flags), receipt);
}

static long send_datagram(struct socket *socket, const struct address *address,
                          const struct iovec *parts, int count, int flags) {
  struct channel *channel = socket->sent;
  if (!address && !socket->is_connected)
    return socket->family == AF_UNIX ? -ENOTCONN : -EDESTADDRREQ;
  socket_choose_address(socket);
  if (address) {
    struct socket *found;
    long error = socket_find(socket, address, &found);
    if (error && !has_peers(socket) && (socket->family == AF_UNIX || error != -ECONNREFUSED))
      return error;
    channel = error ? NULL : found->node->channel;
  }
  if (channel && has_readers(channel))
    return channel_write(channel, parts, count, flags, &socket->own);
  return socket->family == AF_UNIX ? -ECONNREFUSED : (long)parts_measure(parts, count);
}

static long send_to(struct file *file, const struct address *address, const struct iovec *parts,
                    int count, int flags) {
  struct socket *socket = file->node->socket;
  flags = flags_for(file, flags);
  if (socket->type == SOCK_DGRAM && !socket->has_stopped_sending)
    return send_datagram(socket, address, parts, count, flags);
  if (!socket->is_connected && socket->family == AF_UNIX)
    return -ENOTCONN;
  if (!socket->is_connected || socket->has_stopped_sending) {
    if (!(flags & MSG_NOSIGNAL) && socket->type == SOCK_STREAM)
      signal_send(SIGPIPE, SI_USER);
    return -EPIPE;
  }
  if (socket->sent && !has_readers(socket->sent) && socket->family != AF_UNIX)
    __tine_unpredictable("it writes to a TCP connection that the other side has closed");
  if (socket->sent)
    return channel_write(socket->sent, parts, count, flags, &socket->own);
  size_t total = 0;
  for (int i = 0; i < count; i++) {
    __tine_check_access(parts[i].iov_base, parts[i].iov_len);
    total += parts[i].iov_len;
  }
  return (long)total;
}

static long read_socket(struct file *file, const struct iovec *parts, int count) {
  return receive(file, parts, count, 0, &(struct receipt){0});
}

static long write_socket(struct file *file, const struct iovec *parts, int count) {
  return send_to(file, NULL, parts, count, 0);
}

static int poll_socket(struct file *file) {
  const struct socket *socket = file->node->socket;
  const struct channel *sent = socket->sent;
  if (socket->is_listening)
    return socket->callers || process.peer_bytes ? POLLIN : 0;
  if (socket->type != SOCK_DGRAM && !socket->is_connected)
    return POLLOUT | POLLHUP;
  int events = channel_events(file->node->channel);
  bool has_ended = events & POLLHUP;
  bool is_unheard = has_ended && (socket->has_stopped_sending ||
                                  (socket->family == AF_UNIX && sent && !has_readers(sent)));
  return (events || awaits_peer(socket) ? POLLIN : 0) | (has_ended ? POLLRDHUP : 0) |
         (is_unheard ? POLLHUP : 0) | (!sent || channel_room(sent) ? POLLOUT : 0);
}

void socket_stop(struct socket *socket, bool receiving, bool sending) {
  struct channel *received = socket->node->channel;
  if (receiving)
    channel_set_writers(received, 0);
  if (receiving && socket->family == AF_UNIX)
    channel_set_readers(received, 0);
  if (sending && socket->sent && socket->type != SOCK_DGRAM)
    channel_set_writers(socket->sent, 0);
  if (sending)
    socket->has_stopped_sending = true;
}

static void end(struct socket *socket) {
  if (socket->node->channel->first && socket->sent && socket->type != SOCK_DGRAM)
    __tine_unpredictable("it closes a connection that has unread data, which Linux resets");
  socket->is_closed = true;
  channel_set_readers(socket->node->channel, 0);
  socket->node->channel->writers = 0; // which nobody is left to see
  socket_stop(socket, false, true);
}

static void close_socket(struct file *file) {
  end(file->node->socket);
  for (struct socket *caller = file->node->socket->callers; caller; caller = caller->next_caller)
    end(caller);
}

static size_t count_socket_edges(struct file *file, int events) {
  const struct socket *socket = file->node->socket;
  return socket->calls + socket->is_connected +
         channels_count_edges(file->node->channel, socket->sent, events);
}

const struct file_operations socket_operations = {.read = read_socket,
                                                  .write = write_socket,
                                                  .poll = poll_socket,
                                                  .close = close_socket,
                                                  .count_edges = count_socket_edges};

static long send_message(int descriptor, const struct msghdr *message, int flags) {
  long error;
  const struct socket *socket = socket_of(descriptor, &error);
  if (!socket)
    return error;
  if (message->msg_controllen)
    __tine_unsupported("sending control messages");
  struct address address;
  bool is_addressed = message->msg_name && socket->type == SOCK_DGRAM;
  if (is_addressed &&
      (error = address_read(socket, message->msg_name, message->msg_namelen, &address)))
    return error;
  return send_to(file_of(descriptor), is_addressed ? &address : NULL, message->msg_iov,
                 message->msg_iovlen, flags);
}

static long receive_message(int descriptor, struct msghdr *message, int flags) {
  long error;
  const struct socket *socket = socket_of(descriptor, &error);
  if (!socket)
    return error;
  struct receipt receipt;
  long count = receive(file_of(descriptor), message->msg_iov, message->msg_iovlen, flags, &receipt);
  if (count < 0)
    return count;
  const struct address *sender = receipt.sender;
  if (sender && sender->length)
    address_write(socket, sender, message->msg_name, &message->msg_namelen);
  else if (message->msg_name)
    message->msg_namelen = 0;
  message->msg_controllen = 0;
  message->msg_flags = receipt.is_cut ? MSG_TRUNC : 0;
  return count;
}

SYSTEM_CALL(sendmsg) { return send_message((int)a, (const struct msghdr *)b, (int)c); }
SYSTEM_CALL(recvmsg) { return receive_message((int)a, (struct msghdr *)b, (int)c); }

SYSTEM_CALL(sendto) {
  struct msghdr message = {(void *)e, f, &(struct iovec){(void *)b, c}, .msg_iovlen = 1};
  return send_message((int)a, &message, (int)d);
}

SYSTEM_CALL(recvfrom) {
  socklen_t *length = (socklen_t *)f;
  struct msghdr message = {(void *)e, e ? *length : 0, &(struct iovec){(void *)b, c},
                           .msg_iovlen = 1};
  long count = receive_message((int)a, &message, (int)d);
  if (e && count >= 0)
    *length = message.msg_namelen;
  return count;
}
