// Looking up users and groups. As in glibc, each function keeps its own result, which a call of
// another does not disturb.
#include <errno.h>
#include <stdlib.h>

#include <src/passwd/pwf.h>

enum { FIRST_SIZE = 1024 };

#define LOOK_UP(name, record_type, key_type)                                        \
  record_type *name(key_type key) {                                                 \
    static record_type record;                                                      \
    static char *text;                                                              \
    static size_t size;                                                             \
    record_type *result = NULL;                                                     \
    int code = ERANGE;                                                              \
    while (!text || (code = name##_r(key, &record, text, size, &result)) == ERANGE) \
      text = __libc_realloc(text, size = size ? 2 * size : FIRST_SIZE);             \
    errno = code;                                                                   \
    return result;                                                                  \
  }

LOOK_UP(getpwnam, struct passwd, const char *)
LOOK_UP(getpwuid, struct passwd, uid_t)
LOOK_UP(getgrnam, struct group, const char *)
LOOK_UP(getgrgid, struct group, gid_t)

static void stop_listing(FILE **list) {
  if (*list)
    fclose(*list);
  *list = NULL;
}

static FILE *users, *groups;

void endpwent(void) { stop_listing(&users); }
weak_alias(endpwent, setpwent);

void endgrent(void) { stop_listing(&groups); }
weak_alias(endgrent, setgrent);

struct passwd *getpwent(void) {
  users = users ? users : fopen("/etc/passwd", "re");
  return users ? fgetpwent(users) : NULL;
}

struct group *getgrent(void) {
  groups = groups ? groups : fopen("/etc/group", "re");
  return groups ? fgetgrent(groups) : NULL;
}
