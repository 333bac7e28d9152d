#include "cli/cluster.h"

#include "base/file.h"
#include "cli/machine.h"
#include "cli/signals.h"

#include <dlfcn.h>

bool cluster_is_launched(void) {
  const char *size = getenv("OMPI_COMM_WORLD_SIZE");
  return size && strtoul(size, NULL, 10) > 1;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type that a crew needs
static bool brief(struct crew *crew, size_t peer, struct run *run, struct error *error) {
  (void)error;
  byte_vector briefing = {0};
  briefing_put(run, &briefing);
  crew->send(crew, peer, &briefing);
  VECTOR_FREE(briefing);
  return true;
}

static _Noreturn void serve(struct crew *link) {
  byte_vector briefing = {0};
  size_t peer;
  enum news news;
  while (!(news = link->receive(link, 1, &peer, &briefing))) {
  }
  if (news == NEWS_MESSAGE)
    briefing_serve(wire_of(&briefing), signals_catch_stop(), link);
  link->finish(link);
  _Exit(0); // with all that the worker has built
}

bool cluster_join(struct crew **crew, struct error *error) {
  char *path = machine_resource("runtime/tine-mpi.so");
  bool exists = file_exists(path);
  void *plugin = exists ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
  free(path);
  if (!plugin)
    return exists ? fail(error, "cannot load MPI: %s", dlerror())
                  : fail(error, "this Tine was built without MPI; install libopenmpi-dev and build "
                                "it again, or use --jobs");
  int rank;
  *crew = ((mpi_join_function *)dlsym(plugin, "tine_mpi_join"))(&rank);
  (*crew)->start = brief;
  if (rank)
    serve(*crew);
  return true;
}
