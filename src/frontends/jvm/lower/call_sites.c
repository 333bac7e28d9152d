// invokedynamic. What the bootstrap methods that compilers use would do is lowered directly.
#include "base/text.h"
#include "frontends/jvm/lower/lowering.h"

#include <string.h>

#define BUILDER "java/lang/StringBuilder"
#define OBJECT "Ljava/lang/Object;"

enum { TAG_ARGUMENT = 1, TAG_CONSTANT = 2, DEEPEST_CONSTANT = 4 };

// Takes them off the stack, where they must stay in use. The first comes last.
static item_vector pop_arguments(struct lowering *lowering, const char *descriptor) {
  byte_vector kinds = {0};
  item_vector items = {0};
  DESCRIPTOR_EACH (type, descriptor)
    VECTOR_PUSH(kinds, (uint8_t)*type);
  while (kinds.count)
    VECTOR_PUSH(items, (struct item){.value = pop(lowering, (char)VECTOR_POP(kinds))});
  VECTOR_FREE(kinds);
  return items;
}

static void make_lambda(struct lowering *lowering, struct class *class, const char *descriptor) {
  item_vector captured = pop_arguments(lowering, descriptor);
  lower_new(lowering, class);
  operand lambda = VECTOR_LAST(lowering->stack).value;
  for (struct member *field = class->fields.at; captured.count; field++) {
    push_nonnull(lowering, lambda);
    push(lowering, *field->descriptor, VECTOR_POP(captured).value);
    lower_field(lowering, JVM_PUTFIELD, field);
  }
  VECTOR_FREE(captured);
}

// One that captures nothing is made once.
static void lower_lambda(struct lowering *lowering, uint32_t index, const struct call_site *site) {
  struct emitter *emitter = &lowering->emitter;
  struct class *class =
      class_needed(lowering, lambda_class(lowering->classes, lowering->home, index));
  if (class && class->fields.count)
    make_lambda(lowering, class, site->own.descriptor);
  if (!class || class->fields.count)
    return;
  operand word = table_word(lowering, class->type.number + WORD_INSTANCE);
  operand lambda = emit_load(emitter, 64, word, 0);
  label end = emit_if(emitter, OP_BRANCH_EQ, 64, lambda, 0);
  make_lambda(lowering, class, site->own.descriptor);
  emit_move(emitter, 64, lambda, pop(lowering, 'L'));
  emit_store(emitter, 64, word, 0, lambda);
  emit_place(emitter, end);
  push_nonnull(lowering, lambda);
}

static void append(struct lowering *lowering, char kind) {
  char *descriptor = strchr("L[", kind)
                         ? xstrdup("(" OBJECT ")L" BUILDER ";")
                         : xformat("(%c)L" BUILDER ";", strchr("BS", kind) ? 'I' : kind);
  call_named(lowering, BUILDER, "append", descriptor);
  free(descriptor);
}

// The recipe's text lies between its tags. Without a recipe there are only the arguments.
static void append_pieces(struct lowering *lowering, struct call_site *site,
                          item_vector *arguments) {
  uint32_t index = read_number(&site->arguments, 2), start = 0, units = 0;
  const char *recipe = class_text(lowering->home, &lowering->classes->names, index);
  const char *type = site->own.descriptor + 1;
  for (const char *at = recipe; !lowering->has_ended; at += recipe != NULL) {
    char tag = recipe ? *at : arguments->count ? TAG_ARGUMENT : '\0';
    if ((uint8_t)tag > TAG_CONSTANT) {
      units += (tag & 0xC0) != 0x80;
      continue;
    }
    if (units > start) {
      lower_constant(lowering, index);
      push_integer(lowering, start);
      push_integer(lowering, units);
      call_named(lowering, BUILDER, "append", "(Ljava/lang/CharSequence;II)L" BUILDER ";");
    }
    start = ++units;
    if (tag == TAG_CONSTANT) {
      lower_constant(lowering, read_number(&site->arguments, 2));
      append(lowering, 'L');
    } else if (tag && arguments->count) {
      push(lowering, *type, VECTOR_POP(*arguments).value);
      append(lowering, *type);
      type = descriptor_skip(type);
    } else {
      return;
    }
  }
}

static bool is_printed_next(const struct lowering *lowering) {
  struct reader rest = lowering->rest;
  struct decoded next = opcode_decode(lowering->code, &rest);
  struct member_name named;
  return next.opcode == JVM_INVOKEVIRTUAL &&
         member_name_read(lowering->classes, lowering->home, next.index, &named) &&
         strcmp(named.owner, "java/io/PrintStream") == 0 &&
         strcmp(named.descriptor, "(Ljava/lang/String;)V") == 0;
}

static void lower_concatenation(struct lowering *lowering, struct call_site *site) {
  item_vector arguments = pop_arguments(lowering, site->own.descriptor);
  if (is_printed_next(lowering))
    stack_shuffle(lowering, JVM_DUP);
  else
    push(lowering, 'L', emit_number(&lowering->emitter, 0));
  CALL_HELPER(lowering, "Strings", "startConcatenation");
  append_pieces(lowering, site, &arguments);
  if (!lowering->has_ended)
    call_named(lowering, BUILDER, "toString", NULL);
  VECTOR_FREE(arguments);
}

// Pushes an array of the record's components.
static void push_components(struct lowering *lowering, operand record, struct reader getters) {
  byte_vector descriptor = {0};
  text_append_format(&descriptor, "(");
  for (struct member_name named; reader_has_more(&getters);) {
    const struct constant *handle =
        class_constant(lowering->home, read_number(&getters, 2), CONSTANT_METHOD_HANDLE);
    struct member *field =
        member_name_read(lowering->classes, lowering->home, handle->second, &named)
            ? field_resolve(lowering->home, named.name, named.descriptor)
            : NULL;
    if (!field || field->flags & ACC_STATIC) {
      lowering_refuse(lowering, "a record lacks a component");
      break;
    }
    push(lowering, 'L', record);
    lower_field(lowering, JVM_GETFIELD, field);
    text_append_format(&descriptor, "%s", field->descriptor);
  }
  text_append_format(&descriptor, ")V");
  lower_packing(lowering, (const char *)descriptor.at);
  VECTOR_FREE(descriptor);
}

// For `equals`, an object of another class leaves at once.
static void lower_record_method(struct lowering *lowering, struct call_site *site) {
  struct emitter *emitter = &lowering->emitter;
  bool compares = strcmp(site->own.name, "equals") == 0;
  operand other = compares ? pop(lowering, 'L') : 0, record = pop(lowering, 'L');
  uint32_t class = read_number(&site->arguments, 2), names = read_number(&site->arguments, 2);
  if (!compares) {
    bool shows = strcmp(site->own.name, "toString") == 0;
    if (shows) {
      lower_constant(lowering, class);
      lower_constant(lowering, names);
    }
    push_components(lowering, record, site->arguments);
    CALL_HELPER(lowering, "Records", shows ? "show" : "hash");
    return;
  }
  push(lowering, 'L', other);
  push_integer(lowering, lowering->home->type.number);
  CALL_HELPER(lowering, "Types", "isInstance");
  operand is_equal = pop(lowering, 'I');
  label end = emit_unless(emitter, OP_BRANCH_EQ, 32, is_equal, 0);
  push_components(lowering, record, site->arguments);
  push_components(lowering, other, site->arguments);
  CALL_HELPER(lowering, "Records", "areEqual");
  emit_move(emitter, 32, is_equal, pop(lowering, 'I'));
  emit_place(emitter, end);
  push(lowering, 'I', is_equal);
}

// A dynamic constant, which names a constant of an enum, becomes an array of its own arguments.
static void push_labels(struct lowering *lowering, struct reader labels, unsigned depth) {
  byte_vector descriptor = {0};
  text_append_format(&descriptor, "(");
  while (reader_has_more(&labels) && !lowering->has_ended) {
    uint32_t index = read_number(&labels, 2);
    enum constant_tag tag = class_constant_tag(lowering->home, index);
    struct call_site inner;
    if (tag == CONSTANT_METHOD_HANDLE)
      continue;
    if (tag == CONSTANT_DYNAMIC && depth < DEEPEST_CONSTANT &&
        call_site_read(lowering->classes, lowering->home, index, &inner))
      push_labels(lowering, inner.arguments, depth + 1);
    else
      lower_constant(lowering, index);
    text_append_format(&descriptor, tag == CONSTANT_INTEGER ? "I" : OBJECT);
  }
  text_append_format(&descriptor, ")V");
  if (!lowering->has_ended)
    lower_packing(lowering, (const char *)descriptor.at);
  VECTOR_FREE(descriptor);
}

void lower_call_site(struct lowering *lowering, uint32_t index) {
  struct call_site site;
  if (class_constant_tag(lowering->home, index) != CONSTANT_INVOKE_DYNAMIC ||
      !call_site_read(lowering->classes, lowering->home, index, &site)) {
    lowering_refuse(lowering, "it names no call site");
  } else if (call_site_makes_lambda(&site)) {
    lower_lambda(lowering, index, &site);
  } else if (strcmp(site.bootstrap.owner, "java/lang/invoke/StringConcatFactory") == 0) {
    lower_concatenation(lowering, &site);
  } else if (strcmp(site.bootstrap.owner, "java/lang/runtime/ObjectMethods") == 0) {
    lower_record_method(lowering, &site);
  } else if (strcmp(site.bootstrap.owner, "java/lang/runtime/SwitchBootstraps") == 0) {
    push_labels(lowering, site.arguments, 0);
    if (!lowering->has_ended)
      CALL_HELPER(lowering, "Patterns", "firstMatch");
  } else {
    char *why =
        xformat("invokedynamic with %s.%s",
                class_shown_name(lowering->classes, site.bootstrap.owner), site.bootstrap.name);
    lowering_stop(lowering, why);
    free(why);
  }
}

// The types that the implementation takes, its receiver first.
static char *implementation_type(const struct member *method, enum handle_kind kind,
                                 const struct class *class) {
  const char *result = descriptor_result(method->descriptor);
  int length = (int)(result - method->descriptor - 1);
  char *own = xformat(class->type.element ? "%s" : "L%s;", class->name);
  char *type = xformat("(%s%.*s%s", kind == HANDLE_STATIC || kind == HANDLE_NEW ? "" : own, length,
                       method->descriptor + 1, kind == HANDLE_NEW ? own : result);
  free(own);
  return type;
}

static void push_lambda_arguments(struct lowering *lowering, const char *instantiated,
                                  const char *taken) {
  const struct member *method = lowering->method;
  uint32_t slot = 1;
  taken++;
  VECTOR_EACH (field, method->owner->fields) {
    push_nonnull(lowering, local_register(lowering, 0, 'L'));
    lower_field(lowering, JVM_GETFIELD, field);
    taken = *taken == ')' ? taken : descriptor_skip(taken);
  }
  instantiated++;
  DESCRIPTOR_EACH (type, method->descriptor) {
    if (*taken == ')' || *instantiated == ')') {
      lowering_refuse(lowering, "a lambda takes too many arguments");
      return;
    }
    push(lowering, *type, local_register(lowering, slot, *type));
    lower_adaptation(lowering, type, instantiated);
    lower_adaptation(lowering, instantiated, taken);
    slot += 1 + kind_is_wide(*type);
    instantiated = descriptor_skip(instantiated);
    taken = descriptor_skip(taken);
  }
}

void lower_lambda_method(struct lowering *lowering) {
  struct classes *classes = lowering->classes;
  struct call_site site;
  struct member_name named;
  call_site_read(classes, lowering->home, lowering->method->owner->call_site, &site);
  read_number(&site.arguments, 2);
  const struct constant *handle =
      class_constant(lowering->home, read_number(&site.arguments, 2), CONSTANT_METHOD_HANDLE);
  const char *instantiated =
      class_text(lowering->home, &classes->names, read_number(&site.arguments, 2));
  if (!member_name_read(classes, lowering->home, handle->second, &named) ||
      !descriptor_is_methods(instantiated)) {
    lowering_refuse(lowering, "a lambda names no method");
    return;
  }
  struct class *class = class_needed(lowering, class_named(classes, named.owner));
  struct member *method = class ? method_resolve(class, named.name, named.descriptor) : NULL;
  if (class && !method)
    lowering_stop(lowering, "the method of a method reference is missing");
  if (!method)
    return;
  char *type = implementation_type(method, handle->first, class);
  if (handle->first == HANDLE_NEW) {
    lower_new(lowering, class);
    stack_shuffle(lowering, JVM_DUP);
  }
  push_lambda_arguments(lowering, instantiated, type);
  call_method(lowering, method,
              (handle->first == HANDLE_VIRTUAL || handle->first == HANDLE_INTERFACE) &&
                  !(method->flags & (ACC_PRIVATE | ACC_FINAL | ACC_STATIC)));
  const char *result = descriptor_result(lowering->method->descriptor);
  lower_adaptation(lowering, descriptor_result(type), descriptor_result(instantiated));
  lower_adaptation(lowering, descriptor_result(instantiated), result);
  lower_method_return(lowering, *result);
  free(type);
}
