#include "base/system/memory_use.h"

#include "base/system/clock.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// States may fill the limit, so a query may pass it by one part in this many.
enum { QUERY_MARGIN = 10, TEXT_BYTES = 4096 };
static const double MEASURE_PERIOD = 0.001;

// The text is empty if the process has gone.
static void read_proc(pid_t process, const char *name, char text[TEXT_BYTES]) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task/%d/%s", process, process, name);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? 0 : read(file, text, TEXT_BYTES - 1);
  text[length > 0 ? length : 0] = 0;
  if (file >= 0)
    close(file);
}

static uint64_t bytes_of(pid_t process, bool counts_files) {
  char text[TEXT_BYTES], *rest;
  read_proc(process, "statm", text);
  if (!strtoull(text, &rest, 10))
    return 0;
  uint64_t resident = strtoull(rest, &rest, 10), files = strtoull(rest, NULL, 10);
  return (resident - (counts_files ? 0 : files)) * (uint64_t)sysconf(_SC_PAGESIZE);
}

#ifdef TINE_SANITIZED
// Most of what is resident is the sanitizer's own, and no shedding gives that back.
size_t __sanitizer_get_current_allocated_bytes(void); // NOLINT(bugprone-reserved-identifier)
uint64_t resident_bytes(void) { return __sanitizer_get_current_allocated_bytes(); }
static uint64_t most_resident_bytes(void) { return 0; }
#else
uint64_t resident_bytes(void) { return bytes_of(getpid(), true); }

// getrusage would also count the program that this process was before its exec.
static uint64_t most_resident_bytes(void) {
  char text[TEXT_BYTES];
  read_proc(getpid(), "status", text);
  const char *line = strstr(text, "VmHWM:");
  return line ? strtoull(line + strlen("VmHWM:"), NULL, 10) << 10 : 0;
}
#endif

static uint64_t family_bytes(pid_t process) {
  char text[TEXT_BYTES], *rest = text;
  uint64_t bytes = bytes_of(process, true);
  read_proc(process, "children", text);
  for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10));)
    bytes += family_bytes(child);
  return bytes;
}

void memory_add_child(struct memory_use *use, pid_t process, bool is_fork) {
  if (use)
    VECTOR_PUSH(use->children,
                (struct memory_child){process, is_fork ? bytes_of(getpid(), false) : 0});
}

void memory_remove_child(struct memory_use *use, pid_t process) {
  for (size_t i = 0; use && i < use->children.count; i++)
    if (use->children.at[i].process == process) {
      struct memory_child last = VECTOR_POP(use->children);
      use->children.at[i] = last;
      use->due = 0;
    }
}

uint64_t memory_measure(struct memory_use *use) {
  use->last = resident_bytes();
  VECTOR_EACH (child, use->children) {
    uint64_t bytes =
        child->inherited ? bytes_of(child->process, false) : family_bytes(child->process);
    use->last += bytes - min_u64(bytes, child->inherited);
  }
  use->peak = max_u64(use->peak, use->last);
  return use->last;
}

uint64_t memory_peak(struct memory_use *use) {
  memory_measure(use);
  return max_u64(use->peak, most_resident_bytes());
}

bool memory_has_room(struct memory_use *use, uint64_t more) {
  double now = clock_seconds();
  if (now >= use->due) {
    memory_measure(use);
    use->due = now + MEASURE_PERIOD;
  }
  return !use->limit || use->last + more <= use->limit + use->limit / QUERY_MARGIN;
}
