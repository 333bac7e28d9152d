// Checkpoints: what lets a run be resumed, shared out among workers, and reused.
//
// A checkpoint is the journal's entries for every waiting state, together with the run's standing:
// its totals, losses and coverage. Between two checkpoints, work may be lost and done again.
#pragma once
#include "store/files/frontier.h"
#include "store/records.h"

// How much of a run's standing has been told.
struct told {
  struct run_totals totals;
  VECTOR(uint64_t) losses;
  uint8_t *coverage;   // for each instruction: 1 if it has run, and 2 if it has a test
  size_t instructions; // that it has room for
};

struct keeping {
  bool has_started;       // the journals hold all the work that is left
  bool is_spent;          // and there is none
  uint64_t elsewhere;     // the states that wait in workers
  struct journal journal; // what this process has to add
  uint32_t journal_number, recent_seed;
  struct frontier frontier; // not in a worker
  byte_vector inbox;        // work items, with their tickets
  size_t inbox_read;
  uint64_t rebuild_due; // in counted effort
  uint64_t shelved;     // by this process, since its last checkpoint
  double due, started;
  size_t findings; // at the last checkpoint
};

struct run;
struct state;

static inline bool inbox_is_empty(const struct keeping *keeping) {
  return keeping->inbox_read == keeping->inbox.count;
}

// shelf.c

// The state is about to run, so its entry no longer stands for it.
void keep_close(struct run *run, struct state *state);
// Gives every waiting state an entry.
void keep_states(struct run *run);
// Releases a state that is in no searcher, and leaves it to be rebuilt.
void keep_shelve(struct run *run, struct state *state);
// Shelves some of the states that are nearest the root, for another worker.
void keep_spare(struct run *run);
// Rebuilds the next item of the inbox, if there is nothing else to do or its turn has come.
void keep_rebuild_if_due(struct run *run);
// Takes up to that many tickets off the shelf, and appends their items.
bool keep_hand_out(struct run *run, size_t most, byte_vector *items, ticket_vector *handed);

// standing.c

// Appends what has not been told.
void standing_put(struct run *run, struct told *told, byte_vector *out);
void standing_put_empty(byte_vector *out);
// `tests` gives the number here of each test there; if NULL, they are the same.
void standing_add(struct run *run, struct wire *wire, const u32_vector *tests);
void coverage_put(struct run *run, struct told *told, byte_vector *out);
void coverage_add(struct run *run, struct wire *wire, const u32_vector *tests, struct told *told);
void told_free(struct told *told);

// checkpoint.c

// The head of KEPT_STANDING.
struct checkpoint {
  bool has_started;
  uint32_t tests, findings;
  double seconds;
};
void checkpoint_put(const struct checkpoint *checkpoint, byte_vector *out);
struct checkpoint checkpoint_get(struct wire *wire);

bool checkpoint_is_due(const struct run *run, double now);
// Sets the time of the next one. This one began at `begun`.
void checkpoint_schedule(struct run *run, double begun);
// Commits one to the run folder.
void checkpoint_write(struct run *run, bool is_last);
void keeping_free(struct keeping *keeping);

// resume.c

struct stored_run;
// Whether the run, as it was when it was opened, has all the results of its latest checkpoint.
bool checkpoint_is_listed(const struct stored_run *stored);

// reuse.c

// A digest of what, besides the program, decides its paths and findings; 0 if that is not all
// known.
uint64_t reuse_context(const struct run *run);
