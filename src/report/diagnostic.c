// Prints findings.
#include "report/diagnostic.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/x86/image/disassembly.h"
#include "report/invocation.h"
#include "report/stack.h"
#include "report/values.h"
#include "store/sources/dependencies.h"
#include "store/sources/module_place.h"
#include "store/sources/source.h"

#include <string.h>

enum { MAX_FRAMES = 16, MAX_ITEMS = 64, QUOTE_BEFORE = 100, QUOTE_BYTES = 160, TAB_COLUMNS = 4 };
enum { INSTRUCTIONS_BEFORE = 3 };

static bool has(const char *text) { return text && *text; }

char *diagnostic_place(const struct place *place) {
  if (has(place->file))
    return place->line ? xformat(PLACE_FORMAT, PLACE_WORDS(place->file, place->line))
                       : xstrdup(place->file);
  return has(place->function) ? xformat("%s()", place->function) : xstrdup("");
}

static void print_prefix(struct terminal *terminal, const struct place *place) {
  char *text = place ? diagnostic_place(place) : NULL;
  if (has(text) && place->line && place->column)
    terminal_print(terminal, STYLE_STRONG, "%s:%u: ", text, place->column);
  else
    terminal_print(terminal, STYLE_STRONG, "%s: ", has(text) ? text : "tine");
  free(text);
}

// Source text as it is shown: with tabs as spaces, and escaped.
static char *display(const char *source, size_t length) {
  byte_vector text = {0};
  for (size_t i = 0; i < length; i++)
    if (source[i] == '\t')
      text_append_format(&text, "%*s", TAB_COLUMNS, "");
    else
      text_append(&text, &source[i], 1);
  char *shown = text_escape(text.at, text.count);
  VECTOR_FREE(text);
  return shown;
}

static int display_width(const char *source, size_t length) {
  char *shown = display(source, length);
  int width = 0;
  for (const char *at = shown; *at; at++)
    width += (*at & 0xC0) != 0x80;
  free(shown);
  return width;
}

// The instructions before it show where its operands came from.
static void print_instructions(struct terminal *terminal, const struct run_setup *setup,
                               const struct place *place, size_t before) {
  char *path = place_path(place->directory, place->file);
  struct image *image = setup_file_has_changed(setup, path) ? NULL : disassembly_open(path);
  u32_vector addresses = {0};
  if (image)
    disassembly_list_routine(image, place->line, &addresses);
  while (addresses.count && VECTOR_LAST(addresses) != place->line)
    addresses.count--;
  for (size_t i = addresses.count - min_u64(addresses.count, before + 1); i < addresses.count;
       i++) {
    char *text = disassembly_text(image, addresses.at[i]);
    bool is_last = i + 1 == addresses.count;
    if (*text) {
      terminal_print(terminal, STYLE_FAINT, "%6x | ", addresses.at[i]);
      terminal_line(terminal, is_last ? STYLE_PLAIN : STYLE_FAINT, "%s", text);
    }
    if (*text && is_last) {
      terminal_print(terminal, STYLE_FAINT, "%6s | ", "");
      terminal_line(terminal, STYLE_GOOD, "^");
    }
    free(text);
  }
  VECTOR_FREE(addresses);
  disassembly_close(image);
  free(path);
}

static void print_quote(struct terminal *terminal, const struct diagnostic *diagnostic,
                        const struct place *place) {
  if (diagnostic->source_stale)
    return;
  if (has(place->file) && file_is_module(place->file)) {
    print_instructions(terminal, diagnostic->setup, place,
                       place == &diagnostic->finding->place ? INSTRUCTIONS_BEFORE : 0);
    return;
  }
  struct source_cache *sources = diagnostic->sources;
  char *line = sources ? source_cache_line(sources, place) : source_line(place);
  size_t length = strlen(line), caret = place->column ? min_u64(place->column - 1, length) : 0;
  if (length) {
    // Generated code can have lines of any length.
    size_t start = length > QUOTE_BYTES && caret > QUOTE_BEFORE ? caret - QUOTE_BEFORE : 0;
    char *shown = display(line + start, min_u64(length - start, QUOTE_BYTES));
    terminal_print(terminal, STYLE_FAINT, "%6u | ", place->line);
    terminal_line(terminal, STYLE_PLAIN, "%s", shown);
    free(shown);
    if (place->column) {
      terminal_print(terminal, STYLE_FAINT, "%6s | ", "");
      terminal_line(terminal, STYLE_GOOD, "%*s^", display_width(line + start, caret - start), "");
    }
  }
  free(line);
}

static void print_frame(struct terminal *terminal, const struct folded_frame *frame) {
  const struct place *place = &frame->entry->place;
  if (frame->entry->in_runtime) {
    terminal_line(terminal, STYLE_FAINT, "    %s (library)", place->function);
    return;
  }
  terminal_print(terminal, STYLE_PLAIN, "    %s", place->function);
  if (has(place->file))
    terminal_print(terminal, STYLE_PLAIN, " at " PLACE_FORMAT,
                   PLACE_WORDS(place->file, place->line));
  if (frame->times > 1)
    terminal_print(terminal, STYLE_FAINT, " (%zu times)", frame->times);
  terminal_end_line(terminal);
}

static void print_stack(struct terminal *terminal, const struct finding_record *finding) {
  struct folded_stack stack = stack_fold(finding, MAX_FRAMES);
  if (stack.frames.count)
    terminal_line(terminal, STYLE_STRONG, "  call stack:");
  VECTOR_EACH (frame, stack.frames)
    print_frame(terminal, frame);
  if (stack.left_out)
    terminal_line(terminal, STYLE_FAINT, "    ... and %zu more", stack.left_out);
  VECTOR_FREE(stack.frames);
}

void diagnostic_print_heading(struct terminal *terminal, const struct finding_record *finding,
                              bool known) {
  print_prefix(terminal, &finding->place);
  terminal_print(terminal, known ? STYLE_CAUTION : STYLE_BAD, "%s: ", known ? "known" : "error");
  terminal_print(terminal, STYLE_STRONG, "%s", finding->message);
  terminal_line(terminal, STYLE_PLAIN, " [%s]", finding_kind_name(finding->kind));
}

void diagnostic_print_message(struct terminal *terminal, const struct place *place,
                              const char *text) {
  print_prefix(terminal, place);
  terminal_print(terminal, STYLE_NOTE, "note: ");
  size_t length = strcspn(text, "\n");
  terminal_line(terminal, STYLE_PLAIN, "%.*s", (int)length, text);
  if (text[length])
    terminal_block(terminal, text + length + 1, strlen(text + length + 1));
}

void diagnostic_print_lines(struct terminal *terminal, const char *heading, const char *lines,
                            size_t max_items) {
  enum { ITEM_COLUMNS = 8 };
  size_t count = 0;
  if (*lines)
    terminal_line(terminal, STYLE_STRONG, "  %s:", heading);
  for (size_t length; *lines; lines += length + (lines[length] != 0)) {
    length = strcspn(lines, "\n");
    size_t shown = length / ITEM_COLUMNS > max_items ? max_items * ITEM_COLUMNS : length;
    if (count++ < max_items)
      terminal_line(terminal, STYLE_PLAIN, "    %.*s%s", (int)shown, lines,
                    shown < length ? "..." : "");
  }
  if (count > max_items)
    terminal_line(terminal, STYLE_FAINT, "    ... and %zu more", count - max_items);
}

static void print_values(struct terminal *terminal, const struct frontend *frontend,
                         const struct test_record *test, size_t max_items) {
  size_t count = test->input_count - (test_schedule(test) != NULL),
         shown = min_u64(count, max_items);
  if (count)
    terminal_line(terminal, STYLE_STRONG, "  input:");
  for (size_t i = 0; i < shown; i++) {
    char *value =
        (frontend->show_value ? frontend->show_value : values_format)(&test->inputs[i], max_items);
    terminal_line(terminal, STYLE_PLAIN, "    %s = %s", test->inputs[i].name, value);
    free(value);
  }
  if (shown < count)
    terminal_line(terminal, STYLE_FAINT, "    ... and %zu more", count - shown);
}

void diagnostic_print_schedule(struct terminal *terminal, const struct test_record *test,
                               size_t max_items) {
  const struct input_record *schedule = test_schedule(test);
  if (!schedule)
    return;
  byte_vector text = {0};
  text_append(&text, schedule->bytes.at, schedule->bytes.count);
  const char *steps = strstr((const char *)text.at, "\nthread ");
  if (steps)
    diagnostic_print_lines(terminal, "schedule", steps + 1, max_items);
  else if ((steps = strstr((const char *)text.at, "\npoint ")))
    diagnostic_print_lines(terminal, "interrupts", steps + 1, max_items);
  VECTOR_FREE(text);
}

static void print_inputs(struct terminal *terminal, const struct frontend *frontend,
                         const struct test_record *test, size_t max_items) {
  if (test->driven.inputs)
    diagnostic_print_lines(terminal, "input", test->driven.inputs, max_items);
  else
    print_values(terminal, frontend, test, max_items);
  diagnostic_print_schedule(terminal, test, max_items);
  if (!test->failed_allocation_count)
    return;
  terminal_print(terminal, STYLE_STRONG, "  allocations that fail:");
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    terminal_print(terminal, STYLE_PLAIN, "%s number %u", i ? "," : "",
                   test->failed_allocations[i]);
  terminal_end_line(terminal);
}

void diagnostic_print_inputs(struct terminal *terminal, const struct frontend *frontend,
                             string_vector arguments, const struct test_record *test,
                             size_t max_items) {
  struct invocation invocation;
  struct error unfit;
  struct test_record rest = *test;
  if (invocation_read(arguments, test, &invocation, &unfit) && arguments.count) {
    invocation_print(terminal, &invocation, max_items);
    rest.inputs = invocation.other_inputs.at;
    rest.input_count = invocation.other_inputs.count;
  } else if (arguments.count) {
    invocation_print(terminal, &(struct invocation){.arguments = arguments}, max_items);
  }
  print_inputs(terminal, frontend, &rest, max_items);
  invocation_free(&invocation);
}

static void print_replay_command(struct terminal *terminal, const struct diagnostic *diagnostic) {
  char *name = test_file_name(diagnostic->setup->flat, diagnostic->finding->test);
  char *path = file_join(diagnostic->run_folder, name), *word = values_shell_path(path);
  terminal_print(terminal, STYLE_STRONG, "  replay: ");
  terminal_line(terminal, STYLE_PLAIN, "tine replay %s", word);
  free(name);
  free(path);
  free(word);
}

static void print_severity(struct terminal *terminal, enum finding_kind kind) {
  const struct severity_row *severity = finding_kind_severity_row(kind);
  terminal_print(terminal, STYLE_STRONG, "  severity: ");
  terminal_line(terminal, STYLE_PLAIN, "%s (%s)", severity->name, severity->meaning);
}

// What a conditional finding rests on.
static const char *condition_of(const struct finding_record *finding,
                                const struct run_setup *setup) {
  if (finding->kind == FINDING_INVARIANT && finding->unconfirmable)
    return "this is conditional: if those values cannot occur, add an invariant that rules them "
           "out";
  return setup->driver_options.count
             ? "this is conditional: it is a bug only if the input below can really occur"
             : "this rests on something that a native run need not do";
}

void diagnostic_print(struct terminal *terminal, const struct diagnostic *diagnostic) {
  const struct finding_record *finding = diagnostic->finding;
  diagnostic_print_heading(terminal, finding, diagnostic->known);
  print_quote(terminal, diagnostic, &finding->place);
  for (size_t i = 0; i < finding->note_count; i++) {
    const struct place *place = &finding->notes[i].place;
    diagnostic_print_message(terminal, place, finding->notes[i].text);
    print_quote(terminal, diagnostic, place);
  }
  if (diagnostic->folded > MOST_FOLDED_NOTES)
    terminal_line(terminal, STYLE_FAINT, "    ... and %u more",
                  diagnostic->folded - MOST_FOLDED_NOTES);
  if (finding->conditional)
    diagnostic_print_message(terminal, NULL, condition_of(finding, diagnostic->setup));
  if (!finding_kind_has_levels(finding->kind))
    print_severity(terminal, finding->kind);
  print_stack(terminal, finding);
  string_vector arguments = diagnostic->setup->arguments;
  diagnostic_print_inputs(terminal, diagnostic->frontend,
                          invocation_has_options(arguments) ? arguments : (string_vector){0},
                          diagnostic->test, MAX_ITEMS);
  if (diagnostic->frontend->replay)
    print_replay_command(terminal, diagnostic);
  terminal_end_line(terminal);
}
