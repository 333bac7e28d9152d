// Loads, stores, and short copies and fills.
#include "exec/memory/access.h"
#include "exec/builtins/builtin.h"
#include "exec/jit/translate/translator.h"

enum { MOST_COPIED = 64 }; // bytes, from one real object to another

// A pointer with a constant offset taken off.
static struct known_load place_of(struct translator *translator, struct pair pointer,
                                  int64_t offset, uint32_t size) {
  int64_t more;
  ref base = graph_split_sum(translator->graph,
                             with(translator, TERM_ADD, pointer.bits, (uint64_t)offset), &more);
  if (more < -(1 << 30) || more > 1 << 30) {
    base = with(translator, TERM_ADD, base, (uint64_t)more);
    more = 0;
  }
  return (struct known_load){
      .base = base, .tag = pointer.tag, .offset = (int32_t)more, .size = (uint8_t)size};
}

static void remember(struct context *context, struct known_load load) {
  if (context->known_count == KNOWN_LOADS) {
    for (uint32_t i = 1; i < KNOWN_LOADS; i++)
      context->known[i - 1] = context->known[i];
    context->known_count--;
  }
  context->known[context->known_count++] = load;
}

static struct node access_node(unsigned op, const struct known_load *place, enum content content) {
  return (struct node){.op = (uint8_t)op,
                       .width = (uint8_t)(8 * place->size),
                       .service = op == NODE_LOAD ? SERVICE_LOAD : SERVICE_STORE,
                       .content = (uint8_t)content,
                       .in = {place->base, place->tag, place->value.bits, place->value.tag},
                       .value = (uint64_t)(int64_t)place->offset,
                       .most = width_mask(8U * place->size)};
}

// A pointer that has been followed is concrete.
static void learn_from_access(struct translator *translator, const struct known_load *place) {
  graph_learn(translator->graph, with(translator, TERM_SLT, place->tag, 0), false);
}

static struct pair load_memory(struct translator *translator, struct known_load place,
                               enum content content) {
  struct context *context = translator->context;
  for (const struct known_load *known = context->known;
       known < context->known + context->known_count; known++)
    if (known->base == place.base && known->tag == place.tag && known->offset == place.offset &&
        known->size == place.size && (known->is_exact || content != CONTENT_CHUNK))
      return known->value;
  ref bits = emit_node(translator, access_node(NODE_LOAD, &place, content), true);
  bool is_pointer = 8U * place.size == translator->exec->pointer_width;
  struct node tag = {.op = NODE_TAG,
                     .in = {bits},
                     .most = content != CONTENT_CONCRETE ? UINT64_MAX
                             : is_pointer                ? TAG_POISON - 1
                                                         : ORIGIN_MIXED};
  place.value = (struct pair){bits, content == CONTENT_PLAIN ? translator->graph->zero
                                                             : graph_add(translator->graph, tag)};
  learn_from_access(translator, &place);
  place.is_exact = content == CONTENT_PLAIN;
  if (content <= CONTENT_CONCRETE)
    remember(context, place);
  return place.value;
}

static bool may_overlap(const struct graph *graph, const struct known_load *a,
                        const struct known_load *b) {
  return !graph_accesses_are_apart(graph, (struct pair){a->base, a->tag}, a->offset, a->size,
                                   (struct pair){b->base, b->tag}, b->offset, b->size);
}

static void store_memory(struct translator *translator, struct known_load place, struct pair value,
                         enum content content) {
  struct context *context = translator->context;
  place.value = value;
  place.is_exact = true;
  emit_node(translator, access_node(NODE_STORE, &place, content), true);
  learn_from_access(translator, &place);
  translator->has_effect = true;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < context->known_count; i++)
    if (!may_overlap(translator->graph, &context->known[i], &place))
      context->known[kept++] = context->known[i];
  context->known_count = kept;
  bool is_pointer = 8U * place.size == translator->exec->pointer_width;
  if (most_of(translator->graph, value.tag) <= (is_pointer ? TAG_POISON - 1 : ORIGIN_MIXED))
    remember(context, place);
}

// The pointer of the load or the store at hand, with its offset added.
static struct pair checked_pointer(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct pair pointer = operand_of(translator, at->a);
  pointer.bits = with(translator, TERM_ADD, pointer.bits, (uint64_t)(int64_t)(int32_t)at->c);
  if (at->flags & FLAG_CHECKED)
    give_up_if(translator,
               is_not_zero(translator, with(translator, TERM_AND, pointer.bits, at->alignment)));
  return pointer;
}

void translate_load(struct translator *translator) {
  struct pair pointer = checked_pointer(translator);
  uint32_t size = instruction_at_hand(translator)->width / 8U, offset;
  struct live_local *local = local_at(translator, pointer, size, &offset);
  struct cell_value cells[8];
  enum content content = !may_meet_origin(translator) ? CONTENT_PLAIN
                         : has_failed(translator)     ? CONTENT_ANY
                                                      : CONTENT_CONCRETE;
  set_result(
      translator,
      local ? cells_value(translator, cells, local_read(translator, local, offset, size, cells))
            : load_memory(translator, place_of(translator, pointer, 0, size), content));
}

void translate_store(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct pair pointer = checked_pointer(translator), value = operand_of(translator, at->b);
  uint32_t size = at->width / 8U, offset;
  struct live_local *local = local_at(translator, pointer, size, &offset);
  if (!local && !may_meet_origin(translator) && !is_number(translator->graph, value.tag)) {
    require_plain(translator, value.tag);
    value.tag = translator->graph->zero;
  }
  if (!local) {
    store_memory(translator, place_of(translator, pointer, 0, size), value, CONTENT_ANY);
    return;
  }
  require_concrete(translator, value.tag);
  if (at->width != translator->exec->pointer_width)
    value.tag = is_not_zero(translator, value.tag);
  local_write(translator, local, offset, &(struct cell_value){value, 0, (uint8_t)size}, 1);
}

// The largest chunk that fits. One at an odd offset is smaller, so that the next is aligned.
static uint8_t chunk_size(const struct translator *translator, uint32_t offset, uint32_t left) {
  uint32_t size = translator->exec->program->pointer_bytes;
  while (size > left || offset % size)
    size /= 2;
  return (uint8_t)size;
}

// The length of the copy or the fill at hand, if it is done here; else 0.
static uint32_t short_length(struct translator *translator) {
  ref length = argument_of(translator, 2).bits;
  uint64_t expected = is_number(translator->graph, length)
                          ? node_of(translator->graph, length)->value
                          : waypoint_at(translator, translator->at)->operand - 1U;
  if (expected - 1 >= (is_number(translator->graph, length) ? MOST_LOCAL_BYTES : MOST_COPIED / 2) ||
      has_failed(translator) || translator->exec->program->pointer_bytes < 4)
    return 0;
  leave_if(translator, negated(translator, with(translator, TERM_EQ, length, expected)),
           SERVICE_GIVE_UP);
  return (uint32_t)expected;
}

// A tracker must hear of each block operation, also where there is a window.
static void require_untracked(struct translator *translator) {
  leave_if(
      translator,
      is_not_zero(translator, read_fixed(translator, offsetof(struct exec, pager.tracker.touch))),
      SERVICE_LEAVE);
}

static void write_cells(struct translator *translator, struct pair to, struct live_local *local,
                        uint32_t offset, const struct cell_value *cells, uint32_t count) {
  if (local)
    local_write(translator, local, offset, cells, count);
  for (uint32_t i = 0; i < count && !local; i++)
    store_memory(translator, place_of(translator, to, cells[i].offset, cells[i].size),
                 cells[i].value, CONTENT_CHUNK);
}

// If a later store leaves, the interpreter does the whole copy again, so its source must be intact.
static void require_apart(struct translator *translator, struct pair to, struct pair from,
                          uint32_t size, uint32_t chunks) {
  bool is_checked = builtin_of(translator->exec, instruction_at_hand(translator))->run_concretely ==
                    concrete_copy_apart;
  if (chunks == 1 && !is_checked)
    return;
  ref distance = apply(translator, TERM_SUB, to.bits, from.bits);
  give_up_if(translator, with(translator, TERM_ULT, with(translator, TERM_ADD, distance, size - 1),
                              2 * size - 1));
}

bool translate_copy(struct translator *translator) {
  struct pair to = argument_of(translator, 0), from = argument_of(translator, 1);
  uint32_t size = short_length(translator), to_offset, from_offset, count = 0;
  struct live_local *target = size ? local_at(translator, to, size, &to_offset) : NULL;
  struct live_local *source = size ? local_at(translator, from, size, &from_offset) : NULL;
  if (!size || (size > MOST_COPIED && !target && !source) ||
      (target && target == source && !ranges_are_apart(to_offset, size, from_offset, size)))
    return false;
  struct cell_value cells[MOST_LOCAL_BYTES];
  if (!target || !source)
    require_untracked(translator);
  if (source)
    count = local_read(translator, source, from_offset, size, cells);
  for (uint32_t done = 0; done < size && !source; done += cells[count++].size) {
    cells[count] = (struct cell_value){.offset = (uint8_t)done,
                                       .size = chunk_size(translator, done, size - done)};
    cells[count].value =
        load_memory(translator, place_of(translator, from, done, cells[count].size),
                    may_meet_origin(translator) ? CONTENT_CHUNK : CONTENT_PLAIN);
  }
  if (!target && !source)
    require_apart(translator, to, from, size, count);
  write_cells(translator, to, target, to_offset, cells, count);
  return true;
}

bool translate_fill(struct translator *translator) {
  struct pair to = argument_of(translator, 0), byte = argument_of(translator, 1);
  uint32_t size = short_length(translator), offset, count = 0;
  struct live_local *target = size ? local_at(translator, to, size, &offset) : NULL;
  if (!size || (size > MOST_COPIED / 2 && !target))
    return false;
  if (!target)
    require_untracked(translator);
  struct cell_value cells[MOST_LOCAL_BYTES];
  for (uint32_t done = 0; done < size; done += cells[count++].size) {
    uint8_t chunk = chunk_size(translator, done, size - done);
    ref bits = with(translator, TERM_MUL, with(translator, TERM_AND, byte.bits, 0xff),
                    EVERY_BYTE & width_mask(8U * chunk));
    cells[count] = (struct cell_value){plain(translator, bits), (uint8_t)done, chunk};
  }
  write_cells(translator, to, target, offset, cells, count);
  return true;
}
