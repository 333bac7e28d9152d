#include "solver/integer/input_words.h"

#include "solver/path.h"

// Takes the highest byte off a word's term, leaving TERM_NONE after the last.
static term_t word_next_byte(const struct terms *terms, term_t *rest) {
  const struct term_node *node = term_node(terms, *rest);
  term_t byte = node->op == TERM_CONCAT ? node->operands[0] : *rest;
  *rest = node->op == TERM_CONCAT ? node->operands[1] : TERM_NONE;
  return byte;
}

static const struct domain *domain_of(const struct translation *it, term_t byte) {
  uint32_t input = node_input_index(node_of(it, byte));
  return domain_at(&it->solver->domains, path_domain(it->solver->query.path, input));
}

static struct span signed_span_of(const struct domain *domain) {
  struct signed_range range = domain_signed_range(domain);
  return (struct span){range.low, range.high};
}

bool input_words_are_bytes(const struct translation *it, term_t term) {
  for (term_t rest = term; rest;)
    if (node_of(it, rest)->width > 64 ||
        node_of(it, word_next_byte(it->solver->terms, &rest))->op != TERM_INPUT)
      return false;
  return true;
}

// Fixed bytes at the top are no part of a word, so that it is the same variable before and after
// the facts drop them.
bool input_words_are_one(const struct translation *it, term_t term) {
  if (!input_words_are_bytes(it, term))
    return false;
  term_t top = word_next_byte(it->solver->terms, &term);
  return !term || domain_of(it, top)->size > 1;
}

struct form input_words_add(struct translation *it, term_t term, bool is_signed) {
  struct span spans[2] = {0};
  for (term_t rest = term; rest;) {
    bool is_top = rest == term;
    const struct domain *domain = domain_of(it, word_next_byte(it->solver->terms, &rest));
    struct span byte = {domain->low, domain->high};
    spans[0] = span_sum(span_scaled(spans[0], BYTE_VALUES), byte);
    spans[1] = span_sum(span_scaled(spans[1], BYTE_VALUES), is_top ? signed_span_of(domain) : byte);
  }
  struct form form = translate_as_variable(it, term, spans, is_signed);
  VECTOR_PUSH(it->words,
              (struct word){.term = term,
                            .form = form,
                            .kind = node_of(it, term)->width > 8 ? WORD_UNLINKED : WORD_BYTE});
  return form;
}

void input_words_link(struct translation *it, size_t word) {
  struct system *system = &it->system;
  term_t term = it->words.at[word].term;
  if (it->words.at[word].kind != WORD_UNLINKED)
    return;
  it->words.at[word].kind = WORD_LINKED;
  struct form sum = form_constant(0);
  for (term_t rest = term; rest;) {
    struct form byte = translate_value(it, word_next_byte(it->solver->terms, &rest), false);
    sum = form_sum(system, &byte, BYTE_VALUES, &sum);
  }
  struct form whole = translate_value(it, term, false), gap = form_sum(system, &whole, -1, &sum);
  system_require(system, &gap, span_only(0), 0);
  it->words.at[word].whole = whole;
  it->words.at[word].bytes = sum;
}

struct form input_words_open(const struct translation *it, const struct form *form) {
  VECTOR_EACH (word, it->words)
    if (word->kind == WORD_LINKED && forms_are_equal(&it->system, &word->whole, form))
      return word->bytes;
  return *form;
}

void input_words_exclude_gap(struct translation *it, const struct word *byte, number value) {
  struct system *system = &it->system;
  const struct byte_set *set = &domain_of(it, byte->term)->set;
  number below = value, above = value;
  while (!byte_set_has(set, (uint8_t)below))
    below--;
  while (!byte_set_has(set, (uint8_t)above))
    above++;
  struct form past = form_affine(system, 1, &byte->form, -below);
  struct form is_below = form_flag(system, &(struct test){.form = past});
  struct form is_above =
      form_flag(system, &(struct test){.form = form_affine(system, -1, &byte->form, above)});
  struct form either = form_sum(system, &is_below, 1, &is_above);
  system_require(system, &either, span_only(1), 0);
}

// Words that overlap are linked at once. For the others it can wait until a solution needs it.
void input_words_link_overlapping(struct translation *it) {
  struct slots *owners = &it->solver->visited;
  slots_reset(owners);
  for (size_t i = 0, count = it->words.count; i < count; i++)
    for (term_t rest = it->words.at[i].term; rest;) {
      term_t byte = word_next_byte(it->solver->terms, &rest);
      if (slots_have(owners, byte) && domain_of(it, byte)->size > 1 &&
          !is_full(&it->system.simplex)) {
        input_words_link(it, slots_get(owners, byte));
        input_words_link(it, i);
      }
      slots_put(owners, byte, (uint32_t)i);
    }
}

struct word *input_words_propose(struct translation *translation) {
  struct solver *solver = translation->solver;
  struct slots *values = &solver->visited;
  slots_reset(values);
  solver->query.changes.count = 0;
  for (unsigned pass = 0; pass < 2; pass++)
    VECTOR_EACH (word, translation->words) {
      if (word->kind != (pass ? WORD_UNLINKED : WORD_BYTE))
        continue;
      uint64_t whole = (uint64_t)form_value(&translation->system, &word->form);
      for (term_t rest = word->term; rest;) {
        uint8_t value = (uint8_t)(whole >> (term_node(solver->terms, rest)->width - 8));
        term_t byte = word_next_byte(solver->terms, &rest);
        uint32_t input = node_input_index(term_node(solver->terms, byte));
        domain_t domain = path_domain(solver->query.path, input);
        if (slots_have(values, byte)
                ? slots_get(values, byte) != value
                : !byte_set_has(&domain_at(&solver->domains, domain)->set, value))
          return word;
        if (!slots_have(values, byte))
          query_change(&solver->query, input, value);
        slots_put(values, byte, value);
      }
    }
  return NULL;
}
