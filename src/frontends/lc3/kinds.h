// What can be wrong with an LC-3 program. In a run folder these are kinds of finding.
#pragma once
#include "base/finding_kinds.h"

enum lc3_level { LC3_NONE, LC3_WARNING, LC3_ERROR };

// X(NAME, name, KLC3's name, usual level, the program cannot go on after it, title, hint)
// clang-format off
#define LC3_ISSUES(X) \
  X(WRONG_OUTPUT, "wrong-output", "ERR_INCORRECT_OUTPUT", ERROR, false, "wrong output", \
    "Find the first character that is wrong, and work back from the line that prints it.") \
  X(WRONG_REGISTERS, "wrong-registers", "", ERROR, false, "wrong value in a register", \
    "Check which registers must hold results, and which must keep the values they came with.") \
  X(WRONG_MEMORY, "wrong-memory", "", ERROR, false, "wrong value in memory", \
    "Watch that address in the simulator, and check each store that reaches it or should.") \
  X(WRONG_HALT, "wrong-halt", "", ERROR, false, "halt in the wrong place", \
    "Return to the code that called yours, and let that halt.") \
  X(UNINITIALISED_REGISTER, "uninitialised-register", "WARN_USE_UNINITIALIZED_REGISTER", WARNING, \
    false, "use of an uninitialised register", \
    "A register can start with any value. Load it first, or clear it with AND and #0.") \
  X(UNINITIALISED_CC, "uninitialised-cc", "WARN_USE_UNINITIALIZED_CC", WARNING, false, \
    "branch on uninitialised condition codes", \
    "Set the codes just before the branch, as ADD R1, R1, #0 does for R1. Traps change them.") \
  X(UNINITIALISED_MEMORY, "uninitialised-memory", "WARN_READ_UNINITIALIZED_MEMORY", WARNING, \
    false, "read of uninitialised memory", \
    "This memory can start with any value. Store to it first, or check the address.") \
  X(WILD_READ, "wild-read", "WARN_POSSIBLE_WILD_READ", WARNING, false, \
    "read outside the program's memory", \
    "Check how the address is made: LD against LEA, the offset, and where the loop stops.") \
  X(WILD_WRITE, "wild-write", "WARN_POSSIBLE_WILD_WRITE", WARNING, false, \
    "write outside the program's memory", \
    "Check the address and where the loop stops. Reserve the space that you need with .BLKW.") \
  X(CODE_READ, "code-read", "WARN_READ_INST_AS_DATA", WARNING, false, \
    "read of an instruction as data", \
    "The address leads into code. Check the label, or the register that holds the pointer.") \
  X(CODE_WRITE, "code-write", "ERR_OVERWRITE_INST", ERROR, true, "write over an instruction", \
    "The address leads into code. Check ST against STI, and the size of the nearest .BLKW.") \
  X(READ_ONLY_WRITE, "read-only-write", "WARN_WRITE_READ_ONLY_DATA", WARNING, false, \
    "write to read-only data", "This data is not yours to change. Work on a copy.") \
  X(EXECUTE_DATA, "execute-data", "ERR_EXECUTE_DATA_AS_INST", ERROR, true, "execution of data", \
    "Look for a missing HALT, RET or branch before the data, or for a jump to a wrong address.") \
  X(EXECUTE_UNINITIALISED, "execute-uninitialised", "ERR_EXECUTE_UNINITIALIZED_MEMORY", ERROR, \
    true, "execution of uninitialised memory", \
    "Look for a missing HALT at the end, or for a jump through a register with a wrong value.") \
  X(INVALID_INSTRUCTION, "invalid-instruction", "ERR_INVALID_INST", ERROR, true, \
    "invalid instruction", "A user's program cannot run RTI, and the traps are x20 to x25.") \
  X(IMPROPER_RETURN, "improper-return", "WARN_IMPROPER_RET", WARNING, false, \
    "return to the wrong address", \
    "JSR and every trap overwrite R7. Save it as the subroutine starts, and restore it for RET.") \
  X(RETURN_IN_MAIN, "return-in-main", "ERR_RET_IN_MAIN_CODE", ERROR, false, \
    "return with no call", "End the main program with HALT, and enter a subroutine only by JSR.") \
  X(HALT_IN_SUBROUTINE, "halt-in-subroutine", "WARN_HALT_IN_SUBROUTINE", WARNING, false, \
    "halt in a subroutine", "Leave a subroutine by RET, and let the main program halt.") \
  X(SHARED_CODE, "shared-code", "WARN_REUSE_CODE_ACROSS_SUBROUTINES", WARNING, false, \
    "code shared between subroutines", \
    "Give each subroutine its own way out, and do not branch or fall from one into another.") \
  X(MANUAL_HALT, "manual-halt", "WARN_MANUAL_HALT", WARNING, false, \
    "halt by a write to the machine control register", "Use HALT, or check the address.") \
  X(STEP_LIMIT, "step-limit", "ERR_STATE_REACH_STEP_LIMIT", ERROR, true, "too many steps", \
    "A loop may never end. Check its counter, which instruction sets the codes, and R7.") \
  X(OUTPUT_LIMIT, "output-limit", "ERR_STATE_REACH_OUTPUT_LIMIT", ERROR, true, "too much output", \
    "A loop that prints may never end. Check its exit, the zero that ends a string, and R7.") \
  X(WAITS_FOR_KEY, "waits-for-key", "", ERROR, true, "wait for a key after the input has ended", \
    "Check the test that ends the loop which reads the keyboard.")
// clang-format on

enum lc3_kind {
#define X(NAME, ...) LC3_##NAME,
  LC3_ISSUES(X)
#undef X
      LC3_KIND_COUNT
};

struct lc3_kind_row {
  const char *name, *klc3_name;
  enum lc3_level level;
  bool is_fatal;
  const char *title, *hint;
};

const struct lc3_kind_row *lc3_kind_row(enum lc3_kind kind);
// Its rows are in the order of enum lc3_kind.
extern const struct kind_family lc3_finding_kinds;
const char *lc3_level_name(enum lc3_level level);
