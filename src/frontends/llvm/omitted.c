// Compares what a linked file's modules lack with what its archives offer.
#include "frontends/llvm/omitted.h"

#include "base/system/file.h"
#include "frontends/llvm/input/archive.h"
#include "frontends/llvm/input/input_native.h"

#include <llvm-c/Core.h>

static void find_missing(const char *path, struct pieces *pieces, string_vector *missing) {
  struct error ignored;
  byte_vector bytes = {0};
  module_vector modules = {0};
  LLVMContextRef context = LLVMContextCreate();
  module_catch_errors(context, &ignored);
  if (file_read(path, &bytes, &ignored))
    native_open_modules(context, path, (struct span){bytes.at, bytes.count}, &modules, &ignored);
  VECTOR_EACH (module, modules)
    pieces_add(pieces, *module, path, PIECE_NAMED);
  pieces_find_missing(pieces, missing);
  VECTOR_EACH (piece, pieces->list)
    piece->module = NULL; // the context owns them
  LLVMContextDispose(context);
  VECTOR_FREE(modules);
  VECTOR_FREE(bytes);
}

void omitted_find(const char *path, const string_vector *archives, struct words *symbols) {
  struct pieces pieces = {0};
  string_vector missing = {0};
  if (archives->count)
    find_missing(path, &pieces, &missing);
  VECTOR_EACH (archive_path, *archives) {
    struct archive archive;
    struct error ignored;
    if (archive_open(&archive, *archive_path, &ignored))
      VECTOR_EACH (name, missing)
        if (archive_offers(&archive, *name))
          words_add_once(symbols, *name);
    archive_close(&archive);
  }
  VECTOR_FREE(missing);
  pieces_free(&pieces);
}
