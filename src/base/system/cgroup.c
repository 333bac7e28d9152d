#include "base/system/cgroup.h"

#include "base/system/file.h"
#include "base/text.h"

#include <string.h>

// The caller frees the text, which is empty if the file cannot be read.
static char *read_text(const char *folder, const char *name) {
  char *path = xformat("%s/%s", folder, name);
  byte_vector contents = {0};
  struct error ignored;
  char *text = xstrdup(file_read(path, &contents, &ignored) ? (const char *)contents.at : "");
  VECTOR_FREE(contents);
  free(path);
  return text;
}

// The first number of the file or the last. "max" and "-1" are none.
static uint64_t read_number(const char *folder, const char *name, bool is_last) {
  char *text = read_text(folder, name);
  const char *space = is_last ? strrchr(text, ' ') : NULL, *at = space ? space + 1 : text;
  uint64_t number;
  bool has_number = text_read_number(&at, &number);
  free(text);
  return has_number ? number : UINT64_MAX;
}

static uint64_t read_cores(const char *folder, const char *quota_name, const char *period_name) {
  uint64_t quota = read_number(folder, quota_name, false);
  if (quota == UINT64_MAX)
    return UINT64_MAX;
  uint64_t period = read_number(folder, period_name, true);
  return period && period != UINT64_MAX ? (quota + period - 1) / period : UINT64_MAX;
}

static void read_group(const char *folder, struct cgroup_limits *limits) {
  static const char *const names[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    limits->memory = min_u64(limits->memory, read_number(folder, names[i], false));
  limits->cores = min_u64(limits->cores, read_cores(folder, "cpu.max", "cpu.max"));
  limits->cores =
      min_u64(limits->cores, read_cores(folder, "cpu.cfs_quota_us", "cpu.cfs_period_us"));
}

static bool list_has(const char *list, const char *word) {
  char *padded = xformat(",%s,", list), *wanted = xformat(",%s,", word);
  bool has = strstr(padded, wanted);
  free(padded);
  free(wanted);
  return has;
}

// From lines like "4:memory:/slurm/job_7". Version 2 has the line whose controller is "".
static char *own_group(const char *root, const char *controller) {
  char *text = read_text(root, "proc/self/cgroup"), *rest = text, *group = NULL;
  for (char *line; !group && (line = strsep(&rest, "\n"));) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (line && list_has(controllers, controller))
      group = xstrdup(line);
  }
  free(text);
  return group;
}

// The mount shows the groups from `top` down. In a container that is often the process's own.
static void read_mount(const char *root, const char *top, const char *point, const char *controller,
                       struct cgroup_limits *limits) {
  char *group = own_group(root, controller);
  if (!group)
    return;
  size_t skipped = strcmp(top, "/") == 0 ? 0 : strlen(top);
  bool is_below = strncmp(group, top, skipped) == 0 && (!group[skipped] || group[skipped] == '/');
  char *folder = xformat("%s%s%s", root, point, is_below ? group + skipped : "");
  char *below_point = folder + strlen(root) + strlen(point);
  read_group(folder, limits);
  for (char *slash; (slash = strrchr(below_point, '/'));) {
    *slash = 0;
    read_group(folder, limits);
  }
  free(folder);
  free(group);
}

struct cgroup_limits cgroup_limits(const char *root) {
  struct cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
  char *text = read_text(root, "proc/self/mountinfo"), *rest = text;
  // A line is like "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory".
  for (char *line; (line = strsep(&rest, "\n"));) {
    const char *type = strstr(line, " - cgroup");
    if (!type)
      continue;
    const char *options = strrchr(type, ' ') + 1, *fields[5];
    bool is_unified = strncmp(type, " - cgroup2 ", strlen(" - cgroup2 ")) == 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
      fields[i] = strsep(&line, " ");
    const char *controller = is_unified                    ? ""
                             : list_has(options, "memory") ? "memory"
                             : list_has(options, "cpu")    ? "cpu"
                                                           : NULL;
    if (controller && fields[4])
      read_mount(root, fields[3], fields[4], controller, &limits);
  }
  free(text);
  return limits;
}
