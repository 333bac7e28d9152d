// Machine code for blocks, guards, calls and jumps.
#include "exec/jit/x86/generator.h"

struct detour *add_detour(struct generator *generator, ref which) {
  x86_label start = x86_new_label(generator->assembler);
  VECTOR_PUSH(
      generator->detours,
      (struct detour){.node = which, .start = start, .back = x86_new_label(generator->assembler)});
  return &VECTOR_LAST(generator->detours);
}

// The innermost of the inlined calls around the node that is in the user's code; or 0.
static uint32_t user_location_around(const struct generator *generator, const struct node *node) {
  const struct program *program = generator->exec->program;
  const struct unit *unit = generator->graph->unit;
  uint32_t location =
      node->op == NODE_CALL
          ? program_user_location(program, program->code_locations.at[node->instruction])
          : 0;
  for (uint32_t i = node->inlining; i && !location; i = unit->inlinings.at[i].caller)
    location =
        program_user_location(program, program->code_locations.at[unit->inlinings.at[i].call]);
  return location;
}

static void name_site(struct generator *generator, const struct node *node) {
  struct exec *exec = generator->exec;
  const struct waypoint *waypoint = &exec->coverage.waypoints[node->instruction];
  x86_number(generator->assembler, 0xA9, 1);
  x86_number(generator->assembler, exec->jit->sites.count, 4);
  VECTOR_PUSH(
      exec->jit->sites,
      (struct call_site){
          .service = node->service,
          .size = node->width / 8,
          .content = node->content,
          .handler = (uint8_t)node->value,
          .notes = notes_of(&exec->program->code.at[node->instruction]),
          .failures = node->service == SERVICE_SURPRISE ? waypoint->surprises : waypoint->failures,
          .instruction = node->instruction,
          .inlining = node->inlining,
          .frame_state = node->frame_state,
          .user_location = node->op == NODE_CALL || node->op == NODE_SERVE
                               ? user_location_around(generator, node)
                               : 0,
          .unit = generator->graph->unit,
          .callee = node->op == NODE_LINK
                        ? (struct entry_point *)node_of(generator->graph, node->in[0])->value
                        : NULL});
}

void call_site(struct generator *generator, const struct node *node) {
  const struct code_space *space = generator->exec->jit->space;
  x86_call(generator->assembler,
           generator->allocation->uses_floats ? space->serve_with_floats : space->serve);
  name_site(generator, node);
}

static void leave_if(struct generator *generator, enum condition_code condition, ref which) {
  const struct node *node = node_of(generator->graph, which);
  const struct node *last = generator->detours.count
                                ? node_of(generator->graph, VECTOR_LAST(generator->detours).node)
                                : NULL;
  bool is_same = last && last->op == NODE_GUARD && last->frame_state == node->frame_state &&
                 last->instruction == node->instruction && last->service == node->service;
  x86_jump(generator->assembler, condition,
           (is_same ? &VECTOR_LAST(generator->detours) : add_detour(generator, which))->start);
}

// Calls the node's service if the word or the byte at its address is not as it should be.
static void serve_unless(struct generator *generator, ref which) {
  struct assembler *assembler = generator->assembler;
  const struct node *node = node_of(generator->graph, which);
  const struct detour *detour = add_detour(generator, which);
  struct place word = at_offset(register_of(generator, node->in[0], RAX), 0),
               expected = immediate(node->value);
  if (!fits_32_bits(expected.number))
    expected = in_register((x86_move(assembler, in_register(RCX), expected, RCX), RCX));
  x86_alu(assembler, X86_CMP, node->from, word, expected);
  x86_jump(assembler, node->op == NODE_PASS ? CC_NE : CC_E, detour->start);
  x86_bind(assembler, detour->back);
}

static void generate_call(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  const struct placement_of_node *nodes = generator->allocation->nodes;
  x86_op(generator->assembler, X86_INDIRECT, 32, X86_CALL,
         at_offset(register_of(generator, node->in[0], RAX), 0));
  name_site(generator, node);
  for (; generator->reload->position == nodes[which].position; generator->reload++)
    x86_move(generator->assembler, host_place(generator, generator->reload->value),
             slot_place(nodes[generator->reload->value].slot), RAX);
}

static void generate_narrow(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  x86_move(generator->assembler, ARGUMENT(0, bits), host_place(generator, node->in[0]), RAX);
  x86_move(generator->assembler, ARGUMENT(0, tag), host_place(generator, node->in[1]), RAX);
  x86_move(generator->assembler, ARGUMENT(1, bits), host_place(generator, node->in[2]), RAX);
  call_site(generator, node);
  define_value(generator, which, ARGUMENT(0, tag));
}

static void generate_node(struct generator *generator, ref which) {
  struct assembler *assembler = generator->assembler;
  const struct node *node = node_of(generator->graph, which);
  switch (node->op) {
  case NODE_PHI: define_value(generator, which, host_place(generator, which)); break;
  case NODE_LOAD:
  case NODE_STORE: generate_access(generator, which); break;
  case NODE_WRITE:
    x86_move(assembler, executor_word(node->value), host_place(generator, node->in[0]), RAX);
    break;
  case NODE_COUNT:
    x86_alu(assembler, X86_ADD, 8, executor_word(offsetof(struct exec, edge_counts) + node->value),
            immediate(1));
    break;
  case NODE_SET_HOME:
    x86_move(assembler, host_place(generator, node->in[1]), host_place(generator, node->in[0]),
             RAX);
    break;
  case NODE_GUARD: leave_if(generator, generate_comparison(generator, node), which); break;
  case NODE_ROOM:
    x86_op(assembler, X86_LEA, 64, RAX,
           at_offset(register_of(generator, node->in[0], RAX), (int64_t)node->value));
    x86_alu(assembler, X86_CMP, 64, in_register(RAX), integer_of(generator, node->in[1], 64, RCX));
    leave_if(generator, CC_G, which);
    break;
  case NODE_SPEND:
    x86_alu(assembler, node->value ? X86_SUB : X86_CMP, 64, in_register(BUDGET),
            immediate(node->value));
    if (node->frame_state)
      leave_if(generator, CC_L, which);
    break;
  case NODE_DEEP:
    x86_alu(assembler, X86_CMP, 64, in_register(RSP), EXECUTOR_WORD(machine.floor));
    leave_if(generator, CC_B, which);
    break;
  case NODE_NARROW: generate_narrow(generator, which); break;
  case NODE_SERVE: call_site(generator, node); break;
  case NODE_PASS:
  case NODE_LINK: serve_unless(generator, which); break;
  case NODE_CALL: generate_call(generator, which); break;
  default: generate_value(generator, which);
  }
}

struct transfer {
  struct place to, from;
};
typedef VECTOR(struct transfer) transfer_vector;

static transfer_vector transfers_of(const struct generator *generator, const struct block *block) {
  transfer_vector transfers = {0};
  MOVES_EACH(move, generator->graph, block->first_move, next_of_block) {
    const struct placement_of_node *phi = &generator->allocation->nodes[move->phi];
    struct transfer transfer = {host_place(generator, move->phi),
                                host_place(generator, move->value)};
    if ((phi->reg != NO_REGISTER || phi->slot) && !places_are_same(transfer.to, transfer.from))
      VECTOR_PUSH(transfers, transfer);
  }
  return transfers;
}

static bool is_read(const transfer_vector *transfers, struct place place) {
  VECTOR_EACH (transfer, *transfers)
    if (places_are_same(transfer->from, place))
      return true;
  return false;
}

// The phis get their values at once. Where they form a cycle, one value waits in RCX.
static void generate_moves(struct generator *generator, const struct block *block) {
  transfer_vector transfers = transfers_of(generator, block);
  while (transfers.count) {
    size_t before = transfers.count;
    for (size_t i = transfers.count; i--;)
      if (!is_read(&transfers, transfers.at[i].to)) {
        x86_move(generator->assembler, transfers.at[i].to, transfers.at[i].from, RAX);
        transfers.at[i] = VECTOR_LAST(transfers);
        transfers.count--;
      }
    struct place waiting = transfers.at[0].to;
    if (transfers.count < before)
      continue;
    x86_move(generator->assembler, in_register(RCX), waiting, RAX);
    VECTOR_EACH (transfer, transfers)
      transfer->from = places_are_same(transfer->from, waiting) ? in_register(RCX) : transfer->from;
  }
  VECTOR_FREE(transfers);
}

static const struct successor *successors_of(const struct graph *graph, const struct block *block) {
  return graph->successors.at + block->first_successor;
}

// Whether the block only jumps forwards, and so needs no code.
static bool is_empty(const struct generator *generator, uint32_t number) {
  const struct graph *graph = generator->graph;
  const struct block *block = block_of(graph, number);
  if (node_of(graph, block->end)->op != NODE_JUMP || block->rank == 1 ||
      block_of(graph, successors_of(graph, block)->block)->rank <= block->rank)
    return false;
  NODES_EACH(which, graph, number)
  if (node_of(graph, which)->is_used)
    return false;
  transfer_vector transfers = transfers_of(generator, block);
  free(transfers.at);
  return !transfers.count;
}

struct layout {
  struct generator *generator;
  uint32_t *targets; // for each block, the first on its way that is not empty
  uint32_t next;     // the block that follows in the code
};

static x86_label label_of(const struct layout *layout, uint32_t block) {
  return layout->generator->first_block_label + layout->targets[block];
}

static void jump(const struct layout *layout, enum condition_code condition, uint32_t block) {
  if (condition != CC_ALWAYS || layout->targets[block] != layout->next)
    x86_jump(layout->generator->assembler, condition, label_of(layout, block));
}

// The value is in RAX. Returns false if the cases are too few or too far apart.
static bool generate_table(const struct layout *layout, const struct successor *cases,
                           uint32_t count, uint32_t otherwise) {
  struct assembler *assembler = layout->generator->assembler;
  uint64_t spacing = 0;
  for (uint32_t i = 1; i < count; i++)
    spacing |= cases[i].value - cases->value;
  unsigned shift = spacing ? (unsigned)__builtin_ctzll(spacing) : 0;
  uint64_t last = count ? (cases[count - 1].value - cases->value) >> shift : 0;
  if (count < 5 || last > 8 * (uint64_t)count)
    return false;
  x86_move(assembler, in_register(RCX), immediate(cases->value), RCX);
  x86_alu(assembler, X86_SUB, 64, in_register(RAX), in_register(RCX));
  if (shift)
    x86_shift(assembler, X86_ROR, 64, RAX, shift);
  x86_alu(assembler, X86_CMP, 64, in_register(RAX), immediate(last));
  jump(layout, CC_A, otherwise);
  x86_label table = x86_new_label(assembler);
  x86_number(assembler, 0x0D8D48, 3); // lea rcx, [rip + ...]
  x86_distance(assembler, table, (uint32_t)assembler->bytes.count + 4);
  x86_op(assembler, X86_MOVSXD, 64, RAX, at_index(RCX, RAX, 2, 0));
  x86_alu(assembler, X86_ADD, 64, in_register(RAX), in_register(RCX));
  x86_op(assembler, X86_INDIRECT, 32, X86_JMP, in_register(RAX));
  x86_align(assembler, 4);
  x86_bind(assembler, table);
  uint32_t start = (uint32_t)assembler->bytes.count;
  for (uint64_t i = 0, first = cases->value; i <= last; i++)
    x86_distance(
        assembler,
        label_of(layout, cases->value == first + (i << shift) ? cases++->block : otherwise), start);
  return true;
}

static void generate_switch(const struct layout *layout, const struct successor *cases,
                            uint32_t count, uint32_t otherwise) {
  struct assembler *assembler = layout->generator->assembler;
  if (generate_table(layout, cases, count, otherwise))
    return;
  if (!count) {
    x86_jump(assembler, CC_ALWAYS, label_of(layout, otherwise));
    return;
  }
  uint32_t middle = count > 3 ? count / 2 : 0;
  x86_label below = x86_new_label(assembler);
  x86_move(assembler, in_register(RCX), immediate(cases[middle].value), RCX);
  x86_alu(assembler, X86_CMP, 64, in_register(RAX), in_register(RCX));
  jump(layout, CC_E, cases[middle].block);
  if (middle)
    x86_jump(assembler, CC_B, below);
  generate_switch(layout, cases + middle + 1, count - middle - 1, otherwise);
  x86_bind(assembler, below);
  if (middle)
    generate_switch(layout, cases, middle, otherwise);
}

static void generate_end(const struct layout *layout, const struct block *block) {
  struct generator *generator = layout->generator;
  const struct node *end = node_of(generator->graph, block->end);
  const struct successor *successors = successors_of(generator->graph, block);
  switch (end->op) {
  case NODE_JUMP:
    generate_moves(generator, block);
    jump(layout, CC_ALWAYS, successors->block);
    break;
  case NODE_BRANCH: {
    bool swaps = layout->targets[successors[0].block] == layout->next;
    jump(layout, generate_comparison(generator, end) ^ swaps, successors[swaps].block);
    jump(layout, CC_ALWAYS, successors[!swaps].block);
    break;
  }
  case NODE_SWITCH:
    x86_move(generator->assembler, in_register(RAX), host_place(generator, end->in[0]), RAX);
    generate_switch(layout, successors + 1, block->successor_count - 1, successors->block);
    break;
  case NODE_RETURN:
    x86_alu(generator->assembler, X86_ADD, 64, in_register(RSP),
            immediate(generator->graph->unit->frame_bytes));
    x86_number(generator->assembler, 0xC3, 1);
    break;
  default: call_site(generator, end);
  }
}

static void generate_blocks(struct generator *generator) {
  const struct graph *graph = generator->graph;
  struct layout layout = {generator, xcalloc(graph->blocks.count, sizeof *layout.targets), 0};
  u32_vector order = {0}; // backwards
  for (size_t i = graph->order.count; i--;) {
    uint32_t number = graph->order.at[i];
    layout.targets[number] =
        is_empty(generator, number)
            ? layout.targets[successors_of(graph, block_of(graph, number))->block]
            : number;
    if (layout.targets[number] == number)
      VECTOR_PUSH(order, number);
  }
  while (order.count) {
    uint32_t number = VECTOR_POP(order), loop = block_of(graph, number)->loop;
    layout.next = order.count ? VECTOR_LAST(order) : 0;
    if (graph->loops.at[loop].head == number)
      x86_align(generator->assembler, 16);
    x86_bind(generator->assembler, label_of(&layout, number));
    NODES_EACH(which, graph, number)
    if (node_of(graph, which)->is_used)
      generate_node(generator, which);
    generate_end(&layout, block_of(graph, number));
  }
  VECTOR_FREE(order);
  free(layout.targets);
}

void generate_code(struct exec *exec, const struct graph *graph,
                   const struct allocation *allocation, struct assembler *assembler) {
  struct generator generator = {.exec = exec,
                                .graph = graph,
                                .allocation = allocation,
                                .assembler = assembler,
                                .first_block_label = (x86_label)assembler->labels.count,
                                .reload = allocation->reloads.at};
  for (size_t i = 0; i < graph->blocks.count; i++)
    x86_new_label(assembler);
  graph->unit->frame_bytes = 8 * ((allocation->slots + 1) | 1); // so that the stack is aligned
  x86_alu(assembler, X86_SUB, 64, in_register(RSP), immediate(graph->unit->frame_bytes));
  x86_store(assembler, 32, slot_place(0), immediate(0), RAX);
  generate_blocks(&generator);
  VECTOR_EACH (detour, generator.detours) {
    const struct node *node = node_of(graph, detour->node);
    if (node->op == NODE_LOAD || node->op == NODE_STORE) {
      generate_access_detour(&generator, detour);
      continue;
    }
    x86_bind(assembler, detour->start);
    call_site(&generator, node);
    if (node->service > SERVICE_LEAVE)
      x86_jump(assembler, CC_ALWAYS, detour->back);
  }
  x86_finish(assembler);
  VECTOR_FREE(generator.detours);
}
