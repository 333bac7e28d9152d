// Calls, and the conversions of their arguments.
#include "base/text.h"
#include "frontends/jvm/lower/lowering.h"

#include <string.h>

typedef VECTOR(const char *) type_vector;

static type_vector parameters_of(const char *descriptor) {
  type_vector types = {0};
  DESCRIPTOR_EACH (type, descriptor)
    VECTOR_PUSH(types, type);
  return types;
}

void call_method(struct lowering *lowering, struct member *method, bool is_virtual) {
  struct emitter *emitter = &lowering->emitter;
  struct instruction call = {.op = OP_CALL};
  type_vector types = parameters_of(method->descriptor);
  item_vector arguments = {0};
  if (method->flags & ACC_STATIC)
    lower_initialization(lowering, method->owner);
  while (types.count) {
    char kind = *VECTOR_POP(types);
    VECTOR_PUSH(arguments, (struct item){pop(lowering, kind), (uint8_t)kind_width(kind), false});
  }
  if (!(method->flags & ACC_STATIC)) {
    VECTOR_PUSH(arguments, pop_item(lowering, 64));
    if (is_virtual || !VECTOR_LAST(arguments).is_nonnull) {
      call.a = type_of(lowering, VECTOR_LAST(arguments).value);
      may_throw(lowering);
    }
  }
  if (is_virtual) {
    map_put(&lowering->linkage->called, (uintptr_t)method, true);
    call.flags = FLAG_INDIRECT;
    call.a = emit_builtin(emitter, "find_method", 64,
                          ARGUMENTS({call.a, 32}, {emit_number(emitter, method->number), 32}));
  } else {
    call.a = linkage_function(lowering->linkage, method);
  }
  for (; arguments.count; arguments.count--)
    emit_pass(emitter, VECTOR_LAST(arguments).value, VECTOR_LAST(arguments).width);
  const char *result = descriptor_result(method->descriptor);
  uint32_t width = descriptor_width(result);
  call = emit_with_arguments(emitter, call, program_shape(emitter->program, &width, width != 0));
  if (width)
    push(lowering, *result, emit_compute(emitter, call));
  else
    emit(emitter, call);
  may_throw(lowering);
  VECTOR_FREE(types);
  VECTOR_FREE(arguments);
}

void call_named(struct lowering *lowering, const char *class, const char *name,
                const char *descriptor) {
  struct member *method =
      method_called(lowering->classes, class_named(lowering->classes, class), name, descriptor);
  if (method)
    call_method(lowering, method, false);
  else
    lowering_refuse(lowering, "Tine's runtime does not fit this JDK");
}

static const struct box {
  char kind;
  const char *name, *getter;
} boxes[] = {
    {'Z', "java/lang/Boolean", "booleanValue"}, {'B', "java/lang/Byte", "byteValue"},
    {'C', "java/lang/Character", "charValue"},  {'S', "java/lang/Short", "shortValue"},
    {'I', "java/lang/Integer", "intValue"},     {'J', "java/lang/Long", "longValue"},
    {'F', "java/lang/Float", "floatValue"},     {'D', "java/lang/Double", "doubleValue"},
};

// Of a primitive type, or the one that a reference type is. NULL if there is none.
static const struct box *box_of(const char *type) {
  for (const struct box *box = boxes; box < boxes + COUNT_OF(boxes); box++)
    if (*type == box->kind || (*type == 'L' && text_starts_with(type + 1, box->name) &&
                               type[1 + strlen(box->name)] == ';'))
      return box;
  return NULL;
}

void lower_adaptation(struct lowering *lowering, const char *from, const char *to) {
  if (*to == 'V' || *from == 'V') {
    if (*from != 'V')
      pop(lowering, *from);
  } else if (descriptor_is_reference(from) && descriptor_is_reference(to)) {
    const struct class *class = class_described(lowering->classes, to),
                       *known = class_described(lowering->classes, from);
    if (class && !(known && type_is_subtype(&known->type, &class->type)))
      lower_cast(lowering, class);
  } else if (descriptor_is_reference(to)) {
    char *descriptor = xformat("(%c)L%s;", *from, box_of(from)->name);
    call_named(lowering, box_of(from)->name, "valueOf", descriptor);
    free(descriptor);
  } else if (descriptor_is_reference(from)) {
    const struct box *box = box_of(from) ? box_of(from) : box_of(to);
    bool is_any_number = !box_of(from) && !strchr("ZC", *to);
    const struct class *class =
        class_named(lowering->classes, is_any_number ? "java/lang/Number" : box->name);
    if (!box_of(from))
      lower_cast(lowering, class);
    call_method(lowering, method_called(lowering->classes, class, box->getter, NULL),
                is_any_number);
    lower_conversion(lowering, box->kind, *to);
  } else {
    lower_conversion(lowering, *from, *to);
  }
}

void lower_packing(struct lowering *lowering, const char *descriptor) {
  type_vector types = parameters_of(descriptor);
  push_integer(lowering, (uint32_t)types.count);
  lower_new_array(lowering, class_named(lowering->classes, "[Ljava/lang/Object;"), 1);
  operand array = pop(lowering, 'L');
  while (types.count) {
    lower_adaptation(lowering, VECTOR_POP(types), "Ljava/lang/Object;");
    emit_store(&lowering->emitter, 64, array, HEADER_BYTES + 8 * types.count, pop(lowering, 'L'));
  }
  push_nonnull(lowering, array);
  VECTOR_FREE(types);
}

// Handles has a method for each kind of access, whatever its memory order.
static void lower_handle_access(struct lowering *lowering, struct member_name named) {
  static const char *const accesses[] = {
      "getAndBitwiseAnd", "getAndBitwiseOr",    "getAndBitwiseXor",  "getAndAdd", "getAndSet",
      "compareAndSet",    "compareAndExchange", "weakCompareAndSet", "get",       "set"};
  size_t i = 0;
  while (i + 1 < COUNT_OF(accesses) && !text_starts_with(named.name, accesses[i]))
    i++;
  lower_packing(lowering, named.descriptor);
  push_integer(lowering, strlen(named.name) == strlen("get"));
  call_named(lowering, "java/lang/invoke/Handles", accesses[i], NULL);
  lower_adaptation(lowering, "Ljava/lang/Object;", descriptor_result(named.descriptor));
}

// After `super`, the search starts at the superclass, whichever class the call names.
static struct member *resolve(struct lowering *lowering, enum jvm_opcode opcode,
                              const struct class *class, struct member_name named) {
  const struct class *own = lowering->method->owner;
  if (opcode == JVM_INVOKESPECIAL && *named.name != '<' && class != own &&
      !(class->flags & ACC_INTERFACE) && own->type.super)
    class = class_super(own);
  struct member *method = method_resolve(class, named.name, named.descriptor);
  return method && !(method->flags & ACC_STATIC) == (opcode != JVM_INVOKESTATIC) ? method : NULL;
}

void lower_invocation(struct lowering *lowering, enum jvm_opcode opcode, uint32_t index) {
  struct member_name named;
  if (!member_name_read(lowering->classes, lowering->home, index, &named) ||
      !descriptor_is_methods(named.descriptor)) {
    lowering_refuse(lowering, "it names no method");
    return;
  }
  const struct class *class = class_needed(lowering, class_named(lowering->classes, named.owner));
  if (!class)
    return;
  struct member *method = resolve(lowering, opcode, class, named);
  const struct member *namesake = member_declared(&class->methods, named.name, NULL);
  if (strcmp(class->name, "java/lang/invoke/VarHandle") == 0 && namesake &&
      namesake->flags & ACC_NATIVE) {
    lower_handle_access(lowering, named);
  } else if (!method) {
    char *why = xformat(namesake && namesake->flags & ACC_NATIVE ? "a call of %s.%s"
                                                                 : "the method %s.%s is missing",
                        class_shown_name(lowering->classes, class->name), named.name);
    lowering_stop(lowering, why);
    free(why);
  } else if (!lower_in_place(lowering, method)) {
    call_method(lowering, method,
                (opcode == JVM_INVOKEVIRTUAL || opcode == JVM_INVOKEINTERFACE) &&
                    !(method->flags & (ACC_PRIVATE | ACC_FINAL)) && !(class->flags & ACC_FINAL));
  }
}
