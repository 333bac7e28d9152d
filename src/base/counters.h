// Every counter of work done. A counter is reported under its group and name.
#pragma once
#include <stdint.h>

// What Tine does not vary. Each counts the times that a path rested on it, and its meaning is then
// listed among the run's assumptions.
#define FIXED_VALUES(X)                                                                      \
  X(fixed, standard_input,                                                                   \
    "standard input is a pipe that holds at most 64 bytes; --sym-stdin sets another size")   \
  X(fixed, later_random_bytes,                                                               \
    "after a path's first 32 draws or 32 KB, random bytes are the same in every run")        \
  X(fixed, hash_seeds, "the random seeds of HashMap are the same in every run")              \
  X(fixed, identity_hashes, "each object's identity hash is the same in every run")          \
  X(fixed, java_environment, "the environment is empty")                                     \
  X(fixed, java_properties, "the system properties are the same in every run")               \
  X(fixed, java_orders,                                                                      \
    "the order of Set.of, Map.of, members and a folder's files is the same in every run")    \
  X(fixed, java_files, "there are no files but those that the program makes")                \
  X(fixed, java_modules, "the JDK has no module but java.base")                              \
  X(fixed, java_makers, "an input is made in the first 64 of the ways that its class has")   \
  X(fixed, timeouts, "a timeout ends only when no other thread can go on")                   \
  X(fixed, processors, "the machine has at most 1024 processors")                            \
  X(fixed, arguments,                                                                        \
    "the program's arguments are those that were given; --sym-args makes them inputs")       \
  X(fixed, environment, "the environment holds only PATH and what --env and --sym-env add")  \
  X(fixed, files,                                                                            \
    "there are no files but the model's, and those of --sym-files and --host-folder")        \
  X(fixed, terminals,                                                                        \
    "a standard stream is no terminal, unless --sym-stdin or --sym-stdout lets it be")       \
  X(fixed, clock,                                                                            \
    "the clock starts at the same time in every run, and moves 1 ms at each reading")        \
  X(fixed, delays,                                                                           \
    "while a sleep or a timeout runs out, other processes and threads do all that they can") \
  X(fixed, process_ids, "the first process has the id 1000, and its parent's is 1")          \
  X(fixed, other_programs,                                                                   \
    "another program only writes up to 64 bytes to a pipe, and exits with any status")       \
  X(fixed, user, "the user and the group are 65534, with no privileges")                     \
  X(fixed, host_name, "the host is named localhost, and runs Linux 6.1")                     \
  X(fixed, machine, "the machine's memory, disks and limits are the same in every run")      \
  X(fixed, processor_model, "cpuid describes a processor with SSE2 and nothing later")       \
  X(fixed, cycle_counter, "the cycle counter starts at 0, and moves 1000 at each reading")   \
  X(fixed, fuzz_sequences,                                                                   \
    "the fuzz target keeps state between calls, and only some sequences of calls were tried")

// X(group, name, meaning)
#define COUNTERS(X)                                                                            \
  X(engine, instructions, "bytecode instructions run")                                         \
  X(engine, forks, "states split in two")                                                      \
  X(engine, index_forks, "times that a symbolic index was fixed by forking")                   \
  X(engine, merges, "pairs of states joined into one")                                         \
  X(engine, selects, "short branches run as selects, with no fork")                            \
  X(engine, pruned, "states dropped because an earlier one had done all that they could")      \
  X(engine, summaries_made, "times that a function's paths were recorded")                     \
  X(engine, summary_uses, "calls answered by a summary")                                       \
  X(engine, realisations, "abstract paths run again with their lazy calls expanded")           \
  X(engine, processes, "processes started")                                                    \
  X(engine, threads, "threads started")                                                        \
  X(engine, switches, "times that another thread took over")                                   \
  X(engine, flips, "schedules started, to try a race the other way round")                     \
  X(engine, cached_schedules, "schedules dropped in a state that another had reached")         \
  X(engine, mirrored_schedules, "schedules left out since an identical thread was tried")      \
  X(engine, repeated_schedules, "schedules dropped as another order of one that was tried")    \
  X(engine, interrupts, "times that a handler interrupted the program")                        \
  X(engine, timer_handlers, "times that a signal's handler was allowed to interrupt it")       \
  X(engine, waits_ended, "states that waited for a device or an interrupt, as one had before") \
  X(engine, substitutions, "symbolic values replaced by the one value that they could have")   \
  X(engine, exits, "paths that ended with the program's exit")                                 \
  X(engine, trials, "concrete runs, of seeds and of the inputs made from them")                \
  X(engine, deferrals, "times that a state was set aside because its query was hard")          \
  X(engine, shelved, "states put on disk, for want of memory or for another worker")           \
  X(engine, rebuilt, "states rebuilt from their conditions")                                   \
  X(engine, tests_rerun, "tests of an earlier run that --reuse ran again")                     \
  X(engine, skipped, "subtrees that an earlier run had finished, and no change can reach")     \
  X(engine, worker_deaths, "workers that died, and whose work was handed out again")           \
  X(engine, collections, "times that unused terms were reclaimed")                             \
  X(engine, fuzz_calls, "calls of a fuzz target after a path's first")                         \
  X(fuzzer, fuzzer_runs, "concrete runs of inputs that the fuzzer made")                       \
  X(fuzzer, fuzzer_instructions, "bytecode instructions of those, and of traces")              \
  X(fuzzer, corpus, "inputs that were kept for their edges, or for how often they take one")   \
  X(fuzzer, traces, "inputs of the corpus that were followed symbolically")                    \
  X(fuzzer, solved_inputs, "inputs that the solver made from those")                           \
  X(fuzzer, repairs, "times that a checksum or a length in an input was put right")            \
  X(jit, compilations, "times that hot code was compiled")                                     \
  X(jit, compiled, "bytecode instructions compiled")                                           \
  X(jit, compiled_runs, "times that the interpreter started compiled code")                    \
  X(jit, compiled_instructions, "bytecode instructions that ran as compiled code")             \
  FIXED_VALUES(X)                                                                              \
  X(solver, queries, "questions put to the solver chain")                                      \
  X(solver, work, "the solver's effort, counted in steps of a few nanoseconds")                \
  X(solver, set_cache_hits, "times that a term's set of inputs was already known")             \
  X(solver, set_cache_misses, "times that a term's set of inputs was computed")                \
  X(solver, sat_queries, "calls to the SAT solver")                                            \
  X(solver, sat_instances, "SAT solvers started")                                              \
  X(solver, sat_gates, "gates given to the SAT solver")                                        \
  X(solver, sat_conflicts, "clauses that the SAT solver learnt")                               \
  X(solver, z3_queries, "calls to Z3")                                                         \
  X(solver, real_queries, "questions about exact arithmetic, for --float=real")                \
  X(solver, process_queries, "calls to a solver that is another program")                      \
  X(solver, process_failures, "times that such a solver crashed or printed nonsense")          \
  X(solver, cross_checks, "different questions that the second back end answered too")         \
  X(solver, cross_check_unknowns, "different questions that the second back end gave up on")   \
  X(solver, disagreements, "questions that the second back end answered differently")          \
  X(solver, backend_unknowns, "questions that the back ends gave up on")                       \
  X(solver, integer_systems, "times that a question was stated over the integers")             \
  X(solver, integer_work, "counted work on those")                                             \
  X(solver, wrong_models, "proposed models that failed their check and were not used")         \
  X(solver, backend_queries, "questions that reached a SAT or SMT solver")

// The solver's stages. X(NAME, name, meaning)
#define STAGES(X)                                                       \
  X(VALUE_SETS, "value-sets", "the possible values of one byte")        \
  X(FACTS, "facts", "known bits, ranges and earlier conditions")        \
  X(MODEL, "model", "the path's own model")                             \
  X(RECORD, "record", "adding the answer to the paths")                 \
  X(GATHER, "gather", "finding the constraints that matter")            \
  X(CORE_CACHE, "core-cache", "a known unsatisfiable core")             \
  X(QUERY_CACHE, "query-cache", "the model that the same question had") \
  X(ORDER_GRAPH, "order-graph", "chaining comparisons")                 \
  X(LOCAL_SEARCH, "local-search", "a search near the path's model")     \
  X(MODEL_CACHE, "model-cache", "the model of another question")        \
  X(FIXED_BYTES, "fixed-bytes", "putting in the bytes that are fixed")  \
  X(INTEGERS, "integers", "arithmetic over the integers")               \
  X(ENUMERATION, "enumeration", "trying every value")                   \
  X(DIAGRAMS, "diagrams", "binary decision diagrams")                   \
  X(BIT_SLICING, "bit-slicing", "trying inputs on a circuit")           \
  X(CONGRUENCE, "congruence", "equal operands give equal results")      \
  X(MEMO, "memo", "an answer from an earlier run")                      \
  X(BACKEND, "backend", "a SAT or SMT solver")                          \
  X(CROSS_CHECK, "cross-check", "the second back end")

enum stage {
#define X(NAME, name, meaning) STAGE_##NAME,
  STAGES(X)
#undef X
      STAGE_COUNT
};

struct stage_counters {
  uint64_t tries, answers, nanoseconds;
};

struct counters {
#define X(group, name, meaning) uint64_t name;
  COUNTERS(X)
#undef X
  struct stage_counters stages[STAGE_COUNT];
  uint64_t solver_nanoseconds; // of all the stages; kept only while the run goes on
};

// Between 0 and 1.
static inline double counters_set_cache_hit_rate(const struct counters *counters) {
  uint64_t uses = counters->set_cache_hits + counters->set_cache_misses;
  return uses ? (double)counters->set_cache_hits / (double)uses : 0;
}

// All the work done, in the solver's steps. Heuristics read this instead of the clock.
enum { INSTRUCTION_EFFORT = 4, QUERY_EFFORT = 256, FORK_EFFORT = 1024 };
static inline uint64_t counters_effort(const struct counters *counters) {
  return counters->work + INSTRUCTION_EFFORT * counters->instructions +
         QUERY_EFFORT * counters->queries + FORK_EFFORT * counters->forks;
}
