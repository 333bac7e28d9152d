// Machine code for loads and stores: what exec/memory/concrete.h does where a window has the
// pointer's own origin. A service does the rest.
//
// RDX points at the window, and RAX is the offset in its page of the last byte. A load leaves its
// tag in RCX.
#include "exec/jit/x86/generator.h"

#define WINDOW(field) at_offset(RDX, offsetof(struct window, field))

static struct place byte_place(const struct node *node, int base) {
  return at_index(base, RAX, 0, 1 - node->width / 8);
}

static bool is_pointer_wide(const struct generator *generator, const struct node *node) {
  return node->width == generator->exec->pointer_width;
}

static void put_address(struct generator *generator, int to, unsigned width, int base,
                        const struct node *node, int64_t more) {
  struct place place = host_place(generator, node->in[0]);
  int64_t offset = (int64_t)node->value + more;
  if (place.kind == IMMEDIATE)
    x86_move(generator->assembler, in_register(to),
             immediate((uint64_t)(place.number + offset) & width_mask(width)), to);
  else
    x86_op(generator->assembler, X86_LEA, width, to, at_offset(base, offset));
}

static int base_of(struct generator *generator, const struct node *node) {
  return is_number(generator->graph, node->in[0]) ? RAX : register_of(generator, node->in[0], RAX);
}

// Unless the tag has just been found equal to the window's origin, it must be the window's member.
static void check_member(struct generator *generator, const struct node *node, struct place tag,
                         x86_label miss) {
  struct assembler *assembler = generator->assembler;
  x86_label is_whole = x86_new_label(assembler);
  x86_jump(assembler, CC_E, is_whole);
  x86_alu(assembler, X86_CMP, 64, tag, WINDOW(member));
  x86_jump(assembler, CC_NE, miss);
  x86_alu(assembler, X86_CMP, 16, in_register(RAX), WINDOW(member_end));
  x86_jump(assembler, CC_AE, miss);
  x86_op(assembler, X86_LEA, 32, RCX, at_offset(RAX, 1 - node->width / 8));
  x86_alu(assembler, X86_CMP, 16, in_register(RCX), WINDOW(member_start));
  x86_jump(assembler, CC_B, miss);
  x86_bind(assembler, is_whole);
}

static void find_window(struct generator *generator, const struct node *node, x86_label miss) {
  struct assembler *assembler = generator->assembler;
  int base = base_of(generator, node);
  put_address(generator, RDX, 32, base, node, 0);
  put_address(generator, RAX, 64, base, node, node->width / 8 - 1);
  x86_shift(assembler, X86_SHR, 32, RDX, PAGE_BITS - WINDOW_BITS);
  x86_alu(assembler, X86_AND, 32, in_register(RDX), EXECUTOR_WORD(pager.window_mask));
  x86_alu(assembler, X86_ADD, 64, in_register(RDX), EXECUTOR_WORD(pager.windows));
  x86_alu(assembler, X86_SUB, 64, in_register(RAX), WINDOW(address));
  x86_alu(assembler, X86_CMP, 64, in_register(RAX),
          node->op == NODE_LOAD ? WINDOW(read_limit) : WINDOW(write_limit));
  x86_jump(assembler, CC_AE, miss);
  if (node->in[1] == generator->graph->zero)
    return;
  struct place tag = in_register(register_of(generator, node->in[1], RCX));
  x86_alu(assembler, X86_CMP, 64, tag, WINDOW(origin));
  if (generator->exec->program->code.at[node->instruction].has_met_limit)
    check_member(generator, node, tag, miss);
  else
    x86_jump(assembler, CC_NE, miss);
}

static void flip_sign(struct assembler *assembler, int reg) {
  x86_op(assembler, X86_BIT_NUMBER, 64, X86_BTC, in_register(reg));
  x86_number(assembler, 63, 1);
}

static void load_origins(struct assembler *assembler) {
  x86_load(assembler, 64, RCX, WINDOW(bytes));
  x86_load(assembler, 64, RCX,
           at_offset(RCX, (int64_t)offsetof(struct page, origins) -
                              (int64_t)offsetof(struct page, bytes)));
}

// Puts the page's origins in RCX. The service makes them, and takes a pointer at an odd offset.
static struct place find_origin(struct generator *generator, const struct node *node,
                                x86_label miss) {
  struct assembler *assembler = generator->assembler;
  const struct instruction *at = &generator->exec->program->code.at[node->instruction];
  if (at->op == OP_BUILTIN || !(at->flags & FLAG_CHECKED) || at->alignment < ORIGIN_GRAIN - 1) {
    x86_op(assembler, X86_LEA, 32, RCX, at_offset(RAX, 1 - node->width / 8));
    x86_op_number(assembler, X86_UNARY, 8, X86_TEST_NUMBER, in_register(RCX), ORIGIN_GRAIN - 1);
    x86_jump(assembler, CC_NE, miss);
  }
  load_origins(assembler);
  _Static_assert(sizeof(uint64_t) / ORIGIN_GRAIN == 2, "the offset is doubled");
  return at_index(RCX, RAX, 1, 2 * (1 - node->width / 8));
}

static void generate_load(struct generator *generator, ref which, const struct detour *detour) {
  struct assembler *assembler = generator->assembler;
  const struct node *node = node_of(generator->graph, which);
  x86_load(assembler, 64, RCX, WINDOW(states));
  if (node->content == CONTENT_PLAIN) {
    x86_alu(assembler, X86_CMP, node->width, byte_place(node, RCX), immediate(0));
    x86_jump(assembler, CC_NE, detour->start);
  } else {
    x86_load(assembler, node->width, RCX, byte_place(node, RCX));
    x86_alu(assembler, X86_CMP, 64, in_register(RCX),
            is_pointer_wide(generator, node) ? EXECUTOR_WORD(machine.pointer_states)
                                             : immediate(0));
    x86_jump(assembler, CC_NE, detour->other);
    if (is_pointer_wide(generator, node))
      x86_load(assembler, 64, RCX, find_origin(generator, node, detour->start));
  }
  x86_bind(assembler, detour->resume);
  int reg = generator->allocation->nodes[which].reg;
  x86_load(assembler, 64, RDX, WINDOW(bytes));
  x86_load(assembler, node->width, reg == NO_REGISTER ? RAX : reg, byte_place(node, RDX));
  x86_bind(assembler, detour->back);
  define_value(generator, which, in_register(reg == NO_REGISTER ? RAX : reg));
}

static void store_states(struct generator *generator, const struct node *node,
                         struct place states) {
  if (node->width < 32 && states.kind != IMMEDIATE) { // in RCX, and no vector store is so narrow
    x86_alu(generator->assembler, X86_ADD, 64, in_register(RAX), WINDOW(states));
    x86_store(generator->assembler, node->width, at_offset(RAX, 1 - node->width / 8), states, RCX);
    x86_alu(generator->assembler, X86_SUB, 64, in_register(RAX), WINDOW(states));
    return;
  }
  if (states.kind != IMMEDIATE || (node->width == 64 && !fits_32_bits(states.number))) {
    x86_move(generator->assembler, in_register(XMM15), states, RCX);
    states = in_register(XMM15);
  }
  x86_load(generator->assembler, 64, RCX, WINDOW(states));
  x86_store(generator->assembler, node->width, byte_place(node, RCX), states, RCX);
}

static void require_origins(struct generator *generator, x86_label miss) {
  x86_op(generator->assembler, X86_TEST, 64, RCX, in_register(RCX));
  x86_jump(generator->assembler, CC_E, miss);
}

// The states of a chunk that has no origin; or -1 if the tag is of another sort.
static uint64_t known_states(const struct generator *generator, const struct node *node) {
  const struct node *tag = node_of(generator->graph, node->in[3]);
  if (tag->op != TERM_CONSTANT ||
      (tag->value && (node->content != CONTENT_CHUNK || !(tag->value & TAG_TERM))))
    return UINT64_MAX;
  return tag->value & UNSET_STATES;
}

static void generate_store(struct generator *generator, const struct node *node,
                           const struct detour *detour) {
  struct assembler *assembler = generator->assembler;
  if (known_states(generator, node) != UINT64_MAX) {
    store_states(generator, node, immediate(known_states(generator, node)));
  } else if (is_pointer_wide(generator, node) && node->width >= 32) {
    x86_alu(assembler, X86_CMP, 64, in_register(register_of(generator, node->in[3], RCX)),
            immediate(SLOT_LIMIT));
    x86_jump(assembler, CC_L, detour->other);
    struct place tag = host_place(generator, node->in[3]);
    if (tag.kind != IN_REGISTER)
      tag = in_register((x86_move(assembler, in_register(XMM15), tag, RCX), XMM15));
    struct place origin = find_origin(generator, node, detour->start);
    require_origins(generator, detour->start);
    x86_store(assembler, 64, origin, tag, RCX);
    store_states(generator, node, EXECUTOR_WORD(machine.pointer_states));
  } else {
    x86_alu(assembler, X86_CMP, 64, in_register(register_of(generator, node->in[3], RCX)),
            immediate(0));
    x86_jump(assembler, CC_NE, detour->other);
    store_states(generator, node, immediate(0));
  }
  x86_bind(assembler, detour->resume);
  x86_load(assembler, 64, RDX, WINDOW(bytes));
  x86_store(assembler, node->width, byte_place(node, RDX), host_place(generator, node->in[2]), RCX);
  x86_bind(assembler, detour->back);
}

void generate_access(struct generator *generator, ref which) {
  const struct node *node = node_of(generator->graph, which);
  struct detour *detour = add_detour(generator, which);
  detour->other = x86_new_label(generator->assembler);
  detour->resume = x86_new_label(generator->assembler);
  find_window(generator, node, detour->start);
  if (node->op == NODE_LOAD)
    generate_load(generator, which, detour);
  else
    generate_store(generator, node, detour);
}

// Plain bytes where a pointer was expected, unset ones in a chunk, and those whose origin is mixed.
static void load_other(struct generator *generator, const struct node *node,
                       const struct detour *detour) {
  struct assembler *assembler = generator->assembler;
  x86_op(assembler, X86_TEST, 64, RCX, in_register(RCX));
  x86_jump(assembler, CC_E, detour->resume);
  if (node->content == CONTENT_CHUNK) {
    x86_label is_other = x86_new_label(assembler);
    x86_op(assembler, X86_TEST, 64, RCX, EXECUTOR_WORD(machine.set_states));
    x86_jump(assembler, CC_NE, is_other);
    flip_sign(assembler, RCX);
    x86_jump(assembler, CC_ALWAYS, detour->resume);
    x86_bind(assembler, is_other);
  }
  x86_alu(assembler, X86_CMP, node->width, in_register(RCX), EXECUTOR_WORD(machine.mixed_states));
  x86_move(assembler, in_register(RCX), immediate(ORIGIN_MIXED), RCX);
  x86_jump(assembler, CC_E, detour->resume);
}

static void store_other(struct generator *generator, const struct node *node,
                        const struct detour *detour) {
  struct assembler *assembler = generator->assembler;
  x86_label is_plain = x86_new_label(assembler), has_unset = x86_new_label(assembler);
  x86_move(assembler, in_register(RCX), host_place(generator, node->in[3]), RCX);
  x86_alu(assembler, X86_CMP, 64, in_register(RCX), immediate(ORIGIN_MIXED));
  x86_jump(assembler, CC_B, is_plain);
  if (node->content == CONTENT_CHUNK)
    x86_jump(assembler, CC_L, has_unset);
  x86_jump(assembler, CC_A, detour->start);
  load_origins(assembler);
  require_origins(generator, detour->start);
  store_states(generator, node, immediate(BYTE_MIXED * EVERY_BYTE));
  x86_jump(assembler, CC_ALWAYS, detour->resume);
  x86_bind(assembler, has_unset);
  flip_sign(assembler, RCX);
  x86_bind(assembler, is_plain);
  store_states(generator, node, in_register(RCX));
  x86_jump(assembler, CC_ALWAYS, detour->resume);
}

void generate_access_detour(struct generator *generator, const struct detour *detour) {
  struct assembler *assembler = generator->assembler;
  const struct node *node = node_of(generator->graph, detour->node);
  x86_bind(assembler, detour->other);
  if (node->op == NODE_LOAD && node->content != CONTENT_PLAIN)
    load_other(generator, node, detour);
  else if (node->op == NODE_STORE && known_states(generator, node) == UINT64_MAX)
    store_other(generator, node, detour);
  x86_bind(assembler, detour->start);
  put_address(generator, RAX, 64, base_of(generator, node), node, 0);
  x86_move(assembler, ARGUMENT(0, bits), in_register(RAX), RAX);
  x86_move(assembler, ARGUMENT(0, tag), host_place(generator, node->in[1]), RAX);
  if (node->op == NODE_STORE) {
    x86_move(assembler, ARGUMENT(1, bits), host_place(generator, node->in[2]), RAX);
    x86_move(assembler, ARGUMENT(1, tag), host_place(generator, node->in[3]), RAX);
  }
  call_site(generator, node);
  if (node->op == NODE_LOAD) {
    int reg = generator->allocation->nodes[detour->node].reg;
    x86_move(assembler, in_register(RCX), ARGUMENT(1, tag), RAX);
    x86_move(assembler, in_register(reg == NO_REGISTER ? RAX : reg), ARGUMENT(1, bits), RAX);
  }
  x86_jump(assembler, CC_ALWAYS, detour->back);
}
