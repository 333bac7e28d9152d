// What a FILE * leads to, so that what is written there is compared. It is apart so that only a
// driver which has one links stdio.
#include "diff/tables.h"
#include <stdio.h>

void *__tine_open_output(void) { return stdout; }
