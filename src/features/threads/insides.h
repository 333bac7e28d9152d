// What the files of this folder share.
#pragma once
#include "exec/memory/access.h"
#include "features/concolic/seeds.h"
#include "features/threads/threads.h"
#include "kernel/tables.h"
#include "threads/steps.h"

typedef uint64_t thread_set;

static inline thread_set thread_bit(uint32_t number) { return UINT64_C(1) << number; }
static inline uint32_t first_thread(thread_set set) { return (uint32_t)__builtin_ctzll(set); }

// An operation touches its object and, at a racy place, a word of memory and all of memory. It may
// also make or heed a request to cancel a thread.
enum { TOUCH_OBJECT, TOUCH_WORD, TOUCH_MEMORY, TOUCH_REQUEST, TOUCH_COUNT };

// The keys of what has no address.
enum { KEY_MEMORY = 1, KEY_EXIT = 2, KEY_REQUESTS = 3, FIRST_KEY = KEY_REQUESTS + MOST_THREADS };

// What a thread does at a point. Two commute unless they touch the same key, and one writes it.
struct operation {
  uint64_t origin, offset, size, mask; // as for __tine_step; the origin is 0 if there is no object
  uint32_t flags;
  uint32_t location;
  uint32_t site;              // the instruction of the user's code that it is, or is in
  uint32_t keys[TOUCH_COUNT]; // 0 for none
  uint8_t writes;             // a bit for each key
  uint8_t process;            // in whose memory its object is
};

enum clock {
  CLOCK_ORDER,    // the moves that cannot be swapped with it
  CLOCK_KNOWN,    // those that synchronisation has put before it
  CLOCK_RELEASED, // what its object then hands to whoever acquires it
  CLOCK_SHARED,   // the same from operations that only read, for one that writes
  // The same three, if every atomic operation had the strongest order. News leaves them out.
  CLOCK_STRONGLY_KNOWN,
  CLOCK_STRONGLY_RELEASED,
  CLOCK_STRONGLY_SHARED,
  CLOCK_COUNT,
};

// News of an atomic operation has no other use for two of its clocks. The first is what the release
// sequences that its own thread heads hand on, and the second what its next acquire fence acquires.
#define CLOCK_HEADED CLOCK_ORDER
#define CLOCK_UNFENCED CLOCK_SHARED

// One thread's run from a point to its next. Moves form a list, newest first, which forks share.
struct move {
  uint32_t references, length;
  struct move *earlier;
  const struct move *own_earlier;           // of the same thread
  const struct move *previous[TOUCH_COUNT]; // that touched the same key
  struct backtrack_point *backtrack_point;  // where another thread could have gone instead, or NULL
  struct footprint *footprint; // if it is a copy of its thread's last move, which adds this to it
  uint32_t ordinal;            // among its thread's, from 1
  uint32_t location;
  uint32_t picked; // 0, or else it is no move but the way that __tine_pick took, plus 1
  uint64_t gate;   // of its object, before it
  uint64_t digest; // of its thread, at its point; 0 if no spin is measured from there
  int32_t held;    // locks, at its point
  uint8_t thread, writes, width;
  bool follows_change; // its thread changed memory since its last point
  bool is_news;        // it is no move or pick, but adds to what its thread knows
  bool is_fence;       // it starts at a release fence, which is no point
  bool continues;      // no other thread could go between its thread's last move and it
  bool replaces;       // it is news of an atomic store
  bool is_spurious;    // `picked` is not a way, but which chance of a spurious event was taken
  bool is_call;        // it is a system call, and a copy with its footprint will stand for it
  bool may_race;       // see next_may_race
  bool is_expanded;    // every thread is taken wherever it, or an earlier move, may race
  uint32_t clocks[];   // each has `width` entries
};

static inline uint32_t move_time(const struct move *move, enum clock clock, uint32_t thread) {
  return thread < move->width ? move->clocks[(size_t)clock * move->width + thread] : 0;
}

static inline uint32_t *clock_of(struct move *move, enum clock clock) {
  return move->clocks + (size_t)clock * move->width;
}

// Raises the times to those of the move, which may be NULL.
static inline void clock_join(uint32_t *times, const struct move *move, enum clock clock) {
  for (uint32_t i = 0; move && i < move->width; i++)
    times[i] = (uint32_t)max_u64(times[i], move_time(move, clock, i));
}

// A tree of moves does not own them, so it holds them as odd words.
static inline const struct move *move_at(const struct tree *moves, uint32_t key) {
  return key ? (const struct move *)((uintptr_t)tree_get(moves, key) & ~(uintptr_t)1) : NULL;
}

static inline void move_put(struct pool *pool, struct tree *moves, uint32_t key,
                            const struct move *move) {
  *tree_own(pool, moves, key) = (void *)((uintptr_t)move | 1);
}

struct stored_members {
  struct tree tree;
  uint32_t count;
};

// A point at which several threads could go on. Races that are met later add to those that do.
struct backtrack_point {
  uint32_t references, preemptions;
  struct backtrack_point *before, *after; // among all that there are
  struct state *state;                    // as it was there, but for its threads' members
  struct stored_members members;
  struct epoch *epoch; // NULL if this is an epoch's root
  thread_set enabled, asleep, taken;
  thread_set ending;    // those taken whose move ended the path, and so is no reason to sleep
  thread_set refused;   // for the bound on preemptions, or as a twin's mirror image
  uint32_t undisturbed; // the thread that could simply have gone on, plus 1; or 0
  struct tree foreseen; // by thread: the footprint of the system call that it makes from here
  uint64_t entry;       // in the journal, for the threads that are not taken; or 0
};

// One search of the schedules, from the first thread's creation and with a fixed set of racy
// places.
struct epoch {
  uint32_t references;
  struct map racy;
  u32_vector keys;              // the same, in order
  struct backtrack_point *root; // NULL if the state is only a trial or a replay
  uint64_t name;                // the same for each copy of it that a script rebuilds
  const struct state *survivor; // once a wider epoch has started, the one state that still goes on
};

enum { LONGEST_CYCLE = 32 }; // of a spin, in points
// After so many, a thread has a point anyway, in case it is polling.
enum { LOADS_PER_SLICE = 1 << 14 };
// After so many accesses of private memory between two points, a process that all others wait for
// gets windows, unless it seems to spin.
enum { WATCHED_ACCESSES = 2048 };

enum status {
  STATUS_RUNNING,
  STATUS_WAITING,  // at a point
  STATUS_GRANTED,  // it may run the point's instruction
  STATUS_NEW,      // it has not run yet
  STATUS_SPINNING, // it has come round to a point, and changed nothing on the way
  STATUS_ENDED,
};

// A local object that a thread has filled. Unless its contents differ from the last time, that is
// no change to a loop that fills it on each turn.
enum { MOST_FRESH = 4 };
struct fresh_object {
  uint64_t origin; // 0 for none
  uint64_t digest; // of its contents when it was last closed or opened; 0 if it had none
  bool is_open;    // it takes writes, until the next point
};

struct member {
  struct thread parked; // no frame while it runs
  struct operation operation;
  const struct move *move;     // its last, or its creator's
  const struct move *known;    // the same, or news since then
  uint32_t ordinal;            // of that move, if it is its own; else 0
  const struct move *fence;    // its last release fence, or NULL
  const struct move *unfenced; // the news of its last atomic operation, or NULL
  uint32_t released;           // in a condition wait, the key of the mutex to take again; or 0
  uint32_t loads;              // since its last point
  uint64_t effect; // a sum over its stores since its last point, in which changes cancel
  uint64_t locks;  // the same over its locking operations, from its start
  uint64_t digest, spun_digest;
  uint64_t recent_digests[4]; // see thread_repeats
  uint64_t locked_digest;     // of where it went on from, after it last waited for a mutex
  uint64_t spurious_digest;   // at its last spurious event, if it has changed nothing since; or 0
  uint32_t spurious_ordinal;  // of the move that had that event
  uint32_t creation, creation_path;      // the location and the calls that started it
  struct fresh_object fresh[MOST_FRESH]; // the newest first
  thread_set twins;                      // see twins.c
  uint64_t task;     // a digest of its function and argument, if main started it; else 0
  uint64_t record;   // the origin of what its handle points to
  uint64_t own_data; // like `effect`, over the stores to that and to its thread-local variables
  uint32_t identity_offset; // of its number in its record
  uint32_t cancel_end;      // the function that __tine_cancel_anywhere was given, plus 1; or 0
  int32_t held;
  int32_t owned;    // like `held`, but without its condition waits
  uint16_t put_off; // since its last move: how often a flip had another sleep and go on before it
  const struct footprint *foreseen; // while it is asleep at a system call
  const struct move *waker;         // that has ended its wait in a system call, unless several have
  int32_t hidden;                   // how many sections it is in that have no points and no races
  uint64_t blind_status;   // a digest of what its blind waits have given, while children are left
  bool has_paused;         // at the instruction that it is about to run
  bool stays_blind;        // its running system call is such a wait
  uint64_t halfway_effect; // after half of WATCHED_ACCESSES
  uint32_t accesses;       // since its last point, of memory that no other thread sees
  uint8_t process;         // the number of that process's first thread
  uint8_t parent;          // of its process
  uint8_t wakers;          // up to 2
  bool keeps_time;         // see __tine_is_idle
  bool has_copies; // of the thread-local variables; a process's first thread may use the originals
  uint8_t status;
  bool has_changed;  // between its last two points
  bool is_isolated;  // see __tine_isolate
  bool has_deadline; // some wait of its own on a condition variable has had one
  bool is_distinct;  // its number or an address of its own may be kept somewhere
  bool is_cancelled;
};

// See system/footprints.c.
struct system_calls {
  bool are_points;
  bool has_varied;     // the path has forked within the running one
  uint32_t first_step; // the length of the lineage when that started
  uint32_t settled;    // the count of moves when time last passed
  struct tree open;    // by key: how the running move has touched it, as an odd word
  struct tree latest;  // by key: its last touch, likewise
};

struct threads {
  uint32_t count, current;
  uint32_t streak; // the running thread's moves in a row
  uint32_t preemptions;
  uint32_t exit_since; // the count of moves when a thread first waited to exit, or 0
  uint32_t chances;    // of a spurious event so far
  uint32_t spurious;   // how many of those were taken
  bool is_done;        // see threads_are_done
  bool shows_schedule; // a native run need not behave as this one has
  uint8_t input_maker; // the process that has made inputs, plus 1; or 0
  thread_set asleep;   // their moves from here have been tried, in an order that comes to the same
  thread_set retried;  // those that spun, while it is being seen whether they ever stop
  thread_set passed;   // those that could have gone when another slept, and are not yet put off
  thread_set claimed;  // those that have been joined or detached
  thread_set twins;    // those that have any
  thread_set identified; // those whose handle has been used, other than by main to join
  uint32_t summed;       // how many steps of its lineage are in `conditions`
  uint64_t conditions;   // a digest of those that its path has gained since the epoch began
  struct move *moves;
  struct epoch *epoch;
  struct backtrack_point *resumed; // that this state was forked from, until it has moved
  struct tree latest;              // by key: the last move that touched it, as an odd word
  struct tree written;             // by key: the news of the last atomic write, likewise
  struct tree lines;               // see races.c
  struct tree locals;              // by thread and variable: the slot of its copy, as an odd word
  struct tree spaces;              // by process: its memory, unless it is running
  struct system_calls calls;
  struct given_schedule {
    const char *at, *end; // the lines that are left; NULL if none was given
    uint32_t thread, moves;
  } given;
  struct member members[];
};

struct keyed_place {
  uint64_t origin, offset;
  bool is_object; // of an operation, and not just a word at a racy place
};

// What the executor keeps for all its threaded states.
struct thread_search {
  uint32_t *places;      // for each instruction, what place_of_call and racy_key have worked out
  u32_vector racy;       // the keys of the places that have raced
  struct map racy_known; // the same
  struct map restarts;   // that have been forked
  struct map keys;       // from what an operation touches, to a small number
  VECTOR(struct keyed_place) keyed;  // the reverse, from FIRST_KEY on
  struct state_cache *cache;         // NULL until it is first used
  thread_set rivals[MOST_THREADS];   // of each thread: those that have raced with it
  uint32_t most_moves[MOST_THREADS]; // that each has made on one path
  struct map lines;                  // from an address, to a small number
  struct map blamed; // from two places that have raced, to the one that has the finding
  struct backtrack_point *backtrack_points;
  VECTOR(uint64_t) closed; // the journal's entries for backtrack points that have changed or gone
  const struct function *pause; // see __tine_fork
  uint64_t streams[2];          // the origins of stdout and stderr
  bool watches_loops;           // since some thread may be cancelled anywhere
  bool is_untracked;            // the engine is looking at memory for itself
  bool is_stepping;             // the running instruction is a threaded state's
  bool is_load;                 // and it loads what another thread could change
};

static inline struct thread_search *thread_search_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_threads);
}

static inline struct threads *running_threads(const struct exec *exec) {
  return threads_of(exec, exec->state);
}

static inline size_t threads_size(uint32_t count) {
  return sizeof(struct threads) + count * sizeof(struct member);
}

static inline struct member *running_member(const struct exec *exec) {
  return &running_threads(exec)->members[running_threads(exec)->current];
}

// The threads of one process, ended or not.
static inline thread_set threads_in(const struct threads *threads, uint32_t process) {
  thread_set set = 0;
  for (uint32_t i = 0; i < threads->count; i++)
    set |= threads->members[i].process == process ? thread_bit(i) : 0;
  return set;
}

static inline thread_set threads_with(const struct threads *threads, enum status status) {
  thread_set set = 0;
  for (uint32_t i = 0; i < threads->count; i++)
    set |= threads->members[i].status == status ? thread_bit(i) : 0;
  return set;
}

// What tells a place in the object from the same place in another process's copy of it.
static inline uint64_t space_of(const struct exec *exec, const struct object *object) {
  return object->sharing < SHARING_MAPPED ? (uint64_t)running_member(exec)->process << 56 : 0;
}

// For sums over stores, in which a change and its reversal cancel.
static inline uint64_t weight_of(uint64_t address, struct value value) {
  return hash_u64(hash_u64(hash_u64(address) + value.bits) + value.tag);
}

static inline unsigned wait_of(const struct operation *operation) {
  return operation->flags & STEP_WAIT_MASK;
}

static inline bool is_system_call(const struct operation *operation) {
  return wait_of(operation) >= WAIT_CALL;
}

static inline bool waits_in_call(const struct operation *operation) {
  return wait_of(operation) > WAIT_CALL;
}

// Whether the state tries no schedule but its own.
static inline bool follows_one_schedule(const struct exec *exec, const struct state *state) {
  return state_is(state, STATE_TRIAL) || seeding_of(exec, state)->given ||
         state_is(state, STATE_PROBE);
}

// How the steps of a lineage name a choice at a point: those that are asleep, and then the one that
// goes, or that all the rest do.
enum { CHOICE_ASLEEP = MOST_THREADS, CHOICE_REST = 2 * MOST_THREADS };

// life.c

bool builtin_start_thread(struct exec *exec);
bool builtin_pick(struct exec *exec);
bool builtin_result_is_used(struct exec *exec);
bool builtin_isolate(struct exec *exec);
bool builtin_hide_accesses(struct exec *exec);
// Moves the address of a thread-local variable to the running thread's copy.
void find_thread_local(struct exec *exec, struct value *place);
// Gives the running state its threads, if it has none. False if it has ended.
bool threads_begin(struct exec *exec);
// From now on its tests have a schedule, and so are replayed in the engine.
void threads_show_schedule(struct exec *exec);
// A thread of the running one's process that has yet to be given a frame. NULL if the state has
// ended.
struct member *member_add(struct exec *exec, bool may_reuse);
// Gives a thread those thread-local variables that `original` has, or with NULL none.
void thread_inherit_locals(struct exec *exec, struct member *member, const struct member *original);
// The same for a thread that stays alone, so that its tests are replayed in the engine. False if
// the state cannot have threads; it goes on.
bool threads_begin_alone(struct exec *exec);
void thread_end_locals(struct exec *exec);

// cancel.c

bool builtin_is_cancelled(struct exec *exec);
bool builtin_cancel_anywhere(struct exec *exec);
// Adds what the running thread's operation has to do with cancelling. `is_step` is false for an
// instruction of the user's code.
void cancel_describe(struct exec *exec, struct operation *operation, bool is_step);
// Before the running thread makes the operation that it was granted. False if it is cancelled
// instead, and goes on elsewhere.
bool cancel_before_operation(struct exec *exec);

// stored_members.c

// Takes the members out of a state that will not run. `similar` may be NULL.
struct stored_members members_store(struct pool *pool, struct threads **threads,
                                    const struct stored_members *similar);
// Gives them to a copy of that state.
void members_restore(struct pool *pool, struct threads **threads,
                     const struct stored_members *members);
void members_release(struct pool *pool, struct stored_members members);
void members_mark(struct terms *terms, struct map *seen, const struct stored_members *members);

// places.c

// What a call of libc means for the threads.
enum place_kind {
  PLACE_PLAIN,
  PLACE_LOCKS_STREAM, // it is tracked even on stdout and stderr
  PLACE_PRIVATE,      // libc's own memory is not tracked there
  PLACE_CLOCK,        // the same, and it is a change
  PLACE_YIELDS,       // the same, and it is a point
};

// The user's instruction that is running, or that has called the code that is.
struct user_place {
  uint32_t site; // 0 if there is none
  const struct frame *frame;
};

struct user_place user_place(const struct exec *exec);
enum place_kind place_kind(const struct exec *exec, uint32_t site);
// Whether it is a direct call that joins a thread, and takes no result.
bool place_only_joins(const struct exec *exec, struct user_place place);
// Whether it is a jump back.
bool place_loops(const struct exec *exec, uint32_t site);
// Whether the call has an argument that points into the object.
bool place_names(const struct exec *exec, struct user_place place, uint64_t origin);
// A name for the instruction's place in the source, which edits elsewhere and passes leave alone.
uint32_t racy_key(const struct exec *exec, uint32_t site);
bool is_racy(const struct exec *exec, uint32_t site);
// Whether it is the jump back of a loop that has no way out, and neither loads nor calls.
bool ends_endless_loop(const struct program *program, uint32_t site);
// Sends the instructions that threads must see to the slow path: those that always are, or else
// those at one racy place.
void places_watch(struct exec *exec, uint32_t key);
void places_add_function(struct exec *exec, const struct function *function);
// Whether nothing but libc itself refers to the object.
bool object_is_libcs(const struct exec *exec, const struct object *object);

// points.c

// False if the instruction is a point that must wait its turn.
bool threads_before_step(struct exec *exec);
void threads_after_step(struct exec *exec, bool has_run);
bool builtin_step(struct exec *exec);
uint32_t key_of(struct exec *exec, uint64_t origin, uint64_t offset, unsigned touch);
uint64_t gate_of(struct exec *exec, const struct operation *operation);
bool gate_is_open(const struct operation *operation, uint64_t gate);

// Whether this epoch orders every step with isolated sections and forks.
bool orders_all_steps(const struct exec *exec);

// Of the running thread's temporaries, and its registers from `frame` up, which is at `next`.
uint64_t digest_from(struct exec *exec, const struct frame *frame, const struct instruction *next,
                     uint64_t locks);

// orders.c

bool builtin_fence(struct exec *exec);
// Among the news of an object's atomic writes, that whose release sequence the thread would go on.
const struct move *own_last_write(const struct move *write, uint32_t thread);
// Acquires and releases what the running thread's atomic operation does.
void order_operation(struct exec *exec);

// spurious.c

bool builtin_exchanges(struct exec *exec);
bool builtin_wakes_spuriously(struct exec *exec);
// A digest of the place at which the user's code goes on when its present call returns 0.
uint64_t digest_of_return(struct exec *exec);
// False if the state has ended. Otherwise says whether the weak compare-and-exchange fails.
bool spurious_failure(struct exec *exec, enum exchange_strength strength, bool *fails);

// misuse.c

bool builtin_claim_thread(struct exec *exec);
bool builtin_misuse(struct exec *exec);
// At the process's exit, reports the threads that have ended unclaimed.
void report_leaked_threads(struct exec *exec);

// schedule.c

// The running thread waits at a point: picks the next to go. False if the state has ended.
bool schedule(struct exec *exec);
thread_set enabled_threads(struct exec *exec);
// The next choice in the state's script, if that is what comes next.
bool script_choice(const struct state *state, uint32_t *value);

// flips.c

// The path ends here for some inputs, so what other threads might have done first is still to try.
void threads_note_cut(struct exec *exec);
bool operations_commute(const struct operation *a, const struct operation *b);
// False if no operation that another thread may yet make could have come before the thread's next
// move and made a difference.
bool next_may_race(const struct member *member);
// Stands in for whatever flips the rest of the running state's path would have called for.
void flip_everything(struct exec *exec);
// Adds the move that the thread now makes, and forks for the races that it is in. It takes the
// reference to `backtrack_point` over.
void move_make(struct exec *exec, uint32_t thread, struct backtrack_point *backtrack_point);
struct move *move_note_pick(struct exec *exec, uint32_t way);
// Starts a new time for the running thread, with no point. The move releases what came before.
struct move *move_make_fence(struct exec *exec);
// A copy of what the running thread knows, for the caller to add to.
struct move *move_add_news(struct exec *exec);
// Orders the rest of the running thread after another's move `time`, or after what came before it.
void move_hear(struct exec *exec, uint32_t thread, uint32_t time, bool is_whole);
// The same for a move that is at hand, up to the time `until` of its thread.
void move_hear_of(struct exec *exec, const struct move *told, uint32_t until);
// A copy of the running thread's move, which comes after those in `order` and stands for it.
struct move *move_revise(struct exec *exec, const uint32_t *order);
// Forks so that the running thread's move, which comes after those in `order`, can precede `raced`.
void flip_running(struct exec *exec, const struct move *raced, const uint32_t *order);
void moves_release(struct exec *exec, struct move *move);
// As threads_note_cut, for a path that ends with no finding. What ended it may be a plain read that
// races with a write to come, so its thread does not sleep while the others go first.
void note_abandoned(struct exec *exec);
// The forks of move_make, for the threads that never get to move.
void flip_waiting(struct exec *exec);

// backtrack_points.c

// Brings the journal up to date with the schedules that waiting states may yet call for.
void schedules_save(struct exec *exec, struct journal *journal);
bool schedules_may_move(struct exec *exec, const struct state *state);
// Shelves the schedules of a state that is being shelved.
void schedules_shelve(struct exec *exec, const struct state *state, struct journal *journal,
                      uint64_t *items);
// For the running state as it is.
struct backtrack_point *backtrack_point_new(struct exec *exec, struct epoch *epoch);
void backtrack_point_release(struct exec *exec, struct backtrack_point *backtrack_point);
// Forks a state in which each of those threads goes first, unless that has been done.
void backtrack_point_take(struct exec *exec, struct backtrack_point *backtrack_point,
                          thread_set threads);
struct epoch *epoch_new(struct exec *exec);
void epoch_release(struct exec *exec, struct epoch *epoch);
// The two places have raced.
void epoch_widen(struct exec *exec, uint32_t site, uint32_t other_site);
// The same for one key, which need not be of any place.
void epoch_widen_by(struct exec *exec, uint32_t key);
// These stand among the racy places, for what else an epoch must not assume.
enum { KEY_OF_IDENTITIES = 1, KEY_OF_ADDRESSES, KEY_OF_CALLS, KEY_OF_CHILDREN, KEY_OF_SIGNALS };

// state_cache.c

// Whether the search has grown enough for symmetry or the cache to be worth their cost.
bool reductions_are_on(struct exec *exec);
// The threads that must be taken from the running state's point: none if earlier states do all that
// it could, and one of each set of twins that are alike. Unless that is all of `awake`, the caller
// must flip everything.
thread_set state_cache_visit(struct exec *exec, thread_set awake);
void state_cache_note_address(struct exec *exec, uint64_t a, uint64_t b);
// The search starts again with neither the cache nor symmetry, unless it has neither.
void state_cache_give_up(struct exec *exec);
void state_cache_free(struct exec *exec);

// twins.c

// Whether the epoch assumes that nothing tells twins apart.
bool twins_are_alike(const struct exec *exec);
// For the newest thread.
void twins_note_start(struct exec *exec, struct value function, struct value argument,
                      struct value signal_mask);
void twins_note_access(struct exec *exec, const struct access *access, struct user_place place,
                       bool writes, bool is_exempt);
void twins_note_store(struct exec *exec, const struct access *access, uint32_t count,
                      struct value value, bool is_libcs_local);
// The bytes that an access which is not exempt may touch.
void twins_note_bytes(struct exec *exec, const struct object *object, uint64_t first, uint64_t end);
bool is_twins_handle(struct exec *exec, const struct object *object, uint64_t offset);
// The running thread ends an object's life, or makes an operation other than a join.
void twins_note_action(struct exec *exec);
// The path ends, or something is misused.
void twins_note_upset(struct exec *exec);

// fresh.c

// Before a write: whether it is a part of filling the object, and so is not to be counted.
bool fresh_takes_write(struct exec *exec, const struct object *object);
void fresh_forget(struct member *member, uint64_t origin);
// Closes the objects at a point, and adds to the thread's effect if any has changed.
uint64_t fresh_digest(struct exec *exec, struct member *member);

// races.c

// A checked access of `size` bytes. It may fork, to make the access concrete.
void threads_note_access(struct exec *exec, struct access *access, struct value size, bool writes);
// Before the store that was just noted.
void threads_note_store(struct exec *exec, const struct access *access, uint32_t count,
                        struct value value);
// Before an object's life ends.
void threads_note_end(struct exec *exec, const struct object *object);
// Before a use of an object whose life has ended is reported, so that the other order is tried too.
void threads_note_late_use(struct exec *exec, uint64_t origin);
// Checks and records the running thread's operation, as an atomic access of its object.
void races_note_operation(struct exec *exec);
void lines_release(struct pool *pool, struct tree lines);

// deadlock.c

// No thread can go on. Always false.
bool report_deadlock(struct exec *exec);
// The user's places in a chain of calls, as notes on a fault.
void add_stack_notes(struct exec *exec, struct fault *fault, const char *first,
                     uint32_t instruction, uint32_t call_path);

// schedule_text.c

// Appends the schedule that the state has followed.
void threads_write_schedule(const struct exec *exec, const struct threads *threads,
                            byte_vector *text);
// Starts to follow the schedule among the state's given inputs, and adds its racy places to `keys`.
void given_schedule_open(const struct exec *exec, const struct state *state,
                         struct given_schedule *given, u32_vector *keys);
// Each is false if the schedule has ended, or has something else next.
bool given_schedule_thread(struct given_schedule *given, uint32_t *thread);
bool given_schedule_pick(struct given_schedule *given, uint32_t *way);
// Whether the schedule takes this chance of a spurious event.
bool given_schedule_spurious(struct given_schedule *given, uint32_t chance);
