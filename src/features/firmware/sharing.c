// Finds the objects that a handler can reach: the variables that its code names, and all that those
// lead to. This depends only on the state, so a path has the same points in every process.
#include "exec/memory/transfer.h"
#include "features/firmware/interrupts.h"

struct code_walk {
  struct exec *exec;
  code_visitor *visit;
  void *context;
  struct map seen;
};

static void walk_function(struct code_walk *walk, const struct function *function);

static void walk_operand(struct code_walk *walk, const struct instruction *at,
                         const operand *which) {
  const struct program *program = walk->exec->program;
  if (!operand_is_constant(*which))
    return;
  walk->visit(walk->context, at, which);
  struct value value = program->constants.at[operand_index(*which)];
  if (!value.tag && value.bits - FUNCTION_BASE < LABEL_BASE - FUNCTION_BASE)
    walk_function(walk, program_function_at(program, value.bits));
}

static void walk_instruction(struct code_walk *walk, const struct instruction *at) {
  const struct program *program = walk->exec->program;
  walk->visit(walk->context, at, NULL);
  if (at->op >= OP_CALL && at->op <= OP_RETURN) {
    for (uint32_t i = 0; i < at->width; i++)
      walk_operand(walk, at, &(operand){program->operands.at[at->b + i]});
    if (at->op == OP_CALL && at->flags & FLAG_INDIRECT)
      walk_operand(walk, at, &at->a);
    else if (at->op == OP_CALL)
      walk_function(walk, &program->functions.at[at->a]);
  } else if (at->op <= OP_STORE) {
    walk_operand(walk, at, &at->a);
    bool has_one = at->op <= OP_FREEZE || at->op == OP_LOAD ||
                   (at->op >= OP_TRUNCATE && at->op <= OP_SIGN_EXTEND);
    if (!has_one)
      walk_operand(walk, at, &at->b);
  }
}

static void walk_function(struct code_walk *walk, const struct function *function) {
  struct program *program = walk->exec->program;
  if (!function || function->in_runtime || (*map_slot(&walk->seen, (uintptr_t)function))++ ||
      !program_lower(program, function))
    return;
  for (uint32_t i = function->entry; i < function->end; i++)
    walk_instruction(walk, &program->code.at[i]);
}

void walk_code(struct exec *exec, uint32_t function, code_visitor *visit, void *context) {
  struct code_walk walk = {exec, visit, context, {0}};
  walk_function(&walk, &exec->program->functions.at[function]);
  map_free(&walk.seen);
}

static uint64_t identity(uint64_t origin) { return origin & width_mask(IDENTITY_BITS); }

struct naming {
  struct exec *exec;
  struct reach_by_name *reach;
};

static void add_name(void *context, const struct instruction *at, const operand *constant) {
  struct naming *naming = context;
  if (!constant)
    return;
  struct value value = naming->exec->program->constants.at[operand_index(*constant)];
  uint64_t origin = value_origin(value);
  if (!origin_names_object(origin))
    return;
  uint64_t *uses = map_slot(&naming->reach->objects, identity(origin));
  if (!*uses)
    VECTOR_PUSH(naming->reach->origins, origin);
  *uses |= 1 << ACCESS_READ | (at->op != OP_LOAD) << ACCESS_WRITE;
}

static const struct reach_by_name *reach_of(struct exec *exec, uint32_t function) {
  struct map *reaches = &interrupt_search_of(exec)->reaches;
  struct reach_by_name *reach = (struct reach_by_name *)map_get(reaches, function + 1);
  if (!reach) {
    reach = xcalloc(1, sizeof *reach);
    walk_code(exec, function, add_name, &(struct naming){exec, reach});
    map_put(reaches, function + 1, (uintptr_t)reach);
  }
  return reach;
}

// libc's own variables are left out.
static const struct object *find_sharable(const struct exec *exec, uint64_t origin) {
  const struct object *object = memory_find(&exec->state->memory, origin);
  if (!object || object->dead || object->undefined)
    return NULL;
  uint32_t site = origin_site(object->origin);
  return origin_zone(origin) == ZONE_STATIC && site && !exec->program->sites.at[site].is_users
             ? NULL
             : object;
}

struct scan {
  struct exec *exec;
  VECTOR(struct touch_range) work;
  struct touch_range range;
};

static void share(struct scan *scan, uint64_t origin, bool is_by_name) {
  const struct object *object = find_sharable(scan->exec, origin);
  if (!object || object_has_mark(object, FEATURE_interrupts))
    return;
  struct object *owned =
      object->read_only ? own_object(scan->exec, object) : guard_object(scan->exec, object);
  object_set_mark(owned, FEATURE_interrupts, !is_by_name);
  VECTOR_PUSH(scan->work, (struct touch_range){.origin = owned->origin, .end = owned->size});
}

static void share_named(struct scan *scan, uint32_t function, bool is_by_name) {
  const struct reach_by_name *reach = reach_of(scan->exec, function);
  VECTOR_EACH (origin, reach->origins)
    share(scan, *origin, is_by_name);
}

static void follow(struct scan *scan, struct value value) {
  struct exec *exec = scan->exec;
  const struct program *program = exec->program;
  if (origin_names_object(value_origin(value))) {
    share(scan, value_origin(value), false);
  } else if (value.tag == ORIGIN_MIXED) {
    const struct object *object =
        memory_locate(&exec->state->memory, program->pointer_bytes, value.bits);
    if (object)
      share(scan, object->origin, false);
  } else if (!value.tag && value.bits - FUNCTION_BASE < LABEL_BASE - FUNCTION_BASE) {
    const struct function *function = program_function_at(program, value.bits);
    if (function)
      share_named(scan, (uint32_t)(function - program->functions.at), false);
  }
}

static void scan_page(void *context, void *leaf, uint64_t index) {
  struct scan *scan = context;
  const struct page *page = leaf;
  uint32_t size = scan->exec->program->pointer_bytes;
  uint64_t first = index << PAGE_BITS, end = min_u64(first + page->size, scan->range.end);
  for (uint64_t at = max_u64(first, scan->range.start & -(uint64_t)size); at < end; at++) {
    uint32_t byte = at % PAGE_BYTES;
    uint8_t state = page_states(page)[byte];
    if (byte + size <= page->size && (state & BYTE_FIRST || (!state && byte % size == 0)))
      follow(scan, page_read(scan->exec->terms, page, byte, size, size));
  }
}

static void scan_all(struct scan *scan) {
  struct exec *exec = scan->exec;
  while (scan->work.count) {
    scan->range = VECTOR_POP(scan->work);
    const struct object *object = memory_find(&exec->state->memory, scan->range.origin);
    if (!object)
      continue;
    // Sharing may replace the object, but the copy keeps its pages and chain.
    struct object held = *object;
    uint64_t page = scan->range.start >> PAGE_BITS;
    if (page != (scan->range.end - 1) >> PAGE_BITS)
      tree_visit(&held.pages, &(struct tree_visitor){scan_page, scan, NULL});
    else if (tree_get(&held.pages, page))
      scan_page(scan, tree_get(&held.pages, page), page);
    for (const struct write *link = held.pointers; link; link = link->older)
      follow(scan, link->value);
  }
  VECTOR_FREE(scan->work);
}

void share_with(struct exec *exec, uint32_t observer) {
  struct scan scan = {.exec = exec};
  share_named(&scan, observer, true);
  scan_all(&scan);
}

void share_object(struct exec *exec, uint64_t origin) {
  struct scan scan = {.exec = exec};
  share(&scan, origin, false);
  scan_all(&scan);
}

void share_targets(struct exec *exec, struct touch_range range) {
  struct scan scan = {.exec = exec};
  VECTOR_PUSH(scan.work, range);
  scan_all(&scan);
}

line_set lines_sharing(struct exec *exec, const struct object *object, enum access_kind kind) {
  const struct interrupts *interrupts = interrupts_of(exec, exec->state);
  if (!interrupts || !object->is_guarded)
    return 0;
  if (object_has_mark(object, FEATURE_interrupts))
    return lines_below(interrupts->count);
  line_set lines = 0;
  for (uint32_t i = 0; i < interrupts->count; i++) {
    uint64_t uses =
        map_get(&reach_of(exec, interrupts->lines[i].observer)->objects, identity(object->origin));
    lines |= (line_set)(kind == ACCESS_WRITE ? uses != 0 : uses >> ACCESS_WRITE & 1) << i;
  }
  return lines;
}

bool names_variable(struct exec *exec, uint32_t function) {
  const struct reach_by_name *reach = reach_of(exec, function);
  VECTOR_EACH (origin, reach->origins) {
    const struct object *object = find_sharable(exec, *origin);
    if (object && !object->read_only)
      return true;
  }
  return false;
}

void sharing_free(struct exec *exec) {
  MAP_EACH (entry, interrupt_search_of(exec)->reaches) {
    struct reach_by_name *reach = (struct reach_by_name *)entry->value;
    map_free(&reach->objects);
    VECTOR_FREE(reach->origins);
    free(reach);
  }
  map_free(&interrupt_search_of(exec)->reaches);
}
