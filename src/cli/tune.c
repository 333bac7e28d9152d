// tine tune: a first run of the default decides the goal, successive halving finds a challenger,
// and a final on fresh seeds decides between the two. The best of many noisy results is flattered
// by its luck, so nothing from the halving counts in the final.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text.h"
#include "cli/outputs.h"
#include "command/options.h"
#include "command/word_file.h"
#include "report/values.h"
#include "study/race.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ENTRANTS = 32, MOST_REPEATS = 8, LEAST_FINAL_REPEATS = 3 };

static const double FINAL_SHARE = 0.3;   // of the budget
static const double SHORTEST_RUN = 0.25; // of --max-time; shorter ones say little about it
static const double SLOWEST_RUN = 2, SLOWEST_EXTRA_SECONDS = 0.1; // beside a default that finishes
static const double MARGIN = 1.15;                                // for what estimates miss

struct tuning {
  const struct settings *settings;
  struct error *error;
  struct laboratory laboratory;
  struct target target;
  struct race race;
  VECTOR(struct entrant) entrants;
  double seconds;  // the limit of a full run
  double deadline; // on clock_seconds
  struct heat final;
};

__attribute__((format(printf, 2, 3))) static void say(const struct tuning *tuning,
                                                      const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (tuning->race.terminal)
    terminal_line(tuning->race.terminal, STYLE_PLAIN, "%s", text);
}

// Found out now, and not when the budget has been spent.
static bool check_destination(const char *path, struct error *error) {
  if (file_exists(path) && !file_is_regular(path))
    return fail(error, "%s is not a regular file; name another with --save", path);
  char *folder = file_beside(path, ".");
  bool writable = access(folder, W_OK) == 0;
  free(folder);
  return writable || fail(error, "cannot write %s, since its folder is missing or read-only", path);
}

static bool prepare(struct tuning *tuning) {
  const struct settings *settings = tuning->settings;
  if (!settings->operands.count)
    return fail(tuning->error, "no input; name a program as for tine run, as in 'tine tune a.c'");
  if (options_given(settings, "--out"))
    return fail(tuning->error, "tine tune keeps no runs; --save names the file that it writes");
  if (settings->tuned_seconds <= 0)
    return fail(tuning->error, "--max-time must be more than 0");
  if (settings->budget_seconds < settings->tuned_seconds)
    return fail(tuning->error, "--budget is less than one run of --max-time");
  if (!check_destination(settings->save, tuning->error) ||
      !laboratory_open(&tuning->laboratory, settings, tuning->error))
    return false;
  if (tuning->target.native || !inputs_are_sources(settings->operands))
    return true;
  tuning->target.native = laboratory_build_native(&tuning->laboratory, settings, tuning->error);
  return tuning->target.native != NULL;
}

static bool choose_goal(struct tuning *tuning) {
  struct race *race = &tuning->race;
  struct experiment experiment = {&tuning->target, .seconds = tuning->seconds,
                                  .seed = race->next_seed++,
                                  .replays = tuning->target.native != NULL};
  double started = clock_seconds();
  struct measurement first = experiment_run(&tuning->laboratory, &experiment);
  if (first.state != MEASUREMENT_DONE)
    return fail(tuning->error, "%s", first.problem);
  double seconds = first.figures[FIGURE_SECONDS];
  if (first.complete) {
    race->goal = GOAL_TIME;
    race->findings = first.figures[FIGURE_FINDINGS];
    tuning->seconds = fmin(tuning->seconds, SLOWEST_RUN * seconds + SLOWEST_EXTRA_SECONDS);
    say(tuning, "The default explores every path in %.3fs, so the goal is less time.", seconds);
    return true;
  }
  race->overhead_seconds = fmax(0, clock_seconds() - started - seconds);
  race->goal = experiment.replays ? GOAL_COVERAGE : GOAL_OWN_LINES;
  say(tuning, "The default does not explore every path in %gs, so the goal is more coverage.",
      tuning->seconds);
  if (!experiment.replays)
    say(tuning, "Pipelines are left out: only a build for coverage can compare them (--native).");
  return true;
}

// How long so many runs take on the workers.
static double time_for(const struct tuning *tuning, size_t runs, double seconds) {
  return ceil((double)runs / (double)tuning->settings->jobs) *
         (seconds + tuning->race.overhead_seconds) * MARGIN;
}

// A run that is cut short says nothing about the time to finish.
static double shortest_run(const struct tuning *tuning) {
  return tuning->seconds * (tuning->race.goal == GOAL_TIME ? 1 : SHORTEST_RUN);
}

static size_t halve(size_t entrants) { return (entrants + 1) / 2; }

// The least time for all the rounds, in which runs double in length until they are full.
static double time_to_halve(const struct tuning *tuning, size_t entrants) {
  double total = 0, seconds = shortest_run(tuning);
  for (; entrants > 1; entrants = halve(entrants)) {
    total += time_for(tuning, entrants, seconds);
    seconds = fmin(2 * seconds, tuning->seconds);
  }
  return total;
}

// Sets the final's time aside, and admits as many candidates as the rest allows.
static bool plan_race(struct tuning *tuning) {
  double left = tuning->deadline - clock_seconds(), seconds = tuning->seconds;
  size_t repeats = MOST_REPEATS, count = MOST_ENTRANTS;
  while (repeats > LEAST_FINAL_REPEATS &&
         time_for(tuning, 2 * repeats, seconds) > FINAL_SHARE * left)
    repeats--;
  tuning->final = (struct heat){seconds, repeats, tuning->deadline};
  left -= time_for(tuning, 2 * repeats, seconds);
  while (count > 2 && time_to_halve(tuning, count) > left)
    count--;
  if (time_to_halve(tuning, count) > left)
    return fail(
        tuning->error,
        "the budget is too small to tell a winner from noise; give --budget %.0fs or more, "
        "or a shorter --max-time",
        ceil(MARGIN * (tuning->settings->budget_seconds + time_to_halve(tuning, 2) - left)));
  candidate_vector candidates =
      candidates_choose(tuning->settings, tuning->race.goal != GOAL_OWN_LINES, count);
  VECTOR_EACH (candidate, candidates)
    VECTOR_PUSH(tuning->entrants, (struct entrant){.candidate = *candidate});
  VECTOR_FREE(candidates);
  return tuning->entrants.count ||
         fail(tuning->error, "the options that were given leave nothing to tune");
}

// Time to spare goes first to longer runs, and then to repeats, which double from round to round.
static struct heat plan_round(const struct tuning *tuning, size_t round, double least_seconds) {
  size_t count = tuning->entrants.count;
  double deadline = tuning->deadline - time_for(tuning, 2 * tuning->final.repeats, tuning->seconds);
  double left = deadline - clock_seconds(), rounds = ceil(log2((double)count));
  double share = left / fmax(rounds, 1);
  struct heat heat = {least_seconds, 1, deadline};
  while (heat.seconds < tuning->seconds &&
         time_for(tuning, count, fmin(2 * heat.seconds, tuning->seconds)) <= share)
    heat.seconds = fmin(2 * heat.seconds, tuning->seconds);
  while (heat.repeats < min_u64(MOST_REPEATS, 1U << round) &&
         time_for(tuning, count * (heat.repeats + 1), heat.seconds) <= share)
    heat.repeats++;
  return heat;
}

static void say_result(const struct tuning *tuning, const char *label,
                       const struct entrant *entrant) {
  char *name = candidate_describe(&entrant->candidate);
  char *result = race_describe(&tuning->race, entrant);
  say(tuning, "  %s%s: %s", label, name, result);
  free(result);
  free(name);
}

// Leaves the challenger, or none if all were disqualified.
static void halve_entrants(struct tuning *tuning) {
  double seconds = 0;
  for (size_t round = 1; tuning->entrants.count > 1 && !*tuning->laboratory.stop; round++) {
    size_t count = tuning->entrants.count;
    struct heat heat =
        plan_round(tuning, round, fmin(fmax(2 * seconds, shortest_run(tuning)), tuning->seconds));
    if (clock_seconds() + heat.seconds + tuning->race.overhead_seconds > heat.deadline) {
      tuning->entrants.count = 1;
      break;
    }
    VECTOR_EACH (entrant, tuning->entrants)
      if (heat.seconds > seconds) // results of shorter runs cannot be mixed with these
        *entrant = (struct entrant){.candidate = entrant->candidate};
    seconds = heat.seconds;
    say(tuning, "Round %zu: %zu candidates, %zu x %.3gs each", round, count, heat.repeats, seconds);
    race_run_heat(&tuning->race, tuning->entrants.at, count, heat);
    race_rank(tuning->entrants.at, count);
    say_result(tuning, "ahead is ", &tuning->entrants.at[0]);
    tuning->entrants.count = halve(count);
    while (tuning->entrants.count && !entrant_stands(&VECTOR_LAST(tuning->entrants)))
      tuning->entrants.count--;
  }
}

static void append_comment(byte_vector *text, const struct race *race,
                           const struct entrant *entrant) {
  char *name = candidate_describe(&entrant->candidate), *result = race_describe(race, entrant);
  text_append_format(text, "#   %s: %s\n", name, result);
  free(result);
  free(name);
}

static bool hold_final(struct tuning *tuning) {
  struct entrant finalists[2] = {0};
  byte_vector text = {0};
  text_append_format(&text, TUNE_SIGNATURE "version %d\n", WORD_FILE_VERSION);
  if (tuning->entrants.count && !*tuning->laboratory.stop) {
    uint64_t seed = tuning->race.next_seed;
    finalists[1].candidate = tuning->entrants.at[0].candidate;
    say(tuning, "Final, on fresh seeds: %zu x %.3gs each", tuning->final.repeats, tuning->seconds);
    race_run_heat(&tuning->race, finalists, COUNT_OF(finalists), tuning->final);
    text_append_format(&text, "# The final, with runs of up to %.3gs and seeds from %" PRIu64 ":\n",
                       tuning->seconds, seed);
    for (size_t i = 0; i < COUNT_OF(finalists); i++) {
      say_result(tuning, "", &finalists[i]);
      append_comment(&text, &tuning->race, &finalists[i]);
    }
  }
  bool won = race_confirms(&tuning->race, &finalists[1], &finalists[0]);
  const struct candidate *winner = &finalists[won].candidate;
  for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
    if (winner->options[aspect])
      text_append_format(&text, "%s\n", winner->options[aspect]);
  const char *path = tuning->settings->save;
  bool saved = !*tuning->laboratory.stop && file_write(path, text.at, text.count, tuning->error);
  VECTOR_FREE(text);
  char *word = values_shell_word(path);
  if (saved && won)
    say(tuning, "The challenger beats the default. Use it with: tine run --config %s", word);
  else if (saved)
    say(tuning, "Nothing beat the default by more than noise, so %s has no options.", path);
  free(word);
  if (saved && candidate_may_erase_bugs(winner))
    say(tuning, "Its passes may erase bugs; add --passes=default when findings matter most.");
  return saved;
}

enum exit_status command_tune(const struct settings *settings, struct terminal *messages,
                              struct error *error) {
  struct tuning tuning = {.settings = settings,
                          .error = error,
                          .target = target_of(settings),
                          .seconds = settings->tuned_seconds,
                          .deadline = settings->explore.started + settings->budget_seconds};
  tuning.race = (struct race){.laboratory = &tuning.laboratory,
                              .target = &tuning.target,
                              .terminal = settings->quiet ? NULL : messages,
                              .jobs = settings->jobs,
                              .next_seed = settings->explore.random_seed};
  enum exit_status status = STATUS_BAD_INPUT;
  if (prepare(&tuning) && choose_goal(&tuning) && plan_race(&tuning)) {
    halve_entrants(&tuning);
    status = hold_final(&tuning) ? STATUS_CLEAN : STATUS_TINE_FAILED;
  }
  if (status != STATUS_CLEAN && tuning.laboratory.stop && *tuning.laboratory.stop) {
    fail(error, "the tuning was interrupted, and nothing was saved");
    status = STATUS_TINE_FAILED;
  }
  VECTOR_FREE(tuning.entrants);
  target_free(&tuning.target);
  laboratory_close(&tuning.laboratory);
  return status;
}
