// A property file of Test-Comp, which says what the tests should cover.
#pragma once
#include "command/command.h"

#define PROPERTY_BRANCHES "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )"

struct property {
  char *text, *entry; // NULL if no file was given
};

// Reads the file of --property, if there is one, and changes the settings to suit it. They then
// borrow from the property, which must be freed even after a failure.
bool property_apply(struct property *property, struct settings *settings, struct error *error);
void property_free(struct property *property);
