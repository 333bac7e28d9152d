// The libraries' own memory, and libc's: whether a call has changed it, and what it holds.
#include "session/native_host/host.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_WATCHED_BYTES = 4 << 20, MAX_MAPS_BYTES = 256 << 10 };

static size_t size_of(const struct stretch *stretch) { return stretch->end - stretch->start; }

// A line is like "7f00-7f10 rw-p 0 0:0 0 NAME". The dynamic linker counts every look-up.
static void add_stretch(struct stretches *stretches, char *line) {
  struct stretch stretch = {.start = strtoull(line, &line, 16)};
  stretch.end = strtoull(line + 1, &line, 16);
  stretch.is_writable = line[2] == 'w';
  stretch.is_watched = stretch.is_writable && line[4] == 'p' && !strstr(line, "[stack]") &&
                       !strstr(line, "/ld-linux");
  if (line[1] == 'r' && !strstr(line, "[v"))
    stretches->at[stretches->count++] = stretch;
}

// Lists the mappings that can be read.
static bool list(struct stretches *stretches) {
  char text[MAX_MAPS_BYTES];
  size_t size = 0;
  long file = system_call(SYS_open, (long)"/proc/self/maps", O_RDONLY, 0, 0, 0, 0), count;
  while ((count = system_call(SYS_read, file, (long)(text + size), (long)(sizeof text - 1 - size),
                              0, 0, 0)) > 0)
    size += (size_t)count;
  system_call(SYS_close, file, 0, 0, 0, 0, 0);
  text[size] = 0;
  stretches->count = 0;
  char *rest = text;
  for (char *line; (line = strsep(&rest, "\n")) && rest && stretches->count < MAX_STRETCHES;)
    add_stretch(stretches, line);
  return !count && !rest && size < sizeof text - 1;
}

bool own_memory_survey(void) {
  bool listed = list(&host->loaded);
  size_t size = 0;
  for (size_t i = 0; i < host->loaded.count; i++)
    size += host->loaded.at[i].is_watched ? size_of(&host->loaded.at[i]) : 0;
  if (!listed || !size || size > MAX_WATCHED_BYTES)
    return false;
  host->baseline = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (host->baseline == MAP_FAILED)
    return false;
  own_memory_changed(); // so that each worker has little to copy
  return true;
}

bool own_memory_changed(void) {
  bool changed = host->is_unwatched;
  uint8_t *copy = host->baseline;
  for (size_t i = 0; i < host->loaded.count && !host->is_unwatched; i++) {
    const struct stretch *stretch = &host->loaded.at[i];
    for (uint64_t at = stretch->start; stretch->is_watched && at < stretch->end;
         at += NATIVE_PAGE_BYTES, copy += NATIVE_PAGE_BYTES)
      if (memcmp(copy, (void *)at, NATIVE_PAGE_BYTES) != 0) {
        memcpy(copy, (void *)at, NATIVE_PAGE_BYTES);
        changed = true;
      }
  }
  return changed;
}

// A variable may lie partly in a file's mapping, and partly in the zeros after it.
static struct stretch joined_around(const struct stretches *stretches, uint64_t address) {
  struct stretch joined = {0};
  for (size_t i = 0; i < stretches->count; i++) {
    const struct stretch *next = &stretches->at[i];
    if (next->start == joined.end && next->is_writable && joined.is_writable)
      joined.end = next->end;
    else if (next->start <= address)
      joined = *next;
    else
      break;
  }
  return address < joined.end ? joined : (struct stretch){0};
}

void own_memory_find(void) {
  uint64_t address = host->message.address;
  struct stretch found = joined_around(&host->loaded, address);
  bool is_constant = found.end && !found.is_writable;
  struct stretches now;
  if (host->is_unwatched && !is_constant) {
    if (!list(&now))
      channel_give_up("has too many mappings");
    found = joined_around(&now, address);
  }
  native_message_start(&host->message, NATIVE_ANSWER, found.start, size_of(&found));
  host->message.number = is_constant;
}

void own_memory_read(void) {
  struct native_message *message = &host->message;
  native_message_start(message, NATIVE_ANSWER, message->address, 0);
  memmove(message->bytes, (void *)message->address, NATIVE_PAGE_BYTES);
  for (message->count = NATIVE_PAGE_BYTES; message->count && !message->bytes[message->count - 1];)
    message->count--;
}
