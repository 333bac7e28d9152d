// Lifts a fragment as a routine, makes sure that it keeps to itself, and emits it in place.
#include "frontends/x86/emit/emission.h"
#include "frontends/x86/fragment/object.h"

// A call of a function of the bitcode is lifted as in a program.
static void bind_symbols(const struct fragment *fragment, struct machine_code *code) {
  for (size_t i = 0; i < fragment->file->symbols.count; i++) {
    struct value value = fragment->address_of(fragment->context, fragment->file->symbols.at[i]);
    VECTOR_PUSH(code->symbols, value);
    if (code_is_bitcode(code, value.bits))
      map_put(&code->replaced, fragment_symbol_address(i), value.bits);
  }
}

struct value fragment_pointer(const struct machine_code *code, uint64_t address) {
  uint64_t number = (address - FRAGMENT_SYMBOLS) / SYMBOL_STRIDE;
  struct value value = number < code->symbols.count ? code->symbols.at[number] : value_word(0);
  value.bits += value.bits ? address - fragment_symbol_address(number) : 0;
  return value;
}

bool fragment_may_run(const struct fragment *fragment, struct range code) {
  const struct fragment_file *file = fragment->file;
  VECTOR_EACH (place, file->unlinked)
    if (range_holds(code, *place))
      return false;
  VECTOR_EACH (function, file->functions)
    if (range_holds(*function, code.start))
      return function == &file->functions.at[fragment->number];
  return true;
}

static const char *check_node(const struct machine_link *link, const struct routine *routine,
                              const struct node *node) {
  if (node->kind == NODE_THREAD)
    return "uses the thread pointer";
  if (node->kind == NODE_ADDRESS && !fragment_pointer(link->code, node->value).bits)
    return "uses an address that is no variable's or function's";
  if (node->kind != NODE_OUTPUT)
    return NULL;
  const struct node *value = node_at(&routine->graph, node->in[0]);
  value = value->kind == NODE_EXTRACT ? node_at(&routine->graph, value->in[0]) : value;
  return value->kind == NODE_FRAME ? "gives out the stack pointer" : NULL;
}

// Compilers keep nothing in registers for the next statement, but some programs count on luck.
static const char *check(const struct machine_link *link, const struct routine *routine) {
  struct liveness reads = routine->blocks.at[0].before[VARIANT_PLAIN];
  if (routine->stack.is_dynamic || parts_have(reads.live, STACK_ARGUMENTS))
    return "uses the stack of the function around it";
  if (parts_next(reads.surely, 0) < STACK_ARGUMENTS)
    return "reads a register that it has not set";
  const char *why = NULL;
  uint8_t *marks = xcalloc(routine->graph.nodes.count, 1);
  VECTOR_EACH (block, routine->blocks) {
    if (!block->is_reached)
      continue;
    mark_block(routine, block, VARIANT_PLAIN, marks);
    for (ref at = block->first; at < block->end && !why; at++)
      why =
          marks[at] & MARK_NEEDED ? check_node(link, routine, node_at(&routine->graph, at)) : NULL;
  }
  free(marks);
  return why;
}

// A lone volatile access is how assembly loads or stores a word that threads share. On x86 every
// load acquires, and every store releases.
static void order_lone_access(struct routine *routine) {
  struct node *lone = NULL;
  VECTOR_EACH (block, routine->blocks)
    for (struct node *node = routine->graph.nodes.at + block->first;
         node < routine->graph.nodes.at + block->end; node++) {
      if ((node->kind != NODE_LOAD && node->kind != NODE_STORE) ||
          node_at(&routine->graph, node->in[0])->kind == NODE_FRAME)
        continue;
      if (lone)
        return;
      lone = node;
    }
  if (lone)
    lone->flags |= NODE_IS_ORDERED;
}

const char *fragment_emit(const struct fragment *fragment, struct emitter *emitter,
                          u32_vector *spare) {
  const struct fragment_file *file = fragment->file;
  if (fragment->number >= file->functions.count)
    return "has no code";
  struct machine_code *code = xcalloc(1, sizeof *code);
  struct machine_link link = {
      .code = code, .program = emitter->program, .host = fragment->host, .fragment = fragment};
  code->bitcode_keys = fragment->function_count;
  VECTOR_PUSH(code->images, file->image);
  bind_symbols(fragment, code);
  struct routine *routine = routine_at(code, file->functions.at[fragment->number].start, false);
  routine->is_fragment = true;
  routine_summarise(&link, routine, VARIANT_PLAIN);
  const char *why = check(&link, routine);
  if (fragment->is_volatile)
    order_lone_access(routine);
  if (!why)
    emit_fragment(&link, routine, emitter, spare);
  code->images.count = 0;
  machine_code_free(code);
  return why;
}
