// Which registers are still to be read, and at what width.
#include "ir/analysis/analysis.h"

#include <string.h>

// A larger function has one row for all its instructions, in which everything is live.
enum { MOST_WORDS = 1 << 22 };

static size_t row_words(const struct function *function) { return function->registers / 64 + 1; }

static bool has_one_row(const struct function *function) {
  return row_words(function) * (function->end - function->entry) > MOST_WORDS;
}

// `row` becomes what is live before the instruction.
static void transfer(struct analysis *analysis, const struct function *function,
                     const uint64_t *rows, uint32_t index, uint64_t *row) {
  const struct program *program = analysis->program;
  const struct instruction *at = &program->code.at[index];
  size_t words = row_words(function);
  memset(row, 0, words * sizeof *row);
  analysis->stack.count = 0;
  flow_successors(program, index, &analysis->stack);
  VECTOR_EACH (next, analysis->stack)
    for (size_t i = 0; *next < function->end && i < words; i++)
      row[i] |= rows[(*next - function->entry) * words + i];
  for (uint32_t i = operand_index(at->result), left = flow_result_count(program, at); left--; i++)
    row[i / 64] &= ~(UINT64_C(1) << i % 64);
  flow_uses(program, at, &analysis->uses);
  VECTOR_EACH (use, analysis->uses)
    row[use->index / 64] |= UINT64_C(1) << use->index % 64;
}

static bool returns_twice(const struct program *program, const struct function *function) {
  for (uint32_t i = function->entry; i < function->end; i++)
    if (program_returns_twice(program, &program->code.at[i]))
      return true;
  return false;
}

static uint64_t *find_live(struct analysis *analysis, const struct function *function) {
  size_t words = row_words(function);
  size_t count = has_one_row(function) ? 1 : function->end - function->entry;
  uint64_t *rows = xcalloc((count + 1) * words, sizeof *rows), *row = rows + count * words;
  if (has_one_row(function) || returns_twice(analysis->program, function))
    return memset(rows, 0xff, count * words * sizeof *rows);
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = count; i--;) {
      transfer(analysis, function, rows, function->entry + (uint32_t)i, row);
      changed |= memcmp(rows + i * words, row, words * sizeof *row) != 0;
      memcpy(rows + i * words, row, words * sizeof *row);
    }
  }
  return rows;
}

const uint64_t *live_registers(struct analysis *analysis, const struct function *function,
                               uint32_t instruction) {
  struct function_facts *facts = analysis_facts(analysis, function);
  if (!facts->live)
    facts->live = find_live(analysis, function);
  return facts->live +
         (has_one_row(function) ? 0 : (instruction - function->entry) * row_words(function));
}

static unsigned find_width(struct analysis *analysis, uint32_t instruction, uint32_t index) {
  const struct program *program = analysis->program;
  map_clear(&analysis->visited);
  analysis->stack.count = 0;
  VECTOR_PUSH(analysis->stack, instruction);
  while (analysis->stack.count) {
    uint32_t next = VECTOR_POP(analysis->stack);
    if ((*map_slot(&analysis->visited, next))++)
      continue;
    flow_uses(program, &program->code.at[next], &analysis->uses);
    VECTOR_EACH (use, analysis->uses)
      if (use->index == index)
        return use->width;
    if (!flow_writes(program, &program->code.at[next], index))
      flow_successors(program, next, &analysis->stack);
  }
  return 0;
}

unsigned register_width(struct analysis *analysis, uint32_t instruction, uint32_t index) {
  uint64_t *known = map_slot(&analysis->widths, (uint64_t)instruction << 32 | index);
  if (!*known)
    *known = find_width(analysis, instruction, index) + 1;
  return (unsigned)*known - 1;
}
