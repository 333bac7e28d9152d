#include "command/cluster.h"

#include "base/system/file.h"
#include "command/machine.h"
#include "command/signals.h"
#include "frontends/table.h"

#include <dlfcn.h>
#include <inttypes.h>

// The variables through which each launcher tells a process of the others. The first that applies
// counts, since mpirun may itself run under Slurm. Slurm sets SLURM_NTASKS for a batch script too,
// which is one process, but these only under srun.
static const struct launcher {
  const char *size, *rank, *local_size;
  const char *needs; // is set if Open MPI can join the processes
  const char *advice;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE",
     "OMPI_COMM_WORLD_SIZE", ""},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_TASKS_PER_NODE", "PMIX_RANK",
     "use 'srun --mpi=pmix', mpirun, or one task with --jobs"},
    {"PMI_SIZE", "PMI_RANK", "MPI_LOCALNRANKS", "PMIX_RANK", "use Open MPI's mpirun, or --jobs"},
};

// 0 if it is not set.
static uint64_t number_in(const char *variable) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : 0;
}

// NULL if this process is alone, as it is when typed into the shell of `srun --pty`.
static const struct launcher *find_launcher(void) {
  for (const struct launcher *at = launchers; at != launchers + COUNT_OF(launchers); at++)
    if (getenv(at->size))
      return number_in(at->size) > 1 && (at == launchers || !getenv("SLURM_PTY_PORT")) ? at : NULL;
  return NULL;
}

bool cluster_is_launched(void) { return find_launcher(); }

uint64_t cluster_local_ranks(void) {
  const struct launcher *launcher = find_launcher();
  return launcher ? max_u64(1, number_in(launcher->local_size)) : 1;
}

uint64_t cluster_job_memory(void) {
  uint64_t megabytes = number_in("SLURM_MEM_PER_NODE");
  if (!megabytes)
    megabytes = number_in("SLURM_MEM_PER_CPU") * number_in("SLURM_CPUS_ON_NODE");
  return megabytes ? megabytes << 20 : UINT64_MAX;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type that a pool needs
static bool brief(struct worker_pool *worker_pool, size_t peer, struct run *run,
                  struct error *error) {
  (void)error;
  byte_vector briefing = {0};
  briefing_put(run, &briefing);
  worker_pool->send(worker_pool, peer, &briefing);
  VECTOR_FREE(briefing);
  return true;
}

static _Noreturn void serve(struct worker_pool *link) {
  byte_vector briefing = {0};
  size_t peer;
  enum news news;
  while (!(news = link->receive(link, 1, &peer, &briefing))) {
  }
  if (news == NEWS_MESSAGE)
    briefing_serve(wire_of(&briefing), signals_catch_stop(), link, frontend_builtins);
  link->finish(link);
  _Exit(0); // with all that the worker has built
}

static bool join(const struct launcher *launcher, struct worker_pool **worker_pool,
                 struct error *error) {
  if (!getenv(launcher->needs))
    return fail(error, "these %" PRIu64 " tasks cannot reach each other to share one run; %s",
                number_in(launcher->size), launcher->advice);
  char *path = machine_resource("runtime/tine-mpi.so");
  bool exists = file_exists(path);
  void *plugin = exists ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
  free(path);
  if (!plugin)
    return exists ? fail(error, "cannot load MPI: %s", dlerror())
                  : fail(error, "this Tine was built without MPI; install libopenmpi-dev and build "
                                "it again, or use --jobs");
  int rank;
  *worker_pool = ((mpi_join_function *)dlsym(plugin, "tine_mpi_join"))(&rank);
  (*worker_pool)->start = brief;
  if (rank)
    serve(*worker_pool);
  if ((*worker_pool)->count)
    return true;
  (*worker_pool)->finish(*worker_pool);
  return fail(error, "MPI started each task alone, so they cannot share one run; use the mpirun of "
                     "the Open MPI that Tine was built with");
}

bool cluster_join(struct worker_pool **worker_pool, struct error *error) {
  const struct launcher *launcher = find_launcher();
  if (join(launcher, worker_pool, error))
    return true;
  // A failure here could make the launcher end rank 0 before it has said why.
  if (number_in(launcher->rank))
    _Exit(0);
  return false;
}
