// Lifts calls. One of machine code ends its block, and liveness decides what it passes. One of
// bitcode is a node, whose arguments the convention places.
#include "frontends/x86/flow/routine.h"
#include "ir/variadic.h"

#include <string.h>

static uint64_t skip_prefix(const struct image *image, uint64_t address, const char *bytes) {
  const uint8_t *there = image_bytes(image, address, strlen(bytes));
  return there && memcmp(there, bytes, strlen(bytes)) == 0 ? address + strlen(bytes) : address;
}

static uint64_t relative_to(const struct image *image, uint64_t distance) {
  return distance + 4 + (uint64_t)(int32_t)image_number(image, distance, 4);
}

// The stub is a jump through a word, perhaps after ENDBR64 and with the prefix BND.
uint64_t resolve_target(const struct machine_code *code, uint64_t address) {
  enum { JUMP_THROUGH_WORD = 0x25ff, MOST_STUBS = 4 };
  for (unsigned i = 0; i < MOST_STUBS; i++) {
    const struct image *image = code_image_at(code, address);
    if (address && map_find(&code->replaced, address))
      return map_get(&code->replaced, address);
    if (!image)
      break;
    uint64_t jump = skip_prefix(image, skip_prefix(image, address, "\xf3\x0f\x1e\xfa"), "\xf2");
    const uint64_t *bound = image_number(image, jump, 2) == JUMP_THROUGH_WORD
                                ? map_find(&code->bound_slots, relative_to(image, jump + 2))
                                : NULL;
    if (!bound)
      break;
    address = *bound;
  }
  return address;
}

static const struct prototype *prototype_at(const struct lifter *lifter, uint64_t address) {
  return code_is_bitcode(lifter->link->code, address)
             ? link_prototype(lifter->link, bitcode_key(address))
             : NULL;
}

// It looks at the bytes, since most instructions are no calls.
bool call_needs_own_block(struct survey *survey) {
  enum { CALL = 0xe8, CALL_THROUGH_WORD = 0x15ff, ADDRESS_SIZE = 0x67 };
  struct lifter *lifter = &survey->lifter;
  const struct machine_code *code = lifter->link->code;
  const struct image *image = lifter->image;
  uint64_t at = lifter->address + (image_number(image, lifter->address, 1) == ADDRESS_SIZE);
  uint64_t target = image_number(image, at, 1) == CALL ? relative_to(image, at + 1)
                    : image_number(image, at, 2) == CALL_THROUGH_WORD
                        ? map_get(&code->bound_slots, relative_to(image, at + 2))
                        : 0;
  const struct prototype *prototype = prototype_at(lifter, resolve_target(code, target));
  return (prototype && prototype->is_setjmp) || call_has_pad(survey);
}

static ref fetch(struct lifter *lifter, const struct passage *passage, ref stack, ref outgoing) {
  unsigned width = passage->width, stored = (width + 7) / 8 * 8;
  if (passage->way == POINTS_AT_STACK)
    return WITH(ADD, outgoing, passage->offset);
  ref address = WITH(ADD, stack, passage->offset);
  ref low = passage->way == IN_REGISTERS ? get_part(lifter, passage->parts[0])
                                         : load_from(lifter, min_u64(stored, 64), address, 0);
  if (width <= 64)
    return EXTRACT(low, passage->way == IN_REGISTERS ? passage->shift : 0, width);
  ref high = passage->way == IN_REGISTERS
                 ? get_part(lifter, passage->parts[1])
                 : load_from(lifter, stored - 64, WITH(ADD, address, 8), 0);
  return CONCAT(EXTRACT(high, 0, width - 64), low);
}

static void add_variadic(struct lifter *lifter, u32_vector *arguments, const struct passages *fixed,
                         ref outgoing) {
  const struct node *count = node_at(lifter->graph, get_general(lifter, RAX, 8));
  unsigned vectors =
      count->kind == NODE_NUMBER ? min_u64(count->value, VECTOR_ARGUMENTS) : VECTOR_ARGUMENTS;
  for (unsigned i = fixed->integers; i < INTEGER_ARGUMENTS; i++) {
    VECTOR_PUSH(*arguments, NUMBER(64, 8 * i));
    VECTOR_PUSH(*arguments, get_part(lifter, integer_arguments[i]));
  }
  for (unsigned i = 2 * fixed->vectors; i < 2 * vectors; i++) {
    VECTOR_PUSH(*arguments, NUMBER(64, VARIADIC_INTEGERS_END + 8 * i));
    VECTOR_PUSH(*arguments, get_part(lifter, vector_word(i / 2, i % 2)));
  }
  VECTOR_PUSH(*arguments, NUMBER(64, (uint64_t)(VARIADIC_INTEGERS_END + 16 * fixed->vectors) << 32 |
                                         8 * fixed->integers));
  VECTOR_PUSH(*arguments, WITH(ADD, outgoing, fixed->stack_bytes));
}

static void take_results(struct lifter *lifter, const struct passages *results, ref call) {
  clobber_parts(lifter, convention_clobbers());
  for (size_t i = 0; i < results->list.count; i++) {
    const struct passage *passage = &results->list.at[i];
    ref value = node_add(
        lifter->graph,
        (struct node){.kind = NODE_RESULT, .width = passage->width, .in = {call}, .value = i});
    if (passage->width > 64)
      set_part(lifter, passage->parts[1],
               ZERO_EXTEND(EXTRACT(value, 64, passage->width - 64), part_width(passage->parts[1])));
    if (passage->shift)
      value = CONCAT(value, EXTRACT(get_part(lifter, passage->parts[0]), 0, passage->shift));
    value = passage->is_signed && passage->width < 32 ? SIGN_EXTEND(value, 32) : value;
    set_part(lifter, passage->parts[0], ZERO_EXTEND(value, 64));
  }
}

static void call_bitcode(struct lifter *lifter, uint64_t target, const struct prototype *prototype,
                         ref stack, ref outgoing) {
  u32_vector arguments = {0};
  bool checks_bounds = works_on_buffers(lifter, target), is_bounded = false;
  VECTOR_EACH (passage, prototype->arguments.list) {
    ref argument = fetch(lifter, passage, stack, outgoing);
    VECTOR_PUSH(arguments, checks_bounds
                               ? bound_to_variable(lifter, argument, prototype->is_variadic)
                               : argument);
    is_bounded |= VECTOR_LAST(arguments) != argument;
  }
  if (prototype->is_variadic)
    add_variadic(lifter, &arguments, &prototype->arguments, outgoing);
  ref call =
      lifter_call(lifter, bitcode_key(target), 0, prototype->is_variadic ? NODE_IS_VARIADIC : 0,
                  arguments.at, arguments.count);
  take_results(lifter, &prototype->results, call);
  if (is_bounded && prototype->results.list.at[0].width == 64)
    set_part(lifter, RAX, with_room(lifter, get_part(lifter, RAX), 0));
  VECTOR_FREE(arguments);
}

static void call_setjmp(struct survey *survey, const struct prototype *prototype) {
  struct lifter *lifter = &survey->lifter;
  ref buffer = get_part(lifter, RDI), result = lifter_builtin(lifter, "setjmp", 32, &buffer, 1);
  if (prototype->saves_signal_mask)
    HELPER("__kernel_after_sigsetjmp", 0, buffer, get_general(lifter, RSI, 32), result);
  clobber_parts(lifter, convention_clobbers());
  set_general(lifter, RAX, result);
  survey->block.is_setjmp = true;
}

static uint64_t skip_padding(const struct image *image, uint64_t address) {
  ZydisDecodedInstruction instruction;
  while (memchr((const uint8_t[]){0x90, 0x66, 0x0f}, (int)image_number(image, address, 1), 3) &&
         decode(image, address, &instruction, NULL) && instruction.mnemonic == ZYDIS_MNEMONIC_NOP)
    address += instruction.length;
  return address;
}

// A compiler may know that a call never returns, and put other code after it.
static bool may_go_on_at(const struct lifter *lifter, uint64_t next) {
  const struct extent *extent = image_extent(lifter->image, lifter->address);
  if (extent && extent->range.end > extent->range.start && next >= extent->range.end)
    return false;
  int64_t here, there;
  return !image_stack_depth(lifter->image, lifter->address, &here) ||
         !image_stack_depth(lifter->image, next, &there) || here == there;
}

static void go_on(struct survey *survey, bool is_tail, bool never_returns) {
  struct lifter *lifter = &survey->lifter;
  uint64_t next = is_tail ? 0 : skip_padding(lifter->image, lifter->next);
  if (never_returns || (!is_tail && !may_go_on_at(lifter, next))) {
    if (survey->block.exit != EXIT_CALL)
      survey_give_up(survey, NEVER_RETURNS);
    return;
  }
  struct facts facts = survey_facts(survey);
  uint16_t preserved = (uint16_t)~convention_clobbers().words[0];
  facts.frames &= preserved;
  facts.addresses &= preserved;
  survey->block.trusted = facts.frames | facts.addresses;
  VECTOR_PUSH(survey->routine->edges,
              (struct edge){.block = survey_reach(survey, is_tail ? ROLE_RETURN : ROLE_CODE,
                                                  is_tail ? lifter->address : next, facts)});
}

// Only a function's start is sure to take its registers by the convention.
static bool is_inside_function(const struct lifter *lifter, uint64_t address) {
  struct image *image = code_image_at(lifter->link->code, address);
  const struct extent *extent = image ? image_extent(image, address) : NULL;
  return extent && extent->range.start != address &&
         image_number(image, skip_prefix(image, address, "\xf3\x0f\x1e\xfa"), 2) != 0x25ff;
}

// Why the call cannot be followed, or NULL.
static const char *objection(struct survey *survey, uint64_t address,
                             const struct prototype *prototype, bool is_tail) {
  enum role role = survey->block.role;
  if (survey->routine->is_fragment && (!prototype || is_tail || prototype->is_setjmp))
    return "a call or a computed jump in inline assembly";
  if (is_tail && !survey_is_balanced(survey))
    return "a computed jump that was not foreseen";
  if (role == ROLE_DOOR && is_inside_function(&survey->lifter, address))
    return "a call or a computed jump into the middle of a function";
  if (prototype && prototype->is_unsupported)
    return "a call with a very wide argument";
  return prototype && prototype->is_setjmp && role != ROLE_CALL
             ? "a call of setjmp through a pointer"
             : NULL;
}

void lift_call(struct survey *survey, ref target, bool is_tail) {
  struct lifter *lifter = &survey->lifter;
  struct block *block = &survey->block;
  struct machine_code *code = lifter->link->code;
  uint64_t address = node_is_known(lifter->graph, target)
                         ? resolve_target(code, node_at(lifter->graph, target)->value)
                         : 0;
  const struct prototype *prototype = prototype_at(lifter, address);
  const char *why = objection(survey, address, prototype, is_tail);
  if (why) {
    survey_give_up(survey, why);
    return;
  }
  ref stack = block->role == ROLE_DOOR && survey->routine->is_entry ? get_part(lifter, RDI)
              : is_tail ? node_leaf(lifter->graph, NODE_FRAME, 64, 8)
                        : get_part(lifter, RSP);
  ref outgoing =
      node_add(lifter->graph, (struct node){.kind = NODE_OUTGOING, .width = 64, .in = {stack}});
  block->pad = block->role == ROLE_CALL ? find_pad(survey) : 0;
  block->is_tail_call = is_tail;
  if (prototype && prototype->is_setjmp) {
    call_setjmp(survey, prototype);
  } else if (prototype) {
    call_bitcode(lifter, address, prototype, stack, outgoing);
  } else {
    block->exit = EXIT_CALL;
    block->callee = code_key(code, address) ? routine_at(code, address, false) : NULL;
    block->subjects[0] =
        block->callee ? 0 : HELPER("__x86_door", 64, address ? NUMBER(64, address) : target);
    block->subjects[1] = outgoing;
  }
  go_on(survey, is_tail, prototype && prototype->never_returns);
}
