// SMT-LIB 2: writing bit-vector problems, and reading what solvers reply. Input byte N is `inN`.
#pragma once
#include "base/map.h"
#include "solver/slots.h"
#include "solver/solver.h"

// Starts zeroed but for `terms`.
struct smtlib_writer {
  const struct terms *terms;
  bool lacks_define_fun; // each term is then declared, and asserted to equal its value
  byte_vector text;
  u32_vector inputs; // that the last problem reads
  struct slots written;
  u32_vector stack;
};

// Appends the logic, the definitions, an assertion for each condition, and `check-sat`. False if a
// condition has floating point.
bool smtlib_write_problem(struct smtlib_writer *writer, const term_t *conditions, size_t count);
// Appends a `get-value` for the last problem's inputs.
void smtlib_write_model_request(struct smtlib_writer *writer);
void smtlib_writer_free(struct smtlib_writer *writer);

const char *smtlib_answer_word(enum answer answer);

// A reply is any bytes at all.
struct smtlib_reply {
  const uint8_t *at, *end;
};

enum reading { READING_DONE, READING_NEEDS_MORE, READING_NONSENSE };

// Reads the answer to `check-sat`, and moves past it.
enum reading smtlib_read_answer(struct smtlib_reply *reply, enum answer *answer);
bool smtlib_is_blank(struct smtlib_reply reply);
// Reads the answer to `get-value` into a map from an input plus 1 to its value. With `is_bare` it
// reads Boolector's lines of a name and bits instead, to the end of the reply.
enum reading smtlib_read_model(struct smtlib_reply reply, bool is_bare, struct map *model);
