// Chooses the interpreter's handler for each instruction.
#include "exec/interpreter/handlers.h"

#include "exec/builtins/builtin.h"

// clang-format off
static const uint8_t plain_handlers[] = {
    [OP_MOVE] = HANDLER_move, [OP_ADD] = HANDLER_add, [OP_SUB] = HANDLER_sub,
    [OP_MUL] = HANDLER_mul, [OP_UDIV] = HANDLER_udiv, [OP_SDIV] = HANDLER_sdiv,
    [OP_UREM] = HANDLER_urem, [OP_SREM] = HANDLER_srem, [OP_AND] = HANDLER_and,
    [OP_OR] = HANDLER_or, [OP_XOR] = HANDLER_xor, [OP_SHL] = HANDLER_shl,
    [OP_LSHR] = HANDLER_lshr, [OP_ASHR] = HANDLER_ashr, [OP_EQ] = HANDLER_eq,
    [OP_NE] = HANDLER_ne, [OP_ULT] = HANDLER_ult, [OP_ULE] = HANDLER_ule, [OP_SLT] = HANDLER_slt,
    [OP_SLE] = HANDLER_sle, [OP_POPCOUNT] = HANDLER_popcount,
    [OP_LEADING_ZEROS] = HANDLER_leading_zeros, [OP_TRAILING_ZEROS] = HANDLER_trailing_zeros,
    [OP_TRUNCATE] = HANDLER_resize, [OP_ZERO_EXTEND] = HANDLER_resize,
    [OP_SIGN_EXTEND] = HANDLER_sign_extend, [OP_SELECT] = HANDLER_select,
    [OP_NARROW] = HANDLER_narrow, [OP_CHECK] = HANDLER_check,
    [OP_INDEX] = HANDLER_index, [OP_JUMP] = HANDLER_jump, [OP_BRANCH_EQ] = HANDLER_branch_eq,
    [OP_BRANCH_ULT] = HANDLER_branch_ult, [OP_BRANCH_SLT] = HANDLER_branch_slt,
    [OP_UNWIND] = HANDLER_next, [OP_ALLOCA] = HANDLER_alloca, [OP_SCOPE_END] = HANDLER_scope_end,
    [OP_STACK_SAVE] = HANDLER_stack_save, [OP_STACK_RESTORE] = HANDLER_stack_restore,
    [OP_FREEZE] = HANDLER_freeze, [OP_UNSUPPORTED] = HANDLER_slow,
};
// clang-format on

static enum handler access_handler(enum handler first, unsigned width) {
  return width >= 8 && !(width & (width - 1)) ? first + (unsigned)__builtin_ctz(width / 8)
                                              : HANDLER_slow;
}

// A window would admit it if some object lay at the device's address.
static bool may_be_of_device(const struct program *program, const struct instruction *at) {
  return (at->op == OP_LOAD || at->op == OP_STORE) && at->flags & FLAG_VOLATILE &&
         firmware_has_devices(&program->firmware) &&
         !(operand_is_constant(at->a) && program->constants.at[operand_index(at->a)].tag);
}

enum handler handler_general(struct exec *exec, const struct instruction *at) {
  const struct program *program = exec->program;
  if (at->flags & FLAG_SLOW)
    return HANDLER_slow;
  switch (at->op) {
  case OP_MOVE: return HANDLER_move;
  case OP_CALL:
    if (at->flags & FLAG_WATCHED)
      return HANDLER_slow;
    return !(at->flags & (FLAG_INDIRECT | FLAG_JUMPS)) && program->functions.at[at->a].entry &&
                   program->functions.at[at->a].parameters == at->c
               ? HANDLER_call
               : HANDLER_call_any;
  case OP_BUILTIN:
    return builtin_of(exec, at)->run_concretely && at->width <= CONCRETE_ARGUMENTS ? HANDLER_builtin
                                                                                   : HANDLER_slow;
  case OP_RETURN:
    return at->width <= 1              ? HANDLER_leave
           : at->width <= FAST_RESULTS ? HANDLER_leave_many
                                       : HANDLER_slow;
  default: break;
  }
  if (at->width > 64 || may_be_of_device(program, at))
    return HANDLER_slow;
  if (at->flags & FLAG_CHECKED && at->flags & FLAG_POINTER && at->op != OP_INDEX &&
      at->op != OP_LOAD && at->op != OP_STORE)
    return HANDLER_ordered_pair;
  switch (at->op) {
  case OP_SHL: return at->flags & FLAG_SIGNED ? HANDLER_shl_signed : HANDLER_shl;
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
    return (at->flags & FLAG_CHECKED ? HANDLER_add_checked : HANDLER_add) + (at->op - OP_ADD);
  case OP_LOAD: return access_handler(HANDLER_load8, at->width);
  case OP_STORE: return access_handler(HANDLER_store8, at->width);
  case OP_TERM: return at->extra <= 64 ? HANDLER_term_word : HANDLER_slow;
  case OP_SWITCH: return at->extra ? HANDLER_switch_spaced : HANDLER_switch_word;
  default: return plain_handlers[at->op];
  }
}

static bool is_plain_constant(const struct program *program, operand which) {
  return operand_is_constant(which) && !program->constants.at[operand_index(which)].tag;
}

static enum form form_of(const struct program *program, const struct instruction *at) {
  // A comparison of words with no sign does not care how wide they are.
  bool any_width = at->op == OP_BRANCH_EQ || at->op == OP_BRANCH_ULT;
  unsigned width = any_width ? 64 : at->op == OP_INDEX ? at->extra : at->width;
  if ((width != 32 && width != 64) ||
      (at->op == OP_INDEX && (at->width != 64 || at->flags & FLAG_SUBTRACTS)))
    return FORM_NONE;
  if (!operand_is_constant(at->a) && !operand_is_constant(at->b))
    return FORM_RR32 + (width == 64);
  if (!operand_is_constant(at->a) && is_plain_constant(program, at->b))
    return FORM_RC32 + (width == 64);
  // The constant base of an index is a variable's address, which has an origin.
  if (!operand_is_constant(at->b) && (at->op == OP_INDEX || is_plain_constant(program, at->a)))
    return FORM_CR32 + (width == 64);
  return FORM_NONE;
}

#define FIRST_FORM(unused, name, ...) [HANDLER_##name] = HANDLER_##name##_rr32,
#define FIRST_BRANCH_FORM(unused, name, ...) FIRST_FORM(, branch_##name, )
static const uint8_t first_forms[HANDLER_COUNT] = {
    ARITHMETIC(FIRST_FORM, ) BRANCHED_COMPARISONS(FIRST_BRANCH_FORM, ) FIRST_FORM(, index, )};

uint8_t handler_choose(struct exec *exec, const struct instruction *at) {
  const struct program *program = exec->program;
  enum handler general = handler_general(exec, at);
  if (exec->edges.firsts && exec->edges.firsts[exec_index(exec, at)])
    return HANDLER_count;
  if (first_forms[general]) {
    enum form form = form_of(program, at);
    return form == FORM_NONE ? general : first_forms[general] + form;
  }
  if (operand_is_constant(at->a))
    return general == HANDLER_move ? HANDLER_move_c : general;
  switch (general) {
  case HANDLER_move: return HANDLER_move_r;
  case HANDLER_check: return is_plain_constant(program, at->b) ? HANDLER_check_rc : general;
  case HANDLER_resize: return at->op == OP_ZERO_EXTEND ? HANDLER_zero_extend_r : general;
  case HANDLER_sign_extend:
    return at->extra == 32 && at->width == 64 ? HANDLER_sign_extend_r : general;
  case HANDLER_load8 ... HANDLER_load64: return HANDLER_load8_r + (general - HANDLER_load8);
  case HANDLER_store8 ... HANDLER_store64:
    return (operand_is_constant(at->b) ? HANDLER_store8_rc : HANDLER_store8_rr) +
           (general - HANDLER_store8);
  default: return general;
  }
}
