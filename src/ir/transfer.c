#include "ir/transfer.h"

#include "term/portable.h"

#include <stddef.h>
#include <string.h>

// clang-format off
#define PLAIN_VECTORS(X) \
  X(code) X(code_locations) X(catchable_faults) X(unsanitized) X(constants) X(operands) X(cases) \
  X(shapes) X(widths) X(functions) X(lowered) X(sites) X(locations) X(messages) X(builtins) X(globals)
// clang-format on

// Each string of the program, in one order.
static void visit_texts(struct program *program, void (*visit)(void *, const char **),
                        void *context) {
  VECTOR_EACH (message, program->messages)
    visit(context, message);
  VECTOR_EACH (name, program->builtins)
    visit(context, name);
  VECTOR_EACH (function, program->functions) {
    visit(context, &function->name);
  }
  VECTOR_EACH (site, program->sites) {
    visit(context, &site->name);
    visit(context, &site->layout);
  }
  VECTOR_EACH (location, program->locations) {
    visit(context, &location->file);
    visit(context, &location->directory);
    visit(context, &location->function);
  }
  visit(context, &program->passes);
}

// Each term of its constants, in one order.
#define EACH_TERM(term, program)                                                    \
  VECTOR_EACH (value_, (program)->constants)                                        \
    for (term_t *term = &value_->term; value_is_term(*value_) && (term) && *(term); \
         (term) = (term) == &value_->term ? &value_->shadow : NULL)

static void put_text(void *out, const char **text) { wire_put_text(out, *text); }

static void put_terms(const struct program *program, byte_vector *out) {
  struct journal journal = {0};
  struct term_notes notes = {0};
  byte_vector offsets = {0};
  EACH_TERM(term, program)
  wire_put(&offsets, term_save(program->terms, &notes, &journal, *term));
  wire_put_bytes(out, journal.bytes.at, journal.bytes.count);
  wire_put_raw(out, offsets.at, offsets.count);
  term_notes_free(&notes);
  VECTOR_FREE(journal.bytes);
  VECTOR_FREE(offsets);
}

void program_put(const struct program *program, byte_vector *out) {
  wire_put(out, program->pointer_bytes);
  wire_put(out, program->start);
  wire_put(out, program->static_slots);
  wire_put(out, program->key_limit);
  wire_put(out, program->is_fuzz_target);
  wire_put(out, program->starts_zeroed);
  wire_put_bytes(out, &program->task, sizeof program->task);
  wire_put_bytes(out, &program->firmware, offsetof(struct firmware, devices));
  WIRE_PUT_VECTOR(out, program->firmware.devices);
  WIRE_PUT_VECTOR(out, program->firmware.handlers);
#define X(name) WIRE_PUT_VECTOR(out, program->name);
  PLAIN_VECTORS(X)
#undef X
  visit_texts((struct program *)program, put_text, out);
  put_terms(program, out);
  VECTOR_EACH (global, program->globals) {
    wire_put_bytes(out, global->bytes, global_stored_size(global));
    WIRE_PUT_VECTOR(out, global->pointers);
  }
  wire_put(out, program->plain != NULL);
  if (program->plain)
    program_put(program->plain, out);
}

struct reading {
  struct wire *wire;
  struct names *names;
};

static void get_text(void *context, const char **text) {
  const struct reading *reading = context;
  *text = wire_get_optional(reading->wire);
  *text = *text ? names_intern(reading->names, *text) : NULL;
}

static void get_terms(struct wire *wire, struct program *program) {
  struct wire journal = wire_get_bytes(wire);
  struct term_notes notes = {0};
  for (struct entry entry = {.end = 1}; journal_read(journal, 0, entry.end, &entry);)
    term_load(program->terms, &notes, entry);
  EACH_TERM(term, program)
  *term = (term_t)map_get(&notes.known, wire_get(wire));
  term_notes_free(&notes);
}

struct program *program_get(struct wire *wire, struct terms *terms) {
  struct program *program = program_new(terms);
  program->pointer_bytes = (unsigned)wire_get(wire);
  program->start = (uint32_t)wire_get(wire);
  program->static_slots = (uint32_t)wire_get(wire);
  program->key_limit = (uint32_t)wire_get(wire);
  program->is_fuzz_target = wire_get(wire);
  program->starts_zeroed = wire_get(wire);
  memcpy(&program->task, wire_get_bytes(wire).at, sizeof program->task);
  memcpy(&program->firmware, wire_get_bytes(wire).at, offsetof(struct firmware, devices));
  WIRE_GET_VECTOR(wire, program->firmware.devices);
  WIRE_GET_VECTOR(wire, program->firmware.handlers);
#define X(name) WIRE_GET_VECTOR(wire, program->name);
  PLAIN_VECTORS(X)
#undef X
  visit_texts(program, get_text, &(struct reading){wire, &program->names});
  get_terms(wire, program);
  for (size_t i = 0; i < program->functions.count; i++)
    if (program->functions.at[i].key && program->functions.at[i].key != KEY_NONE)
      map_put(&program->function_by_key, program->functions.at[i].key, i + 1);
  VECTOR_EACH (global, program->globals) {
    struct wire bytes = wire_get_bytes(wire);
    global->bytes =
        wire_left(&bytes) ? memcpy(xmalloc(wire_left(&bytes)), bytes.at, wire_left(&bytes)) : NULL;
    memset(&global->pointers, 0, sizeof global->pointers);
    WIRE_GET_VECTOR(wire, global->pointers);
  }
  if (wire_get(wire))
    program->plain = program_get(wire, terms_new());
  return program;
}

struct program *program_duplicate(const struct program *program, struct terms *terms) {
  byte_vector bytes = {0};
  program_put(program, &bytes);
  struct wire wire = wire_of(&bytes);
  struct program *copy = program_get(&wire, terms);
  VECTOR_FREE(bytes);
  copy->types = program->types;
  VECTOR_EACH (at, copy->code)
    at->flags &= (uint8_t)~FLAG_WATCHED;
  return copy;
}
