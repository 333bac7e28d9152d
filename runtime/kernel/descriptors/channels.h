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

struct channel {
  struct packet *first, *last;
  size_t held, capacity;
  unsigned readers, writers;
  bool keeps_messages; // each read takes one write
};

static inline size_t channel_unread(const struct channel *channel) {
  return channel->keeps_messages && channel->first ? channel->first->length : channel->held;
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
// The flags are those of recv and send.
long channel_read(struct channel *channel, const struct iovec *parts, int count, int flags,
                  struct receipt *receipt) KERNEL(channel_read);
long channel_write(struct channel *channel, const struct iovec *parts, int count, int flags,
                   const void *sender) KERNEL(channel_write);

// Lets a FIFO be opened.
void node_make_pipe(struct node *node) KERNEL(node_make_pipe);
