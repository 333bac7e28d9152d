#include "explore/fuzzer/havoc.h"

#include "explore/fuzzer/draft.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { REVIEW_PERIOD = 1 << 12, FORGETTING_PERIOD = 1 << 17 };

static uint64_t below(struct havoc *havoc, uint64_t bound) {
  return random_below(havoc->random, bound);
}

// From 1 to `most`, and mostly short.
static size_t some_length(struct havoc *havoc, size_t most) {
  return 1 + below(havoc, min_u64(most, (size_t)2 << below(havoc, below(havoc, 4) ? 4 : 10)));
}

// Between two bytes, and often at the end, where a parser has most left to do.
static size_t some_gap(struct havoc *havoc, const byte_vector *bytes) {
  return below(havoc, 8) ? below(havoc, bytes->count + 1) : bytes->count;
}

static struct bytes some_part(struct havoc *havoc, struct bytes whole) {
  if (!whole.count || !below(havoc, 4))
    return whole;
  size_t length = some_length(havoc, whole.count);
  return (struct bytes){whole.at + below(havoc, whole.count - length + 1), length};
}

static bool is_wordy(uint8_t byte) { return isalnum(byte) || byte == '_'; }

// Inserts the piece, or puts it over as many bytes, or over a word.
static bool put(struct havoc *havoc, byte_vector *bytes, struct bytes piece) {
  size_t place = some_gap(havoc, bytes), end = place;
  uint64_t way = below(havoc, 4);
  if (way == 0)
    end = min_u64(place + piece.count, bytes->count);
  while (way == 1 && place && is_wordy(bytes->at[place - 1]))
    place--;
  while (way == 1 && end < bytes->count && is_wordy(bytes->at[end]))
    end++;
  if (piece.count)
    bytes_replace(bytes, place, end - place, piece.at, piece.count);
  return piece.count;
}

// A copy, since the bytes are about to move.
static struct bytes own_part(struct havoc *havoc, const byte_vector *bytes) {
  struct bytes part = some_part(havoc, (struct bytes){bytes->at, bytes->count});
  bytes_replace(&havoc->scratch, 0, havoc->scratch.count, part.at, part.count);
  return (struct bytes){havoc->scratch.at, part.count};
}

static bool flip_bit(struct havoc *havoc, byte_vector *bytes) {
  if (bytes->count)
    bytes->at[below(havoc, bytes->count)] ^= 1U << below(havoc, 8);
  return bytes->count;
}

static uint8_t some_byte(struct havoc *havoc) {
  return (uint8_t)(below(havoc, 2) ? below(havoc, 256) : ' ' + below(havoc, '~' - ' ' + 1));
}

static bool set_byte(struct havoc *havoc, byte_vector *bytes) {
  if (bytes->count)
    bytes->at[below(havoc, bytes->count)] = some_byte(havoc);
  return bytes->count;
}

static bool add_byte(struct havoc *havoc, byte_vector *bytes) {
  bytes_replace(bytes, some_gap(havoc, bytes), 0, &(uint8_t){some_byte(havoc)}, 1);
  return true;
}

// Random bytes, or one of them again and again.
static bool put_noise(struct havoc *havoc, byte_vector *bytes) {
  enum { MOST_NOISE = 256 };
  uint64_t way = below(havoc, 4);
  uint8_t same = way ? some_byte(havoc) : (uint8_t)-below(havoc, 2);
  havoc->scratch.count = 0;
  for (size_t count = 1 + some_length(havoc, MOST_NOISE); count--;)
    VECTOR_PUSH(havoc->scratch, way < 2 ? same : (uint8_t)random_next(havoc->random));
  return put(havoc, bytes, (struct bytes){havoc->scratch.at, havoc->scratch.count});
}

// Near a power of two or its negation, or small.
static uint64_t some_number(struct havoc *havoc, unsigned width) {
  if (!below(havoc, 3))
    return below(havoc, 40);
  uint64_t power = (uint64_t)1 << (below(havoc, 2) ? 8 * (1 + below(havoc, width / 8)) - 1
                                                   : below(havoc, width));
  return (below(havoc, 4) ? power << below(havoc, 2) : -power) + below(havoc, 3) - 1;
}

// In either order of bytes.
static bool change_number(struct havoc *havoc, byte_vector *bytes, bool adds) {
  unsigned size = 1U << below(havoc, 4), shift = 64 - 8 * size;
  if (size > bytes->count)
    return false;
  size_t place = below(havoc, bytes->count - size + 1);
  uint8_t *at = bytes->at + (below(havoc, 2) ? place : place / size * size);
  bool is_big_endian = !below(havoc, 3);
  uint64_t number = 0;
  memcpy(&number, at, size);
  number = is_big_endian ? __builtin_bswap64(number) >> shift : number;
  number = adds ? number + below(havoc, 33) - 16 : some_number(havoc, 8 * size);
  number = is_big_endian ? __builtin_bswap64(number << shift) : number;
  memcpy(at, &number, size);
  return true;
}

static bool set_number(struct havoc *havoc, byte_vector *bytes) {
  return change_number(havoc, bytes, false);
}

static bool add_to_number(struct havoc *havoc, byte_vector *bytes) {
  return change_number(havoc, bytes, true);
}

// Each run of digits is as likely as another. One that starts with a zero is a field of fixed
// width.
static bool change_digits(struct havoc *havoc, byte_vector *bytes) {
  size_t place = below(havoc, bytes->count), runs = 0;
  for (size_t at = 0; at < bytes->count; at++)
    if (isdigit(bytes->at[at]) && !(at && isdigit(bytes->at[at - 1])) && !below(havoc, ++runs))
      place = at;
  size_t end = place;
  while (end < bytes->count && isdigit(bytes->at[end]))
    end++;
  char digits[24];
  int width =
      end > place + 1 && bytes->at[place] == '0' ? (int)min_u64(end - place, sizeof digits - 1) : 0;
  uint64_t number = width && !below(havoc, 4) ? 0 : some_number(havoc, 16U << below(havoc, 3));
  int length =
      snprintf(digits, sizeof digits, below(havoc, 8) ? "%0*" PRId64 : "%0*" PRIx64, width, number);
  bytes_replace(bytes, place, end - place, digits, (size_t)length);
  return true;
}

static bool erase(struct havoc *havoc, byte_vector *bytes) {
  if (bytes->count < 2)
    return false;
  size_t length = some_length(havoc, bytes->count - 1);
  bytes_replace(bytes, below(havoc, bytes->count - length + 1), length, NULL, 0);
  return true;
}

static bool cut_short(struct havoc *havoc, byte_vector *bytes) {
  if (bytes->count < 2)
    return false;
  bytes->count -= some_length(havoc, bytes->count - 1);
  return true;
}

static bool copy(struct havoc *havoc, byte_vector *bytes) {
  return put(havoc, bytes, own_part(havoc, bytes));
}

// Some formats are made of records or sectors, whose size is a power of two.
static bool copy_block(struct havoc *havoc, byte_vector *bytes) {
  enum { LEAST_BLOCK = 8 };
  if (bytes->count < LEAST_BLOCK)
    return false;
  size_t size = (size_t)LEAST_BLOCK
                << below(havoc, 64U - (unsigned)__builtin_clzll(bytes->count / LEAST_BLOCK));
  size_t blocks = bytes->count / size, place = below(havoc, blocks + 1) * size;
  bytes_replace(&havoc->scratch, 0, havoc->scratch.count, bytes->at + below(havoc, blocks) * size,
                size);
  bytes_replace(bytes, place, below(havoc, 2) ? min_u64(size, bytes->count - place) : 0,
                havoc->scratch.at, size);
  return true;
}

static bool repeat(struct havoc *havoc, byte_vector *bytes) {
  enum { MOST_ADDED = 1024 };
  if (!bytes->count)
    return false;
  size_t length = some_length(havoc, bytes->count), place = below(havoc, bytes->count - length + 1);
  havoc->scratch.count = 0;
  for (size_t times = some_length(havoc, MOST_ADDED / length + 1); times--;)
    wire_put_raw(&havoc->scratch, bytes->at + place, length);
  bytes_replace(bytes, place, 0, havoc->scratch.at, havoc->scratch.count);
  return true;
}

// Moves a part elsewhere.
static bool move(struct havoc *havoc, byte_vector *bytes) {
  if (bytes->count < 2)
    return false;
  size_t length = some_length(havoc, bytes->count - 1);
  size_t place = below(havoc, bytes->count - length + 1);
  bytes_replace(&havoc->scratch, 0, havoc->scratch.count, bytes->at + place, length);
  bytes_replace(bytes, place, length, NULL, 0);
  bytes_replace(bytes, some_gap(havoc, bytes), 0, havoc->scratch.at, length);
  return true;
}

static bool borrow(struct havoc *havoc, byte_vector *bytes) {
  return put(havoc, bytes, some_part(havoc, havoc->donor(havoc->context)));
}

// The start of one and the end of the other, where they have a byte in common if one is near.
static bool cross(struct havoc *havoc, byte_vector *bytes) {
  struct bytes donor = havoc->donor(havoc->context);
  if (!donor.count || !bytes->count)
    return false;
  size_t own = below(havoc, bytes->count), other = below(havoc, donor.count);
  const uint8_t *same = memchr(donor.at + other, bytes->at[own], donor.count - other);
  other = same ? (size_t)(same - donor.at) : other;
  if (below(havoc, 2))
    bytes_replace(bytes, own, bytes->count - own, donor.at + other, donor.count - other);
  else
    bytes_replace(bytes, 0, own, donor.at, other);
  return true;
}

static bool adopt(struct havoc *havoc, byte_vector *bytes) {
  struct bytes donor = havoc->donor(havoc->context);
  if (donor.count)
    bytes_replace(bytes, 0, bytes->count, donor.at, donor.count);
  return donor.count;
}

// A word may need spaces around it.
static bool put_token(struct havoc *havoc, byte_vector *bytes, enum token_group group) {
  struct bytes token = dictionary_draw(havoc->dictionary, group, havoc->random);
  if (token.count < 2 || !is_wordy(*token.at) || below(havoc, 2))
    return put(havoc, bytes, token);
  bytes_replace(&havoc->scratch, 0, havoc->scratch.count, "  ", 2);
  bytes_replace(&havoc->scratch, 1, 0, token.at, token.count);
  return put(havoc, bytes, (struct bytes){havoc->scratch.at, havoc->scratch.count});
}

#define PUT_TOKEN(name, group)                                \
  static bool name(struct havoc *havoc, byte_vector *bytes) { \
    return put_token(havoc, bytes, group);                    \
  }
PUT_TOKEN(put_character, TOKENS_CHARACTERS)
PUT_TOKEN(put_given, TOKENS_GIVEN)
PUT_TOKEN(put_compared, TOKENS_COMPARED)
PUT_TOKEN(put_learnt, TOKENS_LEARNT)
PUT_TOKEN(put_constant, TOKENS_CONSTANT)
PUT_TOKEN(put_words, TOKENS_TEXTS)

// Each kind keeps a few tickets, and the rest go by its finds for each use.
static void review(struct havoc *havoc) {
  enum { LEAST = 4, SHARED = MUTATION_TICKETS - LEAST * MUTATION_COUNT, PRIOR_USES = 4096 };
  double rates[MUTATION_COUNT], sum = 0, dealt = 0;
  for (unsigned kind = 0; kind < MUTATION_COUNT; kind++)
    sum += rates[kind] =
        (double)(havoc->finds[kind] + 4) / (double)(havoc->uses[kind] + PRIOR_USES);
  for (unsigned kind = 0, ticket = 0; kind < MUTATION_COUNT; kind++)
    for (dealt += LEAST + SHARED * rates[kind] / sum; ticket < dealt && ticket < MUTATION_TICKETS;)
      havoc->tickets[ticket++] = (uint8_t)kind;
  for (unsigned kind = 0; kind < MUTATION_COUNT && havoc->calls % FORGETTING_PERIOD == 0; kind++) {
    havoc->uses[kind] /= 2;
    havoc->finds[kind] /= 2;
  }
}

void havoc_mutate(struct havoc *havoc, byte_vector *bytes, size_t most) {
  static bool (*const mutations[])(struct havoc *, byte_vector *) = {
#define X(name) name,
      MUTATIONS(X)
#undef X
  };
  if (havoc->calls % REVIEW_PERIOD == 0)
    review(havoc);
  havoc->calls++;
  for (uint64_t left = 1 + below(havoc, 1U << below(havoc, 4)); left;) {
    enum mutation kind = havoc->tickets[below(havoc, MUTATION_TICKETS)];
    bool is_done = mutations[kind](havoc, bytes);
    havoc->uses[kind]++;
    havoc->used |= (uint32_t)is_done << kind;
    left -= is_done;
    bytes->count = min_u64(bytes->count, most);
  }
}

void havoc_judge(struct havoc *havoc, bool has_found) {
  for (unsigned kind = 0; kind < MUTATION_COUNT && has_found; kind++)
    havoc->finds[kind] += havoc->used >> kind & 1;
  havoc->used = 0;
}
