// A routine is the machine code that runs from an address until it returns. It is lifted to blocks
// once, and each of its variants is then emitted from those.
#pragma once
#include "base/outcomes.h"
#include "frontends/x86/meaning/lifter.h"

// A register is live if it may be read, and surely read if that is more than a guess: it may also
// just be passed to a function that nothing is known of, or be pushed to fill the stack.
struct liveness {
  struct parts live, surely;
};

// What is known of the general registers on every way to a block.
struct facts {
  uint64_t values[GENERAL_HALVES];
  uint16_t frames, addresses; // which of them are such nodes
  uint16_t unsaved;           // this and the next are as in the lifter
  int64_t saves;
};

// Most blocks are the instructions from their address on. The rest stand for a step of one.
enum role {
  ROLE_CODE,
  ROLE_START,      // of the routine
  ROLE_DOOR,       // the call that a door makes
  ROLE_CALL,       // one that can be come back from in a second way, so it has its block alone
  ROLE_PAD,        // the way from a call to its landing pad
  ROLE_TERMINATE,  // in place of that, where there must be no exception
  ROLE_REPEAT,     // one turn of a string instruction
  ROLE_ELSEWHERE,  // a computed jump to none of the places that were foreseen
  ROLE_PAST_TABLE, // the same, where it cannot be a tail call
  ROLE_RETURN,     // after a tail call
};

enum block_exit {
  EXIT_JUMP,
  EXIT_BRANCH, // by the first edge if the comparison `op` of the subjects holds
  EXIT_SWITCH, // on the first subject; the last edge is for all other values
  EXIT_CALL,   // of `callee`, or else of the first subject; the second is its stack
  EXIT_RETURN,
  EXIT_TRAP,
  EXIT_UNSUPPORTED,
};

struct edge {
  uint64_t value; // in a switch
  uint32_t block;
};

struct update {
  enum part part;
  ref value;
};

struct block {
  enum role role;
  uint64_t address;
  struct facts facts;
  bool is_queued;

  ref first, end; // its nodes
  uint32_t first_update, update_count, first_edge, edge_count;
  struct parts clobbers;
  enum block_exit exit;
  enum opcode op;
  ref subjects[2];
  uint32_t place;  // of its exit, as in a node
  uint32_t pad;    // the block that an exception goes to, or 0
  const char *why; // it is unsupported
  struct routine *callee;
  bool is_tail_call, is_setjmp;
  uint16_t trusted; // the preserved registers whose facts are kept across its call

  bool is_reached, may_return;
  struct liveness before[2], after[2]; // by variant
};

struct routine {
  uint64_t address;
  struct image *image;
  bool is_door, is_entry, is_fragment;
  struct graph graph;
  VECTOR(struct block) blocks; // it starts with the first
  VECTOR(struct update) updates;
  VECTOR(struct edge) edges;
  struct stack_use stack;

  // These count its callees too.
  bool is_listed, returns;
  struct parts defines, clobbers; // the second has the first, and those that are left meaningless
  struct summary {
    bool is_wanted;
    uint64_t solved_at, changed_at;
    struct liveness reads;
  } variants[2];
};

#define BLOCK_EDGES(edge, routine, block)                                   \
  for (const struct edge *edge = (routine)->edges.at + (block)->first_edge; \
       (edge) < (routine)->edges.at + (block)->first_edge + (block)->edge_count; (edge)++)
#define BLOCK_UPDATES(update, routine, block)                                            \
  for (const struct update *update = (routine)->updates.at + (block)->first_update;      \
       (update) < (routine)->updates.at + (block)->first_update + (block)->update_count; \
       (update)++)

// The state of lifting one routine.
struct survey {
  struct lifter lifter;
  struct routine *routine;
  struct block block; // that is being lifted, and is put back at the end
  struct map numbers; // from a role and an address to a block's number
  struct map owners;  // from an instruction to the number of its block
  u32_vector queue;
  bool may_switch_stacks;
  struct map boundaries; // this and the next are for tables.c
  address_vector constants;
};

// blocks.c

// It is lifted by routine_lift.
struct routine *routine_at(struct machine_code *code, uint64_t address, bool is_door);
void routine_lift(struct machine_link *link, struct routine *routine);
void routines_forget(struct machine_code *code);
// What holds of the registers now.
struct facts survey_facts(const struct survey *survey);
// NULL if there is none yet.
const struct block *survey_find(const struct survey *survey, enum role role, uint64_t address);
// Makes or finds a block that is reached with those facts.
uint32_t survey_reach(struct survey *survey, enum role role, uint64_t address, struct facts facts);
void survey_add_edge(struct survey *survey, enum role role, uint64_t address, uint64_t value);
void survey_give_up(struct survey *survey, const char *why);
// Whether the stack is as the routine found it. If that is not known, the run checks it.
bool survey_is_balanced(struct survey *survey);

// calls.c

#define NEVER_RETURNS "the return of a function that was taken never to return"

// Follows the stubs that lead to another file.
uint64_t resolve_target(const struct machine_code *code, uint64_t address);
// Whether the present instruction is a call that needs ROLE_CALL.
bool call_needs_own_block(struct survey *survey);
void lift_call(struct survey *survey, ref target, bool is_tail);

// bounds.c

// Of a function of the bitcode.
bool works_on_buffers(const struct lifter *lifter, uint64_t callee);
// The argument of the present call, limited to its variable if that is known.
ref bound_to_variable(struct lifter *lifter, ref argument, bool is_variadic);
// No room lifts the limit.
ref with_room(struct lifter *lifter, ref pointer, uint64_t room);

// pads.c

// The block for the present call's exceptions, or 0.
uint32_t find_pad(struct survey *survey);
bool call_has_pad(struct survey *survey);
void lift_pad(struct survey *survey);

// tables.c

void lift_computed_jump(struct survey *survey, ref target);

// liveness.c

// Lifts the routine and all that it calls, and works out what that variant takes.
void routine_summarise(struct machine_link *link, struct routine *routine, enum variant variant);
struct parts routine_parameters(const struct routine *routine, enum variant variant);
struct parts routine_results(const struct routine *routine, enum variant variant);

// What a block's call takes and gives, when those registers are live after it.
struct call_plan {
  enum variant variant;
  struct parts parameters, results;
  struct liveness reads, kept; // the second are live, and pass it by
};
struct call_plan plan_call(const struct block *block, struct liveness after);

enum mark { MARK_NEEDED = 1, MARK_SURELY = 2, MARK_ACCESSED = 4 };
// Marks what the block needs, given its `after`, among the routine's nodes. Returns what it reads.
// A frame's address that is only accessed is not needed.
struct liveness mark_block(const struct routine *routine, const struct block *block,
                           enum variant variant, uint8_t *marks);
