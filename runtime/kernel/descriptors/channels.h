// Queues of bytes, which are what pipes and sockets are made of.
#pragma once
#include "kernel/files/files.h"
#include <sys/socket.h>

struct packet {
  struct packet *next;
  size_t length, taken;
  const void *sender;
  char bytes[];
};

// The pieces of a channel that system calls touch. The last is followed by one for each packet, so
// that a read depends only on the writes whose bytes it gets or could have got.
enum {
  CHANNEL_HEAD,
  CHANNEL_TAIL,
  CHANNEL_READERS,
  CHANNEL_WRITERS,
  CHANNEL_OPENINGS,
  CHANNEL_PACKETS,
};

struct channel {
  struct packet *first, *last;
  size_t held, capacity;
  size_t sent, received; // packets
  size_t drains;         // times that it was read when a write had found it full
  uint64_t bytes_sent;
  unsigned readers, writers;
  unsigned openings[2]; // so far, to write and to read
  bool keeps_messages;  // each read takes one write
  bool is_named;        // so another program could use it
  bool is_drained;      // see channel_drain
  bool is_polled, was_full;
};

static inline bool has_readers(const struct channel *channel) {
  touch(channel, CHANNEL_READERS, KERNEL_READS);
  return channel->readers;
}

static inline void channel_set_readers(struct channel *channel, unsigned count) {
  touch(channel, CHANNEL_READERS, KERNEL_WRITES);
  channel->readers = count;
}

static inline void channel_set_writers(struct channel *channel, unsigned count) {
  touch(channel, CHANNEL_WRITERS, KERNEL_WRITES);
  channel->writers = count;
}

static inline int waiting_flags(const struct file *file) {
  return file->flags & O_NONBLOCK ? MSG_DONTWAIT : 0;
}

// What a read learns of a message, besides its bytes.
struct receipt {
  const void *sender;
  bool is_cut;
};

struct channel *channel_new(size_t capacity, bool keeps_messages) KERNEL(channel_new);
// Adds a packet for the caller to fill in.
struct packet *channel_append(struct channel *channel, size_t length) KERNEL(channel_append);
// How many bytes the next read could get.
size_t channel_unread(const struct channel *channel) KERNEL(channel_unread);
// POLLIN if it has a packet, and POLLHUP if it has no writer.
int channel_events(struct channel *channel) KERNEL(channel_events);
// As a file's count_edges, for the channels that it reads and writes. Either may be NULL.
size_t channels_count_edges(const struct channel *read, const struct channel *written, int events)
    KERNEL(channels_count_edges);
size_t channel_room(const struct channel *channel) KERNEL(channel_room);
// Gives it a reader that never ends, and drops all that is written.
void channel_drain(struct channel *channel) KERNEL(channel_drain);
// The flags are those of recv and send.
long channel_read(struct channel *channel, const struct iovec *parts, int count, int flags,
                  struct receipt *receipt) KERNEL(channel_read);
long channel_write(struct channel *channel, const struct iovec *parts, int count, int flags,
                   const void *sender) KERNEL(channel_write);

// Lets a FIFO be opened.
void node_make_pipe(struct node *node) KERNEL(node_make_pipe);
