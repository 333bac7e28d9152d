// The competition's harness names each input after its C type, which says how to print it.
#include "compat/test_comp/xml.h"

#include "base/text.h"
#include "kernel/unnamed_inputs.h"

#include <string.h>
#include <time.h>

enum { WIDEST_BYTES = sizeof(unsigned __int128), MOST_DIGITS = 39 };

// A test can have a million inputs, so printf is kept off their path.
static void append(byte_vector *text, const char *part) { text_append(text, part, strlen(part)); }

static void append_escaped(byte_vector *text, const char *raw) {
  char *valid = text_escape(raw, strlen(raw));
  for (const char *at = valid; *at;) {
    size_t plain = strcspn(at, "<>&\"");
    text_append(text, at, plain);
    at += plain;
    if (*at)
      text_append_format(text, "&#%d;", *at++);
  }
  free(valid);
}

static void append_prologue(byte_vector *text, const char *root, const char *version) {
  text_append_format(text,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n"
                     "<!DOCTYPE %s PUBLIC \"+//IDN sosy-lab.org//DTD test-format %s %s//EN\" "
                     "\"https://sosy-lab.org/test-format/%s-%s.dtd\">\n",
                     root, root, version, root, version);
}

static void append_element(byte_vector *text, const char *name, const char *value) {
  text_append_format(text, "\t<%s>", name);
  append_escaped(text, value ? value : "");
  text_append_format(text, "</%s>\n", name);
}

char *xml_metadata(const char *version, const struct xml_metadata *metadata) {
  byte_vector text = {0};
  char created[32] = "";
  struct tm now;
  strftime(created, sizeof created, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &now));
  append_prologue(&text, "test-metadata", version);
  text_append_format(&text, "<test-metadata>\n");
  append_element(&text, "sourcecodelang", "C");
  append_element(&text, "producer", "Tine " TINE_VERSION);
  append_element(&text, "specification", metadata->specification);
  append_element(&text, "programfile", metadata->program);
  append_element(&text, "programhash", metadata->hash);
  append_element(&text, "entryfunction", metadata->entry ? metadata->entry : "main");
  append_element(&text, "architecture", metadata->pointer_bytes == 4 ? "32bit" : "64bit");
  append_element(&text, "creationtime", created);
  text_append_format(&text, "</test-metadata>\n");
  return text_take(&text);
}

static void append_integer(byte_vector *text, struct bytes bytes, bool is_signed) {
  bool negative = is_signed && (int8_t)bytes.at[bytes.count - 1] < 0;
  unsigned __int128 value = negative ? ~(unsigned __int128)0 : 0;
  memcpy(&value, bytes.at, bytes.count);
  value = negative ? -value : value;
  char digits[MOST_DIGITS + 1] = "", *first = digits + MOST_DIGITS;
  do
    *--first = (char)('0' + value % 10);
  while (value /= 10);
  append(text, negative ? "-" : "");
  append(text, first);
}

static void append_value(byte_vector *text, const struct input_record *input) {
  const char *type = input->name;
  union {
    float narrow;
    double wide;
  } real = {0};
  memcpy(&real, input->bytes.at, min_u64(input->bytes.count, sizeof real));
  if (text_starts_with(type, "float") && input->bytes.count == sizeof real.narrow) {
    text_append_format(text, "%.9g", (double)real.narrow);
  } else if (text_starts_with(type, "double") && input->bytes.count == sizeof real.wide) {
    text_append_format(text, "%.17g", real.wide);
  } else if (input->bytes.count <= WIDEST_BYTES) {
    append_integer(text, input->bytes,
                   *type != 'u' && !text_starts_with(type, "_B") && !strchr(type, '*') &&
                       !strstr(type, "_t"));
  } else {
    text_append_format(text, "0x");
    for (size_t i = input->bytes.count; i--;)
      text_append_format(text, "%02x", input->bytes.at[i]);
  }
}

static void make_input_tag(byte_vector *tag, const char *name) {
  tag->count = 0;
  append(tag, "\t<input variable=\"");
  append_escaped(tag, name);
  append(tag, "\" type=\"");
  append_escaped(tag, name);
  append(tag, "\">");
}

char *xml_test(const char *version, const struct test_record *test, bool covers_error) {
  byte_vector text = {0};
  append_prologue(&text, "testcase", version);
  text_append_format(&text, "<testcase%s>\n", covers_error ? " coversError=\"true\"" : "");
  byte_vector tag = {0};
  for (size_t i = 0; i < test->input_count - (test_schedule(test) != NULL); i++) {
    const struct input_record *input = &test->inputs[i];
    if (!i || input->name != input[-1].name)
      make_input_tag(&tag, input->name);
    if (!input->bytes.count || text_starts_with(input->name, UNNAMED_PREFIX))
      continue;
    text_append(&text, tag.at, tag.count);
    append_value(&text, input);
    append(&text, "</input>\n");
  }
  VECTOR_FREE(tag);
  append(&text, "</testcase>\n");
  return text_take(&text);
}
