// Finds the site of each cost, samples the time, and charges the solver's time to the makers of the
// terms that it worked on.
#include "exec/tracing/profile.h"

#include "base/system/clock.h"
#include "exec/tracing/profiler.h"

enum {
  MOST_SITES = 1 << 17, // further ones lose their chain of calls
  SAMPLE_INSTRUCTIONS = 1 << 13,
  LEAST_CHARGE = 1 << 16, // nanoseconds; less waits for a later question
  MOST_VISITS = 1 << 15,
  LEAST_VISITS = 16,
  NANOSECONDS_PER_VISIT = 1024, // keeps the charging of time a small share of that time
};

static void schedule_sample(struct exec *exec) {
  struct profile *profile = &exec->profile;
  // A fixed period could keep step with a loop, and see only one part of it.
  profile->countdown =
      SAMPLE_INSTRUCTIONS / 2 + (int64_t)random_below(&profile->random, SAMPLE_INSTRUCTIONS);
}

void profile_start(struct exec *exec) {
  struct profile *profile = &exec->profile;
  profile->is_on = exec->options.profiles;
  VECTOR_PUSH(profile->sites, (struct profile_site){0});
  profile->sampled_at = clock_nanoseconds();
  schedule_sample(exec);
}

void profile_free(struct profile *profile) {
  VECTOR_FREE(profile->sites);
  VECTOR_FREE(profile->queue);
  map_free(&profile->site_numbers);
  map_free(&profile->visited);
}

const struct profile *exec_profile(const struct exec *exec) { return &exec->profile; }

uint32_t profile_find_site(struct exec *exec, uint64_t key) {
  struct profile *profile = &exec->profile;
  uint32_t instruction = (uint32_t)key;
  if (profile->sites.count >= MOST_SITES && !map_find(&profile->site_numbers, key))
    key = instruction;
  uint64_t *number = map_slot(&profile->site_numbers, key);
  if (!*number) {
    *number = profile->sites.count;
    VECTOR_PUSH(profile->sites,
                (struct profile_site){.call_path = key >> 32, .instruction = instruction});
    terms_add_makers(exec->terms, (uint32_t)profile->sites.count);
  }
  return (uint32_t)*number;
}

void profile_sample(struct exec *exec) {
  uint64_t now = clock_nanoseconds();
  profile_costs(&exec->profile)->nanoseconds += now - exec->profile.sampled_at;
  exec->profile.sampled_at = now;
  schedule_sample(exec);
}

// Roughly how much of a solver's trouble a node is.
static uint64_t weight_of(const struct term_node *node) {
  if (node->op == TERM_TABLE)
    return 4 * (uint64_t)node_table_count(node);
  if (node->op >= TERM_SHL && node->op <= TERM_ASHR)
    return 32;
  bool multiplies = (node->op >= TERM_MUL && node->op <= TERM_SREM) ||
                    node->op == TERM_SMUL_OVERFLOWS || node->op == TERM_UMUL_OVERFLOWS;
  if (multiplies || term_op_is_float(node->op))
    return 128;
  bool rewires = node->op <= TERM_CONCAT || node->op == TERM_NOT || node->op >= TERM_ZEXT;
  return rewires ? 1 : 8;
}

// A variable that holds a concrete value is a constant here, so only the term can tell.
static bool is_nonlinear(const struct terms *terms, const struct term_node *node) {
  bool divides_or_shifts = (node->op >= TERM_UDIV && node->op <= TERM_SREM) ||
                           (node->op >= TERM_SHL && node->op <= TERM_ASHR);
  return (divides_or_shifts ||
          (node->op == TERM_MUL && !term_is_constant(terms, node_children(node)[0]))) &&
         !term_is_constant(terms, node_children(node)[1]);
}

static void visit(struct exec *exec, term_t term) {
  if (term_node(exec->terms, term)->op > TERM_INPUT && !(*map_slot(&exec->profile.visited, term))++)
    VECTOR_PUSH(exec->profile.queue, term);
}

// Shares the time out among the nodes nearest the top of the question and its constraints.
static void charge_makers(struct exec *exec, term_t condition, uint64_t nanoseconds) {
  struct profile *profile = &exec->profile;
  size_t most = min_u64(LEAST_VISITS + nanoseconds / NANOSECONDS_PER_VISIT, MOST_VISITS);
  map_clear(&profile->visited);
  profile->queue.count = 0;
  visit(exec, condition);
  const u32_vector *gathered = solver_gathered(exec->solver);
  for (size_t i = 0; i < gathered->count && i < most / 4; i++)
    visit(exec, gathered->at[i]);
  uint64_t total = 0;
  for (size_t i = 0; i < profile->queue.count; i++) {
    const struct term_node *node = term_node(exec->terms, profile->queue.at[i]);
    total += node->maker ? weight_of(node) : 0;
    for (uint32_t child = 0; child < node_child_count(node) && profile->queue.count < most; child++)
      visit(exec, node_children(node)[child]);
  }
  if (!total) {
    profile_costs(profile)->charged_nanoseconds += nanoseconds;
    return;
  }
  double each = (double)nanoseconds / (double)total;
  VECTOR_EACH (term, profile->queue) {
    const struct term_node *node = term_node(exec->terms, *term);
    struct profile_site *maker = &profile->sites.at[node->maker];
    maker->costs.charged_nanoseconds += (uint64_t)(each * (double)weight_of(node));
    if (is_nonlinear(exec->terms, node))
      maker->seen = ACTIVITY_NONLINEAR;
  }
}

void profile_charge_solver(struct exec *exec, term_t condition) {
  struct profile *profile = &exec->profile;
  uint64_t nanoseconds = exec->counters->solver_nanoseconds - profile->solver_nanoseconds;
  profile->solver_nanoseconds = exec->counters->solver_nanoseconds;
  profile_costs(profile)->solver_nanoseconds += nanoseconds;
  profile->uncharged += nanoseconds;
  if (profile->uncharged < LEAST_CHARGE)
    return;
  charge_makers(exec, condition, profile->uncharged);
  profile->uncharged = 0;
}

void exec_restart_profile(struct exec *exec, bool keeps_costs) {
  exec->profile.sampled_at = clock_nanoseconds();
  for (size_t i = 0; !keeps_costs && i < exec->profile.sites.count; i++)
    exec->profile.sites.at[i].costs = (struct costs){0};
}

struct costs profile_site_costs(const struct profile *profile, const struct terms *terms,
                                uint32_t site) {
  struct costs costs = profile->sites.at[site].costs;
  struct term_tally tally = terms_tally(terms, site);
  costs.terms += tally.made;
  costs.unused_terms += tally.made - tally.used;
  return costs;
}

void exec_put_profile(const struct exec *exec, byte_vector *out) {
  wire_put(out, exec->call_paths.count - 2);
  for (size_t i = 2; i < exec->call_paths.count; i++) {
    wire_put(out, exec->call_paths.at[i].parent);
    instruction_put(exec->program, exec->call_paths.at[i].call, out);
  }
  wire_put(out, COST_COUNT);
  for (uint32_t i = 1; i < exec->profile.sites.count; i++) {
    const struct profile_site *site = &exec->profile.sites.at[i];
    struct costs costs = profile_site_costs(&exec->profile, exec->terms, i);
    wire_put(out, site->call_path);
    instruction_put(exec->program, site->instruction, out);
    wire_put(out, site->seen);
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
      wire_put(out, costs.at[cost]);
  }
}

void exec_add_profile(struct exec *exec, struct wire *wire) {
  u32_vector paths = {0};
  VECTOR_PUSH(paths, 0);
  VECTOR_PUSH(paths, 1);
  for (size_t count = wire_get_count(wire); count--;) {
    uint32_t parent = (uint32_t)max_u64(paths.at[wire_get_below(wire, paths.count)], 1);
    VECTOR_PUSH(paths, child_path(exec, parent, instruction_get(exec->program, wire)));
  }
  for (size_t count = wire_get_below(wire, COST_COUNT + 1); wire_left(wire);) {
    uint64_t path = exec->call_paths.at[paths.at[wire_get_below(wire, paths.count)]].folded;
    uint32_t instruction = instruction_get(exec->program, wire);
    uint32_t number = instruction ? profile_find_site(exec, path << 32 | instruction) : 0;
    struct profile_site *site = &exec->profile.sites.at[number];
    site->seen = (enum activity)max_u64(site->seen, wire_get_below(wire, ACTIVITY_COUNT));
    for (size_t cost = 0; cost < count; cost++)
      site->costs.at[cost] += wire_get(wire);
  }
  VECTOR_FREE(paths);
}
