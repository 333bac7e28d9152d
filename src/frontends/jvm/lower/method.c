// Lowers one method.
#include "frontends/jvm/lower/lowering.h"

#include <string.h>

// They get the first registers, in order.
static void take_parameters(struct lowering *lowering) {
  uint32_t slot = 0;
  if (!(lowering->method->flags & ACC_STATIC))
    local_register(lowering, slot++, 'L');
  DESCRIPTOR_EACH (type, lowering->method->descriptor) {
    local_register(lowering, slot, *type);
    slot += 1 + kind_is_wide(*type);
  }
}

static void enter_monitor(struct lowering *lowering) {
  const struct member *method = lowering->method;
  lowering->throws_out = true;
  lowering->emitter.location =
      linkage_location(lowering->linkage, method, lowering->offsets->line, true);
  if (method->flags & ACC_STATIC) {
    push_integer(lowering, method->owner->type.number);
    CALL_HELPER(lowering, "Types", "mirror");
  } else {
    push(lowering, 'L', local_register(lowering, 0, 'L'));
  }
  lowering->monitor = emit_register(&lowering->emitter);
  emit_move(&lowering->emitter, 64, lowering->monitor, pop(lowering, 'L'));
  push(lowering, 'L', lowering->monitor);
  CALL_HELPER(lowering, "Monitors", "enter");
  lowering->throws_out = false;
}

static void lower_code(struct lowering *lowering) {
  struct code code = method_code(lowering->method);
  lowering->code = code.instructions;
  lowering->handlers = code.handlers;
  if (code.attributes.has_overrun) {
    lowering_refuse(lowering, "it is cut short");
    return;
  }
  blocks_survey(lowering, code.attributes);
  if (lowering->method->flags & ACC_SYNCHRONIZED)
    enter_monitor(lowering);
  blocks_lower(lowering);
}

static void lower_native(struct lowering *lowering, const char *name) {
  const struct member *method = lowering->method;
  if (!lowering->is_users &&
      (strcmp(method->name, "registerNatives") == 0 || strcmp(method->name, "initIDs") == 0)) {
    lower_method_return(lowering, 'V');
    return;
  }
  char *why = xformat("the native method %s", name);
  lowering_stop(lowering, why);
  free(why);
}

static void lowering_free(struct lowering *lowering) {
  emitter_free(&lowering->emitter);
  VECTOR_FREE(lowering->stack);
  map_free(&lowering->registers);
  VECTOR_FREE(lowering->temporaries);
  VECTOR_FREE(lowering->stamps);
  free(lowering->offsets);
  VECTOR_FREE(lowering->widths);
  VECTOR_FREE(lowering->pending);
  VECTOR_FREE(lowering->returns);
  VECTOR_FREE(lowering->pads);
}

void lower_method(struct linkage *linkage, uint32_t function) {
  struct member *method = linkage->methods.at[function];
  const char *name = linkage->program->functions.at[function].name;
  struct lowering lowering = {
      .emitter = {.program = linkage->program, .result_register = lowering_temporary},
      .linkage = linkage,
      .classes = linkage->classes,
      .method = method,
      .home = method->home,
      .is_users = method->home->origin == FROM_USER,
      .keeps_this = !(method->flags & ACC_STATIC),
      .step = 1};
  classes_look_from(linkage->classes, method->home);
  emit_open(&lowering.emitter, function);
  take_parameters(&lowering);
  if (method->owner->host)
    lower_lambda_method(&lowering);
  else if (!(method->flags & (ACC_NATIVE | ACC_ABSTRACT)))
    lower_code(&lowering);
  else
    lower_native(&lowering, name);
  if (lowering.damage) {
    char *why = xformat("the code of %s is damaged: %s", name, lowering.damage);
    emit_rewind(&lowering.emitter, lowering.emitter.entry);
    lowering_stop(&lowering, why);
    free(why);
  }
  emit_end(&lowering.emitter);
  lowering_free(&lowering);
}
