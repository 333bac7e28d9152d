// General registers, memory and the stack.
#include "exec/frame.h"
#include "frontends/x86/meaning/lifter.h"

enum { GUARD_OFFSET = 0x28, SELF_OFFSET = 0x10 };
#define STACK_GUARD UINT64_C(0x5a17c4e9d2b38f00)

enum part general_register(ZydisRegister name) {
  return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) - ZYDIS_REGISTER_RAX;
}

static bool is_high_byte(ZydisRegister name) {
  return name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
}

static bool frame_offset(const struct lifter *lifter, ref address, int64_t *offset) {
  *offset = (int64_t)node_at(lifter->graph, address)->value;
  return node_at(lifter->graph, address)->kind == NODE_FRAME;
}

static void note_frame_use(struct lifter *lifter, int64_t offset) {
  if (offset < lifter->saves && lifter->saves > lifter->stack->top)
    lifter->stack->top = lifter->saves;
}

// An input may decide an array's size, and then each size gets a path.
static ref follow_stack_pointer(struct lifter *lifter, ref pointer) {
  int64_t offset;
  if (frame_offset(lifter, pointer, &offset)) {
    if (node_at(lifter->graph, get_part(lifter, RSP))->kind != NODE_FRAME)
      lifter_builtin(lifter, "stack_depth", 0, (ref[]){NUMBER(64, -(uint64_t)offset)}, 1);
    lifter->stack->lowest = offset < lifter->stack->lowest ? offset : lifter->stack->lowest;
    lifter->saves = offset <= lifter->saves ? lifter->saves : offset < 0 ? offset : 0;
    note_frame_use(lifter, offset);
    return pointer;
  }
  lifter->stack->is_dynamic = true;
  note_frame_use(lifter, INT64_MIN);
  struct node node = *node_at(lifter->graph, pointer);
  if (node_is(lifter->graph, pointer, OP_ADD) && node_is_known(lifter->graph, node.in[1]))
    return pointer;
  ref depth = APPLY(SUB, node_leaf(lifter->graph, NODE_FRAME, 64, 0), pointer);
  if (node.kind == NODE_OPERATION && (node.op == OP_SUB || node.op == OP_ADD || node.op == OP_AND))
    lifter_check(lifter, CHECK_STACK_DEPTH, WITH(ULT, depth, STACK_LIMIT - 2 * PAGE_BYTES));
  else
    lifter_require(lifter, WITH(ULT, depth, STACK_LIMIT), "switching to another stack");
  pointer = lifter_builtin(lifter, "split", 64, &pointer, 1);
  depth = APPLY(SUB, node_leaf(lifter->graph, NODE_FRAME, 64, 0), pointer);
  lifter_builtin(lifter, "stack_depth", 0, &depth, 1);
  return pointer;
}

ref get_general(struct lifter *lifter, enum part part, unsigned width) {
  return EXTRACT(get_part(lifter, part), 0, width);
}

// The low half of an address in the frame, plus or minus a number, is such an address again.
static ref widen_stack_pointer(struct lifter *lifter, ref value) {
  struct node node = *node_at(lifter->graph, value);
  if (node.kind == NODE_EXTRACT && !node.value &&
      node_at(lifter->graph, node.in[0])->kind == NODE_FRAME)
    return node.in[0];
  if (!node_is(lifter->graph, value, OP_ADD) || !node_is_known(lifter->graph, node.in[1]))
    return ZERO_EXTEND(value, 64);
  ref base = widen_stack_pointer(lifter, node.in[0]);
  return APPLY(ADD, base, SIGN_EXTEND(node.in[1], 64));
}

void set_general(struct lifter *lifter, enum part part, ref value) {
  if (part == RSP && lifter->image->is_32_bit)
    value = widen_stack_pointer(lifter, value);
  unsigned width = WIDTH(value);
  value = width >= 32 ? ZERO_EXTEND(value, 64)
                      : CONCAT(EXTRACT(get_part(lifter, part), width, 64 - width), value);
  set_part(lifter, part, part == RSP ? follow_stack_pointer(lifter, value) : value);
}

// In a file that is not movable, a number that lies in it may be an address, and that does no harm.
static ref constant(struct lifter *lifter, unsigned width, uint64_t value) {
  return width == 64 && !lifter->image->is_movable && image_segment(lifter->image, value)
             ? node_leaf(lifter->graph, NODE_ADDRESS, 64, value)
             : NUMBER(width, value);
}

static ref sum_up(struct lifter *lifter, const ZydisDecodedOperand *of, unsigned width, ref index) {
  uint64_t displacement = (uint64_t)of->mem.disp.value;
  if (of->mem.base == ZYDIS_REGISTER_RIP || of->mem.base == ZYDIS_REGISTER_EIP)
    return EXTRACT(node_leaf(lifter->graph, NODE_ADDRESS, 64, lifter->next + displacement), 0,
                   width);
  ref sum = constant(lifter, width, displacement), rest = NUMBER(width, 0);
  ref base = of->mem.base ? get_general(lifter, general_register(of->mem.base), width) : rest;
  if (!index && of->mem.index)
    index = get_general(lifter, general_register(of->mem.index), width);
  // The displacement goes last, where an access takes it for nothing, unless it folds.
  if (node_at(lifter->graph, base)->kind <= NODE_FRAME ||
      node_at(lifter->graph, sum)->kind != NODE_NUMBER)
    sum = APPLY(ADD, base, sum);
  else
    rest = sum, sum = base;
  int64_t offset;
  if (frame_offset(lifter, sum, &offset))
    note_frame_use(lifter, offset);
  if (index)
    sum = APPLY(ADD, sum, WITH(MUL, EXTRACT(index, 0, width), of->mem.scale));
  return APPLY(ADD, sum, rest);
}

ref effective_address(struct lifter *lifter, const ZydisDecodedOperand *of, unsigned width) {
  return ZERO_EXTEND(sum_up(lifter, of, min_u64(width, lifter->instruction.address_width), 0),
                     width);
}

// A static program sets its own up.
static ref thread_base(struct lifter *lifter) {
  return lifter->image->is_static ? HELPER("__x86_thread_base", 64)
                                  : node_leaf(lifter->graph, NODE_THREAD, 64, 0);
}

ref operand_address(struct lifter *lifter, unsigned number, ref index) {
  const ZydisDecodedOperand *of = &lifter->operands[number];
  if (lifter->memory && !index)
    return lifter->memory;
  if (of->mem.segment == ZYDIS_REGISTER_GS)
    return lifter->memory =
               node_leaf(lifter->graph, NODE_ADDRESS, 64, (uint64_t)of->mem.disp.value);
  // A 32-bit stack pointer is kept whole, so that its place in the frame stays known.
  unsigned width = of->mem.base == ZYDIS_REGISTER_ESP && !of->mem.index && lifter->image->is_32_bit
                       ? 64
                       : lifter->instruction.address_width;
  ref address = ZERO_EXTEND(sum_up(lifter, of, width, index), 64);
  if (of->mem.segment == ZYDIS_REGISTER_FS)
    address = APPLY(ADD, thread_base(lifter), address);
  return lifter->memory = address;
}

// 0 if it is not known.
static ref known_contents(struct lifter *lifter, unsigned width, ref address) {
  struct node node = *node_at(lifter->graph, address);
  int64_t offset;
  if (width == 64 && frame_offset(lifter, address, &offset) && offset % 8 == 0 && offset <= 0 &&
      offset >= lifter->saves)
    return offset ? get_part(lifter, SAVES + (unsigned)(-offset / 8 - 1))
                  : node_leaf(lifter->graph, NODE_ADDRESS, 64, lifter->routine + 1);
  if (node.kind != NODE_ADDRESS || width > 64)
    return 0;
  const uint64_t *bound =
      width == 64 ? map_find(&lifter->link->code->bound_slots, node.value) : NULL;
  if (bound)
    return node_leaf(lifter->graph, *bound ? NODE_ADDRESS : NODE_NUMBER, 64, *bound);
  return image_is_constant(lifter->image, node.value, width / 8)
             ? constant(lifter, width, image_number(lifter->image, node.value, width / 8))
             : 0;
}

ref load_from(struct lifter *lifter, unsigned width, ref address, unsigned flags) {
  if (is_slot(lifter, address))
    return read_slots(lifter, address, width);
  ref known = known_contents(lifter, width, address);
  return known ? known : node_load(lifter->graph, width, address, flags);
}

void store_to(struct lifter *lifter, ref address, ref value, unsigned flags) {
  const struct node *stored = node_at(lifter->graph, value);
  int64_t offset, pointer;
  if (is_slot(lifter, address)) {
    write_slots(lifter, address, value);
    return;
  }
  if (stored->kind == NODE_ENTRY && stored->value < GENERAL_HALVES)
    lifter->stack->saved |= lifter->unsaved & 1U << stored->value;
  if (frame_offset(lifter, address, &offset)) {
    if (offset + WIDTH(value) / 8 > lifter->saves && offset < 8) {
      lifter_give_up(lifter, "changing a return address or a saved register");
      return;
    }
    if (frame_offset(lifter, get_part(lifter, RSP), &pointer) && offset < pointer)
      lifter->stack->has_red_zone = true;
  }
  node_store(lifter->graph, address, value, flags);
}

static unsigned access_flags(const struct lifter *lifter) {
  return lifter->instruction.attributes & ZYDIS_ATTRIB_HAS_LOCK ||
                 lifter->instruction.mnemonic == ZYDIS_MNEMONIC_XCHG
             ? NODE_IS_ATOMIC
             : 0;
}

static ref read_thread_header(struct lifter *lifter, const ZydisDecodedOperand *of) {
  if (of->mem.segment != ZYDIS_REGISTER_FS || of->mem.base || of->mem.index || of->size != 64)
    return 0;
  if (of->mem.disp.value == GUARD_OFFSET)
    return NUMBER(64, STACK_GUARD);
  return !lifter->image->is_static && (!of->mem.disp.value || of->mem.disp.value == SELF_OFFSET)
             ? thread_base(lifter)
             : 0;
}

ref read_operand(struct lifter *lifter, unsigned number) {
  const ZydisDecodedOperand *of = &lifter->operands[number];
  if (of->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    return of->imm.is_relative
               ? node_leaf(lifter->graph, NODE_ADDRESS, 64, lifter->next + of->imm.value.u)
               : constant(lifter,
                          number ? lifter->operands[0].size : lifter->instruction.operand_width,
                          of->imm.value.u);
  if (of->type == ZYDIS_OPERAND_TYPE_REGISTER)
    return EXTRACT(get_part(lifter, general_register(of->reg.value)),
                   is_high_byte(of->reg.value) ? 8 : 0, of->size);
  ref known = read_thread_header(lifter, of);
  return known ? known
               : load_from(lifter, of->size, operand_address(lifter, number, 0),
                           access_flags(lifter));
}

void write_operand(struct lifter *lifter, unsigned number, ref value) {
  const ZydisDecodedOperand *of = &lifter->operands[number];
  if (of->type == ZYDIS_OPERAND_TYPE_MEMORY) {
    store_to(lifter, operand_address(lifter, number, 0), value, access_flags(lifter));
    return;
  }
  enum part part = general_register(of->reg.value);
  const struct node *node = node_at(lifter->graph, value);
  if (is_high_byte(of->reg.value))
    value = CONCAT(value, get_general(lifter, part, 8));
  else if (node->kind == NODE_NUMBER && node->width == 32)
    value = constant(lifter, 64, node->value);
  set_general(lifter, part, value);
}

unsigned immediate_byte(const struct lifter *lifter) {
  return lifter->operands[lifter->instruction.operand_count_visible - 1].imm.value.u & 0xff;
}

// The registers that a routine pushes first are kept apart from its frame, which ends below them.
// So an overflow is caught as it reaches them, and most small routines need no frame at all.
static bool save_register(struct lifter *lifter, ref pointer, ref value) {
  const struct node *node = node_at(lifter->graph, value);
  int64_t offset;
  if (node->kind != NODE_ENTRY || node->value >= GENERAL_HALVES ||
      !(lifter->unsaved >> node->value & 1) || !frame_offset(lifter, pointer, &offset) ||
      offset != lifter->saves - 8 || offset < -8 * (int64_t)MOST_SAVES)
    return false;
  lifter->stack->saved |= 1U << node->value;
  lifter->saves = offset;
  set_part(lifter, SAVES + (unsigned)(-offset / 8 - 1), value);
  return true;
}

void push_value(struct lifter *lifter, ref value) {
  ref pointer = WITH(SUB, get_part(lifter, RSP), WIDTH(value) / 8);
  bool is_saved = save_register(lifter, pointer, value);
  set_general(lifter, RSP, pointer);
  if (!is_saved)
    store_to(lifter, pointer, value, 0);
}

ref pop_value(struct lifter *lifter, unsigned width) {
  ref pointer = get_part(lifter, RSP), value = load_from(lifter, width, pointer, 0);
  set_general(lifter, RSP, WITH(ADD, pointer, width / 8));
  return value;
}
