// The class files that a program may use: Tine's own, the JDK's, and the user's.
//
// Each gets a range of numbers, in proportion to its size, without being read. Its type, its
// methods' keys and its static words are numbered within that range. So they are the same in every
// process, whatever the order in which classes are loaded.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "base/vector.h"

enum class_origin { FROM_TINE, FROM_JDK, FROM_USER };

// The numbers below this are for the primitive types.
enum { FIRST_CLASS_NUMBER = 16 };

struct class_root {
  const char *path;
  enum class_origin origin;
  struct zip *archive; // NULL for a folder
  bool is_old;         // it is of the old one of two versions, whose names are kept apart
};

struct class_entry {
  const char *name; // as in "java/util/Map$Entry"
  uint32_t root;
  uint32_t first, count; // its range
  uint32_t checksum;
  uint64_t place[2];   // in its archive
  struct class *class; // once it is loaded
  const char *failure; // why it cannot be
};

// Zeroed but for `names`, it is empty.
struct class_path {
  struct names *names;
  VECTOR(struct class_root) roots;
  VECTOR(struct class_entry) entries; // the first of each name
  struct map by_name;
  bool is_in_old; // roots are added to the old version, and names are first looked for there
};

// Adds a jar, a module of the JDK or a folder.
bool class_path_add(struct class_path *path, const char *root, enum class_origin origin,
                    struct error *error);
void class_path_free(struct class_path *path);
// All numbers are below this.
uint32_t class_path_limit(const struct class_path *path);

// Each gives NULL if there is none. The name is interned.
struct class_entry *class_path_named(const struct class_path *path, const char *name);
struct class_entry *class_path_numbered(const struct class_path *path, uint32_t number);

bool class_path_read(const struct class_path *path, const struct class_entry *entry,
                     byte_vector *bytes, struct error *error);
// A file that is no class, in the first of the user's roots that has it. False if none has.
bool class_path_read_resource(const struct class_path *path, const char *name, byte_vector *bytes);
// For messages, as in "Main.class in app.jar". The caller frees it.
char *class_path_describe(const struct class_path *path, const struct class_entry *entry);
