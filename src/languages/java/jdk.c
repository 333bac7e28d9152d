// The JDK that Tine was built with: its compiler, its JVM and its java.base.
#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "command/machine.h"
#include "languages/java/java.h"

#include <string.h>

#define JAVA_BASE TINE_JDK "/jmods/java.base.jmod"
#define MODELS "runtime/java-base.jar"

bool java_is_installed(struct error *error) {
  char *models = machine_resource(MODELS);
  bool is_built = file_exists(models);
  free(models);
  if (!is_built)
    return fail(error, "this Tine was built without Java; add it with 'make setup all'");
  return file_exists(JAVA_BASE) ||
         fail(error, "Java needs " JAVA_BASE "; add it with 'apt install openjdk-17-jdk-headless'");
}

const char *java_own_jdk(void) { return TINE_JDK; }

// As its file "release" gives it; 0 if that is no JDK.
static long version_of(const char *jdk) {
  static const char key[] = "JAVA_VERSION=\"";
  char *path = file_join(jdk, "release");
  byte_vector text = {0};
  struct error ignored;
  const char *line =
      file_read_text(path, &text, &ignored) ? strstr((const char *)text.at, key) : NULL;
  long version = line ? strtol(line + strlen(key), NULL, 10) : 0;
  VECTOR_FREE(text);
  free(path);
  return version;
}

const char *java_newest_jdk(void) {
  const char *home = getenv("JAVA_HOME");
  return home && *home == '/' && version_of(home) > version_of(TINE_JDK) ? home : TINE_JDK;
}

// No annotation processor is run, since one would be the user's code outside the sandbox.
bool java_compile(const char *jdk, string_vector arguments, string_vector class_path,
                  const char *out, const atomic_int *stop, struct error *error) {
  char *api = machine_resource(JAVA_API), *javac = file_join(jdk, "bin/javac");
  byte_vector path = {0};
  text_append_format(&path, "%s", api);
  VECTOR_EACH (root, class_path)
    text_append_format(&path, ":%s", *root);
  const char *const first[] = {javac,
                               "-J-XX:TieredStopAtLevel=1",
                               "-J-XX:+UseSerialGC",
                               "-J-Dfile.encoding=UTF-8",
                               "-J-Dsun.jnu.encoding=UTF-8",
                               "-g",
                               "-proc:none",
                               "-nowarn",
                               "-Xlint:none",
                               "-encoding",
                               "UTF-8",
                               "-d",
                               out,
                               "-cp",
                               (const char *)path.at};
  string_vector words = {0};
  for (size_t i = 0; i < COUNT_OF(first); i++)
    VECTOR_PUSH(words, first[i]);
  VECTOR_EACH (word, arguments)
    VECTOR_PUSH(words, *word);
  VECTOR_PUSH(words, NULL);
  struct process_result result;
  bool has_run =
      process_run(&(struct process_options){.arguments = words.at,
                                            .environment = (const char *[]){"LC_ALL=C.UTF-8", NULL},
                                            .capture_output = true,
                                            .stop = stop},
                  &result, error);
  bool is_compiled = has_run && !result.exit_status;
  if (has_run && !is_compiled)
    fail(error, "the Java source does not compile");
  if (has_run)
    process_result_free(&result);
  VECTOR_FREE(words);
  VECTOR_FREE(path);
  free(javac);
  free(api);
  return is_compiled;
}

struct classes *java_open_classes(struct error *error) {
  struct classes *classes = classes_new();
  char *models = machine_resource(MODELS), *api = machine_resource(JAVA_API);
  bool is_open = class_path_add(&classes->path, models, FROM_TINE, error) &&
                 class_path_add(&classes->path, api, FROM_TINE, error) &&
                 class_path_add(&classes->path, JAVA_BASE, FROM_JDK, error);
  free(models);
  free(api);
  if (is_open)
    return classes;
  classes_free(classes);
  return NULL;
}
