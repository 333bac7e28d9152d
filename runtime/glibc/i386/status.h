// glibc's struct stat with a 32-bit off_t.
#pragma once
#include <sys/stat.h>

struct narrow_status {
  dev_t device;
  unsigned padding, inode, mode, links, user, group;
  dev_t special_device;
  unsigned more_padding;
  long size, block_size, blocks;
  struct {
    long seconds, nanoseconds;
  } accessed, modified, changed;
  unsigned reserved[2];
};

static inline struct narrow_status narrow_status(const struct stat *wide) {
  return (struct narrow_status){
      .device = wide->st_dev,
      .inode = (unsigned)wide->st_ino,
      .mode = wide->st_mode,
      .links = wide->st_nlink,
      .user = wide->st_uid,
      .group = wide->st_gid,
      .special_device = wide->st_rdev,
      .size = (long)wide->st_size,
      .block_size = wide->st_blksize,
      .blocks = (long)wide->st_blocks,
      .accessed = {(long)wide->st_atim.tv_sec, wide->st_atim.tv_nsec},
      .modified = {(long)wide->st_mtim.tv_sec, wide->st_mtim.tv_nsec},
      .changed = {(long)wide->st_ctim.tv_sec, wide->st_ctim.tv_nsec},
  };
}
