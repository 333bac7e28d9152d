// Prints what a call gives, so that native replay compares the model with Linux.
#pragma once
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static inline long observe(const char *call, long result) {
  printf("%s: %ld %d\n", call, result, result == -1 ? errno : 0);
  return result;
}
#define SEE(...) observe(#__VA_ARGS__, (long)(__VA_ARGS__))

static inline void describe(const char *path) {
  struct stat status;
  if (observe(path, lstat(path, &status)) == 0)
    printf("  mode %o, %d links, %ld bytes\n", status.st_mode, (int)status.st_nlink,
           (long)status.st_size);
}

static inline void read_some(int descriptor, size_t most) {
  unsigned char bytes[64];
  long count = observe("read", read(descriptor, bytes, most));
  for (long i = 0; i < count; i++)
    printf("%02x%c", bytes[i], i + 1 < count ? ' ' : '\n');
}
