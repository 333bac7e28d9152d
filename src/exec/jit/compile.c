// The stages from an entry to its unit.
#include "exec/jit/translate/translator.h"
#include "exec/jit/x86/generator.h"

static struct recovery recovery_of(const struct graph *graph, const struct allocation *allocation,
                                   ref which) {
  const struct node *node = node_of(graph, which);
  const struct placement_of_node *place = &allocation->nodes[which];
  int64_t more;
  if (place->slot)
    return (struct recovery){FROM_SLOT, 0, (uint64_t)slot_place(place->slot).number};
  if (place->reg != NO_REGISTER)
    return (struct recovery){FROM_REGISTER, 0, (uint64_t)place->reg * sizeof(uint64_t)};
  if (node->op == NODE_ADDRESS || node->op == NODE_ORIGIN)
    return (struct recovery){node->op == NODE_ADDRESS ? FROM_ADDRESS : FROM_ORIGIN, node->in[0],
                             node->value};
  if (graph_split_sum(graph, which, &more) != which)
    return (struct recovery){FROM_SUM, node->in[0], (uint64_t)more};
  return (struct recovery){FROM_NUMBER, 0, node->value};
}

// Their code does not ask whether they are wanted, so whatever changes that must stop it.
static void note_compiled(struct exec *exec, const u32_vector *instructions) {
  VECTOR_EACH (instruction, *instructions) {
    struct waypoint *waypoint = &exec->coverage.waypoints[*instruction];
    if (!waypoint->compiled_as)
      VECTOR_PUSH(exec->jit->compiled, *instruction);
    waypoint->compiled_as = waypoint->handler;
  }
}

void compile_entry(struct exec *exec, struct entry_point *entry, const struct value *registers) {
  struct jit *jit = exec->jit;
  struct unit *unit = entry->unit = xcalloc(1, sizeof *unit);
  struct graph graph = {0};
  struct allocation allocation;
  struct assembler assembler = {.address = code_space_next(jit->space)};
  u32_vector compiled;
  unit->entry = entry;
  translate_entry(exec, entry, registers, &graph, &compiled);
  allocate_registers(&graph, USABLE_REGISTERS, &allocation);
  generate_code(exec, &graph, &allocation, &assembler);
  unit->recoveries = xcalloc(graph.nodes.count, sizeof *unit->recoveries);
  for (ref which = 1; which < graph.nodes.count; which++)
    unit->recoveries[which] = recovery_of(&graph, &allocation, which);
  note_compiled(exec, &compiled);
  entry->code = code_space_add(jit->space, &assembler);
  entry->repeats = entry->code_bytes == assembler.bytes.count ? entry->repeats + 1 : 0;
  entry->code_bytes = (uint32_t)assembler.bytes.count;
  jit->is_refused |= !entry->code;
  jit->live_size += unit->size;
  exec->counters->compilations++;
  exec->counters->compiled += unit->size;
  VECTOR_FREE(compiled);
  assembler_free(&assembler);
  allocation_free(&allocation);
  graph_free(&graph);
}

void unit_free(struct unit *unit) {
  VECTOR_FREE(unit->frame_states);
  VECTOR_FREE(unit->kept);
  VECTOR_FREE(unit->locals);
  VECTOR_FREE(unit->inlinings);
  VECTOR_FREE(unit->written);
  free(unit->recoveries);
  free(unit);
}
