// Directories, and finding a node by its path.
#pragma once
#include "kernel/files/files.h"
#include <limits.h>

// A string whose length may be symbolic. The byte at `bound` is NUL.
struct text {
  const char *bytes;
  size_t bound;
};
#define LITERAL(string) ((struct text){string, sizeof(string) - 1})

static inline bool ends_name(char c) { return (c == '\0') | (c == '/'); }

// Forks for each length that the name at the start of the text can have.
static inline size_t name_length(struct text text) {
  size_t length = 0;
  while (!ends_name(text.bytes[length]))
    length++;
  return length;
}

struct entry {
  struct entry *next;
  struct text name; // ends at a NUL or a slash
  struct node *node;
  unsigned serial;   // grows with each new entry
  bool is_undecided; // it is there only if its node, a symbolic stream, is a regular file
};

// directories.c

extern struct node root_directory KERNEL(root_directory);
extern struct node *working_directory KERNEL(working_directory);

// Whether the texts start with the same name. It does not fork.
bool same_name(struct text text, struct text name) KERNEL(same_name);
// Forks once for each entry that the name can be.
struct entry *directory_find(struct node *directory, struct text name) KERNEL(directory_find);
// Neither changes the node's count of links.
struct entry *directory_add(struct node *directory, struct text name, struct node *node)
    KERNEL(directory_add);
void directory_remove(struct node *directory, struct entry *entry) KERNEL(directory_remove);
// Decides whether each undecided entry is there.
void directory_settle(struct node *directory) KERNEL(directory_settle);
struct node *link_new(struct text target, unsigned volume) KERNEL(link_new);

// system_files.c and host_folders.c

void add_system_files(struct node *root) KERNEL(add_system_files);
void add_host_folders(void) KERNEL(add_host_folders);

// paths.c

enum last_name { LAST_PLAIN, LAST_DOT, LAST_DOT_DOT, LAST_ROOT };

// Where a path leads.
struct location {
  struct node *directory; // that holds the last name
  enum last_name last;
  struct text name;
  struct node *node;   // NULL if the name is missing
  struct entry *entry; // NULL too unless the name is plain
  bool has_slash;      // after the last name
  bool is_unknown;     // the name is missing from the model, but a real system may have it
  unsigned links_followed;
  char path[PATH_MAX + 1];
};

enum {
  FOLLOW = 1,         // a link that is the last name
  AS_NAMED = 2,       // the last name is not followed or checked, even with a slash after it
  MAY_BE_MISSING = 4, // the last name; it also may be with AS_NAMED, in a read-only directory
};

// Copies a path from the program into `room`, which has PATH_MAX + 1 bytes.
long read_path(const char *path, char *room, struct text *text) KERNEL(read_path);
// `at` is a directory's descriptor, or AT_FDCWD.
long locate(int at, const char *path, unsigned how, struct location *location) KERNEL(locate);
// The same for a node that must exist. The flags are AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH.
long find_node(int at, const char *path, int flags, struct node **node) KERNEL(find_node);
// Why the last name cannot be made, or 0.
long check_creation(const struct location *location, bool as_directory) KERNEL(check_creation);
// Gives the last name to a node. The event is inotify's.
void give_name(struct location *location, struct node *node, unsigned event) KERNEL(give_name);

static inline void create(struct location *location, struct node *node) {
  give_name(location, node, IN_CREATE);
}
