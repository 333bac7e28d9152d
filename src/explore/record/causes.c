// Puts a fault's cause into the words and digests that last beyond this process.
#include "base/text.h"
#include "explore/record/recorder.h"
#include "store/sources/source.h"

// One bug inside a helper looks just like a bug in each of its callers, so only this many of them
// get a finding each.
enum { HELPER_ROOM = 5 };

static uint64_t add_place(uint64_t digest, const struct program *program, uint32_t location) {
  struct place place = place_of(program, location);
  return digest_add_text(digest_add(digest, place.line), place.line ? place.file : place.function);
}

static void append_call(byte_vector *text, struct recorder *recorder, uint32_t location,
                        bool with_line) {
  struct place place = place_of(recorder->program, location);
  text_append_format(text, "\n%s\n", place.function);
  char *source = with_line ? source_cache_line(&recorder->sources, &place) : xstrdup("");
  source_append_squeezed(text, source);
  free(source);
}

// Where a function is likely to be at fault itself, an edit of its caller makes nothing new.
static const char *fingerprint_of(struct recorder *recorder, const struct fault *fault,
                                  const struct cause *cause) {
  const struct object_site *object = &cause->object;
  byte_vector text = {0};
  text_append_format(&text, "%s", object->name ? object->name : "");
  append_call(&text, recorder, object->call ? object->call : object->location,
              fault->kind == FINDING_MEMORY_LEAK);
  append_call(&text, recorder, cause->call, cause->is_helper);
  return names_adopt(&recorder->program->names, text_take(&text));
}

static struct fault_note folded_note(const struct fault *fault, const struct cause *cause) {
  uint32_t object = cause->object.call ? cause->object.call : cause->object.location;
  if (fault->kind == FINDING_UNINITIALISED_READ)
    return (struct fault_note){"it is also used here", fault->location};
  if (fault->kind == FINDING_MEMORY_LEAK)
    return (struct fault_note){"a block from this call is lost too", object};
  return cause->call ? (struct fault_note){"the same line also fails under this call", cause->call}
                     : (struct fault_note){"the same line also fails on this object", object};
}

struct cause_record cause_describe(struct recorder *recorder, const struct fault *fault,
                                   const struct cause *cause) {
  const struct program *program = recorder->program;
  const struct object_site *object = &cause->object;
  if (!object->location && !cause->call)
    return (struct cause_record){0};
  uint64_t site = digest_add_text(fault->kind, object->name ? object->name : "");
  site = add_place(add_place(site, program, object->location), program, object->call);
  uint64_t line = add_place(fault->kind, program, fault->location);
  line = cause->is_member ? digest_add_text(line, program->locations.at[cause->maker].function)
                          : add_place(line, program, cause->maker);
  struct fault_note note = folded_note(fault, cause);
  return (struct cause_record){.key = add_place(site, program, cause->call) | 1,
                               .group = fault->kind == FINDING_UNINITIALISED_READ ? site : line,
                               .room = cause->is_helper ? HELPER_ROOM : 1,
                               .fingerprint = fingerprint_of(recorder, fault, cause),
                               .note = {note.text, place_of(program, note.location)}};
}

void note_add(const struct program *program, note_vector *notes, struct fault_note note) {
  if (note.text && program->locations.at[note.location].line)
    VECTOR_PUSH(*notes, (struct note){note.text, place_of(program, note.location)});
}

static const char *origin_words(struct program *program, const struct object_site *origin) {
  if (origin->name && *origin->name)
    return names_adopt(
        &program->names,
        xformat("the value comes from the variable '%s', which is declared here", origin->name));
  return origin->is_heap ? "the value comes from a block that was allocated here"
                         : "the value comes from memory that was left unset here";
}

void cause_add_notes(struct program *program, const struct fault *fault, const struct cause *cause,
                     note_vector *notes) {
  if (fault->kind == FINDING_UNINITIALISED_READ)
    note_add(program, notes,
             (struct fault_note){origin_words(program, &cause->object), cause->object.location});
  note_add(program, notes,
           (struct fault_note){"the block was asked for by this call", cause->object.call});
  if (cause->is_helper)
    note_add(program, notes, (struct fault_note){"the arguments come from this call", cause->call});
}
