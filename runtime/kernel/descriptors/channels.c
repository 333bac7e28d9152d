// Channels, and pipes, which have one each.
#include "kernel/descriptors/channels.h"
#include "kernel/process/signals.h"
#include <limits.h>
#include <poll.h>

enum { PIPE_BYTES = 65536, READS_ONE_PACKET = 1 << 28 };

struct channel *channel_new(size_t capacity, bool keeps_messages) {
  struct channel *channel = untracked_allocate(sizeof *channel);
  channel->capacity = capacity;
  channel->keeps_messages = keeps_messages;
  return channel;
}

struct packet *channel_append(struct channel *channel, size_t length) {
  struct packet *packet = untracked_allocate(sizeof *packet + length);
  packet->length = length;
  *(channel->first ? &channel->last->next : &channel->first) = packet;
  channel->last = packet;
  channel->held += length;
  channel->bytes_sent += length;
  touch(channel, CHANNEL_TAIL, KERNEL_WRITES);
  touch(channel, CHANNEL_PACKETS + channel->sent++, KERNEL_WRITES);
  return packet;
}

static void discard(struct channel *channel, size_t length) {
  struct packet *packet = channel->first;
  touch(channel, CHANNEL_HEAD, KERNEL_WRITES);
  channel->drains += channel->was_full;
  channel->was_full = false;
  channel->held -= length;
  packet->taken += length;
  if (packet->taken == packet->length) {
    channel->first = packet->next;
    channel->received++;
    __tine_unmap(packet);
  }
}

static void discard_all(struct channel *channel) {
  while (channel->first)
    discard(channel, channel->first->length - channel->first->taken);
}

void channel_drain(struct channel *channel) {
  channel_set_readers(channel, channel->readers + 1);
  channel->is_drained = true;
  discard_all(channel);
}

size_t channel_unread(const struct channel *channel) {
  touch(channel, CHANNEL_HEAD, KERNEL_READS);
  touch(channel, CHANNEL_TAIL, KERNEL_READS);
  return channel->keeps_messages && channel->first ? channel->first->length : channel->held;
}

int channel_events(struct channel *channel) {
  channel->is_polled = true;
  touch(channel, CHANNEL_HEAD, KERNEL_READS);
  touch(channel, CHANNEL_PACKETS + channel->received, channel->first ? KERNEL_FINDS : KERNEL_READS);
  touch(channel, CHANNEL_WRITERS, channel->writers ? KERNEL_READS : KERNEL_FINDS);
  return (channel->first ? POLLIN : 0) | (channel->writers ? 0 : POLLHUP);
}

size_t channels_count_edges(const struct channel *read, const struct channel *written, int events) {
  size_t count = 0;
  if (read) {
    touch(read, CHANNEL_TAIL, KERNEL_READS);
    touch(read, CHANNEL_WRITERS, KERNEL_READS);
    count += (events & POLLIN ? read->sent : 0) + !read->writers;
  }
  if (written && events & POLLOUT) {
    channel_room(written);
    count += written->drains + !has_readers(written);
  }
  return count;
}

// Until that many bytes have passed, it has room whatever has been read.
size_t channel_room(const struct channel *channel) {
  if (channel->bytes_sent + PIPE_BUF > channel->capacity)
    touch(channel, CHANNEL_HEAD, KERNEL_READS);
  return channel->capacity - channel->held;
}

static long wait_unless(const struct channel *channel, int flags) {
  touch(channel, CHANNEL_HEAD, KERNEL_READS);
  if (flags & MSG_DONTWAIT)
    return -EAGAIN;
  return wait_for(channel->is_named ? WAIT_OUTSIDE : WAIT_DESCRIPTOR, NULL, true);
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

// A read that has room left would have got the next packet, had that come sooner.
static long read_bytes(struct channel *channel, const struct iovec *parts, int count, int flags) {
  size_t total = 0, number = channel->received;
  for (struct packet *packet = channel->first, *next; packet; packet = next) {
    size_t left = packet->length - packet->taken;
    size_t copied = parts_scatter(parts, count, total, packet->bytes + packet->taken, left);
    bool goes_on = copied == left && !(flags & READS_ONE_PACKET);
    next = goes_on ? packet->next : NULL;
    total += copied;
    if (goes_on && !surely(room_in(parts, count) == total))
      touch(channel, CHANNEL_PACKETS + ++number,
            flags & MSG_WAITALL ? KERNEL_AWAITS : KERNEL_READS);
    if (!(flags & MSG_PEEK))
      discard(channel, copied);
  }
  return (long)total;
}

// Returns an error, or the flags with which to read what is there now.
static int await_packets(struct channel *channel, const struct iovec *parts, int count, int flags) {
  bool wants_all = flags & MSG_WAITALL && !(flags & MSG_DONTWAIT) && !channel->keeps_messages;
  while (channel->writers && (!channel->first || wants_all)) {
    if (!channel->keeps_messages && room_in(parts, count) <= channel->held)
      break;
    touch(channel, CHANNEL_PACKETS + channel->sent, KERNEL_READS);
    touch(channel, CHANNEL_WRITERS, KERNEL_READS);
    long waited = wait_unless(channel, flags);
    if (waited < 0 && !channel->first)
      return (int)waited;
    wants_all &= waited > 0;
  }
  touch(channel, CHANNEL_HEAD, KERNEL_READS);
  touch(channel, channel->first ? CHANNEL_PACKETS + channel->received : CHANNEL_WRITERS,
        flags & MSG_DONTWAIT ? KERNEL_READS : KERNEL_AWAITS);
  return wants_all ? flags : flags & ~MSG_WAITALL;
}

long channel_read(struct channel *channel, const struct iovec *parts, int count, int flags,
                  struct receipt *receipt) {
  *receipt = (struct receipt){NULL, false};
  flags = await_packets(channel, parts, count, flags);
  if (flags < 0)
    return flags;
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
    if (!has_readers(channel)) {
      if (!(flags & MSG_NOSIGNAL))
        signal_send(SIGPIPE, SI_USER);
      return done ? (long)done : -EPIPE;
    }
    if (channel->is_drained)
      return (long)length;
    size_t room = flags & MSG_DONTWAIT ? channel_room(channel) : channel->capacity - channel->held;
    size_t amount = at_most(length - done, room);
    if (is_atomic ? amount == length : amount != 0) {
      struct packet *packet = channel_append(channel, amount);
      packet->sender = sender;
      done += parts_gather(parts, count, done, packet->bytes, amount);
      if (done == length)
        break;
    }
    channel->was_full = true;
    __tine_unpredictable("it fills a pipe or a socket");
    long waited = wait_unless(channel, flags);
    if (waited < 0)
      return done ? (long)done : waited;
  }
  return (long)done;
}

static bool is_only_holder(const struct file *file) {
  touch(&file->references, 0, KERNEL_COUNTS);
  return file->references == 1;
}

// Where nothing but a stream's buffer gets the bytes, it makes no difference how they are divided.
static long read_pipe(struct file *file, const struct iovec *parts, int count) {
  struct channel *channel = file->node->channel;
  bool is_for_buffer = fills_buffer && __kernel_is_in_company() && !channel->is_polled;
  int flags = await_packets(channel, parts, count, waiting_flags(file));
  if (!flags && is_for_buffer && channel->readers == 1 && is_only_holder(file))
    flags = READS_ONE_PACKET;
  return flags < 0 ? flags : read_bytes(channel, parts, count, flags);
}

static long write_pipe(struct file *file, const struct iovec *parts, int count) {
  return channel_write(file->node->channel, parts, count, waiting_flags(file), NULL);
}

static int poll_pipe(struct file *file) {
  struct channel *channel = file->node->channel;
  int events = can_read(file) ? channel_events(channel) : 0;
  if (can_write(file))
    events |=
        (channel_room(channel) >= PIPE_BUF ? POLLOUT : 0) | (has_readers(channel) ? 0 : POLLERR);
  return events;
}

static size_t count_pipe_edges(struct file *file, int events) {
  const struct channel *channel = file->node->channel;
  return channels_count_edges(can_read(file) ? channel : NULL, can_write(file) ? channel : NULL,
                              events);
}

static void count_end(const struct file *file, int change) {
  struct channel *channel = file->node->channel;
  if (can_read(file))
    channel_set_readers(channel, channel->readers + change);
  if (can_write(file))
    channel_set_writers(channel, channel->writers + change);
}

static void close_pipe(struct file *file) {
  struct channel *channel = file->node->channel;
  count_end(file, -1);
  if (channel->is_named)
    touch(channel, CHANNEL_OPENINGS, KERNEL_WRITES);
  if (channel->is_named && !channel->readers && !channel->writers)
    discard_all(channel);
}

static void attach(struct file *file) {
  static const struct file_operations operations = {.read = read_pipe,
                                                    .write = write_pipe,
                                                    .poll = poll_pipe,
                                                    .close = close_pipe,
                                                    .count_edges = count_pipe_edges};
  file->operations = &operations;
  count_end(file, 1);
}

// A pipe with a name waits until its other end is open, or has been opened since.
static long open_pipe(struct file *file) {
  struct channel *channel = file->node->channel;
  bool reads = can_read(file);
  channel->is_named = file->node->volume != VOLUME_NONE;
  touch(channel, CHANNEL_OPENINGS, KERNEL_WRITES);
  bool waits = channel->is_named && reads != can_write(file) &&
               !(reads ? channel->writers : channel->readers);
  if (waits && file->flags & O_NONBLOCK && !reads)
    return -ENXIO;
  attach(file);
  channel->openings[true] += reads;
  channel->openings[false] += can_write(file);
  unsigned before = channel->openings[!reads];
  while (waits && !(file->flags & O_NONBLOCK) && channel->openings[!reads] == before) {
    touch(channel, CHANNEL_OPENINGS, KERNEL_READS);
    if (wait_until(NULL, true) < 0) {
      close_pipe(file);
      return -EINTR;
    }
  }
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
