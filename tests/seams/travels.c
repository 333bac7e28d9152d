// A whole feature. It counts how often a state has been saved and loaded, which running the program
// again could not tell, and its builtin reports a state that has been.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "features/table.h"

static const struct kind_row kinds[] = {
    {"travelled", true, SEVERITY_LOW, "Travelled state", "The state has been in a journal.", 0}};
REGISTER_FINDING_KINDS(travel_kinds, kinds);

static uint64_t *travels_of(struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_travels);
}

static void save(struct exec *exec, const struct state *state, byte_vector *out) {
  wire_put(out, *travels_of(exec, state) + 1);
}

static void load(struct exec *exec, struct state *state, struct wire *wire) {
  *travels_of(exec, state) = wire_left(wire) ? wire_get(wire) : 0;
}

static bool builtin_audit(struct exec *exec) {
  struct fault fault = {.kind = finding_kind_of(&travel_kinds, 0)};
  unsigned travels = (unsigned)*travels_of(exec, exec->state);
  return !travels || !fault_find(exec, &fault, TERM_TRUE) ||
         fault_report(exec, &fault, "journeys: %u", travels);
}

static const struct builtin builtins[] = {BUILTIN(audit), {0}};

const struct feature travels_feature = {
    .name = "travels",
    .part = {.size = sizeof(uint64_t), .save = save, .load = load},
    .builtins = builtins};
