#include "sections.h"

COMMAND(third, 3);
