// Finds inputs that reach faults, and says where the running state is.
#pragma once
#include "exec/executor.h"

// The innermost location in the user's code, for an instruction of the running frame.
uint32_t user_location_at(const struct exec *exec, const struct instruction *at);
static inline uint32_t user_location(const struct exec *exec) {
  return user_location_at(exec, exec->at);
}
// The one way in which paths are lost. The first goes on; the second ends the state.
void note_loss(struct exec *exec, enum loss_reason reason, const char *detail);
bool lose(struct exec *exec, enum loss_reason reason, const char *detail);
// The running path is about to do what neither its conditions nor the bytes that it reads account
// for, so it is kept apart from other paths.
void stand_apart(struct exec *exec);
// Notes that a native run may differ if the condition holds.
void note_unpredictable(struct exec *exec, term_t condition, const char *why);

// The function that turns such a fault into an exception, or NULL; see struct catchable_fault.
const struct function *fault_thrower(const struct exec *exec, enum finding_kind kind);
// Fills in where it is, and whether it is wanted there.
void fault_locate(struct exec *exec, struct fault *fault);
// A check is `if (!fault_find(...)) return true;`, a description, and `return fault_report(...)`.
// The fault comes with its kind, and with `ends_path` or `culprit` if they apply.
bool fault_find(struct exec *exec, struct fault *fault, term_t condition);
// Moves the witness to where the condition holds too, if that can be done cheaply.
bool fault_prefer(struct exec *exec, struct fault *fault, term_t condition);
// The term's value in the witness, which keeps that value from then on.
uint64_t fault_value(struct exec *exec, struct fault *fault, term_t term);
bool fault_report(struct exec *exec, struct fault *fault, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// The whole check, for a fault that ends the path and has a fixed message.
bool fault_if(struct exec *exec, enum finding_kind kind, term_t condition, const char *message);
