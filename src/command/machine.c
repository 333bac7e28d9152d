// Looks up the installation and the machine's size.
#include "command/machine.h"

#include "base/system/cgroup.h"
#include "base/system/file.h"
#include "command/cluster.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

static const uint64_t MOST_DEFAULT_MEMORY = (uint64_t)4 << 30, LEAST_DEFAULT_MEMORY = 32 << 20;
// What the program, its libraries and its stacks map without using it.
static const uint64_t IDLE_ADDRESS_SPACE = 64 << 20;

const char *machine_compiler(void) { return TINE_COMPILER; }

char *machine_llvm_tool(const char *name) { return file_beside(TINE_COMPILER, name); }

char *machine_executable(void) {
  char *program = realpath("/proc/self/exe", NULL);
  return program ? program : xstrdup("tine");
}

char *machine_resource(const char *name) {
  char *program = machine_executable();
  char *path = file_beside(program, name);
  free(program);
  return path;
}

// As `ulimit -v` and `ulimit -d` set it.
static uint64_t process_memory(void) {
  struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  return min_u64(space.rlim_cur - min_u64(space.rlim_cur, IDLE_ADDRESS_SPACE), data.rlim_cur);
}

uint64_t machine_cores(void) {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
  return max_u64(1, min_u64((uint64_t)cores, cgroup_limits("").cores));
}

uint64_t machine_default_memory(void) {
  uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  uint64_t shared = min_u64(min_u64(physical, cgroup_limits("").memory), cluster_job_memory());
  uint64_t most = min_u64(shared / cluster_local_ranks(), process_memory());
  return max_u64(LEAST_DEFAULT_MEMORY, min_u64(MOST_DEFAULT_MEMORY, most / 2));
}
