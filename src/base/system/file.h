// Files and paths. Each path that is returned is the caller's to free.
#pragma once
#include "base/error.h"
#include "base/vector.h"

#include <sys/types.h>

// Replaces `contents` with the file's bytes, followed by a NUL that is not counted. The vector is
// the caller's to free, even after a failure.
bool file_read(const char *path, byte_vector *contents, struct error *error);
// The same, less any byte-order mark.
bool file_read_text(const char *path, byte_vector *contents, struct error *error);
// One read() that appends to `bytes`, repeated if a signal interrupts it.
ssize_t file_read_some(int descriptor, byte_vector *bytes);

// Writes beside `path` and then renames, so that no reader sees half a file, even if we are killed.
bool file_write(const char *path, const void *bytes, size_t count, struct error *error);
// The same, and the bytes are on the disk before they have the name.
bool file_write_synced(const char *path, const void *bytes, size_t count, struct error *error);
// Waits until the file, or the folder's list of names, is on the disk.
bool file_sync(const char *path, struct error *error);
// Closes a descriptor that was written to. Returns `is_written`, or false if closing fails, as it
// does when NFS could not store the bytes. errno tells of the first failure.
bool file_close(int descriptor, bool is_written);
// For a path that the user named: a link, a pipe or a device there is written to, not replaced.
bool file_write_named(const char *path, const void *bytes, size_t count, struct error *error);

bool file_exists(const char *path);
bool file_is_regular(const char *path);
bool file_is_folder(const char *path);
// False too if it cannot be read, and then errno says why; else that is 0.
bool file_is_empty_folder(const char *path);
// Whether both exist and lead to one file.
bool file_is_same(const char *first, const char *second);
// Whether PATH has a program of that name.
bool file_is_on_path(const char *name);
// Makes the folder and any parents that are missing.
bool file_make_folder(const char *path, struct error *error);
// A new private folder under $TMPDIR, or NULL.
char *file_make_scratch_folder(struct error *error);
// Removes a folder with all that it holds. Links are not followed.
void file_remove_tree(const char *path);

// `path` as seen from `folder`; just `path` if that is absolute or the folder is "".
char *file_join(const char *folder, const char *path);
// `path` as seen from the folder that holds `file`.
char *file_beside(const char *file, const char *path);
// `path` as seen from the working directory. The file need not exist.
char *file_absolute(const char *path);
// An absolute path with no link in it. Of a file that does not exist, the folder is resolved.
char *file_resolve(const char *path);
// The part after the last slash.
const char *file_base_name(const char *path);
bool file_has_suffix(const char *path, const char *suffix);
