// Names that glibc's inline functions and macros call.
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <wchar.h>

void *rawmemchr(const void *bytes, int wanted);

size_t __mbrlen(const char *bytes, size_t size, mbstate_t *state) {
  return mbrlen(bytes, size, state);
}

void *__mempcpy(void *to, const void *from, size_t length) { return mempcpy(to, from, length); }
void *__rawmemchr(const void *bytes, int wanted) { return rawmemchr(bytes, wanted); }

int __memcmpeq(const void *left, const void *right, size_t length) {
  return (memcmp)(left, right, length);
}

struct cmsghdr *__cmsg_nxthdr(struct msghdr *message, struct cmsghdr *last) {
  size_t used = (size_t)((char *)last - (char *)message->msg_control) + CMSG_ALIGN(last->cmsg_len);
  bool has_next = last->cmsg_len >= sizeof *last && used + sizeof *last <= message->msg_controllen;
  return has_next ? (struct cmsghdr *)((char *)message->msg_control + used) : NULL;
}
