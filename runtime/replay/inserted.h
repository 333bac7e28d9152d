// What `tine replay` inserts calls of, on the lines of findings; see
// frontends/llvm/native/checks.h.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Prints the message and the stack, as UBSan would, and returns.
void tine_replay_report_if(size_t failed, const char *message);

// Each reports a copy between overlapping ranges. `limit` counts elements of `unit` bytes. For
// strings, the second is called before the copy and the third after it.
void tine_replay_check_blocks(const char *to, const char *from, size_t unit, size_t limit);
void tine_replay_check_source(const char *to, const char *from, size_t unit, size_t limit);
void tine_replay_check_written(const char *to, const char *from, size_t unit, size_t limit);

// A call into libc comes between the first and the last of these, with its arguments probed first.
void tine_replay_enter_call(void);
void tine_replay_probe_value(const void *value, size_t size);
void tine_replay_probe_pointer(char **argument);
void tine_replay_leave_call(void);

// A local that has been moved off the stack. Each call may be repeated, which changes nothing.
struct replay_scope {
  char *address;
  size_t is_alive;
};

void tine_replay_enter_scope(struct replay_scope *scope, size_t size, size_t alignment);
void tine_replay_leave_scope(struct replay_scope *scope, size_t size, size_t alignment);
