// Workers as forked processes, each on a socket pair. A message is its length and its bytes.
#include "explore/workers/worker_pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_READ = 1 << 16, MILLISECONDS = 1000 };

struct link {
  int socket; // -1 if it is closed
  pid_t process;
  byte_vector received, unsent;
};

struct local_worker_pool {
  struct worker_pool worker_pool;
  struct link *links;
  struct pollfd *polls;
  size_t turn;
};

static void consume(byte_vector *bytes, size_t count) {
  bytes->count -= count;
  memmove(bytes->at, bytes->at + count, bytes->count);
}

// Only a worker waits, since its coordinator always reads.
static void flush(struct link *link) {
  for (size_t done = 0; link->socket >= 0 && link->unsent.count;) {
    ssize_t sent = send(link->socket, link->unsent.at + done, link->unsent.count - done,
                        MSG_NOSIGNAL | (link->process ? MSG_DONTWAIT : 0));
    done += sent > 0 ? (size_t)sent : 0;
    if (done == link->unsent.count || (sent < 0 && errno != EINTR)) {
      consume(&link->unsent, sent < 0 && errno != EAGAIN ? link->unsent.count : done);
      return;
    }
  }
}

static void local_send(struct worker_pool *worker_pool, size_t peer, const byte_vector *message) {
  struct link *link = &((struct local_worker_pool *)worker_pool)->links[peer];
  wire_put_bytes(&link->unsent, message->at, message->count);
  flush(link);
}

static bool take_message(struct link *link, byte_vector *message) {
  struct wire rest = wire_of(&link->received), bytes = wire_get_bytes(&rest);
  if (rest.failed)
    return false;
  message->count = 0;
  wire_put_raw(message, bytes.at, wire_left(&bytes));
  consume(&link->received, (size_t)(rest.at - link->received.at));
  return true;
}

static void close_link(struct link *link) {
  if (link->socket >= 0)
    close(link->socket);
  if (link->process) {
    kill(link->process, SIGKILL);
    waitpid(link->process, NULL, 0);
  }
  VECTOR_FREE(link->received);
  VECTOR_FREE(link->unsent);
  *link = (struct link){.socket = -1};
}

// False at the end of the stream.
static bool read_some(struct link *link) {
  byte_vector *bytes = &link->received;
  if (link->socket < 0)
    return false;
  VECTOR_RESERVE(*bytes, bytes->count + LEAST_READ);
  ssize_t count =
      recv(link->socket, bytes->at + bytes->count, bytes->room - bytes->count, MSG_DONTWAIT);
  bytes->count += count > 0 ? (size_t)count : 0;
  return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

static enum news local_receive(struct worker_pool *worker_pool, double seconds, size_t *peer,
                               byte_vector *message) {
  struct local_worker_pool *local = (struct local_worker_pool *)worker_pool;
  for (;;) {
    for (size_t i = 0; i < worker_pool->count; i++) {
      struct link *link = &local->links[ *peer = ++local->turn % worker_pool->count];
      if (take_message(link, message))
        return NEWS_MESSAGE;
      local->polls[*peer] =
          (struct pollfd){link->socket, (short)(POLLIN | (link->unsent.count ? POLLOUT : 0)), 0};
    }
    if (poll(local->polls, worker_pool->count, (int)(seconds * MILLISECONDS)) <= 0)
      return NEWS_NONE;
    for (*peer = 0; *peer < worker_pool->count; ++*peer) {
      struct link *link = &local->links[*peer];
      flush(link);
      if (local->polls[*peer].revents & ~POLLOUT && !read_some(link)) {
        close_link(link);
        return NEWS_DEATH;
      }
    }
  }
}

static void local_interrupt(struct worker_pool *worker_pool, size_t peer) {
  pid_t process = ((struct local_worker_pool *)worker_pool)->links[peer].process;
  if (process)
    kill(process, SIGTERM);
}

static void local_finish(struct worker_pool *worker_pool) {
  struct local_worker_pool *local = (struct local_worker_pool *)worker_pool;
  for (size_t i = 0; i < worker_pool->count; i++)
    close_link(&local->links[i]);
  free(local->links);
  free(local->polls);
  free(local);
}

// It shares its parent's open database, so it must end without touching or closing that.
static _Noreturn void serve(struct local_worker_pool *local, int socket, pid_t parent,
                            struct run *run) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (size_t i = 0; i < local->worker_pool.count; i++)
    close(local->links[i].socket);
  local->worker_pool.count = 1;
  local->links[0] = (struct link){.socket = socket};
  if (getppid() == parent)
    worker_serve(run, &local->worker_pool);
  _Exit(0);
}

static bool local_start(struct worker_pool *worker_pool, size_t peer, struct run *run,
                        struct error *error) {
  struct local_worker_pool *local = (struct local_worker_pool *)worker_pool;
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return fail(error, "cannot start a worker: %s", strerror(errno));
  local->links[peer].socket = sockets[0];
  fflush(NULL);
  pid_t parent = getpid(), child = fork();
  if (!child)
    serve(local, sockets[1], parent, run);
  if (child < 0)
    fail(error, "cannot start a worker: %s", strerror(errno));
  close(sockets[1]);
  local->links[peer].process = child > 0 ? child : 0;
  return child > 0;
}

struct worker_pool *local_workers_new(size_t count) {
  struct local_worker_pool *local = xmalloc(sizeof *local);
  *local = (struct local_worker_pool){.worker_pool = {count, local_start, local_send, local_receive,
                                                      local_interrupt, local_finish, true},
                                      .links = xcalloc(count, sizeof(struct link)),
                                      .polls = xcalloc(count, sizeof(struct pollfd))};
  for (size_t i = 0; i < count; i++)
    local->links[i].socket = -1;
  return &local->worker_pool;
}
