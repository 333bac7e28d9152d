// Sets of byte values.
#include "solver/domains/byte_set.h"

#include <assert.h>
#include <string.h>

unsigned byte_set_list(const struct byte_set *set, uint8_t members[BYTE_VALUES]) {
  unsigned count = 0;
  for (unsigned word = 0; word < BYTE_SET_WORDS; word++)
    for (uint64_t rest = set->words[word]; rest; rest &= rest - 1)
      members[count++] = (uint8_t)(word * 64 + (unsigned)__builtin_ctzll(rest));
  return count;
}

// The key under which the set is filed, or else the free key where it belongs.
static inline uint64_t find_key(const struct domains *domains, const struct byte_set *set,
                                const uint64_t **name) {
  const uint64_t *words = set->words;
  uint64_t sum =
      hash_u64(words[0]) + 3 * hash_u64(words[1]) + 5 * hash_u64(words[2]) + 7 * hash_u64(words[3]);
  for (uint64_t key = sum << 1 | 1;; key += 2) {
    *name = map_find(&domains->by_hash, key);
    if (!*name || memcmp(&domains->all.at[**name].set, set, sizeof *set) == 0)
      return key;
  }
}

static struct domain describe(struct byte_set set) {
  uint8_t members[BYTE_VALUES];
  unsigned size = byte_set_list(&set, members);
  assert(size);
  struct domain domain = {set, (uint16_t)size, members[0], members[size - 1], 0xff, 0xff, false};
  for (unsigned i = 0; i < size; i++) {
    domain.zeros &= (uint8_t)~members[i];
    domain.ones &= members[i];
  }
  return domain;
}

domain_t domains_intern(struct domains *domains, struct byte_set set) {
  const uint64_t *known = NULL;
  uint64_t key = find_key(domains, &set, &known);
  if (LIKELY(known))
    return (domain_t)*known;
  domain_t name = (domain_t)domains->all.count;
  if (domains->free_names.count) {
    name = VECTOR_POP(domains->free_names);
    domains->all.at[name] = describe(set);
  } else {
    VECTOR_PUSH(domains->all, describe(set));
  }
  map_put(&domains->by_hash, key, name);
  return name;
}

void domains_init(struct domains *domains) {
  *domains = (struct domains){0};
  domains_intern(domains, byte_set_not((struct byte_set){0}));
}

void domains_free(struct domains *domains) {
  VECTOR_FREE(domains->all);
  VECTOR_FREE(domains->free_names);
  map_free(&domains->by_hash);
}

void domains_sweep(struct domains *domains) {
  map_clear(&domains->by_hash);
  domains->free_names.count = 0;
  for (domain_t name = 0; name < domains->all.count; name++) {
    struct domain *domain = &domains->all.at[name];
    const uint64_t *known = NULL;
    if (domain->marked || name == DOMAIN_ANY) {
      map_put(&domains->by_hash, find_key(domains, &domain->set, &known), name);
    } else {
      domain->size = 0;
      VECTOR_PUSH(domains->free_names, name);
    }
    domain->marked = false;
  }
}

term_t byte_set_condition(struct terms *terms, const struct byte_set *set, uint32_t input) {
  struct byte_set gaps = byte_set_not(*set);
  term_t byte = term_input(terms, input), condition = TERM_FALSE;
  for (unsigned first = byte_set_next(set, 0), end; first < BYTE_VALUES;
       first = byte_set_next(set, end)) {
    end = byte_set_next(&gaps, first);
    term_t below = term_binary(terms, TERM_ULT, byte, term_constant(terms, 8, first));
    term_t above = term_binary(terms, TERM_ULT, term_constant(terms, 8, end - 1), byte);
    term_t inside = end == first + 1
                        ? term_binary(terms, TERM_EQ, byte, term_constant(terms, 8, first))
                        : term_not(terms, term_binary(terms, TERM_OR, below, above));
    condition = term_binary(terms, TERM_OR, condition, inside);
  }
  return condition;
}

struct signed_range domain_signed_range(const struct domain *domain) {
  if (domain->high <= INT8_MAX || domain->low > INT8_MAX)
    return (struct signed_range){word_signed(domain->low, 8), word_signed(domain->high, 8)};
  unsigned high = INT8_MAX;
  while (!byte_set_has(&domain->set, high))
    high--;
  return (struct signed_range){word_signed(byte_set_next(&domain->set, INT8_MAX + 1), 8), high};
}
