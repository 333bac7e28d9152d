// Reading solvers' replies. A model is checked before it is used, so reading one can be lenient.
#include "solver/backend/smtlib.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_WORD = 31 };

// A parenthesis, or the start of a word. It is empty at the end of the reply.
struct token {
  char text[LONGEST_WORD + 1];
};

static bool is_gap(uint8_t byte) { return byte <= ' ' || byte == '|'; }
static bool is_parenthesis(uint8_t byte) { return byte == '(' || byte == ')'; }
static bool is(const struct token *token, const char *text) { return !strcmp(token->text, text); }

static struct token next_token(struct smtlib_reply *reply) {
  struct token token = {{0}};
  while (reply->at != reply->end && is_gap(*reply->at))
    reply->at++;
  const uint8_t *start = reply->at;
  if (reply->at != reply->end && is_parenthesis(*reply->at))
    reply->at++;
  else
    while (reply->at != reply->end && !is_gap(*reply->at) && !is_parenthesis(*reply->at))
      reply->at++;
  if (reply->at != start)
    memcpy(token.text, start, min_u64((size_t)(reply->at - start), LONGEST_WORD));
  return token;
}

const char *smtlib_answer_word(enum answer answer) {
  return answer == ANSWER_UNKNOWN ? "unknown" : answer == ANSWER_FEASIBLE ? "sat" : "unsat";
}

enum reading smtlib_read_answer(struct smtlib_reply *reply, enum answer *answer) {
  struct token token = next_token(reply);
  if (reply->at == reply->end)
    return READING_NEEDS_MORE;
  for (*answer = 0; *answer <= ANSWER_UNKNOWN; ++*answer)
    if (is(&token, smtlib_answer_word(*answer)) && (*reply->at == '\n' || *reply->at == '\r'))
      return READING_DONE;
  return READING_NONSENSE;
}

bool smtlib_is_blank(struct smtlib_reply reply) { return !*next_token(&reply).text; }

static bool read_numbered(const struct token *token, const char *prefix, uint64_t *number) {
  const char *digits = token->text + strlen(prefix);
  return text_starts_with(token->text, prefix) && text_read_number(&digits, number) && !*digits;
}

// Boolector writes x for a bit that does not matter.
static bool read_bits(const char *digits, uint64_t *value) {
  *value = 0;
  for (const char *digit = digits; *digit; digit++)
    *value = *value << 1 | (*digit == '1');
  return strlen(digits) == 8 && strspn(digits, "01x") == 8;
}

static bool read_byte(struct smtlib_reply *reply, uint64_t *value) {
  struct token token = next_token(reply);
  if (text_starts_with(token.text, "#x")) {
    *value = strtoul(token.text + 2, NULL, 16);
    return strlen(token.text) == 4 && strspn(token.text + 2, "0123456789abcdefABCDEF") == 2;
  }
  if (!is(&token, "("))
    return read_bits(token.text + (text_starts_with(token.text, "#b") ? 2 : 0), value);
  struct token parts[4]; // _ bvN 8 )
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    parts[i] = next_token(reply);
  return read_numbered(&parts[1], "bv", value) && *value <= UINT8_MAX && is(&parts[3], ")");
}

enum reading smtlib_read_model(struct smtlib_reply reply, bool is_bare, struct map *model) {
  size_t depth = 0;
  for (struct token token; token = next_token(&reply), *token.text;) {
    uint64_t input, value;
    if (read_numbered(&token, "in", &input) && input < UINT32_MAX && read_byte(&reply, &value))
      map_put(model, input + 1, value);
    else if (is_bare)
      continue;
    else if (is(&token, "("))
      depth++;
    else if (!is(&token, ")") || !depth)
      return reply.at == reply.end ? READING_NEEDS_MORE : READING_NONSENSE;
    else if (!--depth)
      return READING_DONE;
  }
  return is_bare ? READING_DONE : READING_NEEDS_MORE;
}
