// The copy is one Zstandard frame, with a checksum, of a version, the run's directory and inputs,
// the bitcode and the sources.
#include "store/gate/program_copy.h"

#include <zstd.h>

enum { COPY_VERSION = 1, FASTEST_LEVEL = 1, MOST_BYTES = INT32_MAX };

void program_copy_write(struct run_writer *writer, const struct run_setup *setup,
                        const byte_vector *bitcode, const byte_vector *sources) {
  byte_vector plain = {0}, packed = {0};
  wire_put(&plain, COPY_VERSION);
  wire_put_text(&plain, setup->directory);
  wire_put_texts(&plain, setup->inputs);
  wire_put_bytes(&plain, bitcode->at, bitcode->count);
  wire_put_bytes(&plain, sources->at, sources->count);
  size_t room = ZSTD_compressBound(plain.count);
  VECTOR_RESERVE(packed, room);
  ZSTD_CCtx *context = ZSTD_createCCtx();
  if (!context)
    abort();
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, FASTEST_LEVEL);
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.count = ZSTD_compress2(context, packed.at, room, plain.at, plain.count);
  if (!ZSTD_isError(packed.count))
    run_writer_keep(writer, KEPT_PROGRAM, &packed, true);
  ZSTD_freeCCtx(context);
  VECTOR_FREE(plain);
  VECTOR_FREE(packed);
}

static bool unpack(const byte_vector *packed, struct program_copy *copy) {
  unsigned long long size = ZSTD_getFrameContentSize(packed->at, packed->count);
  if (!size || size > MOST_BYTES) // which its codes for errors are too
    return false;
  byte_vector plain = {0};
  VECTOR_RESERVE(plain, size);
  plain.count = ZSTD_decompress(plain.at, size, packed->at, packed->count) == size ? size : 0;
  struct wire wire = wire_of(&plain);
  bool is_known = wire_get(&wire) == COPY_VERSION;
  copy->setup.directory = names_intern(&copy->names, wire_get_text(&wire));
  copy->setup.inputs = wire_get_texts(&wire);
  VECTOR_EACH (input, copy->setup.inputs)
    *input = names_intern(&copy->names, *input);
  struct wire modules = wire_get_bytes(&wire), files = wire_get_bytes(&wire);
  bool is_whole = is_known && !wire.failed && source_cache_get_files(&copy->sources, files);
  if (is_whole)
    wire_put_raw(&copy->bitcode, modules.at, wire_left(&modules));
  VECTOR_FREE(plain);
  return is_whole;
}

bool program_copy_read(const struct stored_run *run, struct program_copy *copy,
                       struct error *error) {
  byte_vector packed = {0};
  bool is_read = stored_run_kept(run, KEPT_PROGRAM, &packed, error) &&
                 (!packed.count || unpack(&packed, copy) ||
                  fail(error, "its copy is damaged, or is from a newer Tine"));
  VECTOR_FREE(packed);
  return is_read;
}

void program_copy_free(struct program_copy *copy) {
  VECTOR_FREE(copy->bitcode);
  source_cache_free(&copy->sources);
  VECTOR_FREE(copy->setup.inputs);
  names_free(&copy->names);
}
