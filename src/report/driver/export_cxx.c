// Writes the tests of a function of C++ as cases of GoogleTest. Each argument is a variable that is
// given its value part by part, so the file is compiled without checks of access.
#include "base/system/file.h"
#include "base/text.h"
#include "report/driver/export.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char support[] =
    "#include <gtest/gtest.h>\n"
    "\n"
    "#include <cstring>\n"
    "#include <deque>\n"
    "#include <type_traits>\n"
    "#include <vector>\n"
    "\n"
    "#define tine_same(at, ...) (std::memcmp(at, __VA_ARGS__) == 0)\n"
    "\n"
    "template <typename T> using tine_value = std::remove_cv_t<std::remove_reference_t<T>>;\n"
    "\n"
    "template <typename T> T &tine_open(const T &part) { return const_cast<T &>(part); }\n"
    "\n"
    "// Zeroed objects, which are no leak.\n"
    "template <typename T> tine_value<T> *tine_new(T *, size_t count) {\n"
    "  static std::deque<void *> &kept = *new std::deque<void *>;\n"
    "  kept.push_back(std::calloc(count, sizeof(std::conditional_t<std::is_void_v<T>, char, "
    "T>)));\n"
    "  return static_cast<tine_value<T> *>(kept.back());\n"
    "}\n";

struct case_writer {
  struct call *call;
  byte_vector text;
  struct map places; // from an object to where the first pointer to it lies
  const char *omission;
};

static void write_parts(struct case_writer *writer, const struct call_object *object,
                        const struct view *view, uint64_t first, uint64_t end);

static const char *settable(struct case_writer *writer, const struct part *part,
                            const char *lvalue) {
  return part->field->leaf.is_const && !part->field->leaf.width
             ? call_format(writer->call, "tine_open(%s)", lvalue)
             : lvalue;
}

static void write_data(struct case_writer *writer, const struct call_object *object,
                       const struct part *part) {
  struct call *call = writer->call;
  const uint8_t *bytes = object->bytes + part->offset;
  const char *value = part_literal(call, part, bytes);
  if (part_is_block(part))
    text_append_format(&writer->text, "  std::memcpy((void *)%s, %s, %" PRIu64 ");\n",
                       part_address(call, part), part_block_literal(call, part, bytes),
                       part_size(part));
  else if (c_plain(part->field->leaf.type)->kind == C_ENUM && !strchr(value, ':'))
    text_append_format(&writer->text, "  %s = tine_value<decltype(%s)>(%s);\n",
                       settable(writer, part, part->lvalue), part->lvalue, value);
  else
    text_append_format(&writer->text, "  %s = %s;\n", settable(writer, part, part->lvalue), value);
}

static void write_target(struct case_writer *writer, const struct call_object *target,
                         const char *pointer) {
  struct view view = target->view;
  view.expression = pointer;
  view.kind = view.kind == VIEW_VALUE ? VIEW_POINTER : view.kind;
  write_parts(writer, target, &view, 0, UINT64_MAX);
}

static void write_container(struct case_writer *writer, const struct call_object *target,
                            const struct part *link) {
  struct call *call = writer->call;
  const char *whole = settable(writer, link, part_container(call, link));
  enum c_container container = link->field->leaf.holder->container;
  const struct c_type *element = c_plain(link->field->element);
  uint64_t count = target->view.count;
  if (container == C_VIEW)
    map_put(&writer->places, (uintptr_t)target, (uintptr_t)link->lvalue);
  if (container == C_STRING || (container == C_VIEW && element->is_character &&
                                c_qualifiers(link->field->element) & C_CONST)) {
    bool is_plain = !memchr(target->bytes, 0, count);
    const char *text = string_literal(call, target->bytes, count + 1);
    text_append_format(&writer->text, "  %s = %s;\n", whole,
                       is_plain && container == C_STRING
                           ? text
                           : call_format(call, "{%s, %" PRIu64 "}", text, count));
  } else if (container == C_VECTOR && element->kind == C_INTEGER && element->size > 1) {
    text_append_format(&writer->text, "  %s = %s;\n", whole, call_contents(call, target));
  } else {
    text_append_format(&writer->text, "  %s%s;\n", whole,
                       container == C_VECTOR
                           ? call_format(call, ".resize(%" PRIu64 ")", count)
                           : call_format(call,
                                         " = {tine_new(%s, %" PRIu64 "), size_t{%" PRIu64 "}}",
                                         link->lvalue, count, count));
    write_target(writer, target, link->lvalue);
  }
}

static void write_link(struct case_writer *writer, const struct call_object *holder,
                       const struct part *link) {
  struct call *call = writer->call;
  const struct call_object *target = call_target(call, holder, link);
  const char *earlier = target ? (const char *)map_get(&writer->places, (uintptr_t)target) : NULL;
  const char *lvalue = settable(writer, link, link->lvalue);
  if (!target && strcmp(call_value(call, holder, link), "NULL") != 0)
    writer->omission = "it needs a callback or a stream";
  if (!target)
    return;
  if (part_is_in_container(link)) {
    write_container(writer, target, link);
  } else if (c_plain(link->field->leaf.type)->is_reference) {
    if (earlier || link->field->leaf.holder != call->driver->arguments)
      writer->omission = "it needs a reference to be bound";
    map_put(&writer->places, (uintptr_t)target, (uintptr_t)call_format(call, "&%s", link->lvalue));
    write_parts(writer, target, &(struct view){VIEW_VALUE, link->lvalue, target->view.shape, 1}, 0,
                UINT64_MAX);
  } else if (earlier) {
    text_append_format(&writer->text, "  %s = %s;\n", lvalue, earlier);
  } else {
    map_put(&writer->places, (uintptr_t)target, (uintptr_t)link->lvalue);
    text_append_format(&writer->text, "  %s = tine_new(%s, %u);\n", lvalue, link->lvalue,
                       target->room);
    write_target(writer, target, link->lvalue);
  }
}

// Those that lie from one offset up to another.
// NOLINTNEXTLINE(misc-no-recursion): each object is entered once
static void write_parts(struct case_writer *writer, const struct call_object *object,
                        const struct view *view, uint64_t first, uint64_t end) {
  part_vector parts = call_parts(writer->call, view);
  VECTOR_EACH (part, parts)
    if (part->offset >= first && part->offset < end && slot_is_link(&part->field->slot))
      write_link(writer, object, part);
    else if (part->offset >= first && part->offset < end && !part_is_in_container(part))
      write_data(writer, object, part);
  VECTOR_FREE(parts);
}

// The facts name each object as the call's description does.
static void name_objects(struct case_writer *writer) {
  VECTOR_EACH (object, writer->call->objects) {
    const char *place = (const char *)map_get(&writer->places, (uintptr_t)object);
    if (place && object->view.kind != VIEW_VALUE && strcmp(place, object->view.expression) != 0)
      text_append_format(&writer->text, "  [[maybe_unused]] auto *%s = %s;\n",
                         object->view.expression, place);
  }
}

static const char *write_arguments(struct case_writer *writer) {
  struct call *call = writer->call;
  const struct driver *driver = call->driver;
  byte_vector list = {0};
  for (size_t i = 0; i < driver->arguments->members.count; i++) {
    const struct c_member *parameter = &driver->arguments->members.at[i];
    const char *type = driver->spelled_parameters.at[i];
    text_append_format(&writer->text, "  tine_value<%s> %s{};\n", type, parameter->name);
    write_parts(writer, call->objects.at, &call->objects.at->view, parameter->offset,
                parameter->offset + c_plain(parameter->type)->size);
    if (i || !driver->is_method)
      text_append_format(&list, file_has_suffix(type, "&&") ? "%sstd::move(%s)" : "%s%s",
                         list.count ? ", " : "", parameter->name);
  }
  name_objects(writer);
  const char *expression =
      call_format(call, "%s%s%s(%s)", driver->is_method ? driver->arguments->members.at->name : "",
                  driver->is_method ? "." : "", driver->signature.name,
                  list.count ? (const char *)list.at : "");
  VECTOR_FREE(list);
  return expression;
}

static void write_expectations(struct case_writer *writer, const char *expression,
                               const struct test_record *test) {
  struct call *call = writer->call;
  if (test->outcome == OUTCOME_EXIT && !call->has_returned && !test->unpredictable)
    text_append_format(&writer->text, "  EXPECT_EXIT(%s, testing::ExitedWithCode(%d), \"\");\n",
                       expression, test->exit_status);
  else if (c_plain(call->driver->signature.type->target)->kind == C_VOID)
    text_append_format(&writer->text, "  %s;\n", expression);
  else // it is static so that what it points to is no leak
    text_append_format(&writer->text, "  [[maybe_unused]] static auto &&%s = %s;\n", call->result,
                       expression);
  VECTOR_EACH (fact, call->facts)
    if (fact->condition)
      text_append_format(&writer->text, "  ASSERT_TRUE(%s);\n", fact->condition);
}

char *export_write_case(struct call *call, const struct test_record *test, const char **omission) {
  struct case_writer writer = {.call = call};
  if (call->driver->stubs.count)
    writer.omission = "it needs a stub or a callback";
  else
    write_expectations(&writer, write_arguments(&writer), test);
  *omission = writer.omission;
  map_free(&writer.places);
  if (writer.omission)
    VECTOR_FREE(writer.text);
  return writer.omission ? NULL : text_take(&writer.text);
}

void export_append_cases(byte_vector *text, const struct export *export,
                         const struct driver *driver) {
  char *suite = xstrdup(driver->signature.name);
  for (char *at = suite; *at; at++)
    *at = isalnum((unsigned char)*at) ? *at : '_';
  text_append_format(text, "#undef main\n\n%s", support);
  VECTOR_EACH (test, export->tests)
    if (export_append_remark(text, export, test))
      text_append_format(text, "TEST(%s, test%06u) {\n%s}\n", suite, test->number, test->body);
  free(suite);
}
