// Stack objects. One whose address does not escape is only its cells' values, but it takes the slot
// that the interpreter would give it, so that all addresses are the same with either.
#include "exec/jit/translate/translator.h"
#include "exec/memory/allocate.h"

enum { MOST_LOCALS = 96 };

static uint64_t unset_bytes(uint32_t size) {
  return TAG_TERM | (UNSET_STATES & width_mask(8 * size));
}

void let_escape(struct translator *translator, const struct live_local *local) {
  learn_lesson(translator, translator->unit->locals.at[local->number].key, LESSON_ESCAPES);
}

// NULL unless the tag is that of a local that is alive.
static struct live_local *local_named(const struct translator *translator, ref tag) {
  const struct node *origin = node_of(translator->graph, tag);
  VECTOR_EACH (local, translator->context->locals)
    if (origin->op == NODE_ORIGIN && local->number == origin->value)
      return local;
  return NULL;
}

// Whatever the caller then does with the pointer makes it escape.
struct live_local *local_at(struct translator *translator, struct pair pointer, uint64_t size,
                            uint32_t *offset) {
  struct live_local *live = local_named(translator, pointer.tag);
  const struct local *local = live ? &translator->unit->locals.at[live->number] : NULL;
  int64_t start;
  ref base = graph_split_sum(translator->graph, pointer.bits, &start);
  *offset = (uint32_t)start;
  return local && base == local->address && size <= local->size &&
                 (uint64_t)start <= local->size - size && !has_failed(translator)
             ? live
             : NULL;
}

static struct cell_value piece_of(struct translator *translator, struct cell_value cell,
                                  uint32_t offset, uint32_t size) {
  uint32_t skipped = offset - cell.offset;
  ref tag = cell.value.tag;
  give_up_if(translator, apply(translator, TERM_SLT, number(translator, ORIGIN_MIXED), tag));
  ref bits = with(translator, TERM_AND, with(translator, TERM_LSHR, cell.value.bits, 8 * skipped),
                  width_mask(8 * size));
  ref states = with(translator, TERM_OR, with(translator, TERM_LSHR, tag, 8 * skipped), TAG_TERM);
  tag = graph_choose(translator->graph, with(translator, TERM_SLT, tag, 0),
                     with(translator, TERM_AND, states, unset_bytes(size)), tag);
  return (struct cell_value){
      {bits, tag == number(translator, TAG_TERM) ? translator->graph->zero : tag},
      (uint8_t)offset,
      (uint8_t)size};
}

static uint32_t cell_index(const struct translator *translator, const struct live_local *local,
                           uint32_t offset) {
  const struct cell_value *cells = translator->cells.at + local->first_cell;
  uint32_t index = 0;
  while (index < local->cell_count && cells[index].offset + cells[index].size <= offset)
    index++;
  return index;
}

// Puts the new cells in the place of those from `first` up to `end`.
static void replace_cells(struct translator *translator, struct live_local *local, uint32_t first,
                          uint32_t end, const struct cell_value *cells, uint32_t count,
                          uint32_t offset) {
  uint32_t start = (uint32_t)translator->cells.count;
  for (uint32_t i = 0; i < first; i++)
    VECTOR_PUSH(translator->cells, translator->cells.at[local->first_cell + i]);
  for (uint32_t i = 0; i < count; i++)
    VECTOR_PUSH(
        translator->cells,
        (struct cell_value){cells[i].value, (uint8_t)(cells[i].offset + offset), cells[i].size});
  for (uint32_t i = end; i < local->cell_count; i++)
    VECTOR_PUSH(translator->cells, translator->cells.at[local->first_cell + i]);
  local->first_cell = start;
  local->cell_count = (uint32_t)translator->cells.count - start;
}

// Each cell has a power of two of bytes and is aligned to that, so it is cut in halves.
void local_cut(struct translator *translator, struct live_local *local, uint32_t offset) {
  for (uint32_t index; (index = cell_index(translator, local, offset)) < local->cell_count;) {
    struct cell_value cell = translator->cells.at[local->first_cell + index];
    if (cell.offset == offset)
      return;
    struct cell_value halves[] = {
        piece_of(translator, cell, cell.offset, cell.size / 2U),
        piece_of(translator, cell, cell.offset + cell.size / 2U, cell.size / 2U)};
    replace_cells(translator, local, index, index + 1, halves, 2, 0);
  }
}

uint32_t local_read(struct translator *translator, struct live_local *local, uint32_t offset,
                    uint32_t size, struct cell_value *cells) {
  struct live_local cut = *local;
  local_cut(translator, &cut, offset);
  local_cut(translator, &cut, offset + size);
  uint32_t first = cell_index(translator, &cut, offset),
           count = cell_index(translator, &cut, offset + size) - first;
  for (uint32_t i = 0; i < count; i++) {
    cells[i] = translator->cells.at[cut.first_cell + first + i];
    cells[i].offset -= offset;
  }
  return count;
}

void local_write(struct translator *translator, struct live_local *local, uint32_t offset,
                 const struct cell_value *cells, uint32_t count) {
  struct cell_value aligned[MOST_LOCAL_BYTES];
  uint32_t pieces = 0, end = offset + cells[count - 1].offset + cells[count - 1].size;
  for (const struct cell_value *cell = cells; cell < cells + count; cell++) {
    uint32_t size = (uint32_t)min_u64(cell->size, translator->exec->program->pointer_bytes);
    while ((offset + cell->offset) % size)
      size /= 2;
    for (uint32_t done = 0; done < cell->size; done += size)
      aligned[pieces++] =
          size == cell->size ? *cell : piece_of(translator, *cell, cell->offset + done, size);
  }
  local_cut(translator, local, offset);
  local_cut(translator, local, end);
  replace_cells(translator, local, cell_index(translator, local, offset),
                cell_index(translator, local, end), aligned, pieces, offset);
}

struct pair cells_value(struct translator *translator, const struct cell_value *cells,
                        uint32_t count) {
  if (count == 1 && cells->size == translator->exec->program->pointer_bytes) {
    require_concrete(translator, cells->value.tag);
    return cells->value;
  }
  struct pair whole = plain(translator, translator->graph->zero);
  for (const struct cell_value *cell = cells; cell < cells + count; cell++) {
    ref tag = cell->value.tag;
    uint64_t allowed = TAG_TERM | (may_meet_origin(translator) ? ORIGIN_MIXED : 0);
    give_up_if(translator, is_not_zero(translator, with(translator, TERM_AND, tag, ~allowed)));
    whole.bits = apply(translator, TERM_OR, whole.bits,
                       with(translator, TERM_SHL, cell->value.bits, 8U * cell->offset));
    whole.tag = apply(translator, TERM_OR, whole.tag,
                      with(translator, TERM_AND, tag, allowed & ORIGIN_MIXED));
  }
  return whole;
}

static void grow_stack(struct translator *translator, uint32_t bytes) {
  struct context *context = translator->context;
  context->stack_bytes = with(translator, TERM_ADD, context->stack_bytes, bytes);
}

static void make_local(struct translator *translator, uint64_t key, uint32_t size) {
  const struct instruction *at = instruction_at_hand(translator);
  struct context *context = translator->context;
  uint32_t bytes = local_stack_bytes(at->flags & FLAG_SCOPED, size),
           pointer_bytes = translator->exec->program->pointer_bytes;
  ref slot = context->cursor ? context->cursor
                             : read_machine(translator, MACHINE_FIELD(cursor), UINT32_MAX);
  ref next = with(translator, TERM_ADD, slot, 1);
  require_room(translator, next, read_fixed(translator, MACHINE_FIELD(end_of_run)), SERVICE_LEAVE);
  require_room(translator, with(translator, TERM_ADD, context->stack_bytes, bytes),
               number(translator, STACK_LIMIT), SERVICE_LEAVE);
  struct live_local live = {.number = (uint32_t)translator->unit->locals.count,
                            .first_cell = (uint32_t)translator->cells.count};
  struct node name = {.op = NODE_ADDRESS,
                      .in = {slot},
                      .value = live.number,
                      .most = pointer_bytes == 8 ? INT64_MAX / 2 : UINT32_MAX - 4 * PAGE_BYTES};
  struct local local = {
      key, at, size, translator->activation->depth, slot, graph_add(translator->graph, name), 0};
  name.op = NODE_ORIGIN;
  name.most = ORIGIN_IS_LIMITED - 1;
  local.origin = graph_add(translator->graph, name);
  VECTOR_PUSH(translator->unit->locals, local);
  for (uint32_t offset = 0, chunk = pointer_bytes; offset < size;
       offset += chunk, live.cell_count++) {
    while (chunk > size - offset)
      chunk /= 2;
    ref tag = number(translator, at->flags & FLAG_ZEROED ? 0 : unset_bytes(chunk));
    VECTOR_PUSH(
        translator->cells,
        (struct cell_value){{translator->graph->zero, tag}, (uint8_t)offset, (uint8_t)chunk});
  }
  grow_stack(translator, bytes);
  live.stack_bytes = bytes ? context->stack_bytes : 0;
  context->cursor = next;
  VECTOR_PUSH(context->locals, live);
  set_result(translator, (struct pair){local.address, local.origin});
}

// These services take one value and then the frame's two words, and give them back.
static void change_frame(struct translator *translator, enum service service, struct pair value) {
  struct context *context = translator->context;
  if (service != SERVICE_RELEASE)
    pass_argument(translator, 0, value);
  pass_argument(translator, 1, (struct pair){context->stack_bytes, context->objects});
  call_service(translator, service, service == SERVICE_ALLOCA);
  context->objects = take_argument(translator, 1, 64, UINT64_MAX).tag;
  if (service != SERVICE_ALLOCA)
    forget_loads(translator);
  translator->has_effect = true;
}

static void translate_alloca(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct context *context = translator->context;
  struct pair size = operand_of(translator, at->a);
  uint64_t key = digest_add(translator->activation->key, ~(uint64_t)translator->at);
  bool is_fixed = is_number(translator->graph, size.bits) && size.tag == translator->graph->zero;
  uint64_t bytes = node_of(translator->graph, size.bits)->value;
  if (is_fixed && bytes - 1 < MOST_LOCAL_BYTES && at->c <= PAGE_BYTES &&
      context->locals.count < MOST_LOCALS && translator->exec->program->pointer_bytes >= 4 &&
      !(lessons_of(translator, key) & LESSON_ESCAPES)) {
    make_local(translator, key, (uint32_t)bytes);
    return;
  }
  save_cursor(translator);
  change_frame(translator, SERVICE_ALLOCA, size);
  if (is_fixed)
    grow_stack(translator, local_stack_bytes(at->flags & FLAG_SCOPED, bytes));
  else
    context->stack_bytes = take_argument(translator, 1, 31, 0).bits;
  set_result(translator, take_argument(translator, 0, at->width, ORIGIN_IS_LIMITED - 1));
}

static void end_local(struct translator *translator, struct live_local *live) {
  struct context *context = translator->context;
  const struct local *local = &translator->unit->locals.at[live->number];
  context->stack_bytes = with(translator, TERM_SUB, context->stack_bytes,
                              local_stack_bytes(local->alloca->flags & FLAG_SCOPED, local->size));
  for (context->locals.count--; live < context->locals.at + context->locals.count; live++)
    *live = live[1];
}

static void translate_scope_end(struct translator *translator) {
  const struct outline *outline = translator->activation->outline;
  struct context *context = translator->context;
  operand which = instruction_at_hand(translator)->a;
  struct pair object = operand_of(translator, which);
  struct live_local *local = local_named(translator, object.tag);
  bool is_scoped = outline->registers.at[outline->numbers[operand_index(which)]].holds_scoped;
  if (local) {
    end_local(translator, local);
  } else if (node_of(translator->graph, object.tag)->op != NODE_ORIGIN &&
             object.tag != translator->graph->zero) {
    change_frame(translator, SERVICE_SCOPE_END, object);
    context->stack_bytes =
        is_scoped ? context->stack_bytes : take_argument(translator, 1, 31, 0).bits;
  }
  // No mark in the stack outlasts the end of such an object.
  for (size_t i = translator->activation->first_local; i < context->locals.count && !is_scoped; i++)
    context->locals.at[i].stack_bytes = 0;
}

static void restore_real(struct translator *translator, ref bytes) {
  if (translator->context->stack_bytes != bytes)
    change_frame(translator, SERVICE_RESTORE, plain(translator, bytes));
  translator->context->stack_bytes = bytes;
}

static void translate_restore(struct translator *translator) {
  struct context *context = translator->context;
  struct pair mark = operand_of(translator, instruction_at_hand(translator)->a);
  require_concrete(translator, mark.tag);
  int64_t marked, made;
  ref base = graph_split_sum(translator->graph, mark.bits, &marked);
  for (size_t i = context->locals.count; i-- > translator->activation->first_local;) {
    struct live_local *local = &context->locals.at[i];
    if (!local->stack_bytes)
      continue;
    if (graph_split_sum(translator->graph, local->stack_bytes, &made) != base) {
      let_escape(translator, local);
    } else if (made > marked) {
      restore_real(translator, local->stack_bytes);
      end_local(translator, local);
    }
  }
  restore_real(translator, mark.bits);
}

void end_frame(struct translator *translator) {
  struct context *context = translator->context;
  context->locals.count = min_u64(context->locals.count, translator->activation->first_local);
  if (context->objects != translator->graph->zero)
    change_frame(translator, SERVICE_RELEASE, (struct pair){0});
}

bool translate_stack(struct translator *translator, enum handler handler) {
  switch (handler) {
  case HANDLER_alloca: translate_alloca(translator); return true;
  case HANDLER_scope_end: translate_scope_end(translator); return true;
  case HANDLER_stack_save:
    set_result(translator, plain(translator, translator->context->stack_bytes));
    return true;
  case HANDLER_stack_restore: translate_restore(translator); return true;
  default: return false;
  }
}
