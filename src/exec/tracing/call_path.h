// Numbers the chains of calls. A frame gets its number when someone first asks.
#pragma once
#include "base/map.h"

enum { FIRST_CHILDREN = 5 };

// A chain of calls, as a node of a tree.
struct call_path {
  uint32_t parent, call;
  uint32_t folded;                         // the same chain without its recursion
  uint32_t first_children[FIRST_CHILDREN]; // later ones are in the map
};

struct call_paths {
  struct call_path *at; // a vector
  size_t count, room;
  struct map children;
};

struct exec;
struct frame;

void call_paths_start(struct exec *exec);
void call_paths_free(struct call_paths *paths);
uint32_t frame_call_path(struct exec *exec, struct frame *frame);
uint32_t current_call_path(struct exec *exec);
uint32_t child_path(struct exec *exec, uint32_t parent, uint32_t call);
