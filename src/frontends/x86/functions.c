// The functions that routines become. A key follows from an address, so any code can be found late.
#include "frontends/x86/emit/emission.h"
#include "ir/growth.h"

// After the bitcode's own keys come those of its doors, and then those of each byte of code.
uint32_t code_key(const struct machine_code *code, uint64_t address) {
  if (code_is_bitcode(code, address))
    return code->bitcode_keys + bitcode_key(address) * VARIANT_COUNT;
  uint64_t key = (uint64_t)code->bitcode_keys * (1 + VARIANT_COUNT);
  VECTOR_EACH (image, code->images)
    VECTOR_EACH (range, (*image)->code) {
      if (range_holds(*range, address))
        return (uint32_t)(key + (address - range->start) * VARIANT_COUNT);
      key += (range->end - range->start) * VARIANT_COUNT;
    }
  return 0;
}

static uint64_t address_of_key(const struct machine_code *code, uint32_t key) {
  uint64_t rest = (key - code->bitcode_keys) / VARIANT_COUNT;
  if (rest < code->bitcode_keys)
    return function_address((uint32_t)rest);
  rest -= code->bitcode_keys;
  VECTOR_EACH (image, code->images)
    VECTOR_EACH (range, (*image)->code) {
      if (rest < range->end - range->start)
        return range->start + rest;
      rest -= range->end - range->start;
    }
  return 0;
}

static enum variant variant_of_key(const struct machine_code *code, uint32_t key) {
  return (key - code->bitcode_keys) % VARIANT_COUNT;
}

static struct routine *routine_of_key(struct machine_code *code, uint32_t key) {
  return routine_at(code, address_of_key(code, key), variant_of_key(code, key) >= VARIANT_DOOR);
}

void machine_discover(struct machine_link *link, uint32_t key) {
  struct program *program = link->program;
  struct routine *routine = routine_of_key(link->code, key);
  enum variant variant = variant_of_key(link->code, key) % VARIANT_DOOR;
  bool is_bitcode = code_is_bitcode(link->code, routine->address);
  if (is_bitcode && !routine->is_door)
    return;
  if (!routine->is_door)
    routine_summarise(link, routine, variant);
  program_add_function(
      program, key,
      (struct function){
          .name = is_bitcode ? program->functions.at[bitcode_key(routine->address)].name
                             : link_routine_name(link, routine->image, routine->address),
          .parameters = shape_of_parts(program, routine_parameters(routine, variant)),
          .results = shape_of_parts(program, routine_results(routine, variant)),
          .is_deferred = true,
          .is_lifted = true,
          .in_runtime = routine->is_door || (routine->is_entry && !routine->image->is_static)});
}

uint32_t link_function(struct machine_link *link, uint64_t address, enum variant variant) {
  const struct program *program = link->program;
  return (uint32_t)(program_find_function(program, code_key(link->code, address) + variant) -
                    program->functions.at);
}

void machine_lower(struct machine_link *link, uint32_t function) {
  uint32_t key = link->program->functions.at[function].key;
  struct routine *routine = routine_of_key(link->code, key);
  enum variant variant = variant_of_key(link->code, key) % VARIANT_DOOR;
  routine_summarise(link, routine, variant);
  emit_routine(link, function, routine, variant);
}

// An address inside a function is a label.
static void add_doors(struct machine_link *link, uint64_t address, bool is_outline) {
  struct image *image = code_image_at(link->code, address);
  const struct extent *extent = image ? image_extent(image, address) : NULL;
  if (!code_key(link->code, address) || (is_outline && (!image || !image->is_users)) ||
      (extent && extent->range.start != address && resolve_target(link->code, address) == address))
    return;
  link_function(link, address, VARIANT_DOOR);
  if (link->uses_rare_results)
    link_function(link, address, VARIANT_FULL_DOOR);
}

// A function is added when a call of it is emitted, and its address is then among the constants.
bool machine_lower_reachable(struct machine_link *link, bool is_outline, const atomic_int *stop) {
  struct program *program = link->program;
  for (size_t next = link->code->bitcode_keys, known = 0; known < program->functions.count;) {
    known = program->functions.count;
    VECTOR_EACH (root, link->roots)
      add_doors(link, *root, is_outline);
    for (size_t i = 0; i < program->constants.count; i++)
      if (origin_names_object(program->constants.at[i].tag) &&
          !value_is_term(program->constants.at[i]))
        add_doors(link, program->constants.at[i].bits, is_outline);
    for (uint32_t key = 0; key < link->code->bitcode_keys; key++)
      if (program->functions.at[key].is_address_taken && !program->functions.at[key].is_unreachable)
        add_doors(link, function_address(key), is_outline);
    for (; next < program->functions.count; next++) {
      const struct function *function = &program->functions.at[next];
      if (stop && *stop)
        return false;
      if (function->is_lifted &&
          (!is_outline || routine_of_key(link->code, function->key)->image->is_users))
        program_lower(program, function);
    }
  }
  return true;
}
