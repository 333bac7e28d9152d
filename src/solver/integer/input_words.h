// Input bytes as variables. Bytes that lie side by side are one variable, and get variables of
// their own only if something needs them apart.
#pragma once
#include "solver/integer/translate.h"

// Whether the term is at most eight input bytes side by side.
bool input_words_are_bytes(const struct translation *it, term_t term);
// Whether those should be one variable.
bool input_words_are_one(const struct translation *it, term_t term);
struct form input_words_add(struct translation *it, term_t term, bool is_signed);
// Requires that a word is the sum of its bytes.
void input_words_link(struct translation *it, size_t word);
// The sum of its bytes, if the form is a linked word; otherwise the form.
struct form input_words_open(const struct translation *it, const struct form *form);
void input_words_link_overlapping(struct translation *it);
// Rules out the gap in a byte's domain that has this value.
void input_words_exclude_gap(struct translation *it, const struct word *byte, number value);

// Proposes the solution's bytes. If a word disagrees with another, or leaves a byte's domain, that
// word is the result; otherwise NULL.
struct word *input_words_propose(struct translation *translation);
