// variants: -O0 | -m32
#include "../observe.h"
#include <poll.h>
#include <sys/inotify.h>

static int queue;

static void show_events(const char *after) {
  _Alignas(struct inotify_event) char bytes[1024];
  printf("%s, %d:\n", after, poll(&(struct pollfd){queue, POLLIN, 0}, 1, 0));
  long count = read(queue, bytes, sizeof bytes);
  for (const char *at = bytes; at < bytes + count;) {
    const struct inotify_event *event = (const void *)at;
    printf("  %d %x %d %u %s\n", event->wd, event->mask, event->cookie != 0, event->len,
           event->len ? event->name : "");
    at += sizeof *event + event->len;
  }
}
#define AFTER(...) (__VA_ARGS__, show_events(#__VA_ARGS__))

int main(void) {
  SEE(inotify_init1(1));
  queue = inotify_init1(IN_NONBLOCK);
  SEE(inotify_add_watch(queue, "missing", IN_MODIFY));
  SEE(inotify_add_watch(1, ".", IN_MODIFY));
  SEE(inotify_add_watch(queue, ".", IN_ALL_EVENTS));
  SEE(inotify_add_watch(queue, ".", IN_CREATE | IN_MASK_CREATE));
  SEE(write(queue, "x", 1));
  char byte;
  SEE(read(queue, &byte, 1));
  int file;
  AFTER(file = open("log", O_RDWR | O_CREAT, 0600));
  AFTER(write(file, "a", 1), write(file, "b", 1));
  SEE(inotify_add_watch(queue, "log", IN_ALL_EVENTS | IN_ONLYDIR));
  SEE(inotify_add_watch(queue, "log", IN_ALL_EVENTS));
  pread(file, &byte, 1, 0);
  SEE(read(queue, &byte, 1));
  AFTER(fchmod(file, 0644), ftruncate(file, 1));
  AFTER(rename("log", "a name of sixteen"));
  AFTER(link("a name of sixteen", "second"));
  AFTER(unlink("second"));
  AFTER(close(file));
  AFTER(close(creat("other", 0600)));
  AFTER(unlink("a name of sixteen"));
  AFTER(mkdir("folder", 0700));
  SEE(inotify_add_watch(queue, "folder", IN_CREATE | IN_ONESHOT));
  AFTER(symlink("x", "folder/a"), symlink("x", "folder/b"));
  SEE(inotify_add_watch(queue, "folder", IN_DELETE_SELF | IN_MOVED_FROM));
  AFTER(rename("folder/a", "other"), unlink("folder/b"), rmdir("folder"));
  AFTER(inotify_rm_watch(queue, 1));
  SEE(inotify_rm_watch(queue, 1));
  SEE(close(queue));
}
