// Where ways meet: phis for what differs, and loops.
//
// A variable that is dead may still keep a block from being a leak. It gets no phi, but a home in
// the host's frame, which each way fills in.
#include "exec/jit/translate/translator.h"

#include <string.h>

static ref new_phi(struct graph *graph, uint32_t block, uint64_t most) {
  graph->block = block;
  return graph_add(graph, (struct node){.op = NODE_PHI, .most = most});
}

static ref known_in(struct graph *graph, uint32_t block, ref which) {
  graph->block = block;
  return graph_known(graph, which);
}

// Its two words lie as in a struct value.
static struct pair home_of(struct translator *translator, uint32_t number) {
  struct pair *home = &translator->activation->homes[number];
  struct node word = {.op = NODE_HOME, .most = UINT64_MAX};
  for (ref *part = &home->bits; part <= &home->tag && !home->tag; part++) {
    word.value = translator->graph->homes++;
    *part = graph_add(translator->graph, word);
  }
  return *home;
}

// Of the present context.
static void send_home(struct translator *translator, uint32_t number) {
  struct pair home = home_of(translator, number), *value = &translator->context->registers[number];
  if (pairs_are_same(*value, home))
    return;
  graph_add(translator->graph, (struct node){.op = NODE_SET_HOME, .in = {value->bits, home.bits}});
  graph_add(translator->graph, (struct node){.op = NODE_SET_HOME, .in = {value->tag, home.tag}});
  *value = home;
  translator->context->frame_state = 0;
}

static void forget_dead(struct translator *translator, const uint64_t *live) {
  struct context *context = translator->context;
  for (uint32_t i = 0; i < context->count; i++) {
    enum need need = register_need(translator, live, i);
    if (need != NEED_VALUE)
      context->registers[i] = need == NEED_ROOT ? as_root(translator, context->registers[i])
                                                : plain(translator, translator->graph->zero);
  }
}

// Keeps the locals that both have, and lets the others escape.
static void agree_on_locals(struct translator *translator, struct context *a, struct context *b) {
  size_t common = 0;
  while (common < min_u64(a->locals.count, b->locals.count) &&
         a->locals.at[common].number == b->locals.at[common].number)
    common++;
  while (a->locals.count > common)
    let_escape(translator, &VECTOR_POP(a->locals));
  while (b->locals.count > common)
    let_escape(translator, &VECTOR_POP(b->locals));
}

// Cuts a local of the present context wherever the other one is cut.
static void cut_like(struct translator *translator, struct live_local *local,
                     struct live_local other) {
  uint32_t before = local->cell_count;
  for (uint32_t i = 0; i < other.cell_count && other.first_cell != local->first_cell; i++)
    local_cut(translator, local, translator->cells.at[other.first_cell + i].offset);
  if (local->cell_count > before && has_failed(translator)) // a pointer cannot be cut
    let_escape(translator, local);
}

struct junction {
  struct translator *translator;
  const context_vector *ways;
  uint32_t block;
  ref *values; // one for each way
};

static ref join_values(const struct junction *junction, uint64_t most) {
  struct graph *graph = junction->translator->graph;
  ref first = junction->values[0], known = known_in(graph, junction->ways->at[0]->block, first);
  bool are_same = true, are_known = true;
  for (size_t i = 1; i < junction->ways->count; i++) {
    are_same &= junction->values[i] == first;
    are_known =
        are_known && known_in(graph, junction->ways->at[i]->block, junction->values[i]) == known;
  }
  if (are_same || are_known)
    return are_known ? known : first;
  ref phi = new_phi(graph, junction->block, most);
  for (size_t i = 0; i < junction->ways->count; i++) {
    uint32_t from = junction->ways->at[i]->block;
    ref value = known_in(graph, from, junction->values[i]);
    graph_add_move(graph, from, phi, value);
    if (!most)
      node_of(graph, phi)->most = max_u64(most_of(graph, phi), most_of(graph, value));
  }
  return phi;
}

// `place` is an expression of `way`.
#define JOIN(junction, place)                                 \
  __extension__({                                             \
    for (size_t i_ = 0; i_ < (junction)->ways->count; i_++) { \
      const struct context *way = (junction)->ways->at[i_];   \
      (junction)->values[i_] = (place);                       \
    }                                                         \
    join_values(junction, 0);                                 \
  })

static bool all_agree(const context_vector *ways, uint32_t number) {
  VECTOR_EACH (way, *ways)
    if (!pairs_are_same((*way)->registers[number], ways->at[0]->registers[number]))
      return false;
  return true;
}

static void join_local(const struct junction *junction, size_t index, struct live_local *joined) {
  struct translator *translator = junction->translator;
  bool are_same = true;
  VECTOR_EACH (way, *junction->ways) {
    are_same &= (*way)->locals.at[index].first_cell == joined->first_cell;
    joined->stack_bytes =
        (*way)->locals.at[index].stack_bytes == joined->stack_bytes ? joined->stack_bytes : 0;
  }
  uint32_t first = (uint32_t)translator->cells.count;
  for (uint32_t i = 0; i < joined->cell_count && !are_same; i++) {
    struct cell_value cell = translator->cells.at[joined->first_cell + i];
    cell.value.bits =
        JOIN(junction, translator->cells.at[way->locals.at[index].first_cell + i].value.bits);
    cell.value.tag =
        JOIN(junction, translator->cells.at[way->locals.at[index].first_cell + i].value.tag);
    VECTOR_PUSH(translator->cells, cell);
  }
  joined->first_cell = are_same ? joined->first_cell : first;
}

static void keep_common_loads(struct context *joined, const struct context *way) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < joined->known_count; i++)
    for (uint32_t k = 0; k < way->known_count; k++) {
      const struct known_load *a = &joined->known[i], *b = &way->known[k];
      if (a->base == b->base && a->tag == b->tag && a->offset == b->offset && a->size == b->size &&
          a->is_exact == b->is_exact && pairs_are_same(a->value, b->value)) {
        joined->known[kept++] = *a;
        break;
      }
    }
  joined->known_count = kept;
}

static void match_locals(struct translator *translator, const context_vector *ways) {
  struct context *first = ways->at[0];
  for (unsigned round = 0; round < 2; round++)
    VECTOR_EACH (way, *ways)
      agree_on_locals(translator, first, *way);
  for (unsigned round = 0; round < 2; round++)
    VECTOR_EACH (way, *ways) {
      switch_to(translator, round ? *way : first);
      for (size_t i = 0; i < first->locals.count; i++)
        cut_like(translator, &translator->context->locals.at[i],
                 (round ? first : *way)->locals.at[i]);
    }
}

// Makes the ways alike in all that gets no phi.
static void prepare_ways(struct translator *translator, const context_vector *ways,
                         const uint64_t *live) {
  match_locals(translator, ways);
  int32_t pending = ways->at[0]->pending;
  bool cursors_agree = true;
  VECTOR_EACH (way, *ways) {
    switch_to(translator, *way);
    forget_dead(translator, live);
    cursors_agree &= (*way)->cursor == ways->at[0]->cursor;
    if (!block_of(translator->graph, (*way)->block)->first) // so it may stay empty
      pending = (*way)->pending;
  }
  for (uint32_t i = 0; i < ways->at[0]->count; i++)
    if (!all_agree(ways, i) && register_need(translator, live, i) == NEED_ROOT)
      VECTOR_EACH (way, *ways) {
        switch_to(translator, *way);
        send_home(translator, i);
      }
  VECTOR_EACH (way, *ways) {
    switch_to(translator, *way);
    spend_budget(translator, pending);
    if (!cursors_agree)
      save_cursor(translator);
  }
}

static struct context *join(struct translator *translator, const context_vector *ways,
                            uint32_t loop) {
  struct graph *graph = translator->graph;
  const uint64_t *live = live_at(translator, translator->at);
  uint32_t dominator = ways->at[0]->block;
  float weight = 0;
  VECTOR_EACH (way, *ways) {
    graph_place(graph, (*way)->block, loop);
    dominator = graph_common_dominator(graph, dominator, (*way)->block);
    weight += block_of(graph, (*way)->block)->weight;
  }
  prepare_ways(translator, ways, live);
  struct context *joined = context_copy(translator, ways->at[0]);
  struct junction junction = {translator, ways, graph_new_block(graph, dominator, weight),
                              xcalloc(ways->count, sizeof(ref))};
  graph_place(graph, joined->block = junction.block, loop);
  joined->stack_bytes = JOIN(&junction, way->stack_bytes);
  joined->objects = JOIN(&junction, way->objects);
  for (uint32_t i = 0; i < joined->count; i++)
    if (register_need(translator, live, i) == NEED_VALUE)
      joined->registers[i] = (struct pair){JOIN(&junction, way->registers[i].bits),
                                           JOIN(&junction, way->registers[i].tag)};
  for (size_t i = 0; i < joined->locals.count; i++)
    join_local(&junction, i, &joined->locals.at[i]);
  VECTOR_EACH (way, *ways) {
    joined->distance = (uint32_t)max_u64(joined->distance, (*way)->distance);
    joined->frame_state = (*way)->frame_state == joined->frame_state ? joined->frame_state : 0;
    joined->at_home =
        (*way)->first_at_home == joined->first_at_home && (*way)->at_home == joined->at_home
            ? joined->at_home
            : 0;
    keep_common_loads(joined, *way);
    graph_jump(graph, (*way)->block, joined->block);
    context_free(*way);
  }
  free(junction.values);
  return joined;
}

void merge_ways(struct translator *translator, context_vector *ways, uint32_t loop) {
  struct graph *graph = translator->graph;
  struct context *context = ways->count > 1 ? join(translator, ways, loop) : ways->at[0];
  VECTOR_FREE(*ways);
  const struct block block = *block_of(graph, context->block);
  if (block.rank && (block.rank < graph->order.count || block.loop != loop)) {
    graph_jump(graph, context->block, graph_new_block(graph, context->block, block.weight));
    context->block = graph->block;
  }
  graph_place(graph, context->block, loop);
  switch_to(translator, context);
}

// Loops. A key names a register or a cell at one loop's head.

enum { STACK_KEY = -1, OBJECTS_KEY = -2 };

static uint64_t key_of(const struct translator *translator, uint32_t head, int64_t number) {
  return digest_add(digest_add(translator->activation->key, head), (uint64_t)number);
}

static uint64_t cell_key(const struct translator *translator, uint32_t head,
                         const struct live_local *local, uint32_t offset) {
  return key_of(translator, head,
                (int64_t)(translator->unit->locals.at[local->number].key + offset));
}

// Which of the registers the loop writes. It may miss some, since a wrong guess is found out.
static bool *find_written(const struct translator *translator, uint32_t head) {
  const struct outline *outline = translator->activation->outline;
  const struct basic_block *blocks = outline->blocks.list.at;
  const struct program *program = translator->exec->program;
  bool *is_written = xcalloc(outline->registers.count + 1, sizeof *is_written);
  for (uint32_t block = head; block <= blocks[head].last; block++) {
    uint32_t loop = blocks[block].loop;
    while (loop != NO_BLOCK && loop > head)
      loop = blocks[loop].outer;
    for (uint32_t i = blocks[block].first;
         loop == head && i < blocks[block].end && is_compilable(translator->exec, i); i++)
      for (uint32_t each = flow_result_count(program, &program->code.at[i]); each--;)
        is_written[outline->numbers[operand_index(program->code.at[i].result) + each]] = true;
  }
  return is_written;
}

// The present block is the preheader.
static ref open_value(struct translator *translator, uint32_t head, ref value, bool changes,
                      uint64_t most) {
  struct graph *graph = translator->graph;
  uint32_t preheader = graph->block;
  if (!changes)
    return value;
  ref phi = new_phi(graph, head, most);
  graph_add_move(graph, preheader, phi, value);
  graph->block = preheader;
  return phi;
}

static struct pair open_pair(struct translator *translator, uint32_t head, struct pair value,
                             unsigned lessons, unsigned width) {
  ref tag = graph_known(translator->graph, value.tag);
  uint64_t most_tag = lessons & LESSON_MAY_BE_TERM
                          ? UINT64_MAX
                          : max_u64(most_of(translator->graph, tag), TAG_POISON - 1);
  return (struct pair){open_value(translator, head, value.bits, lessons & LESSON_BITS_CHANGE,
                                  width - 1 < 64 ? width_mask(width) : UINT64_MAX),
                       open_value(translator, head, tag, lessons & LESSON_TAG_CHANGES, most_tag)};
}

// Does all that comes before the loop.
static void fill_preheader(struct translator *translator, uint32_t head, const uint64_t *live) {
  struct context *context = translator->context;
  VECTOR_EACH (local, context->locals)
    for (uint32_t offset = 1; offset < translator->unit->locals.at[local->number].size; offset++)
      if (lessons_of(translator, cell_key(translator, head, local, offset)) & LESSON_CUT)
        has_failed(translator) ? let_escape(translator, local)
                               : local_cut(translator, local, offset);
  for (uint32_t i = 0; i < context->count; i++)
    if (register_need(translator, live, i) == NEED_VALUE &&
        (lessons_of(translator, key_of(translator, head, i)) &
         (LESSON_TAG_CLEARS | LESSON_TAG_CHANGES)) == LESSON_TAG_CLEARS)
      leave_if(translator, is_not_zero(translator, context->registers[i].tag), SERVICE_SURPRISE);
  forget_dead(translator, live);
  for (uint32_t i = 0; i < context->count; i++)
    if (register_need(translator, live, i) == NEED_ROOT &&
        lessons_of(translator, key_of(translator, head, i)))
      send_home(translator, i);
  list_homes(translator);
  spend_budget(translator, 0);
  save_cursor(translator);
}

static void open_local(struct translator *translator, uint32_t head, uint32_t block,
                       struct live_local *local) {
  uint32_t first = (uint32_t)translator->cells.count;
  for (uint32_t i = 0; i < local->cell_count; i++) {
    struct cell_value cell = translator->cells.at[local->first_cell + i];
    cell.value = open_pair(translator, block, cell.value,
                           lessons_of(translator, cell_key(translator, head, local, cell.offset)),
                           8U * cell.size);
    VECTOR_PUSH(translator->cells, cell);
  }
  local->first_cell = first;
}

void open_loop(struct translator *translator, uint32_t head) {
  struct activation *activation = translator->activation;
  const struct basic_blocks *blocks = &activation->outline->blocks;
  struct context *context = translator->context;
  struct graph *graph = translator->graph;
  const uint64_t *live = live_at(translator, translator->at);
  fill_preheader(translator, head, live);
  const struct block preheader = *block_of(graph, context->block);
  uint32_t block = graph_new_block(
      graph, blocks->list.at[head].is_irreducible ? activation->start : context->block,
      8 * preheader.weight);
  VECTOR_PUSH(graph->loops, (struct graph_loop){.outer = preheader.loop,
                                                .preheader = context->block,
                                                .head = block,
                                                .frame_state = frame_state(translator),
                                                .is_irregular = blocks->has_irreducible_loop});
  graph_place(graph, block, activation->stops[head].loop = (uint32_t)graph->loops.count - 1);
  bool *is_written = find_written(translator, head);
  for (uint32_t i = 0; i < context->count; i++) {
    if (register_need(translator, live, i) != NEED_VALUE)
      continue;
    unsigned lessons = lessons_of(translator, key_of(translator, head, i)) |
                       (is_written[i] ? LESSON_BITS_CHANGE : 0);
    unsigned width = lessons & LESSON_BITS_CHANGE
                         ? register_width(&translator->exec->analysis, translator->at,
                                          activation->outline->registers.at[i].index)
                         : 0;
    context->registers[i] = open_pair(translator, block, context->registers[i], lessons, width);
  }
  free(is_written);
  context->stack_bytes =
      open_value(translator, block, context->stack_bytes,
                 lessons_of(translator, key_of(translator, head, STACK_KEY)), INT32_MAX);
  context->objects =
      open_value(translator, block, context->objects,
                 lessons_of(translator, key_of(translator, head, OBJECTS_KEY)), UINT64_MAX);
  VECTOR_EACH (local, context->locals)
    open_local(translator, head, block, local);
  graph_jump(graph, context->block, block);
  context->block = block;
  context->frame_state = context->known_count = 0;
  activation->stops[head].head = context_copy(translator, context);
  check_budget(translator);
}

// Returns whether the head's guess at the value is right.
static bool close_value(struct translator *translator, const struct context *head, ref guess,
                        ref value) {
  struct graph *graph = translator->graph;
  if (node_of(graph, guess)->op != NODE_PHI || node_of(graph, guess)->block != head->block)
    return guess == value || guess == graph_known(graph, value);
  graph_add_move(graph, graph->block, guess, value);
  return true;
}

static void close_pair(struct translator *translator, const struct context *head, uint64_t key,
                       struct pair guess, struct pair value, bool may_clear) {
  const struct graph *graph = translator->graph;
  if (!close_value(translator, head, guess.bits, value.bits))
    learn_lesson(translator, key, LESSON_BITS_CHANGE);
  ref tag = value.tag == guess.tag ? value.tag : graph_known(graph, value.tag);
  if (!close_value(translator, head, guess.tag, tag))
    learn_lesson(translator, key,
                 may_clear && tag == graph->zero &&
                         node_of(graph, guess.tag)->op != TERM_CONSTANT &&
                         node_of(graph, guess.tag)->op != NODE_ORIGIN &&
                         !waypoint_at(translator, translator->at)->surprises &&
                         !(lessons_of(translator, key) & LESSON_TAG_CLEARS)
                     ? LESSON_TAG_CLEARS
                     : LESSON_TAG_CHANGES);
  if (most_of(graph, tag) > max_u64(most_of(graph, guess.tag), TAG_POISON - 1))
    learn_lesson(translator, key, LESSON_MAY_BE_TERM);
}

static void close_local(struct translator *translator, uint32_t head, struct live_local guess,
                        struct live_local *local) {
  const struct context *context = translator->activation->stops[head].head;
  cut_like(translator, local, guess);
  for (uint32_t i = 0, k = 0; i < local->cell_count; i++) {
    struct cell_value cell = translator->cells.at[local->first_cell + i];
    uint64_t key = cell_key(translator, head, local, cell.offset);
    if (k < guess.cell_count && translator->cells.at[guess.first_cell + k].offset == cell.offset)
      close_pair(translator, context, key, translator->cells.at[guess.first_cell + k++].value,
                 cell.value, false);
    else
      learn_lesson(translator, key, LESSON_CUT | LESSON_BITS_CHANGE);
  }
}

void close_loop(struct translator *translator, uint32_t head) {
  const struct stop *stop = &translator->activation->stops[head];
  struct context *context = translator->context;
  struct graph *graph = translator->graph;
  const uint64_t *live = live_at(translator, translator->at);
  graph_place(graph, context->block, present_loop(translator));
  agree_on_locals(translator, stop->head, context);
  for (size_t i = 0; i < context->locals.count; i++)
    close_local(translator, head, stop->head->locals.at[i], &context->locals.at[i]);
  forget_dead(translator, live);
  for (uint32_t i = 0; i < context->count; i++) {
    struct pair guess = stop->head->registers[i];
    if (register_need(translator, live, i) == NEED_VALUE)
      close_pair(translator, stop->head, key_of(translator, head, i), guess, context->registers[i],
                 true);
    else if (node_of(graph, guess.tag)->op == NODE_HOME)
      send_home(translator, i);
    else if (!pairs_are_same(guess, context->registers[i]) &&
             !pairs_are_same(as_root(translator, guess), context->registers[i]))
      learn_lesson(translator, key_of(translator, head, i), LESSON_BITS_CHANGE);
  }
  if (!close_value(translator, stop->head, stop->head->stack_bytes, context->stack_bytes))
    learn_lesson(translator, key_of(translator, head, STACK_KEY), LESSON_BITS_CHANGE);
  if (!close_value(translator, stop->head, stop->head->objects, context->objects))
    learn_lesson(translator, key_of(translator, head, OBJECTS_KEY), LESSON_BITS_CHANGE);
  spend_budget(translator, 0);
  save_cursor(translator);
  struct graph_loop *loop = &graph->loops.at[stop->loop];
  loop->spine =
      loop->spine ? graph_common_dominator(graph, loop->spine, context->block) : context->block;
  graph_jump(graph, context->block, stop->head->block);
  drop_context(translator);
}
