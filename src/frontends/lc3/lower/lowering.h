// What the files of the lowering share.
#pragma once
#include "frontends/lc3/lower/lower.h"
#include "frontends/lc3/routines.h"
#include "ir/builder/operations.h"

#define RECORD(field) offsetof(struct lc3_record, field)
// The first two arguments of a call to one of the machine's functions.
#define HERE(machine) {(machine)->pc, 16}, {(machine)->steps, 32}

// A call that has not returned is kept as its return address, and then its subroutine.
enum { CALL_RETURN = 0, CALL_ROUTINE = 2, CALL_BYTES = 4 };

// One of the two programs, with a memory of its own.
struct machine {
  struct emitter *emitter;
  const struct lc3_task *task;
  const struct lc3_image *image;
  bool is_gold;
  bool notes_registers, notes_memory; // it keeps who last wrote each, for a check
  const uint8_t *first_tags;

  // Globals. The first two are those of both machines.
  operand order, keys; // what orders inputs, and what is typed
  uint32_t order_bytes;
  operand words, tags, writers, record, output, printers, calls, seen;

  // Functions, each of which first takes `pc` and `steps`.
  uint32_t warn, fail, read_slowly, write_slowly, print, get_key, print_string, print_packed,
      prompt;

  operand pc, steps; // in the function that is open
};

// lower_system.c

// Makes the machine's globals and functions.
void lower_system(struct machine *machine);
// The running instruction has an issue. What follows runs only if the program goes on after it.
void lower_issue(struct machine *machine, enum lc3_kind kind, operand subject, operand detail);
// A word that is in no register takes effect, which is an issue if it has a taint.
void lower_use_of_word(struct machine *machine, operand taint);
void lower_read(struct machine *machine, operand address, operand value, operand taint);
// Goes to `halt` if the write stops the machine.
void lower_write(struct machine *machine, operand address, operand value, operand taint,
                 label halt);
// Prints the student's output, and ends the path.
void lower_exit(struct machine *machine, unsigned status);

// lower_instructions.c

// Runs the program to its halt, and fills in its record.
void lower_program(struct machine *machine);

// lower_inputs.c

// Appends a global for each variable, and sets the machine's `order` and `keys`.
void lower_input_globals(struct machine *machine, u32_vector *globals);
// Makes those symbolic, constrains them, and works out their order.
void lower_inputs(struct machine *machine, const u32_vector *globals);
void lower_input_copies(struct machine *machine, const u32_vector *globals);

// lower_checks.c

void lower_checks(struct machine *student, struct machine *gold);

// lower.c

// Closes the open function.
void lower_end(struct emitter *emitter);
