// The socket to Tine. Messages alternate, so at most one is ever on its way.
#include "session/native_host/host.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static size_t transfer(long direction, size_t done, size_t size) {
  long count = system_call(direction, host->socket, (long)&host->message + (long)done,
                           (long)(size - done), 0, 0, 0);
  if (count <= 0 && count != -EINTR)
    _exit(0);
  return count < 0 ? 0 : (size_t)count;
}

void channel_send(void) {
  for (size_t done = 0, size = native_message_size(&host->message); done < size;)
    done += transfer(SYS_write, done, size);
}

void channel_receive(void) {
  host->shared->turn = (host->shared->turn | 1) + 1;
  for (size_t done = 0; done < NATIVE_HEADER_BYTES || done < native_message_size(&host->message);)
    done += transfer(SYS_read, done, sizeof host->message);
  host->shared->turn++;
  if (host->message.kind == NATIVE_RESET && host->is_worker) {
    host->shared->was_reset = true;
    _exit(0);
  }
}

const struct native_message *channel_ask(enum native_kind kind, uint64_t address, uint64_t size) {
  native_message_start(&host->message, kind, address, size);
  channel_send();
  channel_receive();
  return &host->message;
}

void channel_send_failure(const char *format, ...) {
  char *text = (char *)host->message.bytes;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof host->message.bytes, format, arguments);
  va_end(arguments);
  native_message_start(&host->message, NATIVE_FAILED, 0, 0);
  host->message.count = (uint32_t)strlen(text);
  channel_send();
}

void channel_give_up(const char *why) {
  channel_send_failure("%s", why);
  for (;;)
    channel_receive();
}
