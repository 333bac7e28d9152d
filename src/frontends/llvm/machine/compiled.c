// Runs llc on wrappers, and keeps what it makes. Starting it takes longer than compiling a module's
// worth of them, so the first that is needed takes the rest of its module along.
#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "frontends/llvm/machine/fragments.h"

#include <string.h>

struct compiled_wrappers {
  struct names texts;
  struct map by_text; // to a struct compiled_wrapper
  struct map batches; // from a module to how many it has had
  VECTOR(struct fragment_file *) files;
};

// Only some of a large module's bodies have been read. The last batch reads the rest.
enum { MOST_BATCHES = 3 };

struct compiled_wrappers *compiled_wrappers_new(void) {
  return xcalloc(1, sizeof(struct compiled_wrappers));
}

void compiled_wrappers_free(struct compiled_wrappers *all) {
  MAP_EACH (entry, all->by_text)
    free((void *)entry->value);
  VECTOR_EACH (file, all->files)
    fragment_file_free(*file);
  VECTOR_FREE(all->files);
  map_free(&all->by_text);
  map_free(&all->batches);
  names_free(&all->texts);
  free(all);
}

static struct fragment_file *run_llc(const struct unit *unit, const char *input,
                                     struct error *error) {
  char *llc = file_beside(unit->options.compiler, "llc");
  const char *target = unit->pointer_width == 64 ? "-mtriple=x86_64-linux" : "-mtriple=i386-linux";
  struct process_options process = {
      .arguments = (const char *const[]){llc, target, "-O1", "-relocation-model=pic",
                                         "-filetype=obj", "-o", "-", NULL},
      .input = input,
      .capture_output = true,
      .capture_errors = true,
      .own_group = true}; // Ctrl-C must not cost a path
  struct process_result result;
  struct fragment_file *file = NULL;
  if (process_run(&process, &result, error)) {
    const char *said = strstr((const char *)result.errors.at, "error: ");
    said = said ? said + strlen("error: ") : "it has failed";
    file = result.exit_status ? NULL : fragment_file_open(&result.output);
    if (!file)
      fail(error, "%.*s", (int)strcspn(said, "\n"), said);
    process_result_free(&result);
  }
  free(llc);
  return file;
}

static struct fragment_file *compile(const struct unit *unit, string_vector texts,
                                     struct error *error) {
  char *folder = file_make_scratch_folder(error);
  if (!folder)
    return NULL;
  byte_vector module = {0};
  for (size_t i = 0; i < texts.count; i++)
    wrapper_define(&module, i, texts.at[i]);
  char *input = file_join(folder, "fragments.ll");
  struct fragment_file *file =
      file_write(input, module.at, module.count, error) ? run_llc(unit, input, error) : NULL;
  file_remove_tree(folder);
  VECTOR_FREE(module);
  free(input);
  free(folder);
  return file;
}

// One bad wrapper fails a whole batch, and then nothing is kept.
static bool add_compiled(struct unit *unit, string_vector texts) {
  struct compiled_wrappers *all = unit->wrappers;
  struct error error;
  struct fragment_file *file = compile(unit, texts, &error);
  if (!file && texts.count > 1)
    return false;
  if (file)
    VECTOR_PUSH(all->files, file);
  for (uint32_t i = 0; i < texts.count; i++) {
    struct compiled_wrapper *wrapper = xmalloc(sizeof *wrapper);
    *wrapper =
        (struct compiled_wrapper){file, i, file ? NULL : names_intern(&all->texts, error.message)};
    map_put(&all->by_text, (uintptr_t)texts.at[i], (uintptr_t)wrapper);
  }
  return true;
}

// NULL if the instruction has no wrapper.
static const char *text_of(struct unit *unit, LLVMValueRef instruction) {
  char *text = instruction_calls(instruction) ? wrapper_text(unit, instruction) : NULL;
  return text ? names_adopt(&unit->wrappers->texts, text) : NULL;
}

static void add_batch(struct unit *unit, LLVMModuleRef module) {
  struct compiled_wrappers *all = unit->wrappers;
  uint64_t round = ++*map_slot(&all->batches, (uintptr_t)module);
  if (round > MOST_BATCHES)
    return;
  if (round == MOST_BATCHES)
    module_read_bodies(module);
  string_vector texts = {0};
  struct map listed = {0};
  MODULE_EACH_INSTRUCTION (instruction, module) {
    const char *text = text_of(unit, instruction);
    if (text && !map_find(&all->by_text, (uintptr_t)text) &&
        !(*map_slot(&listed, (uintptr_t)text))++)
      VECTOR_PUSH(texts, text);
  }
  if (!add_compiled(unit, texts))
    map_put(&all->batches, (uintptr_t)module, MOST_BATCHES);
  map_free(&listed);
  VECTOR_FREE(texts);
}

const struct compiled_wrapper *compiled_wrapper_of(struct unit *unit, LLVMValueRef call) {
  const struct map *by_text = &unit->wrappers->by_text;
  const char *text = text_of(unit, call);
  if (!text)
    return NULL;
  if (!map_find(by_text, (uintptr_t)text))
    add_batch(unit, LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))));
  if (!map_find(by_text, (uintptr_t)text))
    add_compiled(unit, (string_vector){&text, 1, 1});
  return (const struct compiled_wrapper *)map_get(by_text, (uintptr_t)text);
}
