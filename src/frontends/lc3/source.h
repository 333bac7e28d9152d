// One file of an LC-3 program, as words with the lines that they came from.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "base/vector.h"

enum { LC3_WORDS = 1 << 16, LC3_MOST_SOURCE_BYTES = 4 << 20 };

enum lc3_opcode {
  LC3_BR,
  LC3_ADD,
  LC3_LD,
  LC3_ST,
  LC3_JSR,
  LC3_AND,
  LC3_LDR,
  LC3_STR,
  LC3_RTI,
  LC3_NOT,
  LC3_LDI,
  LC3_STI,
  LC3_JMP,
  LC3_RESERVED,
  LC3_LEA,
  LC3_TRAP
};

enum lc3_trap { LC3_GETC = 0x20, LC3_OUT, LC3_PUTS, LC3_IN, LC3_PUTSP, LC3_HALT };

// What a word is for. An .obj file does not say, so its words are either code or data.
enum lc3_role { LC3_DATA, LC3_READ_ONLY, LC3_BLANK, LC3_CODE, LC3_EITHER };

struct lc3_word {
  const struct lc3_source *source;
  uint32_t line; // from 1
  uint16_t address, value;
  enum lc3_role role;
};

struct lc3_line {
  const char *text;
  const char *comment; // what follows the semicolon, or NULL
  uint32_t first_word, word_count;
};

// The words from one .ORIG to its .END.
struct lc3_segment {
  uint32_t first_word, word_count;
  uint16_t origin;
};

struct lc3_source {
  const char *path;
  byte_vector text; // the lines point into it
  VECTOR(struct lc3_line) lines;
  VECTOR(struct lc3_word) words;
  VECTOR(struct lc3_segment) segments;
  struct map labels;     // from an address plus 1 to its first label's text
  string_vector remarks; // its COMMENT annotations
  bool is_object;
  bool is_entry; // the program starts here, and not in the student's file
  struct names names;
};

// `path` is only a name for messages, which start with "path:line: ". NULL after a failure.
struct lc3_source *lc3_assemble(const char *path, const void *bytes, size_t count,
                                struct error *error);
// An .obj file is an origin and then words, each with its high byte first. Each is given a line.
struct lc3_source *lc3_read_object(const char *path, const void *bytes, size_t count,
                                   struct error *error);
// Either of those, by the file's suffix.
struct lc3_source *lc3_source_load(const char *path, struct error *error);
struct lc3_source *lc3_source_new(const char *path);
void lc3_source_free(struct lc3_source *source); // NULL is ignored

// Appends a segment as an .obj file. `values` has one for each of the source's words, or is NULL
// for their own.
void lc3_write_object(const struct lc3_source *source, const struct lc3_segment *segment,
                      const uint16_t *values, byte_vector *out);
// The file's name without its folder and suffix, for the caller to free.
char *lc3_source_stem(const struct lc3_source *source);
// Whether students are not to see it: its name ends in "_.asm".
bool lc3_source_is_private(const struct lc3_source *source);

// Always returns false.
bool lc3_fail_at(const struct lc3_source *source, uint32_t line, struct error *error,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));

static inline enum lc3_opcode lc3_opcode(const struct lc3_word *word) { return word->value >> 12; }

// The word's low bits, extended by their sign.
static inline uint16_t lc3_offset(const struct lc3_word *word, unsigned bits) {
  unsigned sign = 1U << (bits - 1);
  return (uint16_t)(((word->value & (2 * sign - 1)) ^ sign) - sign);
}

static inline uint16_t lc3_target(const struct lc3_word *word, unsigned bits) {
  return (uint16_t)(word->address + 1 + lc3_offset(word, bits));
}
