// Which of the JDK's accesses can race. It races on many a field by design, so two accesses of its
// own are a finding only in a class that leaves locking to its callers.
#pragma once
#include "frontends/jvm/classes/class_file.h"

// For the elements of arrays that its methods use.
bool class_is_unguarded(const struct class *class);
bool field_is_unguarded(const struct member *field);
// Whether it is volatile, or the JDK orders its accesses with fences.
bool field_is_ordered(const struct member *field);
