// Where conditions are looked for, and the variables that they may name.
#include "driver/tables.h"
#include "explore/invariants/inference.h"

#include <string.h>

enum { MOST_LEAVES = 256 };
enum { ARGUMENTS_REGISTER, RESULT_REGISTER }; // of the driver's function that makes the call

struct naming {
  const struct invariant_request *request;
  struct point *point;
  bool is_input, is_changed;
};

static void add_probe(const struct naming *naming, struct probe probe) {
  struct point *point = naming->point;
  if (point->probes.count == MOST_VARIABLES || probe.kind == 'f')
    return;
  point->inputs |= (variable_set)naming->is_input << point->probes.count;
  point->changed |= (variable_set)naming->is_changed << point->probes.count;
  VECTOR_PUSH(point->probes, probe);
}

// 0 unless it is an integer or a pointer.
static char kind_of(const struct c_leaf *leaf) {
  const struct c_type *type = c_plain(leaf->type);
  if (leaf->count || leaf->width || type->size > sizeof(uint64_t))
    return 0;
  if (type->kind == C_POINTER)
    return 'p';
  return !c_is_arithmetic(type) || type->kind == C_REAL ? 0 : type->is_signed ? 'i' : 'u';
}

// What the pointer leads to: as it was made, for an input, and else as it is, if it may differ.
static void add_targets(struct naming naming, struct probe pointer, const struct c_type *type,
                        bool has_old) {
  if (c_plain(type)->is_character || c_plain(type)->is_incomplete || !c_plain(type)->size)
    return;
  c_leaf_vector leaves = {0};
  c_leaves(naming.request->types, type, 0, MOST_LEAVES, &leaves);
  VECTOR_EACH (leaf, leaves) {
    bool is_const = has_old && (leaf->is_const || c_qualifiers(type) & C_CONST);
    struct probe probe = pointer;
    probe.kind = kind_of(leaf);
    if (!probe.kind || *leaf->path == '[' ||
        (naming.is_input ? probe.kind == 'p' : is_const && probe.kind != 'p'))
      continue;
    probe.pointer = pointer.name;
    probe.name = names_adopt(&naming.request->program->names,
                             *leaf->path ? xformat("%s->%s", pointer.name, leaf->path + 1)
                                         : xformat("*%s", pointer.name));
    probe.size = (uint32_t)c_plain(leaf->type)->size;
    probe.target_offset = leaf->offset;
    probe.is_old = naming.is_input;
    naming.is_changed = naming.is_input;
    add_probe(&naming, probe);
  }
  VECTOR_FREE(leaves);
}

enum selection { SELECT_SCALARS, SELECT_NUMBERS, SELECT_TARGETS };

static void add_object(struct naming naming, const struct c_type *type, const char *name,
                       uint64_t base, enum selection which) {
  c_leaf_vector leaves = {0};
  c_leaves(naming.request->types, type, 0, MOST_LEAVES, &leaves);
  VECTOR_EACH (leaf, leaves) {
    if (!kind_of(leaf))
      continue;
    struct probe probe = {.name = names_adopt(&naming.request->program->names,
                                              xformat("%s%s", name, leaf->path + !*name)),
                          .kind = kind_of(leaf),
                          .size = (uint32_t)c_plain(leaf->type)->size,
                          .place = PROBE_OBJECT,
                          .base = base,
                          .offset = leaf->offset};
    if (which == SELECT_SCALARS || (which == SELECT_NUMBERS && probe.kind != 'p'))
      add_probe(&naming, probe);
    else if (which == SELECT_TARGETS && probe.kind == 'p')
      add_targets(naming, probe, c_plain(leaf->type)->target, base == ARGUMENTS_REGISTER);
  }
  VECTOR_FREE(leaves);
}

// Leaves room for the other variables.
static void limit_inputs(struct point *point, unsigned most) {
  point->probes.count = min_u64(point->probes.count, most);
  point->inputs &= (variable_set)width_mask(most);
  point->changed &= point->inputs;
}

// Relations are solved for the later variables, so inputs come first.
static struct point make_return(const struct invariant_request *request) {
  struct point point = {0};
  struct naming input = {request, &point, true, false}, output = {request, &point, false, false};
  const char *result = "result";
  VECTOR_EACH (member, request->arguments->members)
    result = strcmp(member->name, "result") == 0 ? "return_value" : result;
  add_object(input, request->arguments, "", ARGUMENTS_REGISTER, SELECT_SCALARS);
  add_object(input, request->arguments, "", ARGUMENTS_REGISTER, SELECT_TARGETS);
  limit_inputs(&point, MOST_VARIABLES * 2 / 3);
  if (c_plain(request->result)->size)
    add_object(output, request->result, result, RESULT_REGISTER, SELECT_SCALARS);
  add_object(output, request->arguments, "", ARGUMENTS_REGISTER, SELECT_TARGETS);
  if (c_plain(request->result)->size)
    add_object(output, request->result, result, RESULT_REGISTER, SELECT_TARGETS);
  return point;
}

static struct point make_head(const struct invariant_request *request, const struct loop *loop) {
  struct point point = {.loop = loop};
  add_object((struct naming){request, &point, true, true}, request->arguments, "",
             ARGUMENTS_REGISTER, SELECT_NUMBERS);
  limit_inputs(&point, MOST_VARIABLES / 3);
  probe_vector locals = {0};
  probes_add_locals(&locals, request->program, loop->head);
  VECTOR_EACH (probe, locals)
    add_probe(&(struct naming){request, &point, false, false}, *probe);

  VECTOR_FREE(locals);
  return point;
}

static void find_call(struct inference *inference) {
  const struct program *program = inference->request->program;
  VECTOR_EACH (function, program->functions)
    if (function->entry && strcmp(function->name, DRIVER_PREFIX "call") == 0)
      inference->caller = function;
  for (uint32_t i = inference->caller->entry; i < inference->caller->end; i++) {
    const struct instruction *at = &program->code.at[i];
    if (at->op == OP_CALL && !(at->flags & FLAG_INDIRECT))
      inference->function = &program->functions.at[at->a];
    if (at->op == OP_RETURN || i == inference->caller->entry)
      map_put(&inference->marks, i, true);
  }
}

void points_find(struct inference *inference) {
  find_call(inference);
  VECTOR_PUSH(inference->points, make_return(inference->request));
  VECTOR_EACH (loop, inference->loops.all)
    if (loop->function == inference->function)
      VECTOR_PUSH(inference->points, make_head(inference->request, loop));
}

// The loops of a recursive call are not looked at.
struct point *point_here(struct inference *inference, uint32_t instruction) {
  const struct frame *frame = inference->prover.exec->thread->frame;
  if (frame->function == inference->caller)
    return instruction == inference->caller->entry ? &inference->start : inference->points.at;
  VECTOR_EACH (point, inference->points)
    if (point->loop && point->loop->head == instruction &&
        frame->caller->function == inference->caller)
      return point;
  return NULL;
}

struct observation point_observe(struct inference *inference, const struct point *point) {
  struct exec *exec = inference->prover.exec;
  const struct frame *frame = exec->thread->frame;
  struct observation observation = {.path = exec->state->path};
  for (unsigned i = 0; i < point->probes.count; i++) {
    struct reading reading =
        probe_read(exec, &point->probes.at[i], exec->state,
                   point->loop && has_variable(point->inputs, i) ? frame->caller : frame,
                   inference->prover.trip->inputs);
    observation.values[i] = reading.term;
    observation.unknown |= (variable_set)(reading.kind == READING_UNKNOWN) << i;
    observation.absent |= (variable_set)(reading.kind == READING_ABSENT) << i;
  }
  return observation;
}

void point_free(struct inference *inference, struct point *point) {
  VECTOR_EACH (observation, point->observations)
    path_release(inference->prover.solver, observation->path);
  VECTOR_FREE(point->observations);
  VECTOR_FREE(point->probes);
  VECTOR_FREE(point->conditions);
}
