// Lays out the sandbox's mounts. Of the host, only our own folder for gcov's counts is ever
// writable.
#include "replay/sandbox/bubblewrap.h"

#include "base/system/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INSIDE "/run/tine"
#define DEVICES "/run/dev"
#define TMPFS(permissions) "--size", "268435456", "--perms", permissions, "--tmpfs"

// The host's are hidden: a read-only mount would not stop a program from using a socket in them.
static const char *const private_folders[] = {"/tmp", "/dev", "/run", "/proc"};

#define ADD(sandbox, ...) add_words(sandbox, (const char *const[]){__VA_ARGS__, NULL})

static void add_words(struct sandbox *sandbox, const char *const *words) {
  for (; *words; words++)
    VECTOR_PUSH(sandbox->command, names_intern(&sandbox->names, *words));
}

static bool is_within_any(const char *path, const char *const *folders, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (path_is_within(path, folders[i]))
      return true;
  return false;
}

static bool is_private(const char *path) {
  return is_within_any(path, private_folders, COUNT_OF(private_folders));
}

static bool leads_to_any(const char *path, const string_vector *mounts) {
  VECTOR_EACH (mount, *mounts)
    if (path_is_within(*mount, path))
      return true;
  return false;
}

static void show_entry(struct sandbox *sandbox, const char *path) {
  char target[PATH_MAX] = "";
  if (readlink(path, target, sizeof target - 1) > 0)
    ADD(sandbox, "--symlink", target, path);
  else
    ADD(sandbox, "--ro-bind-try", path, path);
}

// Shows the host's `path`, read-only. No mount point can be made in a read-only folder, so one that
// leads to any of `mounts` is put together from its entries, if all users could see those.
static void show_host(struct sandbox *sandbox, const char *path, const string_vector *mounts) {
  if (!leads_to_any(path, mounts)) {
    show_entry(sandbox, path);
    return;
  }
  struct stat status;
  bool shown = !is_within_any(path, mounts->at, mounts->count) && stat(path, &status) == 0 &&
               status.st_mode & S_IXOTH;
  DIR *folder = shown ? opendir(path) : NULL;
  ADD(sandbox, "--perms", "0755", "--dir", path);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    char *inner = file_join(path, entry->d_name);
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && !is_private(inner))
      show_host(sandbox, inner, mounts);
    free(inner);
  }
  if (folder)
    closedir(folder);
}

// Bubblewrap's own /dev has no limit on its size, so it is used only for its terminals.
static void add_devices(struct sandbox *sandbox) {
  static const char *const devices[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                        "/dev/random", "/dev/urandom", "/dev/tty"};
  ADD(sandbox, "--dev", DEVICES, "--remount-ro", DEVICES, TMPFS("1777"), "/dev");
  for (size_t i = 0; i < COUNT_OF(devices); i++)
    ADD(sandbox, "--dev-bind", devices[i], devices[i]);
}

// Bubblewrap would make the missing parents of a mount point private.
static void add_parents(struct sandbox *sandbox, const char *path) {
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    char *parent = xformat("%.*s", (int)(slash - path), path);
    ADD(sandbox, "--perms", "0755", "--dir", parent);
    free(parent);
  }
}

static void add_mounts(struct sandbox *sandbox, const string_vector *scratch) {
  show_host(sandbox, "/", scratch);
  ADD(sandbox, "--proc", "/proc", "--tmpfs", "/run", "--ro-bind", sandbox->folder, INSIDE,
      TMPFS("1777"), (INSIDE "/" JOB_PRIVATE_FOLDER), TMPFS("1777"), "/tmp");
  add_devices(sandbox);
  VECTOR_EACH (folder, *scratch) {
    add_parents(sandbox, *folder);
    ADD(sandbox, TMPFS("0755"), *folder);
  }
  if (sandbox->counts)
    ADD(sandbox, "--bind", sandbox->counts, (INSIDE "/" SANDBOX_COUNTS));
  ADD(sandbox, "--remount-ro", "/run", "--remount-ro", "/");
}

static void add_identity(struct sandbox *sandbox) {
  // In a user namespace root would only seem to be someone else. The runner really changes user.
  if (geteuid() == 0) {
    ADD(sandbox, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_CHOWN");
    return;
  }
  char *user = xformat("%d", JOB_USER);
  ADD(sandbox, "--unshare-user", "--uid", user, "--gid", user);
  free(user);
}

// The scratch folders that need a mount of their own: those that are in no other.
static bool choose_mounts(const string_vector *folders, string_vector *mounts,
                          struct error *error) {
  for (size_t i = 0; i < folders->count; i++) {
    const char *folder = folders->at[i];
    bool covered = path_is_within(folder, "/tmp") || path_is_within(folder, "/dev");
    if (!covered && (is_private(folder) || path_is_within("/usr/lib", folder)))
      return fail(error, "a host folder cannot be shown at %s in the sandbox", folder);
    for (size_t other = 0; other < folders->count; other++)
      covered |= path_is_within(folder, folders->at[other]) &&
                 (other < i || strcmp(folder, folders->at[other]) != 0);
    if (!covered)
      VECTOR_PUSH(*mounts, folder);
  }
  return true;
}

static void add_command(struct sandbox *sandbox, const string_vector *mounts) {
  ADD(sandbox, "bwrap");
  add_mounts(sandbox, mounts);
  // As process 1 the runner is deaf to signals from the tests.
  ADD(sandbox, "--chdir", INSIDE, "--unshare-pid", "--unshare-net", "--unshare-ipc",
      "--unshare-uts", "--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL");
  add_identity(sandbox);
  ADD(sandbox, (INSIDE "/" RUNNER), "--sandboxed", "/tmp", "/dev");
  VECTOR_EACH (mount, *mounts)
    ADD(sandbox, *mount);
}

bool bubblewrap_prepare(struct sandbox *sandbox, const struct sandbox_options *options,
                        struct error *error) {
  string_vector mounts = {0};
  bool prepared = choose_mounts(&options->scratch_folders, &mounts, error);
  if (prepared)
    add_command(sandbox, &mounts);
  sandbox->inside = INSIDE;
  VECTOR_FREE(mounts);
  return prepared;
}

void bubblewrap_add_links(byte_vector *shared_files) {
  static const char *const links[][2] = {{"/dev/stdin", "/proc/self/fd/0"},
                                         {"/dev/stdout", "/proc/self/fd/1"},
                                         {"/dev/stderr", "/proc/self/fd/2"},
                                         {"/dev/ptmx", DEVICES "/pts/ptmx"}};
  for (size_t i = 0; i < COUNT_OF(links); i++) {
    struct bytes target = {(const uint8_t *)links[i][1], strlen(links[i][1])};
    job_file_encode(shared_files,
                    &(struct job_file){.path = links[i][0], .mode = S_IFLNK, .contents = target});
  }
}
