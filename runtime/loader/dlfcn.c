// <dlfcn.h>. What exists on the host, but was not linked, loses the path rather than seem missing.
#include "kernel/files/paths.h"
#include "loader/libraries.h"
#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <string.h>

// The parts of the last error's message, which is put together only if it is asked for.
static _Thread_local struct failure {
  const char *format; // NULL if there is none
  char library[PATH_MAX + 1], detail[PATH_MAX + 1], message[2 * PATH_MAX + 64];
} failure;

static void *fail(const char *format, const char *library, const char *detail) {
  failure.format = format;
  failure.library[__tine_copy_text(failure.library, library, PATH_MAX)] = '\0';
  failure.detail[__tine_copy_text(failure.detail, detail, PATH_MAX)] = '\0';
  return NULL;
}

char *dlerror(void) {
  if (!failure.format)
    return NULL;
  snprintf(failure.message, sizeof failure.message, failure.format, failure.library,
           failure.detail);
  failure.format = NULL;
  return failure.message;
}

static bool is_concrete(const char *text) { return surely(!text[__tine_skip(text, 0, SIZE_MAX)]); }

_Noreturn static void lose(const char *format, const char *name) {
  char message[256];
  snprintf(message, sizeof message, format, is_concrete(name) ? name : "a name from the input");
  __tine_unsupported(message);
}

static const char *last_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool is_named(const struct library *library, const char *name) {
  static const char *const systems[] = {"libc.so.6",       "libm.so.6",  "libdl.so.2",
                                        "libpthread.so.0", "librt.so.1", "libutil.so.1"};
  for (size_t i = 0; library->kind == LIBRARY_SYSTEM && i < sizeof systems / sizeof *systems; i++)
    if (strcmp(name, systems[i]) == 0)
      return true;
  return (library->kind == LIBRARY_LINKED || library->kind == LIBRARY_PLUGIN) &&
         (strcmp(name, library->name) == 0 || strcmp(name, last_name(library->path)) == 0);
}

static const struct library *find_in_file(const char *path, struct node *node) {
  if (type_of(node) == S_IFDIR)
    return fail("%s: cannot read file data: %s", path, strerror(EISDIR));
  LIBRARIES_EACH (library)
    if (node->type == S_IFREG && node->source && library->kind != LIBRARY_PROGRAM &&
        __tine_host_file_is(node->source, library->path))
      return library;
  char magic[SELFMAG];
  if (node->size < (IS_NARROW ? (int64_t)sizeof(Elf32_Ehdr) : (int64_t)sizeof(Elf64_Ehdr)))
    return fail("%s: file too short", path, "");
  node_load(node);
  node_copy_out(node, 0, magic, sizeof magic);
  if (memcmp(magic, ELFMAG, sizeof magic) != 0)
    return fail("%s: invalid ELF header", path, "");
  lose("dlopen of %s, which Tine could not load with the program", path);
}

// A library that was given as an input is found by its last name, wherever it is looked for. So is
// one in a host folder, if no folder is named.
static const struct library *find(const char *path) {
  bool has_slash = strchr(path, '/');
  struct node *node;
  long error = has_slash ? find_node(AT_FDCWD, path, 0, &node) : -ENOENT;
  if (!error && permits(node, R_OK))
    return find_in_file(path, node);
  LIBRARIES_EACH (library)
    if (error && is_named(library, last_name(path)) && !(library->is_shown && has_slash) &&
        (library->kind != LIBRARY_SYSTEM || !has_slash || *path == '/'))
      return library;
  if (error && (is_concrete(path) ? __tine_host_has_library(path) : !has_slash || *path == '/'))
    lose("dlopen of %s, which the host may have; give that library to Tine as an input", path);
  __tine_note_fixed("files");
  return fail("%s: cannot open shared object file: %s", path,
              strerror(error ? (int)-error : EACCES));
}

static char *keep_text(const char *text) {
  size_t size = __tine_split(strlen(text)) + 1;
  return memcpy(process_allocate(size), text, size);
}

void *dlopen(const char *path, int flags) {
  flags = (int)__tine_split((unsigned)flags);
  if (!(flags & (RTLD_LAZY | RTLD_NOW)))
    return fail(path ? "%s: invalid mode for dlopen(): %s" : "%sinvalid mode for dlopen(): %s",
                path ? path : "", strerror(EINVAL));
  const struct library *library = path && *path ? find(path) : __loader_libraries;
  if (!library || (flags & RTLD_NOLOAD && !is_loaded(library)))
    return NULL;
  struct loading *loading = loading_of(library);
  if (library->kind == LIBRARY_PLUGIN)
    __tine_unpredictable("it loads a plug-in");
  if (!loading->openings++ && path && library->kind != LIBRARY_PROGRAM)
    loading->given_name = keep_text(path);
  loading->is_global |= (flags & RTLD_GLOBAL) != 0;
  loading->stays |= (flags & RTLD_NODELETE) != 0;
  if (!is_loaded(library))
    library_load(library);
  return (void *)library;
}

static const struct library *library_of(const void *handle) {
  LIBRARIES_EACH (library)
    if (library == handle && loading_of(library)->openings)
      return library;
  LIBRARIES_EACH (library)
    if (library == handle && is_loaded(library))
      return library;
  __tine_fail(handle ? "use-after-free" : "null-dereference",
              "a handle is used that is of no loaded library");
}

int dlclose(void *handle) {
  const struct library *library = library_of(handle);
  struct loading *loading = loading_of(library);
  loading->openings -= loading->openings != 0;
  if (!loading->openings && !loading->stays && library->kind == LIBRARY_PLUGIN)
    library_unload(library);
  return 0;
}

static const char *name_of(const struct library *library) {
  if (library->kind == LIBRARY_PROGRAM)
    return __progname_full;
  return loading_of(library)->given_name ? loading_of(library)->given_name : library->path;
}

// The runtime has more than glibc has, and also less.
static const struct symbol *look_in(const struct library *library, const char *name) {
  const struct symbol *symbol = library->symbols;
  while (symbol != library->symbols_end && !(symbol->name && strcmp(name, symbol->name) == 0))
    symbol++;
  bool is_found = symbol != library->symbols_end;
  if (library->kind != LIBRARY_SYSTEM)
    return is_found ? symbol : NULL;
  const char *known = is_found ? symbol->name : name;
  bool may_exist = !is_concrete(known) || __tine_host_has_symbol(known) ||
                   !strncmp(known, "_Z", strlen("_Z")) ||
                   !strncmp(known, "__cxa_", strlen("__cxa_"));
  if (may_exist && !is_found)
    lose("dlsym of %s, which the system may have and Tine has not linked", name);
  return may_exist ? symbol : NULL;
}

// Who calls with RTLD_NEXT is taken to be the program or, if the program lacks the name and the
// system has it, the library that wraps the system's.
static const struct symbol *look_up(const struct library *first, bool is_next, const char *name,
                                    const struct library **holder) {
  const struct symbol *symbol;
  bool is_everywhere = first->kind == LIBRARY_PROGRAM, is_programs = false;
  if (!is_everywhere && (symbol = look_in(*holder = first, name)))
    return symbol;
  const struct library *system = NULL;
  LIBRARIES_EACH (library) {
    system = library;
    is_programs |= library->kind == LIBRARY_PROGRAM && look_in(library, name);
  }
  if (is_next && !is_programs && (symbol = look_in(*holder = system, name)))
    return symbol;
  LIBRARIES_EACH (library) {
    bool is_seen = library->kind == LIBRARY_PROGRAM  ? is_everywhere && !is_next
                   : library->kind == LIBRARY_PLUGIN ? false
                   : library->kind == LIBRARY_LINKED ? first->kind != LIBRARY_SYSTEM
                                                     : library != first;
    if (is_seen && (symbol = look_in(*holder = library, name)))
      return symbol;
  }
  LIBRARIES_EACH (library)
    if (is_everywhere && library->kind == LIBRARY_PLUGIN && loading_of(library)->is_global &&
        (symbol = look_in(*holder = library, name)))
      return symbol;
  return NULL;
}

void *dlsym(void *restrict handle, const char *restrict name) {
  const struct library *holder, *first = handle == RTLD_DEFAULT || handle == RTLD_NEXT
                                             ? __loader_libraries
                                             : library_of(handle);
  const struct symbol *symbol = look_up(first, handle == RTLD_NEXT, name, &holder);
  if (!symbol)
    return fail("%s: undefined symbol: %s", name_of(first), name);
  if (holder->kind == LIBRARY_LINKED && holder != first && first->kind != LIBRARY_PROGRAM)
    lose("dlsym of %s, which only a library has that the given one may or may not need", name);
  if (symbol->kind == SYMBOL_UNSUPPORTED)
    lose("dlsym of %s, which is thread-local or an ifunc", name);
  if (holder->kind == LIBRARY_PROGRAM)
    __tine_unpredictable("it looks up a symbol of its own, which needs -rdynamic");
  return symbol->address;
}

#if __SIZEOF_LONG__ == 4 // musl's header has given it another name
void *plain_dlsym(void *handle, const char *name) __asm__("dlsym");
void *plain_dlsym(void *handle, const char *name) { return dlsym(handle, name); }
#endif

void *dlvsym(void *handle, const char *name, UNUSED const char *version) {
  __tine_unpredictable("it looks up a version of a symbol");
  return dlsym(handle, name);
}

int dladdr(const void *address, Dl_info *information) {
  enum image_kind image = __tine_image_of(address);
  const struct library *holder = __loader_libraries;
  const struct symbol *symbol = NULL;
  LIBRARIES_EACH (library)
    if (!symbol && image &&
        ((symbol = library_symbol_at(library, address)) ||
         (library->kind == LIBRARY_SYSTEM && image == IMAGE_SYSTEM)))
      holder = library;
  if (!image || !is_loaded(holder))
    return 0;
  __tine_unpredictable("it asks which library holds an address");
  bool has_name = symbol && symbol->name;
  *information = (Dl_info){name_of(holder), (void *)holder, has_name ? symbol->name : NULL,
                           has_name ? symbol->address : NULL};
  return 1;
}
