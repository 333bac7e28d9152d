// A run under mpirun. MPI is in a plug-in, so that other runs need not load it.
#pragma once
#include "explore/crew/crew.h"

// Whether mpirun has started this process with others.
bool cluster_is_launched(void);
// Rank 0 gets the crew of all the others, and must finish it. Each of those serves as a worker, and
// then exits.
bool cluster_join(struct crew **crew, struct error *error);

// The plug-in's one function. Its crew has no `start`, and never passes an empty message on.
typedef struct crew *mpi_join_function(int *rank);
mpi_join_function tine_mpi_join;
