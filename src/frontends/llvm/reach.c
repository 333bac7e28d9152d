// Finds what the program can reach, by lowering each function that something reachable names.
#include "frontends/llvm/unit.h"

struct search {
  struct unit *unit;
  struct map seen;
  // The user's code goes first, so that the list of undefined names starts with what it lacks.
  u32_vector user_work, runtime_work;
};

static bool is_left_out(const struct unit *unit, const struct symbol *symbol) {
  return unit->is_outline && symbol->definition &&
         linker_is_librarys(unit->linker, symbol->definition);
}

static void reach_all(struct search *search, const u32_vector *names) {
  struct unit *unit = search->unit;
  VECTOR_EACH (name, *names) {
    if ((*map_slot(&search->seen, *name))++)
      continue;
    const struct symbol *symbol = symbol_at(unit, *name);
    if (is_left_out(unit, symbol))
      continue;
    if (symbol->undefined_name)
      VECTOR_PUSH(unit->program->undefined, symbol->undefined_name);
    else if (!symbol->definition || linker_is_users(unit->linker, symbol->definition))
      VECTOR_PUSH(search->user_work, *name);
    else
      VECTOR_PUSH(search->runtime_work, *name);
  }
}

static bool is_unreachable(const struct search *search, uint32_t symbol) {
  return !map_find(&search->seen, symbol) &&
         !is_left_out(search->unit, symbol_at(search->unit, symbol));
}

// An unreachable variable's location would pass for the program's code in --focus and the like.
static void mark_unreachable(const struct search *search, struct program *program) {
  for (uint32_t i = 0; i < program->functions.count; i++)
    program->functions.at[i].is_unreachable =
        !program->functions.at[i].is_lifted && is_unreachable(search, symbol_of_function(i));
  for (uint32_t i = 0; i < program->globals.count; i++) {
    struct global *global = &program->globals.at[i];
    global->is_unreachable = is_unreachable(search, symbol_of_global(i));
    if (global->is_unreachable)
      program->locations.at[program->sites.at[origin_site(global->origin)].location] =
          program->locations.at[0];
  }
}

bool symbols_reach(struct unit *unit, const atomic_int *stop) {
  struct search search = {.unit = unit};
  struct program *program = unit->program;
  program->undefined.count = 0;
  reach_all(&search, &unit->root.names);
  size_t user = 0, runtime = 0;
  bool is_stopped = false;
  while ((user < search.user_work.count || runtime < search.runtime_work.count) &&
         !(is_stopped = stop && *stop)) {
    uint32_t next = user < search.user_work.count ? search.user_work.at[user++]
                                                  : search.runtime_work.at[runtime++];
    if (symbol_is_function(next))
      program_lower(program, &program->functions.at[symbol_index(next)]);
    reach_all(&search, &symbol_at(unit, next)->names);
  }
  if (!is_stopped)
    mark_unreachable(&search, program);
  map_free(&search.seen);
  VECTOR_FREE(search.user_work);
  VECTOR_FREE(search.runtime_work);
  return !is_stopped;
}
