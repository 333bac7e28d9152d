// Tells with which values a turn starts and ends, when it does not keep an invariant or meets some
// other fault.
#include "base/text.h"
#include "features/induction/prover.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SHOWN = 12, SMALL = 100 };

struct shown {
  const struct probe *probe;
  term_t before, after; // either may be TERM_NONE
};
typedef VECTOR(struct shown) shown_vector;

static void append_pointer(byte_vector *text, const struct prover *prover, uint64_t address) {
  const struct exec *exec = prover->exec;
  const struct object *object =
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, address);
  const char *name = object && origin_zone(object->origin) != ZONE_HEAP
                         ? exec->program->sites.at[origin_site(object->origin)].name
                         : "a block";
  if (object)
    text_append_format(text, "byte %" PRId64 " of %s", (int64_t)(address - object->address),
                       *name ? name : "an object");
  else if (address)
    text_append_format(text, "0x%" PRIx64, address);
  else
    text_append_format(text, "NULL");
}

static void append_value(byte_vector *text, const struct prover *prover, const struct probe *probe,
                         uint64_t bits) {
  if (probe->kind == 'p')
    append_pointer(text, prover, bits);
  else if (probe->kind == 'u')
    text_append_format(text, "%" PRIu64, bits);
  else if (probe->kind != 'f')
    text_append_format(text, "%" PRId64, word_signed(bits, 8 * probe->size));
  else if (probe->size == sizeof(float))
    text_append_format(text, "%.9g",
                       (double)(union {
                         uint32_t bits;
                         float real;
                       }){(uint32_t)bits}
                           .real);
  else
    text_append_format(text, "%.17g",
                       (union {
                         uint64_t bits;
                         double real;
                       }){bits}
                           .real);
}

static void append_values(byte_vector *text, const struct prover *prover, const shown_vector *all,
                          const struct path *path, bool is_after) {
  size_t count = 0;
  VECTOR_EACH (shown, *all) {
    term_t term = is_after ? shown->after : shown->before;
    if (!term)
      continue;
    text_append_format(text, "%s%s = ", count++ ? ", " : "", shown->probe->name);
    append_value(text, prover, shown->probe, path_evaluate(prover->solver, path, term));
  }
  if (!count)
    text_append_format(text, "values that have no names");
}

// Those that the loop changes come first, and are the only static variables.
static shown_vector choose(struct prover *prover, const probe_vector *probes) {
  const struct visit *visit = prover->visit;
  const struct state *states[] = {
      visit->havoc.entry, visit->start ? visit->start : visit->havoc.entry, prover->exec->state};
  shown_vector all = {0};
  for (unsigned wants_changed = 2; wants_changed--;)
    VECTOR_EACH (probe, *probes) {
      term_t terms[COUNT_OF(states)];
      for (size_t i = 0; i < COUNT_OF(states); i++)
        terms[i] = probe_read(prover->exec, probe, states[i],
                              frame_at_depth(states[i], visit->depth), NULL)
                       .term;
      bool is_changed = terms[0] != terms[1] || terms[1] != terms[2];
      if (is_changed == wants_changed && all.count < MOST_SHOWN &&
          (is_changed || (probe->place != PROBE_STATIC && probe->kind != 'p')))
        VECTOR_PUSH(all, (struct shown){probe, terms[1], terms[2]});
    }
  return all;
}

static void prefer_small(struct prover *prover, struct path **path, const shown_vector *all) {
  struct terms *terms = prover->program->terms;
  VECTOR_EACH (shown, *all) {
    struct path *better;
    if (!shown->before || shown->probe->kind == 'p' || shown->probe->kind == 'f' ||
        solver_extend(prover->solver, *path,
                      term_within(terms, term_with(terms, TERM_ADD, shown->before, SMALL),
                                  shown->probe->kind == 'u' ? SMALL : 0, 2 * SMALL),
                      EFFORT_MODEST, &better) != ANSWER_FEASIBLE)
      continue;
    path_release(prover->solver, *path);
    *path = better;
  }
}

char *counterexample_describe(struct prover *prover, struct fault *fault) {
  const struct visit *visit = prover->visit;
  if (!visit)
    return xstrdup("after a loop, of which only its invariants are known");
  probe_vector probes = {0};
  probes_add_locals(&probes, prover->program, visit->loop->head);
  probes_add_statics(&probes, prover->program);
  shown_vector all = choose(prover, &probes);
  prefer_small(prover, &fault->witness, &all);
  byte_vector text = {0};
  text_append_format(&text, visit->start ? "in a turn from " : "on entry with ");
  append_values(&text, prover, &all, fault->witness, false);
  if (fault->kind == FINDING_INVARIANT && visit->start) {
    text_append_format(&text, " to ");
    append_values(&text, prover, &all, fault->witness, true);
  }
  VECTOR_FREE(all);
  VECTOR_FREE(probes);
  return text_take(&text);
}
