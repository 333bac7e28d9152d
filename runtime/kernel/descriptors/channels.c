// Channels, and pipes, which have one each.
#include "kernel/descriptors/channels.h"
#include "kernel/process/signals.h"
#include <limits.h>
#include <poll.h>

enum { PIPE_BYTES = 65536 };

struct channel *channel_new(size_t capacity, bool keeps_messages) {
  struct channel *channel = kernel_allocate(sizeof *channel);
  channel->capacity = capacity;
  channel->keeps_messages = keeps_messages;
  return channel;
}

struct packet *channel_append(struct channel *channel, size_t length) {
  struct packet *packet = kernel_allocate(sizeof *packet + length);
  packet->length = length;
  *(channel->first ? &channel->last->next : &channel->first) = packet;
  channel->last = packet;
  channel->held += length;
  return packet;
}

static void discard(struct channel *channel, size_t length) {
  struct packet *packet = channel->first;
  channel->held -= length;
  packet->taken += length;
  if (packet->taken == packet->length) {
    channel->first = packet->next;
    __tine_unmap(packet);
  }
}

static long wait_unless(int flags) {
  return flags & MSG_DONTWAIT ? -EAGAIN : wait_until(NULL, true);
}

static size_t room_in(const struct iovec *parts, int count) {
  size_t room = 0;
  for (int i = 0; i < count; i++)
    room += parts[i].iov_len;
  return room;
}

static long read_message(struct channel *channel, const struct iovec *parts, int count, int flags,
                         struct receipt *receipt) {
  const struct packet *packet = channel->first;
  size_t length = packet->length, copied = parts_scatter(parts, count, 0, packet->bytes, length);
  *receipt = (struct receipt){packet->sender, copied < length};
  if (!(flags & MSG_PEEK))
    discard(channel, length);
  return (long)(flags & MSG_TRUNC ? length : copied);
}

static long read_bytes(struct channel *channel, const struct iovec *parts, int count, int flags) {
  size_t total = 0;
  for (struct packet *packet = channel->first, *next; packet; packet = next) {
    size_t left = packet->length - packet->taken;
    size_t copied = parts_scatter(parts, count, total, packet->bytes + packet->taken, left);
    next = copied == left ? packet->next : NULL;
    total += copied;
    if (!(flags & MSG_PEEK))
      discard(channel, copied);
  }
  return (long)total;
}

long channel_read(struct channel *channel, const struct iovec *parts, int count, int flags,
                  struct receipt *receipt) {
  *receipt = (struct receipt){NULL, false};
  bool wants_all = flags & MSG_WAITALL && !(flags & MSG_DONTWAIT) && !channel->keeps_messages;
  while (channel->writers && (!channel->first || wants_all)) {
    if (!channel->keeps_messages && room_in(parts, count) <= channel->held)
      break;
    long waited = wait_unless(flags);
    if (waited < 0 && !channel->first)
      return waited;
    wants_all &= waited > 0;
  }
  return channel->keeps_messages && channel->first
             ? read_message(channel, parts, count, flags, receipt)
             : read_bytes(channel, parts, count, flags);
}

long channel_write(struct channel *channel, const struct iovec *parts, int count, int flags,
                   const void *sender) {
  size_t length = parts_measure(parts, count), done = 0;
  if (channel->keeps_messages && length > channel->capacity)
    return -EMSGSIZE;
  bool is_atomic = channel->keeps_messages || length <= PIPE_BUF;
  while (length || channel->keeps_messages) {
    if (!channel->readers) {
      if (!(flags & MSG_NOSIGNAL))
        signal_send(SIGPIPE, SI_USER);
      return done ? (long)done : -EPIPE;
    }
    size_t room = channel->capacity - channel->held, amount = at_most(length - done, room);
    if (is_atomic ? amount == length : amount != 0) {
      struct packet *packet = channel_append(channel, amount);
      packet->sender = sender;
      done += parts_gather(parts, count, done, packet->bytes, amount);
      if (done == length)
        break;
    }
    __tine_unpredictable("it fills a pipe or a socket");
    long waited = wait_unless(flags);
    if (waited < 0)
      return done ? (long)done : waited;
  }
  return (long)done;
}

static long read_pipe(struct file *file, const struct iovec *parts, int count) {
  return channel_read(file->node->channel, parts, count, waiting_flags(file), &(struct receipt){0});
}

static long write_pipe(struct file *file, const struct iovec *parts, int count) {
  return channel_write(file->node->channel, parts, count, waiting_flags(file), NULL);
}

static int poll_pipe(struct file *file) {
  const struct channel *channel = file->node->channel;
  int events = 0;
  if (can_read(file))
    events |= (channel->held ? POLLIN : 0) | (channel->writers ? 0 : POLLHUP);
  if (can_write(file))
    events |= (channel->capacity - channel->held >= PIPE_BUF ? POLLOUT : 0) |
              (channel->readers ? 0 : POLLERR);
  return events;
}

static void close_pipe(struct file *file) {
  struct channel *channel = file->node->channel;
  channel->readers -= can_read(file);
  channel->writers -= can_write(file);
  while (!channel->readers && !channel->writers && channel->first)
    discard(channel, channel->first->length - channel->first->taken);
}

static void attach(struct file *file) {
  static const struct file_operations operations = {read_pipe, write_pipe, poll_pipe, close_pipe};
  file->operations = &operations;
  file->node->channel->readers += can_read(file);
  file->node->channel->writers += can_write(file);
}

// A pipe with a name waits for its other end.
static long open_pipe(struct file *file) {
  const struct channel *channel = file->node->channel;
  bool waits = file->node->volume != VOLUME_NONE && can_read(file) != can_write(file);
  while (waits && !(can_read(file) ? channel->writers : channel->readers)) {
    if (file->flags & O_NONBLOCK && can_read(file))
      break;
    long waited = file->flags & O_NONBLOCK ? -ENXIO : wait_until(NULL, true);
    if (waited < 0)
      return waited;
  }
  attach(file);
  return 0;
}

void node_make_pipe(struct node *node) {
  node->channel = channel_new(PIPE_BYTES, false);
  node->open = open_pipe;
}

static long make_pipe(int ends[2], int flags) {
  if (flags & ~(O_CLOEXEC | O_NONBLOCK))
    return -EINVAL;
  flags = (int)__tine_split(flags);
  int first = descriptor_find_free(0), second = first < 0 ? first : descriptor_find_free(first + 1);
  if (second < 0)
    return second;
  struct node *node = node_new(S_IFIFO, 0600, VOLUME_NONE);
  node_make_pipe(node);
  for (int writes = 0; writes < 2; writes++) {
    struct file *file = file_new(node, NULL, flags | (writes ? O_WRONLY : O_RDONLY));
    attach(file);
    ends[writes] = descriptor_set(writes ? second : first, file, flags);
  }
  return 0;
}

SYSTEM_CALL(pipe) { return make_pipe((int *)a, 0); }
SYSTEM_CALL(pipe2) { return make_pipe((int *)a, (int)b); }
