// Tells whether a program is a task of Test-Comp, and if so gives its calls the meaning that they
// have there. This comes before any pass, which could inline or delete an empty reach_error.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"
#include "ir/task.h"

struct task_traits task_prepare(const module_vector *modules, enum task_policy policy);
