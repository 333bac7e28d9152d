// Varies what the model cannot know of a native file: its inode and device numbers, its blocks and
// its times, and the sizes of the system's files. If two runs with different variations differ, the
// test depends on these. The program must be linked with REPLAY_WRAP_STATUS.
#include "replay.h"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_stat64(const char *path, struct stat64 *status);

// Each part of a date changes.
enum {
  TIME_STEP = 400 * 86400 + 3 * 3600 + 7 * 60 + 11,
  NUMBERS = 1 << 20,
  NANOSECONDS = 1000000000
};

// Different numbers stay different, and the second variation reverses their order.
static unsigned long long vary(unsigned long long number) {
  static bool has_said;
  if (!has_said)
    tine_replay_say(REPLAY_VARIED, "the status of a file");
  has_said = true;
  return tine_replay_settings()->status_variation == 1 ? number + 1 : number ^ (NUMBERS - 1);
}

// A test sets the times of its files to 0. Others go in the order of their inodes, or against it.
static long vary_seconds(long long seconds, unsigned long long inode) {
  long start = 1000000000L + tine_replay_settings()->status_variation * (long)TIME_STEP;
  return seconds ? start + (long)(vary(inode) % NUMBERS) : 0;
}

static bool is_system_file(unsigned long long device) {
  struct stat64 scratch;
  return __real_stat64("/tmp", &scratch) == 0 && scratch.st_dev != device;
}

#define VARY_TIME(time, inode)                                             \
  ((time).tv_nsec = (time).tv_sec ? (long)(vary(inode) % NANOSECONDS) : 0, \
   (time).tv_sec = vary_seconds((time).tv_sec, inode))

#define VARY_STATUS(status, field, device, accessed, modified, changed)            \
  do {                                                                             \
    bool is_foreign = is_system_file(device) && !S_ISFIFO((status)->field##mode);  \
    int variation = tine_replay_settings()->status_variation;                      \
    if (is_foreign && (S_ISDIR((status)->field##mode) || (status)->field##size)) { \
      (status)->field##size += variation;                                          \
      (status)->field##nlink += variation;                                         \
    }                                                                              \
    (status)->field##blocks += 8 * variation;                                      \
    VARY_TIME((status)->accessed, (status)->field##ino);                           \
    VARY_TIME((status)->modified, (status)->field##ino);                           \
    VARY_TIME((status)->changed, (status)->field##ino);                            \
    (status)->field##ino = vary((status)->field##ino);                             \
  } while (0)

#define WRAP_STAT(name, parameters, ...)                                 \
  int __real_##name parameters;                                          \
  int __wrap_##name parameters;                                          \
  int __wrap_##name parameters {                                         \
    if (__real_##name(__VA_ARGS__) != 0)                                 \
      return -1;                                                         \
    VARY_STATUS(status, st_, status->st_dev, st_atim, st_mtim, st_ctim); \
    status->st_dev = vary(status->st_dev);                               \
    return 0;                                                            \
  }

#define WRAP_ALL(bits)                                                                           \
  WRAP_STAT(stat##bits, (const char *path, struct stat##bits *status), path, status)             \
  WRAP_STAT(lstat##bits, (const char *path, struct stat##bits *status), path, status)            \
  WRAP_STAT(fstat##bits, (int descriptor, struct stat##bits *status), descriptor, status)        \
  WRAP_STAT(fstatat##bits, (int at, const char *path, struct stat##bits *status, int flags), at, \
            path, status, flags)                                                                 \
  struct dirent##bits *__real_readdir##bits(DIR *directory);                                     \
  struct dirent##bits *__wrap_readdir##bits(DIR *directory);                                     \
  struct dirent##bits *__wrap_readdir##bits(DIR *directory) {                                    \
    struct dirent##bits *entry = __real_readdir##bits(directory);                                \
    if (entry)                                                                                   \
      entry->d_ino = vary(entry->d_ino);                                                         \
    return entry;                                                                                \
  }

// NOLINTBEGIN(readability-redundant-declaration)
WRAP_ALL()
WRAP_ALL(64)
// NOLINTEND(readability-redundant-declaration)

int __real_statx(int at, const char *path, int flags, unsigned mask, struct statx *status);
int __wrap_statx(int at, const char *path, int flags, unsigned mask, struct statx *status);
int __wrap_statx(int at, const char *path, int flags, unsigned mask, struct statx *status) {
  if (__real_statx(at, path, flags, mask, status) != 0)
    return -1;
  dev_t device = makedev(status->stx_dev_major, status->stx_dev_minor);
  VARY_TIME(status->stx_btime, status->stx_ino);
  VARY_STATUS(status, stx_, device, stx_atime, stx_mtime, stx_ctime);
  status->stx_dev_major = major(vary(device));
  status->stx_dev_minor = minor(vary(device));
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier)
