// Leads exceptions to landing pads, by the unwinder that bitcode has; see
// runtime/compiler/unwind.c.
#include "compiler/unwind.h"
#include "frontends/x86/flow/routine.h"

static bool is_call(const struct lifter *lifter) {
  ZydisDecodedInstruction instruction;
  return decode(lifter->image, lifter->address, &instruction, NULL) &&
         instruction.mnemonic == ZYDIS_MNEMONIC_CALL;
}

// ROLE_CODE if exceptions pass the call by.
static enum role pad_role(const struct lifter *lifter) {
  const struct extent *extent = image_extent(lifter->image, lifter->address);
  if (!extent || !extent->handlers || lifter->image->is_static || !is_call(lifter) ||
      link_helper(lifter->link, "__unwind_choice") == KEY_NONE)
    return ROLE_CODE;
  struct landing landing = image_landing(lifter->image, lifter->address);
  landing_free(&landing);
  return landing.terminates ? ROLE_TERMINATE : landing.pad ? ROLE_PAD : ROLE_CODE;
}

bool call_has_pad(struct survey *survey) { return pad_role(&survey->lifter) != ROLE_CODE; }

uint32_t find_pad(struct survey *survey) {
  const struct lifter *lifter = &survey->lifter;
  enum role role = pad_role(lifter);
  if (role == ROLE_TERMINATE)
    return survey_reach(survey, role, lifter->routine, (struct facts){.frames = 1 << RSP});
  return role ? survey_reach(survey, role, lifter->address, survey_facts(survey)) : 0;
}

static void list_clauses(struct lifter *lifter, const struct landing *landing) {
  u32_vector words = {0};
  for (size_t i = 0; i < landing->clause_count; i++) {
    const struct clause *clause = &landing->clauses[i];
    if (clause->selector < 0)
      VECTOR_PUSH(words, NUMBER(64, CLAUSE_FILTER));
    for (uint32_t type = 0; type < clause->type_count; type++)
      VECTOR_PUSH(words, NUMBER(64, landing->types.at[clause->first_type + type]));
    if (clause->selector < 0)
      VECTOR_PUSH(words, NUMBER(64, CLAUSE_FILTER_END));
  }
  if (words.count)
    lifter_builtin(lifter, "clauses", 0, words.at, words.count);
  VECTOR_FREE(words);
}

// The pad gets the exception, and the number that its own table has for the clause. Arguments that
// were pushed for the call are gone.
void lift_pad(struct survey *survey) {
  struct lifter *lifter = &survey->lifter;
  if (survey->block.role == ROLE_TERMINATE) {
    lifter_builtin(lifter, "clauses", 0, (ref[]){NUMBER(64, CLAUSE_TERMINATE)}, 1);
    survey_give_up(survey, "a handler for std::terminate in machine code");
    return;
  }
  struct landing landing = image_landing(lifter->image, lifter->address);
  list_clauses(lifter, &landing);
  unsigned flags =
      (landing.cleans_up ? PAD_CLEANS_UP : 0) | (landing.clause_count ? PAD_HAS_CLAUSES : 0);
  ref exception = HELPER(UNWIND_LAND, 64, NUMBER(32, flags)), selector = NUMBER(64, 0);
  for (size_t i = landing.clause_count; i--;) {
    const struct clause *clause = &landing.clauses[i];
    ref word =
        NUMBER(64, clause->selector < 0 ? CLAUSE_FILTER : landing.types.at[clause->first_type]);
    ref is_chosen = EXTRACT(HELPER("__unwind_choice", 32, word), 0, 1);
    selector = SELECT(is_chosen, NUMBER(64, clause->selector), selector);
  }
  clobber_parts(lifter, convention_clobbers());
  set_part(lifter, RAX, exception);
  set_part(lifter, RDX, selector);
  int64_t offset;
  if (image_stack_depth(lifter->image, landing.pad, &offset))
    set_general(lifter, RSP, node_leaf(lifter->graph, NODE_FRAME, 64, (uint64_t)offset));
  survey_add_edge(survey, ROLE_CODE, landing.pad, 0);
  landing_free(&landing);
}
