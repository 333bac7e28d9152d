// Calls a function of a native library.
//
// All that the library sees is pinned on the path, so any test of the path makes the same call. A
// fork then makes the call again with other values, up to a limit. A path varies only one of its
// calls so, or their numbers of values would multiply.
#include "exec/ask.h"
#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/memory/transfer.h"
#include "features/native/talk.h"
#include "ir/signature.h"

#include <string.h>

enum { MAX_NUDGES = 16 }; // in one call

// The solver's next value is often a neighbour of the last, which would tell little.
static uint64_t example_value(uint32_t retry, uint32_t position, unsigned width, bool is_float) {
  static const int32_t examples[] = {1, -1, 10, 100, 2, -100, 1000};
  uint64_t number = retry <= COUNT_OF(examples)
                        ? (uint64_t)examples[(retry - 1 + position) % COUNT_OF(examples)]
                        : hash_u64(hash_u64(retry) + position) >> retry % 4 * 16;
  if (!is_float)
    return number & width_mask(width);
  double wide = (double)(int32_t)number;
  float narrow = (float)wide;
  uint64_t bits = 0;
  memcpy(&bits, width == 32 ? (void *)&narrow : (void *)&wide, width / 8);
  return bits;
}

static void nudge(struct talk *talk, term_t term, bool is_float) {
  struct exec *exec = talk->exec;
  struct state *state = exec->state;
  uint64_t example =
      example_value(native_of(exec, state)->retries, MAX_NUDGES - talk->nudges_left--,
                    term_width(exec->terms, term), is_float);
  struct path *moved;
  if (ask_extend(exec, state->path, term_with(exec->terms, TERM_EQ, term, example), EFFORT_MODEST,
                 &moved) == ANSWER_FEASIBLE) {
    path_release(exec->solver, state->path);
    state->path = moved;
  }
}

uint64_t talk_pin(struct talk *talk, term_t term, bool is_float) {
  struct exec *exec = talk->exec;
  if (term_is_constant(exec->terms, term))
    return term_constant_value(exec->terms, term);
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, term);
  if (bounds.low == bounds.high)
    return bounds.low;
  if (talk->nudges_left)
    nudge(talk, term, is_float);
  uint64_t value = path_evaluate(exec->solver, exec->state->path, term);
  term_t same = term_with(exec->terms, TERM_EQ, term, value);
  ask_constrain(exec, &exec->state->path, same);
  talk->pinned = term_and(exec->terms, talk->pinned, same);
  return value;
}

static void pin_argument(struct talk *talk, uint32_t index, bool is_float, uint64_t words[2]) {
  struct exec *exec = talk->exec;
  struct terms *terms = exec->terms;
  struct value value = exec_argument(exec, index);
  unsigned width = program_widths(exec->program, exec->at->c)[index];
  term_t term = value_term(terms, value, width);
  if (width > 64) {
    words[1] = talk_pin(talk, term_extract(terms, term, 64, width - 64), false);
    term = term_extract(terms, term, 0, 64);
  }
  words[0] = talk_pin(talk, term, is_float);
  // It is no finding, since the bits may be a structure's padding.
  if (value_has_unset(value))
    note_unpredictable(exec, term_is_not(terms, value.shadow, 0),
                       "it passes an uninitialised value to a native library");
}

static enum native_class class_of(char letter) {
  return letter == SIGNATURE_FLOAT         ? NATIVE_FLOAT
         : letter == SIGNATURE_LONG_DOUBLE ? NATIVE_LONG_DOUBLE
         : letter == SIGNATURE_MEMORY      ? NATIVE_MEMORY
                                           : NATIVE_INTEGER;
}

// Returns how many values they make.
static uint32_t pin_arguments(struct talk *talk, const char *letters, struct native_value *values) {
  struct exec *exec = talk->exec;
  uint32_t count = 0;
  for (uint32_t i = 0; i < exec->at->width; i++) {
    char letter = *letters++;
    struct native_value value = {.class = class_of(letter)};
    pin_argument(talk, i, letter == SIGNATURE_FLOAT || letter == SIGNATURE_UPPER_FLOAT,
                 value.words);
    if (letter == SIGNATURE_UPPER_FLOAT) {
      values[count - 1].words[0] |= value.words[0] << 32;
      continue;
    }
    if (letter == SIGNATURE_SIGNED)
      value.words[0] =
          (uint64_t)word_signed(value.words[0], program_widths(exec->program, exec->at->c)[i]);
    if (letter == SIGNATURE_MEMORY) {
      char *end;
      value.size = (uint32_t)strtoul(letters, &end, 10);
      value.words[1] = strtoul(end + 1, &end, 10);
      letters = end;
    }
    native_note_seen(exec, value.words[0]);
    values[count++] = value;
  }
  return count;
}

static uint32_t result_count(const struct exec *exec) {
  return exec->program->shapes.at[exec->at->extra].count;
}

// False if they do not fit in the registers that libffi can read.
static bool describe_results(const struct exec *exec, const char *letters,
                             struct native_value *results) {
  const uint32_t *widths = program_widths(exec->program, exec->at->extra);
  for (uint32_t i = 0, count = 0; letters[i] != SIGNATURE_SEPARATOR; i++) {
    if (letters[i] != SIGNATURE_UPPER_FLOAT) {
      if (count == NATIVE_RESULTS || (count && letters[i] == SIGNATURE_LONG_DOUBLE))
        return false;
      results[count++].class = class_of(letters[i]);
    }
    results[count - 1].size += i < result_count(exec) ? (widths[i] + 7) / 8 : 0;
  }
  return true;
}

// A call through a pointer may have another type than the function has.
static bool fits(const struct exec *exec, const char *signature) {
  const char *separator = strchr(signature, SIGNATURE_SEPARATOR);
  const uint32_t *widths = program_widths(exec->program, exec->at->c);
  uint32_t count = 0;
  for (const char *at = separator + 1; *at; at += 1 + strspn(at + 1, "0123456789/"), count++)
    if (count == exec->at->width || (widths[count] > 64) != (*at == SIGNATURE_LONG_DOUBLE))
      return false;
  return count == exec->at->width && result_count(exec) <= (size_t)(separator - signature);
}

static const struct object *errno_object(const struct exec *exec) {
  return memory_find(&exec->state->memory, value_origin(exec->program->errno_address));
}

// errno is not pinned, since few functions read it.
static int32_t read_errno(struct exec *exec) {
  struct value value = object_read(&exec->pager, errno_object(exec), 0, sizeof(int32_t));
  return (int32_t)(value_is_term(value) ? path_evaluate(exec->solver, exec->state->path, value.term)
                                        : value.bits);
}

static bool compose(struct talk *talk, const struct function *callee) {
  struct exec *exec = talk->exec;
  struct native_call call = {.error_number = read_errno(exec)};
  size_t name_size = strlen(callee->name) + 1;
  if (strchr(callee->signature, SIGNATURE_UNSUPPORTED) || !fits(exec, callee->signature) ||
      exec->at->width > NATIVE_MAX_ARGUMENTS || name_size > NATIVE_PAGE_BYTES - sizeof call ||
      !describe_results(exec, callee->signature, call.results))
    return fail(&talk->failure, "has a type that Tine cannot call");
  uint32_t count =
      pin_arguments(talk, strchr(callee->signature, SIGNATURE_SEPARATOR) + 1, call.arguments);
  size_t size = offsetof(struct native_call, arguments) + count * sizeof *call.arguments;
  struct native_message *message = &talk->message;
  native_message_start(message, NATIVE_CALL, 0, 0);
  memcpy(message->bytes, &call, size);
  memcpy(message->bytes + size, callee->name, name_size);
  message->count = (uint32_t)(size + name_size);
  message->number = count;
  return true;
}

static bool converse(struct talk *talk) {
  talk->exec->counters->native_calls++;
  talk->libraries->needs_reset = true;
  while (talk_exchange(talk)) {
    if (talk->message.kind == NATIVE_RETURNED) {
      talk->libraries->needs_reset = false;
      return true;
    }
    if (!talk_serve(talk))
      break;
  }
  return false;
}

static void give_results(struct exec *exec, const char *letters, const uint64_t *words) {
  const uint32_t *widths = program_widths(exec->program, exec->at->extra);
  struct value *results = exec->thread->frame->registers + operand_index(exec->at->result);
  for (uint32_t i = 0, next = 0; i < result_count(exec); i++) {
    uint64_t word = letters[i] == SIGNATURE_UPPER_FLOAT ? words[next - 1] >> 32 : words[next++];
    if (widths[i] > 64)
      results[i] = value_from(exec->terms, term_wide_constant(exec->terms, widths[i], words),
                              TERM_NONE, ORIGIN_NONE);
    else if (widths[i] == 64 && letters[i] == SIGNATURE_INTEGER)
      results[i] = native_word(exec, word);
    else
      results[i] = value_word(word & width_mask(widths[i]));
  }
}

void native_note_effects(struct exec *exec, struct state *state, unsigned effects) {
  native_of(exec, state)->is_uncertain |= effects & NATIVE_OUTSIDE;
  if (!state->past.unpredictable && effects & (NATIVE_OUTSIDE | NATIVE_PRINTED))
    state->past.unpredictable = effects & NATIVE_OUTSIDE
                                    ? "a native library uses files, the clock or the like"
                                    : "a native library prints";
}

static void finish(struct talk *talk, const struct function *callee) {
  struct exec *exec = talk->exec;
  struct native_return returned;
  memcpy(&returned, talk->message.bytes, sizeof returned);
  give_results(exec, callee->signature, returned.words);
  if (returned.error_number != read_errno(exec))
    object_write(&exec->pager, own_object(exec, errno_object(exec)), 0, sizeof(int32_t),
                 value_word((uint32_t)returned.error_number));
  native_note_effects(exec, exec->state, (unsigned)talk->message.number);
  if (talk->message.number & NATIVE_CHANGED) {
    talk_remember(talk);
    native_mirrors_expire(exec);
  }
  exec->thread->next = exec->at + 1;
}

// What is pinned is known only when the call is over, so the fork is given the earlier memory.
// Returns whether there may be other values.
static bool retry(struct talk *talk, const struct function *callee, struct path *path,
                  const struct memory *memory) {
  struct exec *exec = talk->exec;
  struct path *other = NULL;
  enum answer answer = ask_extend(exec, path, term_not(exec->terms, talk->pinned), EFFORT_MODEST,
                                  memory ? &other : NULL);
  if (answer == ANSWER_FEASIBLE && memory) {
    struct state *fork = fork_without(exec, other, talk->pinned);
    memory_release(exec->pool, &fork->memory);
    fork->memory = memory_share(memory);
    native_of(exec, fork)->retries++;
    native_of(exec, fork)->is_retrying = true;
  } else if (answer != ANSWER_INFEASIBLE) {
    char detail[200];
    snprintf(detail, sizeof detail, "%s was not called with every value", callee->name);
    note_loss(exec, LOSS_CONCRETIZED, detail);
  }
  return answer != ANSWER_INFEASIBLE;
}

// It may fork, whether or not the call returns.
static bool attempt(struct talk *talk, const struct function *callee) {
  struct exec *exec = talk->exec;
  struct state *state = exec->state;
  bool may_retry = (native_of(exec, state)->is_retrying || !native_of(exec, state)->retries) &&
                   !state_is(state, STATE_NO_FORKS) && !state_is(state, STATE_TRIAL) &&
                   native_of(exec, state)->retries + 1 < talk->libraries->tries;
  talk->nudges_left = native_of(exec, state)->is_retrying ? MAX_NUDGES : 0;
  struct path *path = path_share(state->path);
  struct memory memory = {0};
  if (may_retry) {
    memory = memory_share(&state->memory);
    pager_protect_all(&exec->pager);
  }
  bool returned = compose(talk, callee) && converse(talk);
  bool had_choice = false;
  if (talk->pinned != TERM_TRUE && !state->ending && !state_is(state, STATE_TRIAL)) {
    had_choice = retry(talk, callee, path, may_retry ? &memory : NULL);
    lineage_add(exec, state, STEP_HOLDS, talk->pinned);
    // Seeds with other values are on other paths.
    TELL(exec, way_taken, state, (struct way_name){talk->pinned, true}, false);
  }
  // A rebuilt path comes to the call that it varies after those whose values it has fixed.
  native_of(exec, state)->is_retrying &= native_of(exec, state)->is_rebuilt && !had_choice;
  memory_release(exec->pool, &memory);
  path_release(exec->solver, path);
  return returned;
}

static void note_first_call(struct exec *exec) {
  struct state *state = exec->state;
  native_of(exec, state)->has_called = true;
  native_note_effects(exec, state, feature_options(exec)->native->load_effects);
  // Natively the libraries would use the program's allocator too.
  VECTOR_EACH (function, exec->program->functions)
    native_of(exec, state)->is_uncertain |=
        !function->in_runtime && strcmp(function->name, "malloc") == 0;
}

void native_call(struct exec *exec, const struct function *callee) {
  for (uint32_t i = 0; i < exec->at->width; i++)
    use_poison(exec, exec_argument(exec, i));
  note_loss(exec, LOSS_NATIVE_CALL, callee->name);
  if (!native_of(exec, exec->state)->has_called)
    note_first_call(exec);
  struct talk talk = {
      .exec = exec, .libraries = feature_options(exec)->native, .pinned = TERM_TRUE};
  if (talk_restore(&talk) && attempt(&talk, callee)) {
    finish(&talk, callee);
  } else if (!exec->state->ending) {
    char *detail = xformat("%s %s", callee->name, talk.failure.message);
    lose(exec, LOSS_NATIVE_FAILURE, detail);
    free(detail);
  }
  VECTOR_FREE(talk.transcript);
}
