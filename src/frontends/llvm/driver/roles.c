// Guesses what a pointer leads to. C's types do not say, so names and uses have to.
#include "frontends/llvm/driver/planner.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

enum rank { RANK_NONE, RANK_COUNT, RANK_SIZE, RANK_CAPACITY };

// Each list is of words between spaces.
static const char *const length_words[] = {
    [RANK_COUNT] =
        " n nb nr num number count cnt len length used nmemb nbytes nelem nelems nitems ",
    [RANK_SIZE] = " size sz siz bufsize bufsiz buflen ",
    [RANK_CAPACITY] = " cap capacity room alloc allocated maxlen max_len max_size ",
};
static const char position_words[] =
    " i j k idx index pos position at off offset start begin first "
    "from to end last stop lo low hi high left right top key value ";
static const char output_words[] = " dst dest destination out output buf buffer to result target ";
static const char contents_words[] = " data buf buffer bytes ptr p s str string text chars a arr "
                                     "array vec vector table list heap stack base elements ";

static bool is_among(const char *word, size_t length, const char *list) {
  for (const char *at = list; length && (at = strchr(at, ' ')) && at[1]; at++)
    if (strncasecmp(at + 1, word, length) == 0 && at[1 + length] == ' ')
      return true;
  return false;
}

static bool is_word(const char *name, const char *list) {
  return is_among(name, strlen(name), list);
}

static enum rank rank_of_span(const char *word, size_t length) {
  for (; length && *word == '_'; length--)
    word++;
  while (length && word[length - 1] == '_')
    length--;
  for (enum rank rank = RANK_COUNT; rank <= RANK_CAPACITY; rank++)
    if (is_among(word, length, length_words[rank]))
      return rank;
  return RANK_NONE;
}

static bool can_be_length(const struct c_member *member) {
  const struct c_type *type = c_plain(member->type);
  return type->kind == C_INTEGER && !type->is_character && type->size <= sizeof(uint64_t);
}

// Of a name that is nothing but a word for a length.
static enum rank plain_rank(const struct c_member *member) {
  return can_be_length(member) ? rank_of_span(member->name, strlen(member->name)) : RANK_NONE;
}

// Of a name that is the first `length` bytes of `stem`, with a word for a length at either end.
static enum rank rank_around(const char *name, const char *stem, size_t length) {
  size_t size = strlen(name);
  if (!length || size <= length)
    return RANK_NONE;
  enum rank after =
      strncasecmp(name, stem, length) == 0 ? rank_of_span(name + length, size - length) : RANK_NONE;
  return after || strncasecmp(name + size - length, stem, length) != 0
             ? after
             : rank_of_span(name, size - length);
}

// Of a name that is made from the pointer's: key_len, nitems, item_count, len2 for s2, and argc.
static enum rank named_rank(const struct c_member *member, const struct c_member *pointer) {
  const char *name = member->name, *stem = pointer->name;
  size_t length = strlen(stem);
  if (!can_be_length(member) || !length)
    return RANK_NONE;
  char last = stem[length - 1];
  if (last == 'v' && length > 1 && strncmp(name, stem, length - 1) == 0 &&
      strcmp(name + length - 1, "c") == 0)
    return RANK_COUNT;
  enum rank rank = rank_around(name, stem, length);
  if (!rank && last == 's')
    rank = rank_around(name, stem, length - 1);
  return !rank && last >= '0' && last <= '9' ? rank_around(name, stem + length - 1, 1) : rank;
}

bool role_is_length(const struct c_member *member) { return plain_rank(member); }

bool role_is_bounded(const struct c_member *member, const struct c_member *pointer,
                     const struct c_member *length) {
  enum rank room = named_rank(length, pointer);
  enum rank own = room ? named_rank(member, pointer) : plain_rank(member);
  if (!own && can_be_length(member) && is_word(member->name, " top pos position cursor "))
    own = RANK_COUNT;
  return own && own < (room ? room : plain_rank(length));
}

bool planner_is_linked(struct planner *planner, const struct c_type *type) {
  uint64_t key = (uintptr_t)c_plain(type);
  if (!map_find(&planner->linked, key))
    map_put(&planner->linked, key, 1 + c_is_linked(type));
  return map_get(&planner->linked, key) == 2;
}

struct pointer {
  const struct c_type *holder;
  const struct c_member *member;
  const struct parameter_use *use; // NULL unless it is a parameter
  const struct c_type *element;    // plain
  bool is_const;
};

static const struct c_member *named_length(const struct pointer *pointer) {
  const struct c_member *best = NULL;
  VECTOR_EACH (member, pointer->holder->members)
    if (named_rank(member, pointer->member) > (best ? named_rank(best, pointer->member) : 0))
      best = member;
  return best;
}

static bool is_pointer(const struct c_member *member) {
  return c_plain(member->type)->kind == C_POINTER;
}

static bool is_size(const struct c_type *type) {
  for (; type->kind == C_ALIAS; type = type->target)
    if (type->name && strcmp(type->name, "size_t") == 0)
      return true;
  return false;
}

static bool ends_as_length(const struct c_member *member) {
  const char *last = strrchr(member->name, '_');
  return last && can_be_length(member) && rank_of_span(last, strlen(last));
}

static bool follows_pointer(const struct pointer *pointer, const struct c_member *length) {
  for (const struct c_member *at = pointer->holder->members.at; at < length; at++)
    if (is_pointer(at))
      return true;
  return false;
}

// In copy(char *to, const char *from, size_t size), the size is that of `to` alone.
static bool is_source_of_copy(const struct pointer *pointer, const struct c_member *length) {
  const struct c_member *before =
      pointer->member - (pointer->member != pointer->holder->members.at);
  return pointer->element->is_character && pointer->is_const && plain_rank(length) >= RANK_SIZE &&
         is_pointer(before) && !(c_qualifiers(c_plain(before->type)->target) & C_CONST);
}

// In hex(char *out, const uint8_t *data, size_t size), the size is that of `data` alone.
static bool keeps_its_length(const struct pointer *pointer, const struct c_member *later) {
  const struct c_type *element = is_pointer(later) ? c_plain(c_plain(later->type)->target) : NULL;
  return pointer->element->is_character && element && element->size && !element->is_character;
}

static const struct c_member *length_among_parameters(const struct pointer *pointer) {
  const struct c_member *first = pointer->holder->members.at, *next = pointer->member + 1;
  const struct c_member *end = first + pointer->holder->members.count;
  for (const struct c_member *at = next; at < end && !keeps_its_length(pointer, at); at++) {
    if (plain_rank(at) && at + 1 < end && plain_rank(at + 1) == RANK_CAPACITY)
      return at + 1;
    if (plain_rank(at))
      return is_source_of_copy(pointer, at) ? NULL : at;
    if (at == next &&
        (ends_as_length(at) || (is_size(at->type) && !pointer->element->is_character &&
                                !is_word(at->name, position_words))))
      return at;
  }
  for (const struct c_member *at = pointer->member; at-- > first;)
    if (plain_rank(at) && (!follows_pointer(pointer, at) ||
                           (pointer->use->is_indexed && !pointer->element->is_character)))
      return at;
  return NULL;
}

static const struct c_member *length_among_members(const struct pointer *pointer) {
  const struct c_member *best = NULL;
  VECTOR_EACH (member, pointer->holder->members)
    if (plain_rank(member) > (best ? plain_rank(best) : 0))
      best = member;
  return best;
}

static bool is_plural(const char *name) {
  size_t length = strlen(name);
  return length > 2 && name[length - 1] == 's' && !strchr("su", name[length - 2]) &&
         !is_word(name, " options opts params settings stats flags ops hooks callbacks ");
}

// Whether a length that does not bear the pointer's name may be its length.
static bool may_be_array(struct planner *planner, const struct pointer *pointer) {
  const struct parameter_use *use = pointer->use;
  const char *name = pointer->member->name;
  if (use && (use->is_indexed || !use->is_passed))
    return use->is_indexed;
  if (planner_is_linked(planner, pointer->element))
    return false;
  if (pointer->element->kind == C_STRUCT)
    return is_plural(name) || (!use && is_word(name, contents_words));
  return use || is_plural(name) || is_word(name, contents_words);
}

static const struct c_member *find_length(struct planner *planner, const struct pointer *pointer) {
  if (!pointer->holder)
    return NULL;
  const struct c_member *length = named_length(pointer);
  if (length || !may_be_array(planner, pointer))
    return length;
  if (!pointer->use)
    return length_among_members(pointer);
  return pointer->use->is_string && pointer->is_const ? NULL : length_among_parameters(pointer);
}

static uint64_t buffer_bytes(const struct planner *planner) {
  const struct driver *driver = planner->driver;
  uint64_t longest = driver->buffer_sizes.count ? VECTOR_LAST(driver->buffer_sizes) + 1 : 0;
  return max_u64(LEAST_BUFFER_BYTES, 8 * max_u64(longest, driver->options->max_elements));
}

static bool is_untyped(const struct c_type *plain) { return !plain->size; }

static struct role guess(struct planner *planner, const struct pointer *pointer, struct role role) {
  const struct parameter_use *use = pointer->use;
  const struct c_type *element = pointer->element;
  role.length = element->is_incomplete ? NULL : find_length(planner, pointer);
  if (!role.length && use && use->cast && element->kind == C_VOID) {
    role.element = use->cast;
    element = c_plain(use->cast);
  }
  if (role.length) {
    role.kind = SLOT_ARRAY;
  } else if (use && element->size && use->declared_bytes > element->size) {
    role.kind = SLOT_FIXED;
    role.count = use->declared_bytes / element->size;
  } else if (element->is_character || (element->size == 1 && use && use->is_string)) {
    bool is_output = use && !pointer->is_const && is_word(pointer->member->name, output_words);
    role.kind = is_output ? SLOT_BUFFER : SLOT_STRING;
  } else if (is_untyped(element) || (element->kind == C_INTEGER && element->size == 1)) {
    role.kind = SLOT_FIXED;
    role.count = max_u64(UNTYPED_BYTES, use ? use->least_count : 0);
  } else if (use && use->is_indexed) {
    role.kind = SLOT_FIXED;
    role.count = max_u64(planner->driver->options->max_elements, use->least_count);
  }
  return role;
}

// An option is NAME=WHAT or TAG.NAME=WHAT. Returns WHAT, or NULL if it is about another pointer.
static const char *choice_in(const char *option, const struct pointer *pointer) {
  const char *tag = pointer->holder->name ? strchr(pointer->holder->name, ' ') + 1 : NULL;
  if (tag && text_starts_with(option, tag) && option[strlen(tag)] == '.')
    option += strlen(tag) + 1;
  size_t length = strlen(pointer->member->name);
  return strncmp(option, pointer->member->name, length) == 0 && option[length] == '='
             ? option + length + 1
             : NULL;
}

static struct role obey(struct planner *planner, const struct pointer *pointer, struct role role,
                        const char *what) {
  const char *end = what;
  role.is_chosen = true;
  VECTOR_EACH (member, pointer->holder->members)
    if (strcmp(member->name, what) == 0 && can_be_length(member))
      role.length = member;
  bool is_text = pointer->element->size <= 1;
  if (role.length) {
    role.kind = SLOT_ARRAY;
  } else if (is_text && (strcmp(what, "string") == 0 || strcmp(what, "buffer") == 0)) {
    role.kind = *what == 's' ? SLOT_STRING : SLOT_BUFFER;
  } else if (text_read_number(&end, &role.count) && !*end && role.count <= UINT16_MAX) {
    role.kind = role.count == 1 ? SLOT_OBJECT : SLOT_FIXED;
  } else {
    planner->failed = true;
    fail(planner->error,
         "--pointer cannot make '%s' lead to '%s'; write the name of an integer beside it, a "
         "number of elements up to 65535 or, for characters, 'string' or 'buffer'",
         pointer->member->name, what);
  }
  return role;
}

static struct role choose(struct planner *planner, const struct pointer *pointer,
                          struct role role) {
  const string_vector *options = &planner->driver->options->pointers;
  const char *chosen = NULL;
  for (size_t i = 0; pointer->holder && i < options->count; i++) {
    const char *what = choice_in(options->at[i], pointer);
    chosen = what ? what : chosen;
    if (what)
      map_put(&planner->obeyed, i + 1, true);
  }
  return chosen ? obey(planner, pointer, role, chosen) : guess(planner, pointer, role);
}

struct role role_of(struct planner *planner, const struct c_type *holder,
                    const struct c_member *member, const struct c_type *pointer) {
  const struct driver *driver = planner->driver;
  struct role role = {.kind = SLOT_OBJECT, .element = c_plain(pointer)->target};
  struct pointer subject = {holder, member, NULL, c_plain(role.element),
                            c_qualifiers(role.element) & C_CONST};
  if (holder && holder == driver->arguments)
    subject.use = &driver->uses.at[member - holder->members.at];
  if (holder && holder->container)
    return (struct role){SLOT_ARRAY, role.element, .length = holder->members.at};
  if (subject.element->kind == C_FUNCTION)
    role.kind = SLOT_FUNCTION;
  else if (subject.element->name && strcmp(subject.element->name, "struct _IO_FILE") == 0)
    role.kind = SLOT_STREAM;
  else if (!c_plain(pointer)->is_reference)
    role = choose(planner, &subject, role);
  if (role.kind == SLOT_BUFFER)
    role.count = buffer_bytes(planner);
  else if (role.kind != SLOT_FIXED)
    role.count = 0;
  role.count = min_u64(role.count, UINT16_MAX);
  return role;
}
