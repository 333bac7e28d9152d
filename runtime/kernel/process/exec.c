// exec. It starts the program itself afresh, one that the user has supplied, or else a stand-in.
#include "kernel/files/paths.h"
#include "kernel/process/programs.h"
#include "kernel/process/signals.h"
#include <string.h>

extern char *__progname_full;

// What the new image starts from.
struct launch {
  uint64_t blocked;
  int argument_count;
  char **arguments, **variables;
};

// That of the first image, as it was typed.
KEPT static const char *first_path;
KEPT static const struct library *running_program;

static void *keep(size_t size) { return allocate_shared_as(SHARING_KEPT, size, sizeof(int64_t)); }

static char *keep_word(const char *word) {
  size_t size = __tine_split(strlen(word)) + 1;
  return memcpy(keep(size), word, size);
}

static int count_words(char *const *words) {
  int count = 0;
  while (words && words[count])
    __tine_check_set(words[count++], 1);
  return count;
}

static char **keep_words(char *const *words) {
  int count = count_words(words);
  char **kept = keep((count + 1) * sizeof *kept);
  while (count--)
    kept[count] = keep_word(words[count]);
  return kept;
}

static void start_image(void *given) {
  const struct launch *launch = given;
  signals_inherit(launch->blocked);
  if (this_task->thread && __thread_become_first)
    __thread_become_first(this_task->thread, NULL);
  __tine_end_call();
  if (running_program)
    supplied_program_start(running_program, launch->argument_count, launch->arguments,
                           launch->variables);
  __tine_start(launch->argument_count, launch->arguments, launch->variables);
}

static void leave_image(void) {
  if (has_forked)
    process_leave_image(false);
  this_task->has_run_exec = true;
  signals_reset();
  for (int descriptor = 0; descriptor < process.descriptors_used; descriptor++)
    if (process.closes_on_exec[descriptor])
      descriptor_set(descriptor, NULL, 0);
}

void run_code(const struct library *program, char *const *arguments, char *const *variables) {
  static char *const nameless[] = {"", NULL};
  arguments = count_words(arguments) ? arguments : nameless;
  struct launch *launch = keep(sizeof *launch);
  *launch = (struct launch){signals_blocked(), count_words(arguments), keep_words(arguments),
                            keep_words(variables)};
  if (!first_path)
    first_path = keep_word(__progname_full);
  running_program = program;
  if (__kernel_is_in_company() && !has_forked)
    __tine_end_threads(false);
  __tine_exec(start_image, launch);
}

bool find_code(int at, const char *path, int flags, const struct library **program) {
  struct node *node;
  *program = running_program;
  if (!strcmp(path, "/proc/self/exe"))
    return true;
  *program = NULL;
  if (supplied_program_in && !find_node(at, path, flags, &node) && node->source &&
      (node->type == S_IFREG) & permits(node, X_OK) &&
      (*program = supplied_program_in(node->source)))
    return true;
  if (strcmp(path, first_path ? first_path : __progname_full) != 0)
    return false;
  __tine_unpredictable("it runs itself by the name that it was given");
  return true;
}

const char *system_program_at(const char *path) {
  static const char *const folders[] = {"/bin/", "/usr/bin/", "/sbin/", "/usr/sbin/"};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
    size_t length = strlen(folders[i]);
    if (!strncmp(path, folders[i], length) && path[length] && !strchr(path + length, '/'))
      return __tine_host_has_program(path + length) ? path + length : NULL;
  }
  return NULL;
}

// A shell reads what is neither a script nor machine code as a script, and so does glibc's execvp.
static long check_program(struct node *node) {
  if (surely(node->type == S_IFLNK))
    return -ELOOP;
  if (!((node->type == S_IFREG) & permits(node, X_OK)))
    return -EACCES;
  if (is_read_only(node))
    return 0;
  char start[4];
  node_load(node);
  node_copy_out(node, 0, start, sizeof start);
  __tine_unpredictable("it runs a file of its own");
  return !memcmp(start, "#!", 2) || !memcmp(start, "\177ELF", 4) ? 0 : -ENOEXEC;
}

static long run_program(int at, const char *path, char *const *arguments, char *const *variables,
                        int flags) {
  const struct library *program = NULL;
  bool is_known = is_concrete_text(path),
       has_code = is_known && find_code(at, path, flags, &program);
  const char *name = is_known ? system_program_at(path) : NULL;
  struct node *node;
  long error = has_code || name ? 0 : find_node(at, path, flags, &node);
  if (error || (!has_code && !name && (error = check_program(node))))
    return error;
  count_words(arguments);
  count_words(variables);
  leave_image();
  if (has_code)
    run_code(program, arguments, variables);
  process_exit(run_stand_in(name ? name : "", arguments, variables), 0, false);
}

SYSTEM_CALL(execve) {
  return run_program(AT_FDCWD, (const char *)a, (char *const *)b, (char *const *)c, 0);
}
SYSTEM_CALL(execveat) {
  return run_program((int)a, (const char *)b, (char *const *)c, (char *const *)d, (int)e);
}
