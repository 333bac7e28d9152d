#include "ir/digest.h"

#include "ir/analysis/flow.h"
#include "term/portable.h"

#include <string.h>

struct survey {
  const struct program *program;
  struct program_digests *digests;
  struct map variables; // from an origin to an entity
  struct map namesakes;
  struct term_notes terms;
  uint32_t entity; // that is being digested
  uint64_t digest, lines;
};

static void add(struct survey *survey, uint64_t word) {
  survey->digest = digest_add(survey->digest, word);
}

// Adds the function's name if the word is its address, perhaps with a tag in the low bits.
static bool add_function_address(struct survey *survey, uint64_t word) {
  const struct program *program = survey->program;
  const struct function *function = program_function_at(program, word - word % FUNCTION_STRIDE);
  if (!function || function == &program->functions.at[program->start])
    return false;
  size_t index = (size_t)(function - program->functions.at);
  survey->digests->is_address_taken[index] = true;
  add(survey, survey->digests->entities.at[index].name + word % FUNCTION_STRIDE);
  return true;
}

static void add_word(struct survey *survey, uint64_t word) {
  if (!add_function_address(survey, word))
    add(survey, word);
}

static void add_pointer(struct survey *survey, uint64_t address, uint64_t origin) {
  uint32_t entity = (uint32_t)map_get(&survey->variables, origin);
  add(survey, survey->digests->entities.at[entity].name);
  add(survey,
      address - survey->program->globals.at[entity - survey->program->functions.count].address);
  VECTOR_PUSH(survey->digests->references, (struct reference){survey->entity, entity});
}

static void add_operand(struct survey *survey, operand which) {
  add(survey, operand_is_constant(which) ? 1 : which);
  if (!operand_is_constant(which))
    return;
  struct value value = survey->program->constants.at[operand_index(which)];
  if (value_is_term(value)) {
    add(survey, term_digest(survey->program->terms, &survey->terms, value.term));
    add(survey,
        value.shadow ? term_digest(survey->program->terms, &survey->terms, value.shadow) : 0);
  } else if (origin_names_object(value.tag)) {
    add_pointer(survey, value.bits, value.tag);
  } else {
    add(survey, value.tag);
    add_word(survey, value.bits);
  }
}

static void add_shape(struct survey *survey, uint32_t shape) {
  for (uint32_t i = 0; i < survey->program->shapes.at[shape].count; i++)
    add(survey, program_widths(survey->program, shape)[i]);
  add(survey, survey->program->shapes.at[shape].floats);
}

static void add_call(struct survey *survey, const struct instruction *at) {
  if (at->op == OP_CALL && at->flags & FLAG_INDIRECT)
    add_operand(survey, at->a);
  else if (at->op == OP_CALL)
    add(survey, survey->digests->entities.at[at->a].name);
  else if (at->op == OP_BUILTIN)
    add(survey, digest_add_text(0, survey->program->builtins.at[at->a]));
  for (uint32_t i = 0; i < at->width; i++)
    add_operand(survey, survey->program->operands.at[at->b + i]);
  add_shape(survey, at->c);
  add_shape(survey, at->extra);
}

static void add_instruction(struct survey *survey, const struct instruction *at, uint32_t entry) {
  const struct program *program = survey->program;
  bool is_call = at->op >= OP_CALL && at->op <= OP_RETURN,
       is_branch = flow_is_choice(at) && at->op != OP_SWITCH;
  uint64_t flags = at->flags & ~(FLAG_WATCHED | FLAG_SLOW); // which an executor may have set
  add(survey, (uint64_t)at->shift << 48 | (uint64_t)at->op << 40 | flags << 32 |
                  (uint64_t)at->width << 16 | (is_call ? 0 : at->extra));
  add(survey, is_branch ? at->result - entry : at->result);
  if (is_call) {
    add_call(survey, at);
    return;
  }
  if (at->op == OP_FAULT || at->op == OP_UNSUPPORTED) {
    add(survey, digest_add_text(at->a, program->messages.at[at->b]));
    return;
  }
  add_operand(survey, at->a);
  for (uint32_t i = 0; at->op == OP_SWITCH && i < at->result; i++) {
    add(survey, program->cases.at[at->b + i].value);
    add(survey, program->cases.at[at->b + i].target - entry);
  }
  if (at->op != OP_SWITCH && at->op != OP_ALLOCA)
    add_operand(survey, at->b);
  if (at->op == OP_SELECT)
    add_operand(survey, at->c);
  else
    add(survey, at->op >= OP_JUMP ? at->c - entry : at->op == OP_MOVE ? 0 : at->c);
}

// Findings are told apart by line, so it matters which instructions share one.
static void add_function(struct survey *survey, const struct function *function) {
  const struct program *program = survey->program;
  uint32_t line = 0;
  add_shape(survey, function->parameters);
  add(survey, function->stack_bytes);
  for (uint32_t i = function->entry; i < function->end; i++) {
    add_instruction(survey, &program->code.at[i], function->entry);
    if (function->in_runtime)
      continue;
    uint32_t next = program->locations.at[program->code_locations.at[i]].line;
    add(survey, line ? next - line : 0);
    survey->lines = digest_add(survey->lines, next);
    line = next;
  }
}

// Its words, with the pointers to variables left out or else followed.
static void add_variable(struct survey *survey, const struct global *global, bool follows) {
  unsigned size = survey->program->pointer_bytes;
  uint64_t stored = global_stored_size(global);
  add(survey, global->size << 2 | global->read_only << 1 | global->undefined);
  uint8_t *bytes = global->bytes ? xcalloc(stored + size, 1) : NULL;
  if (!bytes)
    return;
  memcpy(bytes, global->bytes, stored);
  VECTOR_EACH (pointer, global->pointers) {
    uint64_t address = 0;
    memcpy(&address, bytes + pointer->offset, size);
    memset(bytes + pointer->offset, 0, size);
    add(survey, pointer->offset);
    if (follows && origin_names_object(pointer->origin))
      add_pointer(survey, address, pointer->origin);
    else if (follows)
      add(survey, address);
  }
  for (uint64_t offset = 0; offset < stored; offset += global->is_segment ? size : 1) {
    uint64_t word = 0;
    memcpy(&word, bytes + offset, size);
    if (offset % size)
      add_function_address(survey, word); // as in a packed structure
    else
      add_word(survey, word);
  }
  free(bytes);
}

// Namesakes are numbered in the order of linking.
static void add_entity(struct survey *survey, uint64_t name) {
  uint64_t earlier = (*map_slot(&survey->namesakes, name | 1))++;
  VECTOR_PUSH(survey->digests->entities, (struct entity){digest_add(name, earlier) | 1, 0});
}

// A function that loses its definition gets another name, so that what refers to it has changed.
static void name_entities(struct survey *survey) {
  const struct program *program = survey->program;
  VECTOR_EACH (function, program->functions)
    add_entity(survey,
               digest_add_text(digest_add_text(function_is_defined(function), function->name), ""));
  VECTOR_EACH (global, program->globals) {
    const char *name = program->sites.at[origin_site(global->origin)].name;
    map_put(&survey->variables, global->origin, survey->digests->entities.count);
    survey->digest = digest_add_text(2, name);
    if (!*name)
      add_variable(survey, global, false);
    add_entity(survey, survey->digest);
  }
}

// The conditions in a checkpoint may hold its address. 0 if they cannot.
static uint64_t address_of(const struct program *program, size_t entity) {
  if (entity >= program->functions.count) {
    const struct global *global = &program->globals.at[entity - program->functions.count];
    return global->is_unreachable ? 0 : global->address + 1;
  }
  const struct function *function = &program->functions.at[entity];
  return function->is_unreachable || function->key == KEY_NONE
             ? 0
             : function_address(function_key(program, function));
}

void program_digest(const struct program *program, struct program_digests *digests) {
  *digests =
      (struct program_digests){.is_address_taken = xcalloc(program->functions.count, sizeof(bool))};
  struct survey survey = {.program = program, .digests = digests};
  for (size_t i = 0; i < program->functions.count; i++)
    digests->is_address_taken[i] = program->functions.at[i].is_address_taken;
  name_entities(&survey);
  for (; survey.entity < digests->entities.count; survey.entity++) {
    survey.digest = program->pointer_bytes;
    survey.lines = 0;
    if (survey.entity < program->functions.count)
      add_function(&survey, &program->functions.at[survey.entity]);
    else
      add_variable(&survey, &program->globals.at[survey.entity - program->functions.count], true);
    digests->entities.at[survey.entity].contents = survey.digest;
    uint64_t address = address_of(program, survey.entity);
    if (address) // a sum, since what is discovered comes in any order
      digests->whole += digest_add(digest_add(survey.digest, survey.lines), address);
  }
  digests->whole = digest_add(digests->whole, program->static_slots);
  map_free(&survey.variables);
  map_free(&survey.namesakes);
  term_notes_free(&survey.terms);
}

void program_digests_free(struct program_digests *digests) {
  VECTOR_FREE(digests->entities);
  VECTOR_FREE(digests->references);
  free(digests->is_address_taken);
}

void program_digests_put(const struct program_digests *digests, byte_vector *out) {
  wire_put(out, digests->entities.count);
  VECTOR_EACH (entity, digests->entities) {
    wire_put(out, entity->name);
    wire_put(out, entity->contents);
  }
}

bool *program_changes(const struct program_digests *digests, struct wire *earlier) {
  struct map contents = {0};
  for (size_t count = wire_get_count(earlier); count--;) {
    uint64_t name = wire_get(earlier) | 1;
    map_put(&contents, name, wire_get(earlier));
  }
  bool *changed = xcalloc(digests->entities.count, sizeof *changed);
  for (size_t i = 0; i < digests->entities.count; i++)
    changed[i] =
        map_get(&contents, digests->entities.at[i].name) != digests->entities.at[i].contents;
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    for (size_t i = digests->references.count; i--;) {
      struct reference reference = digests->references.at[i];
      has_spread |= changed[reference.to] && !changed[reference.from];
      changed[reference.from] |= changed[reference.to];
    }
  }
  map_free(&contents);
  return changed;
}
