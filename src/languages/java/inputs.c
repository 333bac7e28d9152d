// Turns the operands and --class-path into roots of classes.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/jvm/classes/zip.h"
#include "languages/java/java.h"

#include <fts.h>
#include <glob.h>
#include <regex.h>
#include <string.h>

static int compare_files(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

// Whether the folder holds such a file. With a list, it adds them all.
static bool find_files(const char *folder, const char *suffix, string_vector *list,
                       struct names *names) {
  FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                       compare_files);
  bool has_one = false;
  for (FTSENT *file; walk && (list || !has_one) && (file = fts_read(walk));)
    if (file->fts_info == FTS_F && file_has_suffix(file->fts_name, suffix)) {
      has_one = true;
      if (list)
        VECTOR_PUSH(*list, names_intern(names, file->fts_path));
    }
  if (walk)
    fts_close(walk);
  return has_one;
}

bool java_recognises(string_vector operands) {
  const char *first = operands.at[0];
  if (file_is_folder(first))
    return find_files(first, ".class", NULL, NULL) || find_files(first, ".java", NULL, NULL);
  return file_has_suffix(first, ".java") || file_has_suffix(first, ".class") ||
         file_has_suffix(first, ".jar");
}

static void add_once(struct java_inputs *inputs, string_vector *list, const char *path) {
  path = names_intern(&inputs->names, path);
  VECTOR_EACH (known, *list)
    if (*known == path)
      return;
  VECTOR_PUSH(*list, path);
}

// The folder that the file's package starts in. `name` has a slash or a dot for each level.
static const char *package_root(struct java_inputs *inputs, const char *file, const char *name) {
  char *root = file_absolute(file);
  for (const char *at = name; at && strrchr(root, '/'); at = *at ? strpbrk(at + 1, "./") : NULL)
    *strrchr(root, '/') = '\0';
  char *here = file_absolute("");
  size_t length = strlen(here) - file_has_suffix(here, "/");
  bool is_below = strncmp(root, here, length) == 0 && (!root[length] || root[length] == '/');
  const char *near = !is_below ? *root ? root : "/" : root[length] ? root + length + 1 : ".";
  near = names_intern(&inputs->names, near);
  free(here);
  free(root);
  return near;
}

static void suggest_main(struct java_inputs *inputs, const char *name) {
  char *dotted = xstrdup(name);
  for (char *slash = dotted; (slash = strchr(slash, '/'));)
    *slash = '.';
  name = names_adopt(&inputs->names, dotted);
  inputs->main_class = inputs->main_class ? inputs->main_class : name;
}

// The first group of the first match, or NULL. The caller frees it.
static char *first_group(const char *text, const char *pattern) {
  regex_t compiled;
  regmatch_t groups[2];
  regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE);
  bool matches = regexec(&compiled, text, COUNT_OF(groups), groups, 0) == 0;
  regfree(&compiled);
  return matches ? xformat("%.*s", groups[1].rm_eo - groups[1].rm_so, text + groups[1].rm_so)
                 : NULL;
}

static bool add_source(struct java_inputs *inputs, const char *file, struct error *error) {
  byte_vector text = {0};
  bool is_read = file_read_text(file, &text, error);
  char *package =
      is_read ? first_group((const char *)text.at, "^[ \t]*package[ \t]+([^; \t]+)") : NULL;
  char *name = xformat("%s%s%.*s", package ? package : "", package ? "." : "",
                       (int)(strlen(file_base_name(file)) - strlen(".java")), file_base_name(file));
  add_once(inputs, &inputs->sources, file);
  add_once(inputs, &inputs->source_roots, package_root(inputs, file, name));
  suggest_main(inputs, name);
  free(name);
  free(package);
  VECTOR_FREE(text);
  return is_read;
}

static bool add_class(struct java_inputs *inputs, const char *file, struct error *error) {
  struct class *class = xcalloc(1, sizeof *class);
  struct error why;
  bool is_read =
      file_read(file, &class->file, error) &&
      (class_parse(class, &inputs->names, &why) || fail(error, "%s %s", file, why.message));
  char *end = is_read ? xformat("/%s.class", class->name) : NULL, *path = file_absolute(file);
  if (is_read && !file_has_suffix(path, end))
    is_read = fail(error, "%s holds the class %s, so its path must end in %s", file, class->name,
                   end + 1);
  if (is_read) {
    add_once(inputs, &inputs->roots, package_root(inputs, file, class->name));
    suggest_main(inputs, class->name);
  }
  free(end);
  free(path);
  class_free(class);
  return is_read;
}

// A long line of a manifest goes on after a line break and a space.
static char *manifest_value(const byte_vector *manifest, const char *name) {
  byte_vector joined = {0};
  for (size_t i = 0; i < manifest->count; i++)
    if (manifest->at[i] == '\n' && manifest->at[i + 1] == ' ')
      i++;
    else if (manifest->at[i] != '\r')
      text_append(&joined, &manifest->at[i], 1);
  char *pattern = xformat("^%s: *(.*[^ ]) *$", name), *text = text_take(&joined);
  char *value = first_group(text, pattern);
  free(pattern);
  free(text);
  return value;
}

static bool add_jar(struct java_inputs *inputs, const char *file, string_vector *libraries,
                    struct error *error) {
  struct zip *jar = zip_open(file, error);
  byte_vector manifest = {0};
  bool is_read = jar && zip_read_named(jar, "META-INF/MANIFEST.MF", &manifest, error);
  char *main = manifest_value(&manifest, "Main-Class"),
       *others = manifest_value(&manifest, "Class-Path");
  add_once(inputs, &inputs->roots, file);
  if (main)
    suggest_main(inputs, main);
  for (char *rest = others, *word; (word = strsep(&rest, " "));) {
    char *library = file_beside(file, word);
    if (*word && file_exists(library))
      add_once(inputs, libraries, library);
    free(library);
  }
  free(main);
  free(others);
  VECTOR_FREE(manifest);
  zip_close(jar);
  return is_read;
}

static bool add_operand(struct java_inputs *inputs, const char *path, string_vector *libraries,
                        struct error *error) {
  if (file_is_folder(path)) {
    if (find_files(path, ".class", NULL, NULL))
      add_once(inputs, &inputs->roots, path);
    else if (!find_files(path, ".java", &inputs->sources, &inputs->names))
      return fail(error, "%s holds no class and no Java source", path);
    return true;
  }
  if (file_has_suffix(path, ".java"))
    return add_source(inputs, path, error);
  if (file_has_suffix(path, ".class"))
    return add_class(inputs, path, error);
  return file_has_suffix(path, ".jar") ? add_jar(inputs, path, libraries, error)
                                       : fail(error, "%s cannot be run with Java code", path);
}

// As on the JVM's class path, "lib/*" stands for the jars in that folder.
static void add_libraries(struct java_inputs *inputs, const char *list, string_vector *libraries) {
  char *copy = xstrdup(list);
  for (char *rest = copy, *word; (word = strsep(&rest, ":\n"));) {
    char *pattern = xformat("%s.jar", word);
    glob_t jars = {0};
    if (strcmp(file_base_name(word), "*") == 0)
      glob(pattern, 0, NULL, &jars);
    else if (*word)
      add_once(inputs, libraries, word);
    for (size_t i = 0; i < jars.gl_pathc; i++)
      add_once(inputs, libraries, jars.gl_pathv[i]);
    globfree(&jars);
    free(pattern);
  }
  free(copy);
}

static bool compile(struct java_inputs *inputs, const atomic_int *stop, struct error *error) {
  if (!(inputs->scratch = file_make_scratch_folder(error)))
    return false;
  string_vector arguments = {0};
  byte_vector path = {0};
  VECTOR_EACH (root, inputs->source_roots)
    text_append_format(&path, "%s%s", path.count ? ":" : "", *root);
  VECTOR_PUSH(arguments, "-sourcepath");
  VECTOR_PUSH(arguments, names_adopt(&inputs->names, text_take(&path)));
  VECTOR_EACH (source, inputs->sources)
    VECTOR_PUSH(arguments, strchr("-@", **source)
                               ? names_adopt(&inputs->names, xformat("./%s", *source))
                               : *source);
  bool is_compiled =
      java_compile(java_own_jdk(), arguments, inputs->roots, inputs->scratch, stop, error);
  VECTOR_FREE(arguments);
  VECTOR_PUSH(inputs->roots, NULL);
  memmove((void *)(inputs->roots.at + 1), (void *)inputs->roots.at,
          (inputs->roots.count - 1) * sizeof *inputs->roots.at);
  inputs->roots.at[0] = inputs->scratch;
  inputs->own_roots++;
  return is_compiled;
}

bool java_inputs_read(struct java_inputs *inputs, string_vector operands, string_vector class_path,
                      const atomic_int *stop, struct error *error) {
  static const char *const usual_roots[] = {"src/main/java", "src/test/java", "src", "."};
  string_vector libraries = {0};
  bool is_read = java_is_installed(error);
  for (size_t i = 0; is_read && i < operands.count; i++)
    is_read = add_operand(inputs, operands.at[i], &libraries, error);
  inputs->own_roots = inputs->roots.count;
  VECTOR_EACH (list, class_path)
    add_libraries(inputs, *list, &libraries);
  VECTOR_EACH (library, libraries)
    add_once(inputs, &inputs->roots, *library);
  VECTOR_FREE(libraries);
  VECTOR_EACH (root, inputs->roots)
    if (file_is_folder(*root))
      find_files(*root, ".class", &inputs->files, &inputs->names);
    else if (file_is_regular(*root))
      VECTOR_PUSH(inputs->files, *root);
  is_read = is_read && (!inputs->sources.count || compile(inputs, stop, error));
  for (size_t i = 0; i < inputs->own_roots; i++)
    if (inputs->roots.at[i] != inputs->scratch && file_is_folder(inputs->roots.at[i]))
      add_once(inputs, &inputs->source_roots, inputs->roots.at[i]);
  for (size_t i = 0; i < COUNT_OF(usual_roots); i++)
    add_once(inputs, &inputs->source_roots, usual_roots[i]);
  VECTOR_EACH (root, inputs->source_roots)
    *root = strcmp(*root, ".") == 0 ? "" : *root;
  return is_read;
}

string_vector java_version_operands(string_vector operands, bool is_old) {
  string_vector own = {0};
  for (size_t i = 0; i < operands.count; i++)
    if (i != is_old)
      VECTOR_PUSH(own, operands.at[i]);
  return own;
}

void java_inputs_free(struct java_inputs *inputs) {
  if (inputs->scratch)
    file_remove_tree(inputs->scratch);
  free(inputs->scratch);
  VECTOR_FREE(inputs->sources);
  VECTOR_FREE(inputs->source_roots);
  VECTOR_FREE(inputs->roots);
  VECTOR_FREE(inputs->files);
  names_free(&inputs->names);
}
