// Interrupts: functions that may run between any two accesses of the program. A firmware's handlers
// and the kernel's timers are both lines here.
//
// A handler commutes with what it can neither observe nor change. So it is tried only at points:
// just after an access that conflicts with what it can reach (sharing.c), and just after it has
// been unmasked (masks.c). A call of libc counts as one access. If the handler then turns out not
// to touch what the program has touched since the point before, it has been tried there, and the
// state is dropped. Handlers do not interrupt one another.
#pragma once
#include "exec/memory/access.h"
#include "features/table.h"

typedef uint32_t line_set;
_Static_assert(MOST_INTERRUPTS <= 8 * sizeof(line_set), "a bit for each line");

static inline line_set lines_below(size_t count) { return (line_set)((UINT64_C(1) << count) - 1); }

struct interrupt_line {
  uint32_t entry;    // the function that is called
  uint32_t observer; // the user's function that this leads to
  uint16_t flags;    // of __tine_allow_interrupt
  int16_t priority;  // in the NVIC, or -1 if it is not known
};

struct touch_range {
  uint64_t origin, start, end;
  uint64_t kind; // an enum access_kind
};

enum { MOST_RECENT = 4 };

// A state's part points to one, unless no interrupt has ever been possible on its path.
struct interrupts {
  // Two states go on alike only if these bytes are the same, up to `taken`.
  struct interrupt_line lines[MOST_INTERRUPTS];
  uint32_t count;
  uint32_t entry;   // the runtime's function that calls them
  line_set allowed; // by the guest, or by the interrupt controller
  line_set due;     // those to try at the next point
  line_set fresh;   // those that were not tried at the point before
  uint32_t registers[REGISTER_COUNT];
  uint32_t point_at; // the next point is before this instruction; or 0
  uint32_t thread;   // of that point, or of the running handler
  // What the program has touched since the point before. One more than MOST_RECENT means anything.
  uint32_t recent_count;
  struct touch_range recent[MOST_RECENT];
  bool has_started;
  bool is_point_next;         // after the running instruction
  bool is_waiting;            // at this point, only an interrupt can end the loop
  bool is_unnoticed;          // a handler has run, and the program has touched nothing of its since
  bool is_running, is_needed; // a handler is, and it could not have run at the point before

  uint32_t taken[MOST_INTERRUPTS];
  uint32_t entry_registers[REGISTER_COUNT];
  line_set entry_enabled;
  uint32_t points;       // so far
  uint32_t location;     // after which the newest came
  uint32_t given_offset; // of what is left of a given schedule
  uint64_t stretch;      // names the time since a handler last began or ended
  bool needs_schedule;   // a native run may differ
};

// What a function can reach by name, through the functions that it names.
struct reach_by_name {
  struct map objects; // from an origin's identity to 1 << ACCESS_READ and 1 << ACCESS_WRITE
  VECTOR(uint64_t) origins;
};

// The feature's memory.
struct interrupt_search {
  struct map reaches; // from a function's number to its struct reach_by_name
  uint64_t stretches;
  struct touch_range written; // by the running instruction, to an object that is shared
  uint64_t last_step;         // of the newest point
  bool knows_start;           // the next three
  uint32_t first_registers[REGISTER_COUNT];
  line_set first_allowed;
};

static inline struct interrupt_search *interrupt_search_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_interrupts);
}

static inline struct interrupts *interrupts_of(const struct exec *exec, const struct state *state) {
  return *(struct interrupts **)state_part(exec, state, FEATURE_interrupts);
}

// interrupts.c

// Whether the earlier of two states that agree may still have every interrupt that the later may.
bool interrupts_cover(const struct exec *exec, const struct state *earlier,
                      const struct state *later);
// Whether one that is bound to come has been tried after each access that its handler can change.
bool interrupt_was_tried(const struct exec *exec);
// Whether the runtime is on its way to a handler or back, in no call of the user's.
bool interrupt_is_being_delivered(const struct exec *exec);
// The running instruction has changed the masks, under which those lines were enabled.
void interrupts_note_masks(struct exec *exec, line_set enabled_before);

// sharing.c. An object that a handler can reach is guarded, so that each access to it is told of.
// One that it reaches through a pointer also has the feature's mark.

// Calls `visit` for each instruction of the user's that the function names, in the order of the
// code, and each of its constant operands. It also calls it once for each with NULL.
typedef void code_visitor(void *context, const struct instruction *at, const operand *constant);
void walk_code(struct exec *exec, uint32_t function, code_visitor *visit, void *context);
void share_with(struct exec *exec, uint32_t observer);
void share_object(struct exec *exec, uint64_t origin);
// Shares what the bytes now point to.
void share_targets(struct exec *exec, struct touch_range range);
// The lines whose handlers may observe or change such an access.
line_set lines_sharing(struct exec *exec, const struct object *object, enum access_kind kind);
// Whether the function names any variable that can be written.
bool names_variable(struct exec *exec, uint32_t function);
void sharing_free(struct exec *exec);

// masks.c

// Those that are allowed, and not masked.
line_set lines_enabled(const struct interrupts *interrupts);
void masks_start(struct exec *exec, struct interrupts *interrupts);
// What the processor does when a handler begins and ends.
void masks_enter(const struct exec *exec, struct interrupts *interrupts, uint32_t line);
void masks_leave(struct interrupts *interrupts);
// A store to a device, which may be the interrupt controller.
void masks_note_store(struct exec *exec, uint64_t address, uint32_t size, struct value value);
bool builtin_system_register(struct exec *exec);

// schedule.c

void schedule_note(struct exec *exec, uint32_t line);
void schedule_add_to_test(struct exec *exec, struct witness *witness, const struct state *state,
                          const struct path *path);
// For a state with given inputs: whether an interrupt is still to come, and which if at this point.
bool schedule_goes_on(const struct exec *exec);
bool schedule_take(struct exec *exec, uint32_t *line);
