// The accesses that a later one may race with.
//
// Memory is shadowed in lines of 64 bytes. A line keeps marks: the last write of each byte, and
// each thread's last read since.
#pragma once
#include "features/threads/insides.h"

enum { LINE_BYTES = 64 };

enum mark_flag {
  MARK_WRITES = 1,
  MARK_ATOMIC = 2,
  MARK_VAGUE = 4,    // it is somewhere among its bytes
  MARK_USERS = 8,    // made by the user's own code
  MARK_NAMED = 16,   // made by libc, to an object that it was handed
  MARK_ENDS = 32,    // the object's life
  MARK_RELAXED = 64, // an atomic write that does not release
  MARK_FENCED = 128, // the same, after a release fence
};

struct mark {
  uint64_t bytes; // a bit for each
  uint32_t time, instruction, call_path, site;
  uint8_t thread, flags;
};

struct line {
  uint32_t references, count, room;
  bool is_end;             // its one mark is the end of the object's life
  uint64_t origin, offset; // of its first byte
  struct mark marks[];
};
