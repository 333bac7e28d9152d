#include "term/portable.h"

#include "term/float.h"
#include "term/substitute.h"
#include "term/wide.h"

// A hash table would take more memory for each term than the term itself does.
enum { PAGE_TERMS = 64 };
struct note_page {
  uint64_t present; // a bit for each word
  uint64_t words[PAGE_TERMS];
};

void term_notes_free(struct term_notes *notes) {
  VECTOR_EACH (page, notes->pages)
    free(*page);
  VECTOR_FREE(notes->pages);
  map_free(&notes->known);
  VECTOR_FREE(notes->stack);
  VECTOR_FREE(notes->references);
  VECTOR_FREE(notes->contents);
}

static bool is_known(void *context, term_t term) {
  const struct term_notes *notes = context;
  const struct note_page *page =
      term / PAGE_TERMS < notes->pages.count ? notes->pages.at[term / PAGE_TERMS] : NULL;
  return page && page->present >> term % PAGE_TERMS & 1;
}

static uint64_t note_of(const struct term_notes *notes, term_t term) {
  return notes->pages.at[term / PAGE_TERMS]->words[term % PAGE_TERMS];
}

static void note(struct term_notes *notes, term_t term, uint64_t word) {
  while (notes->pages.count <= term / PAGE_TERMS)
    VECTOR_PUSH(notes->pages, NULL);
  struct note_page **page = &notes->pages.at[term / PAGE_TERMS];
  if (!*page)
    *page = xcalloc(1, sizeof **page);
  (*page)->present |= UINT64_C(1) << term % PAGE_TERMS;
  (*page)->words[term % PAGE_TERMS] = word;
}

// What a node holds besides its children.
static void put_contents(const struct term_node *node, byte_vector *out) {
  out->count = 0;
  wire_put(out, node->op);
  wire_put(out, node->width);
  if (node->op == TERM_INPUT || node->op == TERM_EXTRACT || node_has_float_operation(node))
    wire_put(out, node->detail);
  for (unsigned i = 0; node->op == TERM_CONSTANT && i < width_words(node->width); i++)
    wire_put(out, node_words(node)[i]);
}

uint64_t term_save(const struct terms *terms, struct term_notes *notes, struct journal *journal,
                   term_t term) {
  VECTOR_PUSH(notes->stack, term);
  for (term_t next; (next = term_walk_next(terms, &notes->stack, is_known, notes));) {
    const struct term_node *node = term_node(terms, next);
    notes->references.count = 0;
    for (uint32_t i = 0; i < node_child_count(node); i++)
      VECTOR_PUSH(notes->references, note_of(notes, node_children(node)[i]));
    put_contents(node, &notes->contents);
    note(notes, next,
         journal_add(journal, ENTRY_TERM, notes->references.at, notes->references.count,
                     &notes->contents));
  }
  return note_of(notes, term);
}

uint64_t term_digest(const struct terms *terms, struct term_notes *notes, term_t term) {
  VECTOR_PUSH(notes->stack, term);
  for (term_t next; (next = term_walk_next(terms, &notes->stack, is_known, notes));) {
    const struct term_node *node = term_node(terms, next);
    uint64_t digest = 0;
    put_contents(node, &notes->contents);
    VECTOR_EACH (byte, notes->contents)
      digest = digest_add(digest, *byte);
    for (uint32_t i = 0; i < node_child_count(node); i++)
      digest = digest_add(digest, note_of(notes, node_children(node)[i]));
    note(notes, next, node->op == TERM_NOT ? ~note_of(notes, node->operands[0]) : digest);
  }
  return note_of(notes, term);
}

static bool have_width(const struct terms *terms, const u32_vector *children, size_t first,
                       unsigned width) {
  for (size_t i = first; i < children->count; i++)
    if (term_width(terms, children->at[i]) != width)
      return false;
  return true;
}

// Whether the constructors take these operands.
static bool is_well_formed(const struct terms *terms, const struct term_node *node,
                           const u32_vector *children) {
  size_t count = children->count;
  unsigned width = node->width, from = count ? term_width(terms, children->at[0]) : 0;
  switch (node->op) {
  case TERM_EXTRACT: return count == 1 && width <= from && node->detail <= from - width;
  case TERM_CONCAT: return count == 2 && from + term_width(terms, children->at[1]) == width;
  case TERM_ITE: return count == 3 && from == 1 && have_width(terms, children, 1, width);
  case TERM_TABLE: return count >= 2 && from <= 64 && have_width(terms, children, 1, width);
  case TERM_FLOAT_ROUNDED:
  case TERM_FLOAT_EXCEPTIONS:
    return count == 2 && have_width(terms, children, 0, node_operand_width(node)) &&
           float_operation_is_valid(float_operation_unpack(node->detail));
  case TERM_FLOAT_DIGITS: return count == 2 && have_width(terms, children, 0, 64);
  case TERM_NOT: return count == 1;
  case TERM_FSQRT: return count == 1 && is_float_width(from);
  default:
    return node->op >= TERM_ZEXT ? count == 1 && term_can_convert(node->op, from, width)
                                 : count == 2 && have_width(terms, children, 1, from) &&
                                       (!term_op_is_float(node->op) || is_float_width(from));
  }
}

static term_t make_term(struct terms *terms, struct wire *contents, const u32_vector *children) {
  struct term_node node = {.op = (uint8_t)wire_get_below(contents, TERM_OP_COUNT)};
  node.width = (uint16_t)wire_get_below(contents, TERM_MAX_WIDTH + 1);
  if (node.op == TERM_INPUT || node.op == TERM_EXTRACT)
    node.detail = (uint32_t)wire_get_below(contents, 1 << 24);
  if (node_has_float_operation(&node))
    node.detail = (uint32_t)wire_get(contents);
  if (!node.width)
    return TERM_NONE;
  if (node.op == TERM_CONSTANT) {
    uint64_t words[WIDE_MAX_WORDS];
    for (unsigned i = 0; i < width_words(node.width); i++)
      words[i] = wire_get(contents);
    return term_wide_constant(terms, node.width, words);
  }
  if (node.op == TERM_INPUT)
    return term_input(terms, node.detail);
  if (!is_well_formed(terms, &node, children))
    return TERM_NONE;
  node.arity = children->count & 3;
  node.detail = node.op == TERM_TABLE ? (uint32_t)children->count - 1 : node.detail;
  return term_like(terms, &node, children->at);
}

term_t term_load(struct terms *terms, struct term_notes *notes, struct entry entry) {
  bool has_children = true;
  for (notes->stack.count = 0; entry.reference_count && has_children;) {
    uint64_t child = entry_next_reference(&entry);
    VECTOR_PUSH(notes->stack, child ? (term_t)map_get(&notes->known, child) : TERM_NONE);
    has_children = VECTOR_LAST(notes->stack);
  }
  term_t term = has_children ? make_term(terms, &entry.contents, &notes->stack) : TERM_NONE;
  term = entry.contents.failed ? TERM_NONE : term;
  notes->stack.count = 0;
  map_put(&notes->known, entry.offset, term);
  return term;
}
