// Limits are found in stand-ins for /proc and /sys, laid out as each kind of system has them.
#include "base/system/cgroup.h"
#include "base/alloc.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define UNIFIED "30 24 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static const struct system {
  const char *files[8][2];
  struct cgroup_limits limits;
} systems[] = {
    {{{NULL}}, {UINT64_MAX, UINT64_MAX}},
    // A job of Slurm, whose limits are on groups above the task's.
    {{{"proc/self/mountinfo", UNIFIED},
      {"proc/self/cgroup", "0::/job/step/task\n"},
      {"cg/job/step/task/memory.max", "max\n"},
      {"cg/job/step/task/cpu.max", "max 100000\n"},
      {"cg/job/step/memory.max", "9000\n"},
      {"cg/job/memory.max", "5000\n"},
      {"cg/job/cpu.max", "250000 100000\n"},
      {"cg/other/memory.max", "1\n"}},
     {5000, 3}},
    // A container with a namespace for its groups.
    {{{"proc/self/mountinfo", UNIFIED},
      {"proc/self/cgroup", "0::/\n"},
      {"cg/memory.high", "700\n"}},
     {700, UINT64_MAX}},
    // Version 1, where each controller has a tree of its own.
    {{{"proc/self/mountinfo", "1 0 0:1 / /m rw - cgroup cgroup rw,memory\n"
                              "2 0 0:2 / /c rw - cgroup cgroup rw,cpu,cpuacct\n"},
      {"proc/self/cgroup", "5:cpuset:/x\n4:memory:/job/step\n3:cpu,cpuacct:/a/b\n0::/\n"},
      {"m/job/step/memory.limit_in_bytes", "9223372036854771712\n"},
      {"m/job/memory.limit_in_bytes", "4096\n"},
      {"c/a/b/cpu.cfs_quota_us", "-1\n"},
      {"c/a/cpu.cfs_quota_us", "50000\n"},
      {"c/a/cpu.cfs_period_us", "100000\n"}},
     {4096, 1}},
    // A container that has only its own part of the tree mounted.
    {{{"proc/self/mountinfo", "1 0 0:1 /docker/7 /m rw - cgroup cgroup rw,memory\n"},
      {"proc/self/cgroup", "4:memory:/docker/7/inner\n"},
      {"m/inner/memory.limit_in_bytes", "300\n"},
      {"m/memory.limit_in_bytes", "800\n"}},
     {300, UINT64_MAX}},
};

static void make_file(const char *root, const char *name, const char *text) {
  char *path = xformat("%s/%s", root, name);
  for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    mkdir(path, S_IRWXU);
  }
  FILE *file = fopen(path, "w");
  assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
  free(path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static void the_least_limit_above_the_process_counts(void **state) {
  (void)state;
  for (const struct system *at = systems; at != systems + COUNT_OF(systems); at++) {
    char root[] = "cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < COUNT_OF(at->files) && at->files[i][0]; i++)
      make_file(root, at->files[i][0], at->files[i][1]);
    struct cgroup_limits limits = cgroup_limits(root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    assert_int_equal(limits.memory, at->limits.memory);
    assert_int_equal(limits.cores, at->limits.cores);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_limit_above_the_process_counts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
