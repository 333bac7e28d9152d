#include "ir/program.h"

#include "ir/growth.h"

#include <string.h>

struct program *program_new(struct terms *terms) {
  struct program *program = xcalloc(1, sizeof *program);
  program->terms = terms;
  VECTOR_PUSH(program->code, (struct instruction){.op = OP_UNSUPPORTED});
  VECTOR_PUSH(program->code_locations, 0);
  VECTOR_PUSH(program->messages, "");
  VECTOR_PUSH(program->locations,
              (struct location){.file = "", .directory = "", .function = "", .in_runtime = true});
  VECTOR_PUSH(program->sites, (struct site){.name = "", .layout = ""});
  VECTOR_PUSH(program->constants, value_word(0));
  VECTOR_PUSH(program->shapes, (struct shape){0});
  VECTOR_RESERVE(program->widths, 1);
  return program;
}

static void free_with_terms(struct program *program) {
  if (!program)
    return;
  struct terms *terms = program->terms;
  program_free(program);
  terms_free(terms);
}

void program_free(struct program *program) {
  if (!program)
    return;
  free_with_terms(program->plain);
  free_with_terms(program->whole);
  free_with_terms(program->outline);
  if (program->source)
    program->source->free(program->source);
  VECTOR_EACH (global, program->globals) {
    free(global->bytes);
    VECTOR_FREE(global->pointers);
  }
  VECTOR_FREE(program->code);
  VECTOR_FREE(program->code_locations);
  VECTOR_FREE(program->constants);
  VECTOR_FREE(program->operands);
  VECTOR_FREE(program->cases);
  VECTOR_FREE(program->shapes);
  VECTOR_FREE(program->widths);
  VECTOR_FREE(program->messages);
  VECTOR_FREE(program->builtins);
  VECTOR_FREE(program->functions);
  VECTOR_FREE(program->lowered);
  VECTOR_FREE(program->listeners);
  VECTOR_FREE(program->globals);
  VECTOR_FREE(program->sites);
  VECTOR_FREE(program->variables);
  VECTOR_FREE(program->catchable_faults);
  VECTOR_FREE(program->unsanitized);
  VECTOR_FREE(program->firmware.devices);
  VECTOR_FREE(program->firmware.handlers);
  VECTOR_FREE(program->locations);
  VECTOR_FREE(program->undefined);
  names_free(&program->names);
  map_free(&program->shape_by_hash);
  map_free(&program->constant_by_hash);
  map_free(&program->function_by_key);
  free(program);
}

void program_mark_terms(const struct program *program) {
  VECTOR_EACH (constant, program->constants)
    if (value_is_term(*constant)) {
      term_mark(program->terms, constant->term);
      term_mark(program->terms, constant->shadow);
    }
}

uint32_t program_call_shape(struct program *program, const uint32_t *widths, uint32_t count,
                            uint32_t floats) {
  if (!count)
    return 0;
  uint64_t key = (uint64_t)floats << 32 | count;
  for (uint32_t i = 0; i < count; i++)
    key = hash_u64(key + widths[i]);
  for (key |= 1;; key += 2) {
    uint64_t *slot = map_slot(&program->shape_by_hash, key);
    if (!*slot) {
      *slot = program->shapes.count;
      VECTOR_PUSH(program->shapes, (struct shape){(uint32_t)program->widths.count, count, floats});
      for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(program->widths, widths[i]);
    }
    uint32_t shape = (uint32_t)*slot;
    if (program->shapes.at[shape].count == count && program->shapes.at[shape].floats == floats &&
        memcmp(program_widths(program, shape), widths, count * sizeof *widths) == 0)
      return shape;
  }
}

uint32_t program_builtin(struct program *program, const char *name) {
  name = names_intern(&program->names, name);
  VECTOR_EACH (known, program->builtins)
    if (*known == name)
      return (uint32_t)(known - program->builtins.at);
  VECTOR_PUSH(program->builtins, name);
  return (uint32_t)program->builtins.count - 1;
}

bool program_calls_builtin(const struct program *program, const struct instruction *at,
                           const char *name) {
  return at->op == OP_BUILTIN && strcmp(program->builtins.at[at->a], name) == 0;
}

bool name_saves_context(const char *name) {
  return strcmp(name, "getcontext") == 0 || strcmp(name, "swapcontext") == 0;
}

bool program_returns_twice(const struct program *program, const struct instruction *at) {
  return at->op == OP_CALL
             ? !(at->flags & FLAG_INDIRECT) && name_saves_context(program->functions.at[at->a].name)
             : program_calls_builtin(program, at, "setjmp");
}

unsigned program_pointer_bytes(const struct program *program) { return program->pointer_bytes; }

const string_vector *program_undefined(const struct program *program) {
  return &program->undefined;
}

const struct function *program_function_of(const struct program *program, uint32_t instruction) {
  for (size_t low = 0, high = program->lowered.count; low < high;) {
    size_t middle = (low + high) / 2;
    const struct function *function = &program->functions.at[program->lowered.at[middle]];
    if (instruction < function->entry)
      high = middle;
    else if (instruction >= function->end)
      low = middle + 1;
    else
      return function;
  }
  return NULL;
}

uint32_t program_user_location(const struct program *program, uint32_t location) {
  while (location && program->locations.at[location].in_runtime)
    location = program->locations.at[location].inlined_at;
  return location;
}
