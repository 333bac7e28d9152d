// Turns experiments into scores.
#include "study/race.h"

#include "base/system/clock.h"
#include "study/workers.h"

#include <math.h>

static const double LEAST_TIME_GAIN = 0.05, LEAST_SECONDS = 1e-3;

struct running {
  const struct race *race;
  struct entrant *entrants;
  size_t count;
  struct heat heat;
};

// Entrants take turns, so that the machine's drift and a missed deadline fall on all alike.
static struct measurement run_task(void *context, size_t task) {
  const struct running *running = context;
  const struct race *race = running->race;
  if (clock_seconds() + running->heat.seconds + race->overhead_seconds > running->heat.deadline)
    return (struct measurement){.state = MEASUREMENT_PENDING};
  struct experiment experiment = {
      .target = race->target,
      .options = candidate_options(&running->entrants[task % running->count].candidate),
      .seconds = running->heat.seconds,
      .seed = race->next_seed + task / running->count,
      .replays = race->goal == GOAL_COVERAGE};
  struct measurement measurement = experiment_run(race->laboratory, &experiment);
  VECTOR_FREE(experiment.options);
  return measurement;
}

static void score(const struct race *race, struct entrant *entrant,
                  const struct measurement *measurement) {
  const double *figures = measurement->figures;
  switch (race->goal) {
  case GOAL_TIME:
    // A pass can make a run quick by deleting the bug.
    entrant->disqualified |= measurement->complete && figures[FIGURE_FINDINGS] < race->findings;
    entrant->disqualified |= !measurement->complete && !candidate_is_default(&entrant->candidate);
    sample_add(&entrant->score, -log(fmax(figures[FIGURE_SECONDS], LEAST_SECONDS)));
    sample_add(&entrant->headline, figures[FIGURE_SECONDS]);
    break;
  case GOAL_COVERAGE:
    sample_add(&entrant->score, (figures[FIGURE_LINES] + figures[FIGURE_BRANCHES]) / 2);
    sample_add(&entrant->headline, figures[FIGURE_LINES]);
    sample_add(&entrant->branches, figures[FIGURE_BRANCHES]);
    break;
  case GOAL_OWN_LINES:
    sample_add(&entrant->score, figures[FIGURE_OWN_LINES]);
    sample_add(&entrant->headline, figures[FIGURE_OWN_LINES]);
  }
}

static bool finish_task(void *context, size_t task, const struct measurement *measurement) {
  const struct running *running = context;
  struct entrant *entrant = &running->entrants[task % running->count];
  if (measurement->state == MEASUREMENT_DONE) {
    score(running->race, entrant, measurement);
    return true;
  }
  if (running->race->terminal && !entrant->disqualified) {
    char *name = candidate_describe(&entrant->candidate);
    char *text = xformat("%s failed: %s", name, measurement->problem);
    terminal_message(running->race->terminal, STYLE_CAUTION, "warning", text);
    free(text);
    free(name);
  }
  entrant->disqualified = true;
  return true;
}

void race_run_heat(struct race *race, struct entrant *entrants, size_t count, struct heat heat) {
  struct running running = {race, entrants, count, heat};
  work_run(&(struct work){.count = count * heat.repeats,
                          .jobs = race->jobs,
                          .context = &running,
                          .run = run_task,
                          .finish = finish_task,
                          .stop = race->laboratory->stop,
                          .terminal = race->terminal});
  race->next_seed += heat.repeats;
}

bool entrant_stands(const struct entrant *entrant) {
  return entrant->score.count && !entrant->disqualified;
}

static bool is_ahead(const struct entrant *entrant, const struct entrant *other) {
  return entrant_stands(entrant) &&
         (!entrant_stands(other) || samples_order(&entrant->score, &other->score) > 0);
}

void race_rank(struct entrant *entrants, size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct entrant entrant = entrants[i];
    size_t place = i;
    for (; place && is_ahead(&entrant, &entrants[place - 1]); place--)
      entrants[place] = entrants[place - 1];
    entrants[place] = entrant;
  }
}

bool race_confirms(const struct race *race, const struct entrant *challenger,
                   const struct entrant *holder) {
  if (!is_ahead(challenger, holder) || !samples_differ(&challenger->score, &holder->score))
    return false;
  if (race->goal == GOAL_TIME)
    return challenger->headline.mean <= (1 - LEAST_TIME_GAIN) * holder->headline.mean;
  return samples_order(&challenger->headline, &holder->headline) >= 0;
}

char *race_describe(const struct race *race, const struct entrant *entrant) {
  const struct sample *headline = &entrant->headline;
  if (!entrant_stands(entrant))
    return xstrdup(entrant->disqualified ? "disqualified" : "not run");
  if (race->goal == GOAL_TIME)
    return xformat("%.3fs (%.3f to %.3f)", headline->mean, headline->least, headline->most);
  if (race->goal == GOAL_OWN_LINES)
    return xformat("%.1f lines (%.0f to %.0f)", headline->mean, headline->least, headline->most);
  return xformat("%.1f%% of lines (%.1f to %.1f) and %.1f%% of branches", headline->mean,
                 headline->least, headline->most, entrant->branches.mean);
}
