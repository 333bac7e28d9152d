// The limits that control groups, version 1 or 2, put on this process. A container has such a
// group, and so has a job of Slurm or systemd, whose limit is often on a group above its own.
#pragma once
#include <stdint.h>

// Each is UINT64_MAX if there is no limit.
struct cgroup_limits {
  uint64_t memory; // bytes
  uint64_t cores;  // rounded up
};

// `root` is put before /proc and the mount points. It is "" except in tests.
struct cgroup_limits cgroup_limits(const char *root);
