// What Tine prints about itself, for packages and for bug reports.
#pragma once
#include <stdio.h>

void about_version(FILE *out);
// These two are made from the tables of commands and options.
void about_manual(FILE *out);
void about_completion(FILE *out);
