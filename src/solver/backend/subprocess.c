#include "solver/backend/subprocess.h"

#include "base/system/coprocess.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// The reply ends with its length, so that one which was cut short is known.
static _Noreturn void send_reply(int socket, byte_vector *reply) {
  size_t length = reply->count;
  VECTOR_RESERVE(*reply, length + sizeof length);
  memcpy(reply->at + length, &length, sizeof length);
  for (size_t sent = 0; sent < length + sizeof length;) {
    ssize_t count = write(socket, reply->at + sent, length + sizeof length - sent);
    if (count < 0 && errno != EINTR)
      break;
    sent += count > 0 ? (size_t)count : 0;
  }
  _exit(0);
}

static bool take_length(byte_vector *reply) {
  size_t length;
  if (reply->count < sizeof length)
    return false;
  reply->count -= sizeof length;
  memcpy(&length, reply->at + reply->count, sizeof length);
  return length == reply->count;
}

bool subprocess_call(void (*work)(void *context, byte_vector *reply), void *context,
                     const struct deadline *deadline, byte_vector *reply) {
  struct coprocess process;
  reply->count = 0;
  if (deadline_has_passed(deadline) || !coprocess_fork(&process))
    return false;
  if (!process.child) {
    work(context, reply);
    send_reply(process.socket, reply);
  }
  memory_add_child(deadline->memory, process.child, true);
  bool has_ended = false;
  while (!has_ended && !deadline_has_passed(deadline))
    has_ended = !coprocess_exchange(&process, &(const uint8_t *){NULL}, &(size_t){0}, reply);
  memory_remove_child(deadline->memory, process.child);
  coprocess_stop(&process);
  return has_ended && take_length(reply);
}
