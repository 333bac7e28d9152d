// Runs a pattern's position automaton over a string, in all of its states at once.
//
// The automaton is never built. Between two bytes, one pass up the tree finds the nodes in which a
// match has just ended, and one pass down finds those in which it may go on. Each is a Boolean of
// the bytes so far, so the formula's size is the string's times the tree's.
#include "strings/host.h"
#include "strings/pattern.h"
#include <tine.h>

enum { MESSAGE_BYTES = 200, QUOTED_BYTES = 60 };

// A node, at the gap before some byte.
struct marks {
  bool is_passable; // it matches the empty string here
  bool has_ended;   // a match has come through it, and took the last byte in it
  bool is_entered;  // a match has come as far as its start
};

struct gap {
  bool is_start, is_end, after_word, before_word;
};

static bool is_within(unsigned char byte, unsigned char first, unsigned char last) {
  return (unsigned char)(byte - first) <= (unsigned char)(last - first);
}

static bool is_word(unsigned char byte) {
  return is_within(byte, '0', '9') | is_within(byte | ('a' - 'A'), 'a', 'z') | (byte == '_');
}

// `marks` are the node's own.
static void pass_up(struct node node, struct marks *marks, const struct gap *gap) {
  const struct marks *last = node.kind >= NODE_OPTIONAL ? marks - 1 : marks;
  const struct marks *first = node.kind >= NODE_SEQUENCE ? marks - node.detail : marks;
  switch (node.kind) {
  case NODE_BYTE: break;
  case NODE_EMPTY: marks->is_passable = true; break;
  case NODE_START: marks->is_passable = gap->is_start; break;
  case NODE_END: marks->is_passable = gap->is_end; break;
  case NODE_BOUNDARY: marks->is_passable = gap->after_word != gap->before_word; break;
  case NODE_NO_BOUNDARY: marks->is_passable = gap->after_word == gap->before_word; break;
  case NODE_WORD_START: marks->is_passable = !gap->after_word & gap->before_word; break;
  case NODE_WORD_END: marks->is_passable = gap->after_word & !gap->before_word; break;
  case NODE_OPTIONAL:
  case NODE_REPEATED:
    marks->is_passable = (node.kind == NODE_OPTIONAL) | last->is_passable;
    marks->has_ended = last->has_ended;
    break;
  case NODE_SEQUENCE:
    marks->is_passable = first->is_passable & last->is_passable;
    marks->has_ended = (first->has_ended & last->is_passable) | last->has_ended;
    break;
  case NODE_CHOICE:
    marks->is_passable = first->is_passable | last->is_passable;
    marks->has_ended = first->has_ended | last->has_ended;
    break;
  }
}

static bool is_left(const struct marks *marks) {
  return marks->has_ended | (marks->is_entered & marks->is_passable);
}

// Also takes the next byte, which is in the sets that `in_set` says.
static void pass_down(struct node node, struct marks *marks, const bool *in_set) {
  switch (node.kind) {
  case NODE_BYTE: marks->has_ended = marks->is_entered & in_set[node.detail]; break;
  case NODE_OPTIONAL: marks[-1].is_entered = marks->is_entered; break;
  case NODE_REPEATED: marks[-1].is_entered = marks->is_entered | marks[-1].has_ended; break;
  case NODE_SEQUENCE:
    marks[-node.detail].is_entered = marks->is_entered;
    marks[-1].is_entered = is_left(&marks[-node.detail]);
    break;
  case NODE_CHOICE:
    marks[-node.detail].is_entered = marks[-1].is_entered = marks->is_entered;
    break;
  }
}

static void classify(const struct pattern *pattern, unsigned char byte, bool *in_set) {
  for (size_t set = 0; set < pattern->set_count; set++) {
    bool found = false;
    for (size_t i = pattern->set_starts[set]; i < pattern->set_starts[set + 1]; i++)
      found |= is_within(byte, pattern->ranges[i].first, pattern->ranges[i].last);
    in_set[set] = found;
  }
}

// No set holds NUL, so every match stops there, and none starts after it.
static bool search(const struct pattern *pattern, const char *text) {
  struct extent extent = tine_host_extent(text);
  struct marks marks[PATTERN_NODES], *root = &marks[pattern->node_count - 1];
  bool in_set[PATTERN_SETS], found = false, is_in_text = true;
  for (size_t node = 0; node < pattern->node_count; node++)
    marks[node] = (struct marks){false, false, false};
  struct gap gap = {false, false, false, false};
  for (size_t i = 0; i <= extent.most; i++) {
    unsigned char byte = byte_at(text, extent, i);
    gap = (struct gap){i == 0, byte == 0, gap.before_word, is_word(byte)};
    for (size_t node = 0; node < pattern->node_count; node++)
      pass_up(pattern->nodes[node], &marks[node], &gap);
    root->is_entered = is_in_text;
    found |= is_left(root);
    classify(pattern, byte, in_set);
    for (size_t node = pattern->node_count; node-- != 0;)
      pass_down(pattern->nodes[node], &marks[node], in_set);
    is_in_text &= byte != 0;
  }
  return found;
}

static char *append(char *to, const char *text, size_t limit) {
  for (; limit && *text; limit--)
    *to++ = *text++;
  *to = '\0';
  return to;
}

// Quotes the pattern around the error. snprintf would bring all of stdio into the guest program.
static _Noreturn void refuse(const char *source, struct pattern_error error) {
  char message[MESSAGE_BYTES];
  size_t shown = error.offset < QUOTED_BYTES ? error.offset : QUOTED_BYTES;
  char *end =
      append(message, shown < error.offset ? "bad pattern \"..." : "bad pattern \"", SIZE_MAX);
  end = append(end, source + error.offset - shown, shown);
  end = append(end, " <-- ", SIZE_MAX);
  end = append(end, source + error.offset, QUOTED_BYTES / 2);
  end = append(end, "\": ", SIZE_MAX);
  append(end, error.reason, (size_t)(message + sizeof message - 1 - end));
  tine_host_fail(message);
}

STRINGS_API int tine_string_matches(const char *text, const char *pattern) {
  struct pattern tree;
  struct pattern_error error;
  tine_host_extent(pattern); // so that a sanitizer sees one that has no end
  if (!tine_pattern_parse(&tree, pattern, &error))
    refuse(pattern, error);
  return search(&tree, text);
}
