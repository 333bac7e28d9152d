// A run under mpirun or srun. MPI is in a plug-in, so that other runs need not load it.
#pragma once
#include "explore/workers/worker_pool.h"

// Whether mpirun or srun has started this process with others.
bool cluster_is_launched(void);
// How many of them are on this machine; at least 1.
uint64_t cluster_local_ranks(void);
// What Slurm has given the job on this machine, or UINT64_MAX.
uint64_t cluster_job_memory(void);
// Rank 0 gets the pool of all the others, and must finish it. Each of those serves as a worker, and
// then exits. If they cannot reach each other, rank 0 fails and the others just exit.
bool cluster_join(struct worker_pool **worker_pool, struct error *error);

// The plug-in's one function. Its pool has no `start`, and never passes an empty message on.
typedef struct worker_pool *mpi_join_function(int *rank);
mpi_join_function tine_mpi_join;
