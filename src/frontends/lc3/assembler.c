// The assembler. It reads the lines twice: first to place the labels, and then to encode.
#include "base/text.h"
#include "frontends/lc3/tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_LABEL_LENGTH = 200 };

// Each letter is an operand: a register at bit 9 (d) or 6 (s), a register or 5 bits (i), 6 bits
// (o), a trap's vector (t), or a label within 9 (p) or 11 (j) bits.
static const struct mnemonic {
  const char *name;
  uint16_t bits;
  const char *operands, *example;
} mnemonics[] = {
    {"ADD", 0x1000, "dsi", " R1, R2, #3"},
    {"AND", 0x5000, "dsi", " R1, R2, #3"},
    {"NOT", 0x903F, "ds", " R1, R2"},
    {"LD", 0x2000, "dp", " R1, LABEL"},
    {"LDI", 0xA000, "dp", " R1, LABEL"},
    {"LDR", 0x6000, "dso", " R1, R2, #0"},
    {"LEA", 0xE000, "dp", " R1, LABEL"},
    {"ST", 0x3000, "dp", " R1, LABEL"},
    {"STI", 0xB000, "dp", " R1, LABEL"},
    {"STR", 0x7000, "dso", " R1, R2, #0"},
    {"BR", 0x0E00, "p", " LABEL"},
    {"BRn", 0x0800, "p", " LABEL"},
    {"BRz", 0x0400, "p", " LABEL"},
    {"BRp", 0x0200, "p", " LABEL"},
    {"BRnz", 0x0C00, "p", " LABEL"},
    {"BRnp", 0x0A00, "p", " LABEL"},
    {"BRzp", 0x0600, "p", " LABEL"},
    {"BRnzp", 0x0E00, "p", " LABEL"},
    {"JMP", 0xC000, "s", " R1"},
    {"RET", 0xC1C0, "", ""},
    {"JSR", 0x4800, "j", " LABEL"},
    {"JSRR", 0x4000, "s", " R1"},
    {"RTI", 0x8000, "", ""},
    {"TRAP", 0xF000, "t", " x25"},
    {"GETC", 0xF020, "", ""},
    {"OUT", 0xF021, "", ""},
    {"PUTS", 0xF022, "", ""},
    {"IN", 0xF023, "", ""},
    {"PUTSP", 0xF024, "", ""},
    {"HALT", 0xF025, "", ""},
};

struct assembler {
  struct lc3_source *source;
  struct error *error;
  struct map addresses; // from a label in capitals to its line, shifted, and its address
  bool encodes;         // this is the second reading
  bool is_open;         // between .ORIG and .END
  uint32_t line, address;
  const char *rest; // of the line
};

#define REFUSE(assembler, ...) \
  lc3_fail_at((assembler)->source, (assembler)->line, (assembler)->error, __VA_ARGS__)

static const struct mnemonic *find_mnemonic(struct lc3_token token) {
  for (size_t i = 0; i < COUNT_OF(mnemonics); i++)
    if (token_is(token, mnemonics[i].name))
      return &mnemonics[i];
  return NULL;
}

static bool is_operation(struct lc3_token token) {
  return find_mnemonic(token) || (token.kind == TOKEN_WORD && token.at[0] == '.');
}

static uint64_t *label_slot(struct assembler *assembler, struct lc3_token token) {
  char *name = xformat("%.*s", token.length, token.at);
  for (char *at = name; *at; at++)
    *at = (char)toupper((uint8_t)*at);
  return map_slot(&assembler->addresses, (uintptr_t)names_adopt(&assembler->source->names, name));
}

static bool refuse_token(struct assembler *assembler, struct lc3_token token, const char *wanted) {
  if (text_starts_with(token.at, "\u201C"))
    return REFUSE(assembler, "a string needs straight quotes, as in \"text\", and these are curly");
  for (int i = 0; i < token.length && token.kind == TOKEN_WORD; i++)
    if (token.at[i] & 0x80)
      return REFUSE(assembler,
                    "'%.*s' has a character that is not ASCII; only comments and "
                    "strings may",
                    TOKEN_TEXT(token));
  if (token.kind == TOKEN_OPEN_STRING)
    return REFUSE(assembler, "the string has no closing quote");
  if (token.kind == TOKEN_END)
    return REFUSE(assembler, "the line ends where %s is needed", wanted);
  return REFUSE(assembler, "'%.*s' is not %s", TOKEN_TEXT(token), wanted);
}

static bool define_label(struct assembler *assembler, struct lc3_token token) {
  struct lc3_source *source = assembler->source;
  if (!token_is_name(token) || token_register(token) >= 0)
    return refuse_token(assembler, token, "an instruction or a label");
  if (token.length > MOST_LABEL_LENGTH)
    return REFUSE(assembler, "a label has at most %d characters", MOST_LABEL_LENGTH);
  if (assembler->encodes)
    return true;
  uint64_t *slot = label_slot(assembler, token);
  if (*slot)
    return REFUSE(assembler, "the label '%.*s' is already on line %u", TOKEN_TEXT(token),
                  (unsigned)(*slot >> 16));
  *slot = (uint64_t)assembler->line << 16 | (uint16_t)assembler->address;
  uint64_t *name = map_slot(&source->labels, assembler->address + 1);
  if (!*name)
    *name = (uintptr_t)names_intern_span(&source->names, token.at, (size_t)token.length);
  return true;
}

static bool add_word(struct assembler *assembler, uint32_t value, enum lc3_role role) {
  struct lc3_source *source = assembler->source;
  if (assembler->address == LC3_WORDS)
    return REFUSE(assembler, "this goes past xFFFF, the end of memory");
  if (source->words.count == LC3_WORDS)
    return REFUSE(assembler, "the file has more words than memory has");
  VECTOR_PUSH(source->words,
              (struct lc3_word){source, assembler->line, (uint16_t)assembler->address++,
                                (uint16_t)value, role});
  VECTOR_LAST(source->segments).word_count++;
  return true;
}

static bool number_within(struct assembler *assembler, struct lc3_token token, int32_t least,
                          int32_t most, int32_t *value) {
  struct lc3_number number;
  if (!token_number(token, &number))
    return refuse_token(assembler, token, "a number, such as #10 or x3000");
  *value = number.value;
  return (*value >= least && *value <= most) ||
         REFUSE(assembler, "%.*s is out of range; it must be from %d to %d", TOKEN_TEXT(token),
                least, most);
}

// A pattern may be the field's own bits, as x1F is for -1, or those of a whole word, as xFFFF is.
static bool signed_field(struct assembler *assembler, struct lc3_token token, unsigned bits,
                         int32_t *value) {
  int32_t half = 1 << (bits - 1);
  struct lc3_number number;
  bool is_negative = token_number(token, &number) && number.is_pattern &&
                     ((number.value >= half && number.value < 2 * half) ||
                      (number.value >= LC3_WORDS - half && number.value < LC3_WORDS));
  if (is_negative)
    *value = number.value;
  else if (!number_within(assembler, token, -half, half - 1, value))
    return false;
  *value &= 2 * half - 1;
  return true;
}

// A name such as "xB" or "b1" is a label if there is one, and else a number.
static bool is_label(struct assembler *assembler, struct lc3_token token) {
  struct lc3_number number;
  return token_is_name(token) && token_register(token) < 0 &&
         (!token_number(token, &number) || !assembler->encodes || *label_slot(assembler, token));
}

// Every other line that starts with a label has defined it.
static bool refuse_label(struct assembler *assembler, struct lc3_token token) {
  const struct lc3_source *source = assembler->source;
  for (size_t i = 0; i < source->lines.count; i++) {
    const char *rest = source->lines.at[i].text;
    struct lc3_token first = token_next(&rest);
    if (first.length == token.length && !is_operation(first) &&
        strncasecmp(first.at, token.at, (size_t)token.length) == 0)
      return REFUSE(assembler, "the label '%.*s' is on line %zu, after an .END, so it is ignored",
                    TOKEN_TEXT(token), i + 1);
  }
  return REFUSE(assembler, "there is no label '%.*s'", TOKEN_TEXT(token));
}

static bool label_address(struct assembler *assembler, struct lc3_token token, int32_t *address) {
  uint64_t found = *label_slot(assembler, token);
  *address = (uint16_t)found;
  return found || !assembler->encodes || refuse_label(assembler, token);
}

static bool relative_field(struct assembler *assembler, struct lc3_token token, unsigned bits,
                           int32_t *value) {
  struct lc3_number number;
  if (!is_label(assembler, token))
    return token_number(token, &number) ? signed_field(assembler, token, bits, value)
                                        : refuse_token(assembler, token, "a label");
  if (!label_address(assembler, token, value))
    return false;
  int32_t half = 1 << (bits - 1), distance = (int16_t)(*value - (int32_t)assembler->address - 1);
  *value = distance & (2 * half - 1);
  return !assembler->encodes || (distance >= -half && distance < half) ||
         REFUSE(assembler, "'%.*s' is %d words away, and this instruction reaches from %d to %d",
                TOKEN_TEXT(token), distance, -half, half - 1);
}

static bool encode_operand(struct assembler *assembler, char letter, struct lc3_token token,
                           int32_t *bits) {
  struct lc3_number number;
  int which = token_register(token);
  switch (letter) {
  case 'd':
  case 's':
    *bits = which * (letter == 'd' ? 1 << 9 : 1 << 6);
    return which >= 0 || refuse_token(assembler, token, "a register, from R0 to R7");
  case 'i':
    *bits = which;
    if (which >= 0)
      return true;
    if (!token_number(token, &number))
      return refuse_token(assembler, token, "a register or a number");
    if (!signed_field(assembler, token, 5, bits))
      return false;
    *bits |= 0x20;
    return true;
  case 'o': return signed_field(assembler, token, 6, bits);
  case 't': return number_within(assembler, token, 0, 0xFF, bits);
  default: return relative_field(assembler, token, letter == 'p' ? 9 : 11, bits);
  }
}

static bool add_instruction(struct assembler *assembler, const struct mnemonic *mnemonic) {
  uint32_t word = mnemonic->bits;
  for (const char *letter = mnemonic->operands; *letter; letter++) {
    struct lc3_token token = token_next(&assembler->rest);
    int32_t bits = 0;
    if (token.kind == TOKEN_END)
      return REFUSE(assembler, "an operand is missing; write it as in '%s%s'", mnemonic->name,
                    mnemonic->example);
    if (!encode_operand(assembler, *letter, token, &bits))
      return false;
    word |= (uint32_t)bits;
  }
  return add_word(assembler, word, LC3_CODE);
}

static bool word_value(struct assembler *assembler, struct lc3_token token, int32_t *value) {
  return is_label(assembler, token) ? label_address(assembler, token, value)
                                    : number_within(assembler, token, INT16_MIN, UINT16_MAX, value);
}

static bool add_string(struct assembler *assembler, struct lc3_token token) {
  if (token.kind != TOKEN_STRING)
    return refuse_token(assembler, token, "a string in double quotes");
  byte_vector characters = {0};
  token_unquote(token, &characters);
  bool fits = true;
  for (size_t i = 0; fits && i <= characters.count; i++)
    fits = add_word(assembler, characters.at[i], LC3_DATA);
  VECTOR_FREE(characters);
  return fits;
}

static bool add_block(struct assembler *assembler, struct lc3_token token) {
  int32_t count = 0, value = 0;
  if (!number_within(assembler, token, 0, LC3_WORDS, &count))
    return false;
  token = token_next(&assembler->rest);
  bool fits = token.kind == TOKEN_END || word_value(assembler, token, &value);
  while (fits && count--)
    fits = add_word(assembler, (uint32_t)value, LC3_DATA);
  return fits;
}

static bool obey_directive(struct assembler *assembler, struct lc3_token name) {
  struct lc3_source *source = assembler->source;
  if (token_is(name, ".END")) {
    assembler->is_open = false;
    return true;
  }
  struct lc3_token token = token_next(&assembler->rest);
  int32_t value = 0;
  if (token_is(name, ".FILL"))
    return word_value(assembler, token, &value) && add_word(assembler, (uint32_t)value, LC3_DATA);
  if (token_is(name, ".STRINGZ"))
    return add_string(assembler, token);
  if (token_is(name, ".BLKW"))
    return add_block(assembler, token);
  if (!token_is(name, ".ORIG"))
    return refuse_token(assembler, name, "a directive: .ORIG, .FILL, .BLKW, .STRINGZ or .END");
  if (assembler->is_open)
    return REFUSE(assembler, "a second .ORIG needs an .END before it");
  if (!number_within(assembler, token, 0, UINT16_MAX, &value))
    return false;
  VECTOR_PUSH(source->segments,
              (struct lc3_segment){(uint32_t)source->words.count, 0, (uint16_t)value});
  assembler->address = (uint32_t)value;
  assembler->is_open = true;
  return true;
}

// A line starts with two words, and neither is an operation. In "ADDD R1, R1, #1" and "BRzn LOOP"
// the first is misspelt; in "LOOP ADDD R1, R1, #1" it is the second.
static bool refuse_operation(struct assembler *assembler, struct lc3_token first,
                             struct lc3_token second, bool has_colon) {
  bool is_second = has_colon || (token_is_name(second) && token_register(second) < 0 &&
                                 token_next(&assembler->rest).kind != TOKEN_END);
  struct lc3_number number;
  if (!is_second && token_is_name(second) && token_register(second) < 0 &&
      !token_number(second, &number))
    return REFUSE(assembler, "neither '%.*s' nor '%.*s' is an instruction", TOKEN_TEXT(first),
                  TOKEN_TEXT(second));
  return refuse_token(assembler, is_second ? second : first, "an instruction");
}

static bool read_line(struct assembler *assembler) {
  struct lc3_token token = token_next(&assembler->rest);
  if (token.kind == TOKEN_END)
    return true;
  bool is_outside = !assembler->is_open && !token_is(token, ".ORIG");
  if (is_outside && assembler->source->segments.count) // anything may follow an .END
    return true;
  if (strchr("/#", *token.at) && !token_number(token, &(struct lc3_number){0}))
    return REFUSE(assembler, "a comment starts with ';', and not with '%c'", *token.at);
  if (is_outside)
    return refuse_token(assembler, token, ".ORIG, which must come first");
  if (!is_operation(token)) {
    struct lc3_token label = token;
    token = token_next(&assembler->rest);
    bool has_colon = token_is(token, ":");
    token = has_colon ? token_next(&assembler->rest) : token;
    if (token.kind != TOKEN_END && !is_operation(token))
      return refuse_operation(assembler, label, token, has_colon);
    if (!define_label(assembler, label))
      return false;
    if (token.kind == TOKEN_END)
      return true;
  }
  const struct mnemonic *mnemonic = find_mnemonic(token);
  const char *ahead = assembler->rest;
  struct lc3_token next = token_next(&ahead);
  if (mnemonic && (token_is(next, ":") || token_is(next, ".FILL") || token_is(next, ".BLKW") ||
                   token_is(next, ".STRINGZ")))
    return REFUSE(assembler, "%s is an instruction, so it cannot be a label", mnemonic->name);
  if (!(mnemonic ? add_instruction(assembler, mnemonic) : obey_directive(assembler, token)))
    return false;
  struct lc3_token extra = token_next(&assembler->rest);
  return extra.kind == TOKEN_END ||
         REFUSE(assembler, "'%.*s' is more than %.*s takes; a comment starts with ';'",
                TOKEN_TEXT(extra), TOKEN_TEXT(token));
}

static bool read_lines(struct assembler *assembler, bool encodes) {
  struct lc3_source *source = assembler->source;
  source->words.count = source->segments.count = 0;
  assembler->encodes = encodes;
  assembler->line = 0;
  VECTOR_EACH (line, source->lines) {
    assembler->line++;
    assembler->rest = line->text;
    line->first_word = (uint32_t)source->words.count;
    if (!read_line(assembler))
      return false;
    line->word_count = (uint32_t)source->words.count - line->first_word;
  }
  return !assembler->is_open || !encodes || REFUSE(assembler, "the file ends with no .END");
}

struct lc3_source *lc3_assemble(const char *path, const void *bytes, size_t count,
                                struct error *error) {
  struct assembler assembler = {.source = lc3_source_new(path), .error = error};
  bool assembled =
      lc3_split_lines(assembler.source, bytes, count, error) && read_lines(&assembler, false);
  assembler.is_open = false;
  assembled = assembled && read_lines(&assembler, true);
  map_free(&assembler.addresses);
  if (assembled)
    return assembler.source;
  lc3_source_free(assembler.source);
  return NULL;
}
