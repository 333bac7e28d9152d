// A pool's messages over MPI. Rank 0 is the coordinator, and its last message to each is empty.
#include "base/system/clock.h"
#include "command/cluster.h"

#include <mpi.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 300 }; // MPI's own waiting would take a core

struct mpi_worker_pool {
  struct worker_pool worker_pool;
  int rank;
  bool is_dismissed;
  VECTOR(struct sending {
    MPI_Request request;
    byte_vector bytes;
  }) sendings;
};

static void forget_sent(struct mpi_worker_pool *mpi) {
  size_t kept = 0;
  VECTOR_EACH (sending, mpi->sendings) {
    int is_sent;
    MPI_Test(&sending->request, &is_sent, MPI_STATUS_IGNORE);
    if (is_sent)
      VECTOR_FREE(sending->bytes);
    else
      mpi->sendings.at[kept++] = *sending;
  }
  mpi->sendings.count = kept;
}

static void mpi_send(struct worker_pool *worker_pool, size_t peer, const byte_vector *message) {
  struct mpi_worker_pool *mpi = (struct mpi_worker_pool *)worker_pool;
  struct sending sending = {0};
  wire_put_raw(&sending.bytes, message->at, message->count);
  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): forget_sent completes it
  MPI_Isend(sending.bytes.at, (int)message->count, MPI_BYTE, mpi->rank ? 0 : (int)peer + 1, 0,
            MPI_COMM_WORLD, &sending.request);
  VECTOR_PUSH(mpi->sendings, sending);
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
}

static enum news mpi_receive(struct worker_pool *worker_pool, double seconds, size_t *peer,
                             byte_vector *message) {
  struct mpi_worker_pool *mpi = (struct mpi_worker_pool *)worker_pool;
  MPI_Status status;
  int has_come, count;
  for (double deadline = clock_seconds() + seconds;; usleep(NAP_MICROSECONDS)) {
    forget_sent(mpi);
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (has_come)
      break;
    if (clock_seconds() >= deadline)
      return NEWS_NONE;
  }
  MPI_Get_count(&status, MPI_BYTE, &count);
  message->count = (size_t)count;
  VECTOR_RESERVE(*message, message->count);
  MPI_Recv(message->at, count, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  *peer = mpi->rank ? 0 : (size_t)status.MPI_SOURCE - 1;
  mpi->is_dismissed |= !count;
  return count ? NEWS_MESSAGE : NEWS_DEATH;
}

static void mpi_finish(struct worker_pool *worker_pool) {
  struct mpi_worker_pool *mpi = (struct mpi_worker_pool *)worker_pool;
  byte_vector unread = {0};
  size_t peer;
  for (peer = 0; !mpi->rank && peer < worker_pool->count; peer++)
    mpi_send(worker_pool, peer, &unread);
  while (mpi->sendings.count || (mpi->rank && !mpi->is_dismissed))
    mpi_receive(worker_pool, 0.001, &peer, &unread);
  MPI_Finalize();
  VECTOR_FREE(unread);
  VECTOR_FREE(mpi->sendings);
  free(mpi);
}

__attribute__((visibility("default"))) struct worker_pool *tine_mpi_join(int *rank) {
  struct mpi_worker_pool *mpi = xcalloc(1, sizeof *mpi);
  int size;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &mpi->rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  *rank = mpi->rank;
  mpi->worker_pool = (struct worker_pool){.count = mpi->rank ? 1 : (size_t)size - 1,
                                          .send = mpi_send,
                                          .receive = mpi_receive,
                                          .finish = mpi_finish};
  return &mpi->worker_pool;
}
