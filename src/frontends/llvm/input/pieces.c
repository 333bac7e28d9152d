// Chooses modules by the symbols that they define and use, as a static linker does.
#include "frontends/llvm/input/pieces.h"
#include "frontends/llvm/firmware/target.h"
#include "frontends/llvm/front.h"

#include "base/text.h"
#include "frontends/llvm/sections.h"

#include <llvm-c/Core.h>
#include <string.h>

enum strength { UNDEFINED, WEAK, STRONG };
enum { MAX_RIVALS_LISTED = 5 };

struct choice {
  struct pieces *pieces;
  const char *main;
  struct map definers;  // from a name to the chosen piece with its strongest definition
  string_vector wanted; // names that chosen pieces use
  string_vector weak;   // names that they define or use weakly
};

static const char *name_of(struct pieces *pieces, LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  return names_intern_span(&pieces->names, name, length);
}

static bool is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static enum strength strength_of(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (LLVMIsDeclaration(global) || linkage == LLVMAvailableExternallyLinkage)
    return UNDEFINED;
  return linkage == LLVMExternalLinkage ? STRONG : WEAK;
}

static enum strength strength_in(const struct piece *piece, const char *name) {
  return piece ? (enum strength)map_get(&piece->definitions, (uintptr_t)name) : UNDEFINED;
}

void pieces_add(struct pieces *pieces, LLVMModuleRef module, const char *name,
                enum piece_kind kind) {
  struct piece piece = {.module = module, .name = names_intern(&pieces->names, name), .kind = kind};
  MODULE_EACH (global, module)
    if (!is_local(global) && strength_of(global))
      map_put(&piece.definitions, (uintptr_t)name_of(pieces, global), strength_of(global));
  VECTOR_PUSH(pieces->list, piece);
}

static const struct piece *definer_of(const struct choice *choice, const char *name) {
  return (const struct piece *)map_get(&choice->definers, (uintptr_t)name);
}

static bool choose(struct choice *choice, struct piece *piece, struct error *error) {
  piece->chosen = true;
  MODULE_EACH (global, piece->module) {
    if (is_local(global))
      continue;
    const char *name = name_of(choice->pieces, global);
    const struct piece *rival = definer_of(choice, name);
    enum strength strength = strength_of(global);
    if (strength == STRONG && strength_in(rival, name) == STRONG)
      return fail(error, "cannot link %s: '%s' is defined in %s too", piece->name, name,
                  rival->name);
    if (strength > strength_in(rival, name))
      map_put(&choice->definers, (uintptr_t)name, (uintptr_t)piece);
    if (strength == WEAK || LLVMGetLinkage(global) == LLVMExternalWeakLinkage)
      VECTOR_PUSH(choice->weak, name);
    else if (strength == UNDEFINED)
      VECTOR_PUSH(choice->wanted, name);
  }
  return true;
}

// How good a source of the name the piece is. One with main is probably another program.
static unsigned merit(const struct choice *choice, const struct piece *piece, const char *name) {
  enum strength strength = piece->chosen ? UNDEFINED : strength_in(piece, name);
  return strength && !strength_in(piece, choice->main) ? strength + STRONG : strength;
}

// The best piece that offers the name, or NULL. `tied` is set if the user must say which is meant.
static struct piece *find_offer(const struct choice *choice, const char *name, bool *tied) {
  struct piece *best = NULL;
  *tied = false;
  VECTOR_EACH (piece, choice->pieces->list) {
    unsigned own = merit(choice, piece, name), most = best ? merit(choice, best, name) : 0;
    if (own > most) {
      best = piece;
      *tied = false;
      if (piece->kind == PIECE_MEMBER && name != choice->main)
        break;
    } else if (own == most && strength_in(best, name) == STRONG) {
      *tied = true;
    }
  }
  return best;
}

static bool refuse_tie(const struct choice *choice, const struct piece *best, const char *name,
                       struct error *error) {
  byte_vector list = {0};
  size_t count = 0;
  VECTOR_EACH (piece, choice->pieces->list)
    if (merit(choice, piece, name) == merit(choice, best, name) && ++count <= MAX_RIVALS_LISTED)
      text_append_format(&list, "%s%s", count > 1 ? ", " : "", piece->name);
  fail(error, "%zu files define '%s' (%s%s); choose one by naming it as another input", count, name,
       (const char *)list.at, count > MAX_RIVALS_LISTED ? ", ..." : "");
  VECTOR_FREE(list);
  return false;
}

// Whether a listed file, which its build would link outright, matters though nothing needs it.
static bool has_effect(const struct choice *choice, const struct piece *piece) {
  if (piece->kind != PIECE_LISTED || piece->chosen || strength_in(piece, choice->main))
    return false;
  VECTOR_EACH (name, choice->weak)
    if (strength_in(piece, *name) == STRONG &&
        strength_in(definer_of(choice, *name), *name) != STRONG)
      return true;
  return sections_have_entries(piece->module);
}

// A tie waits until the end, since another symbol may settle it.
static bool choose_wanted(struct choice *choice, bool ties_fail, struct error *error) {
  for (size_t i = 0; i < choice->wanted.count; i++) {
    const char *name = choice->wanted.at[i];
    bool tied = false;
    struct piece *offer = definer_of(choice, name) ? NULL : find_offer(choice, name, &tied);
    if (tied && (ties_fail || name == choice->main))
      return refuse_tie(choice, offer, name, error);
    if (offer && !tied && !choose(choice, offer, error))
      return false;
  }
  return true;
}

static struct piece *find_with_effect(const struct choice *choice) {
  VECTOR_EACH (piece, choice->pieces->list)
    if (has_effect(choice, piece))
      return piece;
  return NULL;
}

static bool choose_all(struct choice *choice, struct error *error) {
  bool wants_main = !choice->pieces->needs_no_main;
  const char *target = names_intern(&choice->pieces->names, FUZZ_TARGET);
  // A fuzz target that was named needs none of the programs that are listed beside it.
  VECTOR_EACH (piece, choice->pieces->list)
    wants_main &= !(choice->pieces->prefers_fuzz_target && piece->kind == PIECE_NAMED &&
                    strength_in(piece, target));
  if (wants_main)
    VECTOR_PUSH(choice->wanted, choice->main);
  VECTOR_EACH (text, choice->pieces->handlers) {
    const char *name =
        names_intern_span(&choice->pieces->names, *text, front_handler_length(*text));
    VECTOR_PUSH(choice->wanted, name);
    VECTOR_PUSH(choice->weak, name);
  }
  VECTOR_EACH (piece, choice->pieces->list)
    if (piece->kind == PIECE_NAMED && !choose(choice, piece, error))
      return false;
  if (wants_main && !definer_of(choice, choice->main) &&
      !find_offer(choice, choice->main, &(bool){false}))
    VECTOR_PUSH(choice->wanted, target);
  while (choose_wanted(choice, false, error)) {
    struct piece *piece = find_with_effect(choice);
    if (!piece)
      return choose_wanted(choice, true, error);
    if (!choose(choice, piece, error))
      break;
  }
  return false;
}

static bool check_chosen(const struct pieces *pieces, const char *main, struct error *error) {
  const struct piece *first = NULL;
  VECTOR_EACH (piece, pieces->list) {
    if (!piece->chosen)
      continue;
    first = first ? first : piece;
    const char *own = LLVMGetTarget(piece->module), *others = LLVMGetTarget(first->module);
    if (target_processor(own) != target_processor(others))
      return fail(error,
                  "cannot link %s: the inputs mix code for %s and for %s; to analyse a database as "
                  "x86, add --as-x86",
                  piece->name, others, own);
    if (module_is_32_bit(first->module) != module_is_32_bit(piece->module))
      return fail(error, "cannot link %s: the inputs mix 32-bit and 64-bit code", piece->name);
  }
  return first || fail(error, "the program has no function named %s", main);
}

bool pieces_choose(struct pieces *pieces, const char *main, module_vector *modules,
                   struct error *error) {
  struct choice choice = {.pieces = pieces, .main = names_intern(&pieces->names, main)};
  bool ok = choose_all(&choice, error) && check_chosen(pieces, main, error);
  map_free(&choice.definers);
  VECTOR_FREE(choice.wanted);
  VECTOR_FREE(choice.weak);
  VECTOR_EACH (piece, pieces->list)
    if (ok && piece->chosen) {
      VECTOR_PUSH(*modules, piece->module);
      piece->module = NULL;
    }
  return ok;
}

void pieces_keep_bitcode(struct pieces *pieces, struct span bitcode, bool is_opened) {
  wire_put_raw(&VECTOR_LAST(pieces->list).bitcode, bitcode.at, bitcode.count);
  VECTOR_LAST(pieces->list).is_opened = is_opened;
}

void pieces_find_missing(struct pieces *pieces, string_vector *names) {
  struct map defined = {0};
  VECTOR_EACH (piece, pieces->list)
    MAP_EACH (entry, piece->definitions)
      map_put(&defined, entry->key, true);
  VECTOR_EACH (piece, pieces->list)
    MODULE_EACH (global, piece->module)
      if (LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage &&
          !map_find(&defined, (uintptr_t)name_of(pieces, global)))
        VECTOR_PUSH(*names, name_of(pieces, global));
  map_free(&defined);
}

void pieces_free(struct pieces *pieces) {
  VECTOR_EACH (piece, pieces->list) {
    if (piece->module)
      LLVMDisposeModule(piece->module);
    map_free(&piece->definitions);
    VECTOR_FREE(piece->bitcode);
  }
  VECTOR_FREE(pieces->list);
  names_free(&pieces->names);
}
