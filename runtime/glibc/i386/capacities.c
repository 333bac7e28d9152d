// The sizes of file systems and the limits of the process, in 32 bits.
#include "glibc/i386/narrow.h"
#include <limits.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

struct narrow_statfs {
  unsigned long type, block_size, blocks, free_blocks, available_blocks, files, free_files;
  fsid_t identity;
  unsigned long longest_name, fragment_size, flags, spare[4];
};

struct narrow_statvfs {
  unsigned long block_size, fragment_size, blocks, free_blocks, available_blocks, files, free_files,
      available_files, identity, unused, flags, longest_name, spare[6];
};

struct narrow_limit {
  unsigned long current, maximum;
};

static int give_statfs(int result, const struct statfs *wide, struct narrow_statfs *to) {
  if (result == 0)
    *to = (struct narrow_statfs){wide->f_type,    wide->f_bsize,  wide->f_blocks, wide->f_bfree,
                                 wide->f_bavail,  wide->f_files,  wide->f_ffree,  wide->f_fsid,
                                 wide->f_namelen, wide->f_frsize, wide->f_flags,  {0}};
  return result;
}

static int give_statvfs(int result, const struct statvfs *wide, struct narrow_statvfs *to) {
  if (result == 0)
    *to = (struct narrow_statvfs){wide->f_bsize,
                                  wide->f_frsize,
                                  wide->f_blocks,
                                  wide->f_bfree,
                                  wide->f_bavail,
                                  wide->f_files,
                                  wide->f_ffree,
                                  wide->f_favail,
                                  wide->f_fsid,
                                  0,
                                  wide->f_flag,
                                  wide->f_namemax,
                                  {0}};
  return result;
}

NARROW(int, statfs, const char *path, struct narrow_statfs *result) {
  struct statfs wide;
  return give_statfs(statfs(path, &wide), &wide, result);
}

NARROW(int, fstatfs, int descriptor, struct narrow_statfs *result) {
  struct statfs wide;
  return give_statfs(fstatfs(descriptor, &wide), &wide, result);
}

NARROW(int, statvfs, const char *path, struct narrow_statvfs *result) {
  struct statvfs wide;
  return give_statvfs(statvfs(path, &wide), &wide, result);
}

NARROW(int, fstatvfs, int descriptor, struct narrow_statvfs *result) {
  struct statvfs wide;
  return give_statvfs(fstatvfs(descriptor, &wide), &wide, result);
}

static rlim_t widen(unsigned long limit) { return limit == ULONG_MAX ? RLIM_INFINITY : limit; }

static unsigned long saturate(rlim_t limit) { return limit < ULONG_MAX ? limit : ULONG_MAX; }

NARROW(int, prlimit, pid_t process, int resource, const struct narrow_limit *wanted,
       struct narrow_limit *old) {
  struct rlimit wide_wanted, wide_old;
  if (wanted)
    wide_wanted = (struct rlimit){widen(wanted->current), widen(wanted->maximum)};
  int result = prlimit(process, resource, wanted ? &wide_wanted : 0, &wide_old);
  if (result == 0 && old)
    *old = (struct narrow_limit){saturate(wide_old.rlim_cur), saturate(wide_old.rlim_max)};
  return result;
}

NARROW(int, getrlimit, int resource, struct narrow_limit *limit) {
  return narrow_prlimit(0, resource, 0, limit);
}

NARROW(int, setrlimit, int resource, const struct narrow_limit *limit) {
  return narrow_prlimit(0, resource, limit, 0);
}
