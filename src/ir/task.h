// How a program follows the conventions of Test-Comp and SV-COMP. All is false for any other.
#pragma once
#include <stdbool.h>

struct task_traits {
  bool is_task;
  bool has_property;      // so a call of the error function is the only finding
  bool aborts_quietly;    // abort() ends a path with no finding
  bool names_reach_error; // it defines or declares that function for the linker to see
};
