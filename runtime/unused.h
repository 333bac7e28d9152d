// Marks a parameter that a standard signature requires and the runtime has no use for.
#pragma once

#define UNUSED __attribute__((unused))
