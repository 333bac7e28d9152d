// Stat objects become files as they do under klee-replay, so that a test means the same to both.
#include "replay/world.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/machine.h"
#include "kernel/unnamed_inputs.h"
#include "replay/builds/subject_traits.h"
#include "replay/sandbox/bubblewrap.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MACHINE_LIBRARY "libtine-machine.so"

enum { USUAL_PERMISSIONS = 0644, MOST_COPIED_BYTES = 128 << 20 };

// Takes over an allocated text, and returns a copy that lasts as long as the world.
static const char *keep(struct world *world, char *text) {
  const char *kept = names_intern(&world->names, text);
  free(text);
  return kept;
}

static struct bytes bytes_of_text(const char *text) {
  return (struct bytes){(const uint8_t *)text, strlen(text)};
}

// `path` as seen from the absolute `folder`, with no ".", ".." or doubled slash.
static char *resolve(const char *folder, const char *path) {
  char *joined = file_join(folder, path), *rest = joined;
  byte_vector plain = {0};
  while (rest) {
    const char *name = strsep(&rest, "/");
    if (strcmp(name, "..") == 0)
      while (plain.count && VECTOR_POP(plain) != '/') {
      }
    else if (*name && strcmp(name, ".") != 0)
      text_append_format(&plain, "/%s", name);
  }
  text_append(&plain, "/", !plain.count);
  free(joined);
  return text_take(&plain);
}

static bool copy_entry(struct world *world, const char *host, const char *guest,
                       const struct stat *status, struct error *error);

static bool copy_entries(struct world *world, const char *host, const char *guest,
                         struct error *error) {
  DIR *folder = opendir(host);
  bool copied = true;
  for (const struct dirent *entry; folder && copied && (entry = readdir(folder));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
      continue;
    char *from = file_join(host, entry->d_name), *to = file_join(guest, entry->d_name);
    struct stat status;
    copied = lstat(from, &status) != 0 || copy_entry(world, from, to, &status, error);
    free(from);
    free(to);
  }
  if (folder)
    closedir(folder);
  return copied;
}

// Special files are left out, and so is what we may not read.
static bool copy_entry(struct world *world, const char *host, const char *guest,
                       const struct stat *status, struct error *error) {
  struct job_file file = {guest, status->st_mode, status->st_atime, status->st_mtime, {0}, false};
  char target[PATH_MAX] = "";
  if (S_ISDIR(file.mode)) {
    job_file_encode(&world->files, &file);
    return copy_entries(world, host, guest, error);
  }
  if (world->files.count + (size_t)status->st_size > MOST_COPIED_BYTES)
    return fail(error, "the host folders are too large to copy for each test: %s passes %d MB",
                host, MOST_COPIED_BYTES >> 20);
  byte_vector contents = {0};
  struct error ignored;
  if (S_ISLNK(file.mode) && readlink(host, target, sizeof target - 1) > 0)
    file.contents = bytes_of_text(target);
  else if (S_ISREG(file.mode) && file_read(host, &contents, &ignored))
    file.contents = (struct bytes){contents.at, contents.count};
  if (file.contents.at)
    job_file_encode(&world->files, &file);
  VECTOR_FREE(contents);
  return true;
}

// `option` is DIR[:GUEST_PATH].
static bool add_host_folder(struct world *world, const char *directory, const char *option,
                            struct error *error) {
  const char *colon = strrchr(option, ':');
  const char *named = colon ? keep(world, xformat("%.*s", (int)(colon - option), option)) : option;
  const char *host = keep(world, file_join(directory, named));
  const char *guest =
      keep(world, colon ? resolve(JOB_WORKING_FOLDER, colon + 1) : resolve("", host));
  struct stat status;
  if (stat(host, &status) != 0)
    return fail(error, "cannot copy the run's host folder %s: %s", host, strerror(errno));
  if (path_is_within(guest, JOB_WORKING_FOLDER))
    guest = keep(world, xformat(".%s", guest + strlen(JOB_WORKING_FOLDER)));
  else if (world->isolated)
    VECTOR_PUSH(world->folders, guest);
  else
    return fail(error, "only the sandbox can put a copy of a host folder at %s", guest);
  return copy_entry(world, host, guest, &status, error);
}

bool world_open(struct world *world, const struct run_setup *setup, bool isolated,
                struct error *error) {
  *world = (struct world){.isolated = isolated, .is_32_bit = setup && setup->pointer_bytes == 4};
  VECTOR_PUSH(world->variables, "PATH=/usr/bin:/bin");
  if (!setup)
    return true;
  world->has_hash_seeds = setup_has_language(setup, SOURCE_RUST);
  VECTOR_EACH (variable, setup->environment)
    VECTOR_PUSH(world->variables, *variable);
  VECTOR_EACH (folder, setup->host_folders)
    if (!add_host_folder(world, setup->directory, *folder, error))
      return false;
  return true;
}

bool world_furnish(struct world *world, const struct sandbox *sandbox, struct error *error) {
  const char *library =
      keep(world, machine_resource(world->is_32_bit ? "runtime/libtine-machine-i386.so"
                                                    : "runtime/libtine-machine.so"));
  world->preload = keep(world, xformat("LD_PRELOAD=%s/" MACHINE_LIBRARY, sandbox->inside));
  return sandbox_import(sandbox, library, MACHINE_LIBRARY, error);
}

void world_free(struct world *world) {
  VECTOR_FREE(world->variables);
  VECTOR_FREE(world->files);
  VECTOR_FREE(world->folders);
  names_free(&world->names);
}

static void set_variable(string_vector *environment, const char *variable) {
  VECTOR_EACH (earlier, *environment)
    if (strncmp(*earlier, variable, strcspn(variable, "=") + 1) == 0) {
      *earlier = variable;
      return;
    }
  VECTOR_PUSH(*environment, variable);
}

static struct job_file as_regular(const char *path, const struct test_file *file) {
  uint32_t permissions = file->mode & ACCESSPERMS;
  return (struct job_file){.path = path,
                           .mode = S_IFREG | (permissions ? permissions : USUAL_PERMISSIONS),
                           .accessed = file->accessed,
                           .modified = file->modified,
                           .contents = file->contents};
}

static void add_link(struct job *job, const char *path, const char *target) {
  VECTOR_PUSH(job->files,
              (struct job_file){.path = path, .mode = S_IFLNK, .contents = bytes_of_text(target)});
}

static void add_file(struct world *world, const struct test_file *file, struct job *job) {
  const char *name = file->name;
  struct job_file made = as_regular(name, file);
  switch (file->mode & S_IFMT) {
  case S_IFIFO: return; // klee-replay gives its pipe no name
  case S_IFCHR: add_link(job, name, "/dev/null"); return;
  case S_IFDIR: made.mode = S_IFDIR | (file->mode & ACCESSPERMS); break;
  case S_IFLNK:
    made.path =
        keep(world, xformat("%s%s.lnk", world->isolated ? JOB_WORKING_FOLDER "/" : "", name));
    add_link(job, name, made.path);
    break;
  default: made.linked_twice = file->links > 1;
  }
  VECTOR_PUSH(job->files, made);
}

static struct job_file as_stream(const char *path, const struct test_file *file,
                                 uint32_t usual_type) {
  uint32_t type = file->mode & S_IFMT ? file->mode & S_IFMT : usual_type;
  if (!file->contents.at || type == S_IFDIR)
    return (struct job_file){0};
  if (type == S_IFIFO || type == S_IFCHR)
    return (struct job_file){.mode = type, .contents = file->contents};
  return as_regular(path, file);
}

// A preloaded library reaches any dynamically linked program, whoever built it.
static void add_machine_inputs(struct world *world, const struct invocation *invocation,
                               struct job *job) {
  if (!invocation->machine_inputs.count && !world->has_hash_seeds)
    return;
  byte_vector text = {0};
  text_append_format(&text, UNNAMED_VARIABLE "=");
  VECTOR_EACH (input, invocation->machine_inputs) {
    text_append_format(&text, " %s:", input->name);
    for (size_t i = 0; i < input->bytes.count; i++)
      text_append_format(&text, "%02x", input->bytes.at[i]);
  }
  set_variable(&job->environment, world->preload);
  set_variable(&job->environment, keep(world, text_take(&text)));
}

void world_fill_job(struct world *world, const struct invocation *invocation, struct job *job) {
  VECTOR_EACH (argument, invocation->arguments)
    VECTOR_PUSH(job->arguments, *argument);
  if (!job->arguments.count)
    VECTOR_PUSH(job->arguments, job->program);
  VECTOR_EACH (variable, world->variables)
    set_variable(&job->environment, *variable);
  VECTOR_EACH (variable, invocation->variables)
    set_variable(&job->environment, *variable);
  add_machine_inputs(world, invocation, job);
  VECTOR_EACH (file, invocation->files)
    add_file(world, file, job);
  job->input = as_stream("fd0", &invocation->input, S_IFIFO);
  job->output = as_stream("fd1", &invocation->output, S_IFREG);
}
