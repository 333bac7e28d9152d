// Values as Java's source writes them, in ASCII. A type is a letter of a descriptor.
#pragma once
#include "base/vector.h"
#include "store/records.h"

void literal_number(byte_vector *text, char type, uint64_t bits);
// The bytes are in the machine's order.
void literal_string(byte_vector *text, struct bytes units);
void literal_array(byte_vector *text, char type, struct bytes elements);
// As `show_value` of a front end.
char *literal_of_input(const struct input_record *input, size_t max_items);
