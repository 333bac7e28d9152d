#include "explore/record/lines.h"

#include "ir/growth.h"

#include <assert.h>

static const struct location *user_location_of(const struct program *program,
                                               uint32_t instruction) {
  return &program->locations
              .at[program_user_location(program, program->code_locations.at[instruction])];
}

// Names are interned.
static uint64_t line_key(const struct location *at) {
  return hash_u64(hash_u64(hash_u64((uintptr_t)at->file) + (uintptr_t)at->directory) + at->line) |
         1;
}

// Where a function's code lies depends on when it was first called, and the records' order must
// not.
#define INSTRUCTIONS_BY_FUNCTION(index, program) \
  VECTOR_EACH (function_, (program)->functions)  \
    for (uint32_t index = function_->entry; (index) < function_->end; (index)++)

static void list_lines(struct source_coverage *source, const struct program *program) {
  struct map numbers = {0};
  source->own = xcalloc(program->code.count, sizeof *source->own);
  source->line_of = xcalloc(program->code.count, sizeof *source->line_of);
  INSTRUCTIONS_BY_FUNCTION (i, program) {
    const struct location *at = user_location_of(program, i);
    if (!at->line || !exec_is_coverable(program, i))
      continue;
    uint64_t *number = map_slot(&numbers, line_key(at));
    if (!*number) {
      VECTOR_PUSH(source->lines, (struct line_record){.file = at->file,
                                                      .directory = at->directory,
                                                      .line = at->line,
                                                      .function = at->function});
      *number = source->lines.count;
    }
    source->line_of[i] = (uint32_t)*number;
  }
  map_free(&numbers);
}

// A function has the same code in both programs.
static void match_functions(struct source_coverage *source, const struct program *program,
                            const struct program *whole) {
  for (; source->matched < program->lowered.count; source->matched++) {
    const struct function *own = &program->functions.at[program->lowered.at[source->matched]];
    const struct function *same = program_find_function(whole, function_key(program, own));
    assert(!same || !same->entry || same->end - same->entry == own->end - own->entry);
    for (uint32_t i = 0; same && i < same->end - same->entry; i++)
      source->own[same->entry + i] = own->entry + i;
  }
}

static bool has_run(const struct source_coverage *source, const struct coverage *coverage,
                    uint32_t instruction) {
  return source->own[instruction] && !coverage->uncovered[source->own[instruction]];
}

void source_coverage_update(struct source_coverage *source, struct program *program,
                            const struct coverage *coverage, struct run_totals *totals) {
  const struct program *whole = program_outline(program);
  if (!source->line_of) {
    list_lines(source, whole);
    VECTOR_EACH (line, source->lines)
      run_totals_count_file(totals, line->file);
  }
  match_functions(source, program, whole);
  totals->lines = source->lines.count;
  if (source->version == coverage->version)
    return;
  source->version = coverage->version;
  for (uint32_t i = 0; i < whole->code.count; i++)
    if (source->line_of[i] && has_run(source, coverage, i)) {
      struct reach *reach = &source->lines.at[source->line_of[i] - 1].reach;
      totals->lines_covered += !reach->covered;
      reach->covered = true;
    }
}

struct survey {
  struct source_coverage *source;
  const struct program *program;
  const struct coverage *coverage;
  double started;
  struct map seen;        // the branches whose targets have been listed
  struct map occurrences; // how many branches each location has had
  struct map numbers;     // from a branch in the source to its first side's index plus 1
  struct map per_line;    // how many branches each line has had
  u32_vector targets;
};

static void add_reach(const struct survey *survey, struct reach *reach, uint32_t instruction) {
  if (!has_run(survey->source, survey->coverage, instruction))
    return;
  const struct first_run *first = &survey->coverage->first_runs[survey->source->own[instruction]];
  double seconds = first->clock - survey->started;
  reach->covered = true;
  reach->seconds = reach->seconds > 0 && reach->seconds < seconds ? reach->seconds : seconds;
  reach->test = reach->test ? reach->test : first->test;
}

static void add_target(struct survey *survey, uint32_t target) {
  VECTOR_EACH (known, survey->targets)
    if (*known == target)
      return;
  if (exec_is_coverable(survey->program, target))
    VECTOR_PUSH(survey->targets, target);
}

// Each side has a target of its own, so covering the target shows that the side was taken.
static void list_targets(struct survey *survey, const struct instruction *at) {
  const struct program *program = survey->program;
  survey->targets.count = 0;
  if (at->flags & FLAG_IMPLICIT)
    return;
  for (uint32_t i = 0; at->op == OP_SWITCH && i < at->result; i++)
    add_target(survey, program->cases.at[at->b + i].target);
  if (at->op != OP_SWITCH)
    add_target(survey, at->result);
  add_target(survey, at->c);
}

// A side may start with a stub, of moves and a jump, which has the location of its branch.
static uint32_t target_line(const struct program *program, uint32_t branch, uint32_t target) {
  const uint32_t *locations = program->code_locations.at;
  uint32_t end = target;
  while (program->code.at[end].op == OP_MOVE)
    end++;
  bool is_stub = program->code.at[end].op == OP_JUMP && locations[target] == locations[branch];
  return user_location_of(program, is_stub ? program->code.at[end].c : target)->line;
}

// Inlined copies of a branch are one branch, and so are the two copies of a loop's test.
static void add_branch(struct survey *survey, uint32_t instruction) {
  const struct program *program = survey->program;
  uint32_t location = program->code_locations.at[instruction];
  const struct location *at = &program->locations.at[location];
  list_targets(survey, &program->code.at[instruction]);
  const u32_vector *targets = &survey->targets;
  if (at->in_runtime || targets->count < 2 ||
      (*map_slot(&survey->seen, (uint64_t)targets->at[0] << 32 | targets->at[1]))++)
    return;
  uint64_t occurrence = (*map_slot(&survey->occurrences, location))++;
  uint64_t key =
      hash_u64(hash_u64(line_key(at) + at->column) + (occurrence << 32 | targets->count));
  uint64_t *number = map_slot(&survey->numbers, key | 1);
  if (!*number) {
    *number = survey->source->branches.count + 1;
    uint32_t ordinal = (uint32_t)(*map_slot(&survey->per_line, line_key(at)))++;
    for (uint32_t side = 0; side < targets->count; side++)
      VECTOR_PUSH(survey->source->branches,
                  (struct branch_record){.line = survey->source->line_of[instruction],
                                         .column = at->column,
                                         .ordinal = ordinal,
                                         .side = side,
                                         .target_line =
                                             target_line(program, instruction, targets->at[side])});
  }
  for (uint32_t side = 0; side < targets->count; side++)
    add_reach(survey, &survey->source->branches.at[*number - 1 + side].reach, targets->at[side]);
}

void source_coverage_finish(struct source_coverage *source, struct program *explored,
                            const struct coverage *coverage, double started,
                            struct run_totals *totals) {
  source_coverage_update(source, explored, coverage, totals);
  const struct program *program = program_outline(explored);
  struct survey survey = {source, program, coverage, .started = started};
  INSTRUCTIONS_BY_FUNCTION (i, program) {
    if (!source->line_of[i])
      continue;
    add_reach(&survey, &source->lines.at[source->line_of[i] - 1].reach, i);
    if (program->code.at[i].op >= OP_BRANCH_EQ && program->code.at[i].op <= OP_SWITCH)
      add_branch(&survey, i);
  }
  totals->branches = source->branches.count;
  VECTOR_EACH (branch, source->branches)
    totals->branches_covered += branch->reach.covered;
  map_free(&survey.seen);
  map_free(&survey.occurrences);
  map_free(&survey.numbers);
  map_free(&survey.per_line);
  VECTOR_FREE(survey.targets);
}

void source_coverage_free(struct source_coverage *source) {
  VECTOR_FREE(source->lines);
  VECTOR_FREE(source->branches);
  free(source->line_of);
  free(source->own);
}
