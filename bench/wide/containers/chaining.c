// A hash table with chains counts words by their FNV hashes.
#include <klee/klee.h>
#include <stdlib.h>

enum { BUCKETS = 7, WORDS = 3, LENGTH = 2 };
struct entry {
  struct entry *next;
  const unsigned char *word;
  int count;
};
static struct entry *buckets[BUCKETS];

static struct entry **find(const unsigned char *word) {
  unsigned hash = 2166136261u;
  for (int i = 0; i < LENGTH; i++)
    hash = (hash ^ word[i]) * 16777619u;
  struct entry **at = &buckets[hash % BUCKETS];
  while (*at && ((*at)->word[0] != word[0] || (*at)->word[1] != word[1]))
    at = &(*at)->next;
  return at;
}

int main(void) {
  unsigned char words[WORDS][LENGTH];
  klee_make_symbolic(words, sizeof words, "words");
  for (int i = 0; i < WORDS; i++) {
    struct entry **at = find(words[i]);
    if (!*at) {
      *at = calloc(1, sizeof **at);
      (*at)->word = words[i];
    }
    (*at)->count++;
  }
  int total = 0;
  for (int i = 0; i < BUCKETS; i++)
    for (struct entry *entry = buckets[i], *next; entry; entry = next) {
      total += entry->count;
      next = entry->next;
      free(entry);
    }
  klee_assert(total == WORDS);
  return 0;
}
