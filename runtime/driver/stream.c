// What a FILE * leads to. It is apart so that only a driver which has one links stdio.
#include "driver/tables.h"
#include <stdio.h>

void *__tine_open_stream(void) { return fopen("/dev/null", "r+"); }
