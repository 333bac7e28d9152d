// Turns bytecode into a graph, in one pass forwards that follows what is in each register.
//
// The pass guesses: that a loop changes nothing but what it assigns to, and that no local's address
// escapes. Where a guess proves wrong it learns a lesson, and the pass is made again.
#pragma once
#include "exec/interpreter/handlers.h"
#include "exec/jit/graph/graph.h"
#include "exec/jit/translate/blocks.h"

enum { MOST_LOCAL_BYTES = 128, KNOWN_LOADS = 12 };

// What of a function is compiled: the instructions that have run, and the registers that they name.
struct outline {
  struct basic_blocks blocks;
  uint32_t size;
  uint32_t *numbers; // for each register, its place in `registers`
  VECTOR(struct named_register {
    uint32_t index;
    bool is_written;
    bool holds_scoped; // an alloca with FLAG_SCOPED writes it
  })
  registers;
};

// A local's cells cover all of it. Each is a chunk, and none is changed once it is in `cells`.
struct cell_value {
  struct pair value;
  uint8_t offset, size;
};

struct live_local {
  uint32_t number, first_cell, cell_count;
  ref stack_bytes; // just after it was made; 0 if no OP_STACK_RESTORE can end it
};

struct known_load {
  ref base, tag;
  int32_t offset;
  uint8_t size;
  bool is_exact; // the value is also the chunk that is there
  struct pair value;
};

// What is known on one way through the code.
struct context {
  uint32_t block;
  ref stack_bytes, objects; // as in struct frame; the chain has only real objects
  ref cursor;               // 0 if the machine has it
  uint32_t frame_state;     // from which the interpreter would come here with no effect; or 0
  bool has_passed;
  uint32_t first_at_home, at_home; // as in a frame state; they were at home at a loop's head
  int32_t pending;
  uint32_t distance; // in instructions, since the budget was looked at
  VECTOR(struct live_local) locals;
  uint32_t known_count;
  struct known_load known[KNOWN_LOADS];
  uint32_t count;
  struct pair registers[]; // of the innermost function
};
typedef VECTOR(struct context *) context_vector;

// One translation of a function: the unit's own, or one that is inlined.
struct activation {
  struct activation *caller;
  const struct function *function;
  const struct outline *outline;
  uint64_t key; // the same in each pass
  uint32_t inlining, depth, first_local;
  uint32_t caller_state;        // a frame state
  const struct context *called; // the caller's, at the call
  context_vector returns;
  bool starts_at_loop;
  uint32_t first_block, last_block, block; // of the bytecode
  uint32_t start, outer_loop;              // of the graph
  struct stop {
    context_vector arrivals;
    struct context *head; // at the head of a loop, once that is translated
    uint32_t loop;
  } *stops;           // for each block of the bytecode
  struct pair *homes; // for each register
};

enum lesson {
  LESSON_ESCAPES = 1,
  // Of a register or a cell at the head of a loop.
  LESSON_BITS_CHANGE = 2,
  LESSON_TAG_CHANGES = 4,
  LESSON_TAG_CLEARS = 8, // it is zero whenever the loop goes round
  LESSON_MAY_BE_TERM = 16,
  LESSON_CUT = 32, // a cell starts there
};

struct translator {
  struct exec *exec;
  struct graph *graph;
  struct unit *unit;
  struct activation *activation;
  struct context *context; // NULL where no way goes on
  uint32_t at;
  bool has_effect; // the instruction at hand has done something that may not be done twice

  struct map outlines, lessons, room_guards;
  bool has_learnt, is_cautious;
  VECTOR(struct cell_value) cells;
  u32_vector compiled; // the instructions whose code does not ask whether they are watched
};

static inline struct waypoint *waypoint_at(const struct translator *translator,
                                           uint32_t instruction) {
  return &translator->exec->coverage.waypoints[instruction];
}
static inline const struct instruction *instruction_at_hand(const struct translator *translator) {
  return &translator->exec->program->code.at[translator->at];
}
// Whether a bolder translation of the instruction at hand has been seen to fail.
static inline bool has_failed(const struct translator *translator) {
  return waypoint_at(translator, translator->at)->failures;
}
static inline bool may_meet_origin(const struct translator *translator) {
  return instruction_at_hand(translator)->has_met_origin ||
         !waypoint_at(translator, translator->at)->has_run;
}
static inline ref number(struct translator *translator, uint64_t value) {
  return graph_number(translator->graph, value);
}
static inline ref with(struct translator *translator, enum term_op op, ref a, uint64_t b) {
  return graph_with(translator->graph, op, a, b);
}
static inline ref apply(struct translator *translator, enum term_op op, ref a, ref b) {
  return graph_apply(translator->graph, op, 64, a, b);
}
static inline ref negated(struct translator *translator, ref condition) {
  return with(translator, TERM_XOR, condition, 1);
}
static inline ref is_not_zero(struct translator *translator, ref a) {
  return negated(translator, with(translator, TERM_EQ, a, 0));
}
static inline struct pair plain(const struct translator *translator, ref bits) {
  return (struct pair){bits, translator->graph->zero};
}
static inline bool pairs_are_same(struct pair a, struct pair b) {
  return a.bits == b.bits && a.tag == b.tag;
}

#define MACHINE_FIELD(field) offsetof(struct exec, machine.field)

// translate.c

// Builds the entry's graph. `registers` are those of the arrival that has made it due.
void translate_entry(struct exec *exec, const struct entry_point *entry,
                     const struct value *registers, struct graph *graph, u32_vector *compiled);
const struct outline *outline_of(struct translator *translator, const struct function *function);
unsigned lessons_of(const struct translator *translator, uint64_t key);
void learn_lesson(struct translator *translator, uint64_t key, enum lesson lesson);

// flow.c

// Translates the present activation, from the present context at its first block.
void translate_blocks(struct translator *translator);
// The graph's loop that the block at hand is in.
uint32_t present_loop(const struct translator *translator);

// context.c

struct context *context_new(const struct translator *translator, const struct context *from,
                            uint32_t registers);
struct context *context_copy(const struct translator *translator, const struct context *context);
void context_free(struct context *context);
void switch_to(struct translator *translator, struct context *context);
// Ends the present way.
void drop_context(struct translator *translator);
struct pair operand_of(struct translator *translator, operand which);
struct pair argument_of(struct translator *translator, uint32_t index);
struct pair *register_at(const struct translator *translator, operand which);
void set_result(struct translator *translator, struct pair value);
// What must be kept of a register before an instruction: nothing, all of it, or what the search for
// leaks would find there.
enum need { NEED_NOTHING, NEED_VALUE, NEED_ROOT };
enum need register_need(const struct translator *translator, const uint64_t *live, uint32_t number);
const uint64_t *live_at(const struct translator *translator, uint32_t instruction);
// The value, or zeros if it cannot lead to a heap block or be a term.
struct pair as_root(const struct translator *translator, struct pair value);
// Saves later frame states from listing the registers that are now at home.
void list_homes(struct translator *translator);
uint32_t frame_state(struct translator *translator);
// Of the present frame, while the call at hand is made. With `is_inlined`, it has no locals.
uint32_t frame_state_in_call(struct translator *translator, bool is_inlined);

// emit.c

// Adds a node for the instruction at hand. With `may_leave`, it gets a frame state.
ref emit_node(struct translator *translator, struct node node, bool may_leave);
void leave_if(struct translator *translator, ref condition, enum service why);
static inline void give_up_if(struct translator *translator, ref condition) {
  leave_if(translator, condition, SERVICE_GIVE_UP);
}
void leave_here(struct translator *translator, enum service why);
void require_concrete(struct translator *translator, ref tag);
void require_plain(struct translator *translator, ref tag);
// Leaves unless the value is at most the limit.
void require_room(struct translator *translator, ref value, ref limit, enum service why);
ref read_machine(struct translator *translator, size_t offset, uint64_t most);
ref read_fixed(struct translator *translator, size_t offset);
void write_machine(struct translator *translator, size_t offset, ref value);
void pass_argument(struct translator *translator, uint32_t index, struct pair value);
struct pair take_argument(struct translator *translator, uint32_t index, unsigned width,
                          uint64_t most_tag);
void call_service(struct translator *translator, enum service service, bool may_refuse);
// The code may have changed any memory.
void forget_loads(struct translator *translator);
// These two bring the machine up to date, but for `left` pending instructions.
void spend_budget(struct translator *translator, int32_t left);
void save_cursor(struct translator *translator);
void check_budget(struct translator *translator);
// The instruction at hand has run.
void count_instruction(struct translator *translator);

// merge.c

// Joins the ways that have come to the instruction at hand, and goes on from there.
void merge_ways(struct translator *translator, context_vector *ways, uint32_t loop);
// The present way comes to the head of a loop: first from outside, and then from inside.
void open_loop(struct translator *translator, uint32_t head);
void close_loop(struct translator *translator, uint32_t head);

// arithmetic.c, access.c, locals.c and calls.c. One that returns false has no such handler.

bool translate_arithmetic(struct translator *translator, enum handler handler);
// The condition on which the branch at hand goes to its `result`.
ref translate_condition(struct translator *translator, enum handler handler);

void translate_load(struct translator *translator);
void translate_store(struct translator *translator);
// False leaves it to the builtin.
bool translate_copy(struct translator *translator);
bool translate_fill(struct translator *translator);

bool translate_stack(struct translator *translator, enum handler handler);
// Ends all the objects of the present frame.
void end_frame(struct translator *translator);
// The local of which those bytes are, and their offset. NULL if there is none, or not in that way.
struct live_local *local_at(struct translator *translator, struct pair pointer, uint64_t size,
                            uint32_t *offset);
void let_escape(struct translator *translator, const struct live_local *local);
// Makes a cell start at that offset.
void local_cut(struct translator *translator, struct live_local *local, uint32_t offset);
// The cells from that offset on, cut to those bytes. Returns how many.
uint32_t local_read(struct translator *translator, struct live_local *local, uint32_t offset,
                    uint32_t size, struct cell_value *cells);
// Their offsets are from `offset`.
void local_write(struct translator *translator, struct live_local *local, uint32_t offset,
                 const struct cell_value *cells, uint32_t count);
// The value that a load of those cells gives.
struct pair cells_value(struct translator *translator, const struct cell_value *cells,
                        uint32_t count);

void translate_call(struct translator *translator);
void translate_return(struct translator *translator);
void translate_builtin(struct translator *translator);
