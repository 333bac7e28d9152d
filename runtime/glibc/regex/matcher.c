// Finds the leftmost, longest match by backtracking. Of the ways to make it, the first in the
// pattern's order of preference gives the groups.
//
// A choice is made at most once at each position, so the time is linear in the text. With back
// references the past matters, and a choice is only kept from recurring on one path.
#include "engine.h"
#include "glibc/regex/steps.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

// What to do when a path fails.
struct undo {
  enum { RESUME, RESTORE, FORGET } action;
  int index, position; // the index is a step's, or for RESTORE a saved position's
};

struct matcher {
  const regex_t *pattern;
  struct regex_search search;
  size_t step_count;
  bool has_references, out_of_memory;
  int *saved, *best;
  unsigned char *chosen; // a row of bits for each position
  struct undo *trail;
  size_t depth, room;
};

static size_t row_size(const struct matcher *matcher) { return matcher->step_count / CHAR_BIT + 1; }

static unsigned char *chosen_byte(const struct matcher *matcher, int index, int position) {
  return matcher->chosen + position * row_size(matcher) + index / CHAR_BIT;
}

static bool push(struct matcher *matcher, struct undo undo) {
  if (matcher->depth == matcher->room) {
    size_t room = 2 * matcher->room + 32;
    struct undo *trail = __libc_realloc(matcher->trail, room * sizeof undo);
    matcher->out_of_memory |= !trail;
    if (!trail)
      return false;
    matcher->trail = trail;
    matcher->room = room;
  }
  matcher->trail[matcher->depth++] = undo;
  return true;
}

static int next_character(const struct matcher *matcher, int *position) {
  return __regex_character(matcher->pattern, matcher->search.text, matcher->search.length,
                           position);
}

static bool is_inside_character(const struct matcher *matcher, int position) {
  if (MB_CUR_MAX == 1)
    return false;
  for (int start = position - 1; start >= 0 && position - start < (int)MB_CUR_MAX; start--) {
    int end = start;
    next_character(matcher, &end);
    if (end > position)
      return true;
  }
  return false;
}

static bool is_word_at(const struct matcher *matcher, int position) {
  if (position < 0 || position == matcher->search.length)
    return false;
  while (is_inside_character(matcher, position))
    position--;
  int c = next_character(matcher, &position);
  return (c == '_') | (iswalnum(c) != 0);
}

static bool anchor_holds(const struct matcher *matcher, int anchor, int position) {
  const struct regex_search *search = &matcher->search;
  bool lines = matcher->pattern->newline_anchor;
  switch (anchor) {
  case '`': return position == 0;
  case '\'': return position == search->length;
  case '^':
    return position ? lines && search->text[position - 1] == '\n' : !(search->flags & REG_NOTBOL);
  case '$':
    return position != search->length ? lines && search->text[position] == '\n'
                                      : !(search->flags & REG_NOTEOL);
  default: break;
  }
  bool before = is_word_at(matcher, position - 1), after = is_word_at(matcher, position);
  return anchor == '<'   ? before < after
         : anchor == '>' ? before > after
                         : (before != after) == (anchor == 'b');
}

static bool set_holds(const struct regex_step *set, int c) {
  bool found = false;
  for (const struct regex_step *item = set + 1; item <= set + set->a; item++)
    found |= item->kind == ITEM_CLASS ? iswctype(c, item->a) != 0 : (c >= item->a) & (c <= item->b);
  return (found != set->b) & (c >= 0);
}

static bool repeats_group(const struct matcher *matcher, int group, int *position) {
  int from = matcher->saved[2 * group], end = matcher->saved[2 * group + 1];
  if (from < 0 || end < from || end - from > matcher->search.stop - *position)
    return false;
  bool same = true;
  while (from < end && *position < matcher->search.stop)
    same &= next_character(matcher, &from) == next_character(matcher, position);
  return same;
}

static bool choose(struct matcher *matcher, int index, int other, int position) {
  unsigned char *byte = chosen_byte(matcher, index, position), bit = 1 << index % CHAR_BIT;
  if (*byte & bit)
    return false;
  *byte |= bit;
  return (!matcher->has_references || push(matcher, (struct undo){FORGET, index, position})) &&
         push(matcher, (struct undo){RESUME, other, position});
}

// Takes a step, and returns the distance to the next; zero if the path fails.
static int advance(struct matcher *matcher, int index, int *position) {
  const struct regex_step *step = matcher->pattern->buffer + index;
  bool has_more = *position < matcher->search.stop;
  switch (step->kind) {
  case STEP_CHARACTER: return has_more && next_character(matcher, position) == step->a;
  case STEP_SET:
    return has_more && set_holds(step, next_character(matcher, position)) ? 1 + step->a : 0;
  case STEP_CHOICE: return choose(matcher, index, index + step->b, *position) ? step->a : 0;
  case STEP_JUMP: return step->a;
  case STEP_SAVE:
    if (!push(matcher, (struct undo){RESTORE, step->a, matcher->saved[step->a]}))
      return 0;
    matcher->saved[step->a] = *position;
    return 1;
  case STEP_REFERENCE: return repeats_group(matcher, step->a, position);
  case STEP_ANCHOR: return anchor_holds(matcher, step->a, *position);
  default: return 0;
  }
}

// Goes back to the latest choice that has another way. False if there is none.
static bool backtrack(struct matcher *matcher, int *index, int *position) {
  while (matcher->depth && !matcher->out_of_memory) {
    struct undo undo = matcher->trail[--matcher->depth];
    if (undo.action == RESTORE) {
      matcher->saved[undo.index] = undo.position;
    } else if (undo.action == FORGET) {
      *chosen_byte(matcher, undo.index, undo.position) &= ~(1 << undo.index % CHAR_BIT);
    } else {
      *index = undo.index;
      *position = undo.position;
      return true;
    }
  }
  return false;
}

static bool match_at(struct matcher *matcher, int start) {
  int index = 0, position = start, longest = -1;
  do {
    for (int distance; (distance = (int)__tine_split(advance(matcher, index, &position)));)
      index += distance;
    if (matcher->pattern->buffer[index].kind != STEP_MATCH || position <= longest)
      continue;
    matcher->saved[0] = start;
    matcher->saved[1] = longest = position;
    memcpy(matcher->best, matcher->saved, (matcher->pattern->re_nsub + 1) * sizeof(regmatch_t));
    if (matcher->search.any_match || longest == matcher->search.stop)
      break;
  } while (backtrack(matcher, &index, &position));
  return longest >= 0;
}

static bool match_anywhere(struct matcher *matcher) {
  const struct regex_search *search = &matcher->search;
  for (int start = search->first;; start += search->first < search->last ? 1 : -1) {
    if (start <= search->stop && !is_inside_character(matcher, start) && match_at(matcher, start))
      return true;
    if (start == search->last)
      return false;
  }
}

enum regex_error __regex_search(const regex_t *pattern, struct regex_search search,
                                regmatch_t **groups) {
  if (!pattern->buffer || !pattern->used)
    return REG_NOMATCH;
  search.length = (int)__tine_split(search.length);
  search.first = (int)__tine_split(search.first);
  search.last = (int)__tine_split(search.last);
  search.stop = (int)__tine_split(search.stop);
  struct matcher matcher = {pattern, search, .step_count = pattern->used / sizeof *pattern->buffer};
  for (size_t i = 0; i < matcher.step_count; i++)
    matcher.has_references |= pattern->buffer[i].kind == STEP_REFERENCE;
  size_t size = (pattern->re_nsub + 1) * sizeof **groups;
  matcher.saved = memset(__libc_malloc(size), -1, size);
  matcher.best = __libc_malloc(size);
  matcher.chosen = __libc_calloc(search.length + 1U, row_size(&matcher));
  matcher.out_of_memory = !matcher.chosen;
  bool found = matcher.chosen && match_anywhere(&matcher) && !matcher.out_of_memory;
  __libc_free(matcher.saved);
  __libc_free(matcher.chosen);
  __libc_free(matcher.trail);
  if (found) {
    *groups = (regmatch_t *)matcher.best;
    return REG_NOERROR;
  }
  __libc_free(matcher.best);
  return matcher.out_of_memory ? REG_ESPACE : REG_NOMATCH;
}
