// The builtins that are Java's own. tine.machine.Machine says what each does.
#include "exec/checks/fault.h"
#include "frontends/jvm/jvm.h"
#include "frontends/jvm/metadata.h"
#include "frontends/objects/objects.h"

#include <math.h>
#include <string.h>

static struct classes *classes_of(const struct exec *exec) {
  return (struct classes *)exec->program->types;
}

static struct question question_of(const struct exec *exec, const struct value *arguments) {
  uint32_t words[CONCRETE_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < exec->at->width; i++)
    words[i] = (uint32_t)arguments[i].bits;
  return (struct question){words[0], words[1], words[2], words[3]};
}

static bool concrete_metadata_number(struct exec *exec, const struct value *arguments,
                                     struct value *result) {
  *result = value_word(metadata_number(classes_of(exec), question_of(exec, arguments)));
  return true;
}

static bool builtin_metadata_number(struct exec *exec) {
  return run_split(exec, concrete_metadata_number);
}

static bool give_bytes(struct exec *exec, const void *bytes, size_t count) {
  struct object *array =
      array_new(exec, &class_named(classes_of(exec), "[B")->type, value_word(count), count);
  if (array && count)
    object_write_bytes(&exec->pager, array, HEADER_BYTES, bytes, count);
  return array && give(exec, object_reference(array));
}

// Modified UTF-8 has one to three bytes for each unit of UTF-16.
static bool give_units(struct exec *exec, const char *text) {
  VECTOR(uint16_t) units = {0};
  for (const uint8_t *at = (const uint8_t *)text; *at; at++)
    if ((*at & 0xC0) == 0x80 && units.count)
      VECTOR_LAST(units) = (uint16_t)(VECTOR_LAST(units) << 6 | (*at & 0x3F));
    else
      VECTOR_PUSH(units, *at & (*at < 0x80 ? 0x7F : *at < 0xE0 ? 0x1F : 0x0F));
  bool goes_on = give_bytes(exec, units.at, sizeof *units.at * units.count);
  VECTOR_FREE(units);
  return goes_on;
}

static bool builtin_metadata_text(struct exec *exec) {
  struct value arguments[CONCRETE_ARGUMENTS];
  for (uint32_t i = 0; i < exec->at->width; i++)
    arguments[i] = value_word(concrete_argument(exec, i));
  const char *text = metadata_text(classes_of(exec), question_of(exec, arguments));
  return text ? give_units(exec, text) : give(exec, value_word(0));
}

// The innermost of the user's methods says which version's names are meant.
static void look_from_caller(struct exec *exec) {
  const struct frame *frame = exec->thread->frame;
  while (frame && frame->function->in_runtime)
    frame = frame->caller;
  classes_of(exec)->path.is_in_old =
      frame && method_keyed(classes_of(exec), frame->function->key)->home->is_old;
}

static bool builtin_read_resource(struct exec *exec) {
  char *name = array_text(exec, exec_argument(exec, 0), exec->state->path);
  byte_vector bytes = {0};
  look_from_caller(exec);
  bool goes_on = class_path_read_resource(&classes_of(exec)->path, name, &bytes)
                     ? give_bytes(exec, bytes.at, bytes.count)
                     : give(exec, value_word(0));
  VECTOR_FREE(bytes);
  free(name);
  return goes_on;
}

// The finding is at the start of the new version's method.
static bool builtin_fail_different(struct exec *exec) {
  struct fault fault = {.kind = FINDING_DIFFERENCE,
                        .culprit =
                            program_function_at(exec->program, concrete_argument(exec, 0))->entry};
  if (!fault_find(exec, &fault, TERM_TRUE))
    return false;
  char *message = array_text(exec, exec_argument(exec, 1), fault.witness);
  bool goes_on = fault_report(exec, &fault, "%s", message);
  free(message);
  return goes_on;
}

static bool builtin_find_class(struct exec *exec) {
  look_from_caller(exec);
  char *name = array_text(exec, exec_argument(exec, 0), exec->state->path);
  const struct class *class = class_named(classes_of(exec), name);
  free(name);
  return give(exec, value_word(class ? class->type.number : 0));
}

// Reflection, lambdas and Tine's own code are passed over.
static bool builtin_caller_type(struct exec *exec) {
  uint64_t depth = concrete_argument(exec, 0);
  TELL(exec, side_effect);
  for (const struct frame *frame = exec->thread->frame; frame; frame = frame->caller) {
    const struct member *method = method_keyed(classes_of(exec), frame->function->key);
    if (method && method->owner->origin != FROM_TINE && !method->owner->host && !depth--)
      return give(exec, value_word(method->owner->type.number));
  }
  return give(exec, value_word(0));
}

static double double_of(struct value value) {
  double number;
  memcpy(&number, &value.bits, sizeof number);
  return number;
}

// In the order of tine.machine.Numbers.
static bool concrete_math(struct exec *exec, const struct value *arguments, struct value *result) {
  static double (*const unary[])(double) = {sin,   cos,  tan,  asin, acos,  atan, log,
                                            log10, sinh, cosh, tanh, expm1, log1p};
  static double (*const binary[])(double, double) = {atan2, remainder, fmod};
  (void)exec;
  uint64_t which = arguments[0].bits;
  double number =
      which < COUNT_OF(unary)
          ? unary[which](double_of(arguments[1]))
          : binary[which - COUNT_OF(unary)](double_of(arguments[1]), double_of(arguments[2]));
  *result = value_word(0);
  memcpy(&result->bits, &number, sizeof number);
  return true;
}

static bool builtin_math(struct exec *exec) { return run_split(exec, concrete_math); }

#define PLAIN_ROW(name, ...) BUILTIN(name, __VA_ARGS__),
#define CONCRETE_ROW(name, ...) CONCRETE_BUILTIN(name, __VA_ARGS__),
const struct builtin jvm_builtins[] = {
    CONCRETE_BUILTIN(metadata_number, .traits = BUILTIN_PURE),
    CONCRETE_BUILTIN(math, .traits = BUILTIN_PURE, .activity = ACTIVITY_FLOAT),
    BUILTIN(metadata_text),
    BUILTIN(find_class),
    BUILTIN(read_resource),
    BUILTIN(fail_different),
    BUILTIN(caller_type),
    OBJECT_BUILTINS(PLAIN_ROW, CONCRETE_ROW){0},
};
