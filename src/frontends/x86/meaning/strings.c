// The instructions that step through memory. The runtime does repeated moves and stores at once.
#include "frontends/x86/meaning/lifter.h"

enum { MOVES, STORES, LOADS, SCANS, COMPARES };

static void advance(struct lifter *lifter, enum part pointer, ref distance) {
  set_general(lifter, pointer, APPLY(ADD, get_part(lifter, pointer), distance));
}

static void do_once(struct lifter *lifter, const struct meaning *meaning, ref step) {
  bool has_source = meaning->op != STORES && meaning->op != SCANS;
  ref value = has_source ? load_from(lifter, meaning->width, get_part(lifter, RSI), 0)
                         : get_general(lifter, RAX, meaning->width);
  if (meaning->op <= STORES) {
    store_to(lifter, get_part(lifter, RDI), value, 0);
  } else if (meaning->op == LOADS) {
    set_general(lifter, RAX, value);
  } else {
    ref other = load_from(lifter, meaning->width, get_part(lifter, RDI), 0);
    set_flags(lifter, FLAGS_OF_DIFFERENCE, value, other, APPLY(SUB, value, other));
  }
  if (has_source)
    advance(lifter, RSI, step);
  if (meaning->op != LOADS)
    advance(lifter, RDI, step);
}

static void do_all(struct lifter *lifter, const struct meaning *meaning, ref step) {
  ref count = get_part(lifter, RCX), target = get_part(lifter, RDI);
  if (meaning->op == MOVES) {
    HELPER("__x86_move_string", 0, target, get_part(lifter, RSI), count, step);
    advance(lifter, RSI, APPLY(MUL, count, step));
  } else {
    ref value = ZERO_EXTEND(get_general(lifter, RAX, meaning->width), 64);
    HELPER("__x86_fill_string", 0, target, value, count, step);
  }
  advance(lifter, RDI, APPLY(MUL, count, step));
  set_general(lifter, RCX, NUMBER(64, 0));
}

LIFT(string) {
  ZydisInstructionAttributes prefixes = lifter->instruction.attributes;
  ref step = SELECT(get_part(lifter, FLAG_DIRECTION), NUMBER(64, -(meaning->width / 8)),
                    NUMBER(64, meaning->width / 8));
  if (!(prefixes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))) {
    do_once(lifter, meaning, step);
    return;
  }
  if (meaning->op <= STORES) {
    do_all(lifter, meaning, step);
    return;
  }
  if (lifter->is_repeating) {
    do_once(lifter, meaning, step);
    advance(lifter, RCX, NUMBER(64, -1));
  }
  lifter->transfer = TRANSFER_REPEAT;
  lifter->condition = NOT(WITH(EQ, get_part(lifter, RCX), 0));
  if (lifter->is_repeating && meaning->op != LOADS) {
    ref is_equal = get_flag(lifter, FLAG_ZERO);
    lifter->condition =
        APPLY(AND, lifter->condition, prefixes & ZYDIS_ATTRIB_HAS_REPNE ? NOT(is_equal) : is_equal);
  }
}

#define SIZES(name, op)                                                                    \
  ROW(name##B, string, op, 8), ROW(name##W, string, op, 16), ROW(name##D, string, op, 32), \
      ROW(name##Q, string, op, 64)

MEANINGS(string_meanings) = {
    SIZES(MOVS, MOVES), SIZES(STOS, STORES),   SIZES(LODS, LOADS),
    SIZES(SCAS, SCANS), SIZES(CMPS, COMPARES),
};
