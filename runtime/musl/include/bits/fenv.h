// The engine has one rounding mode and no exception flags, like musl's soft-float targets.
#pragma once
#include <arch/generic/bits/fenv.h>
