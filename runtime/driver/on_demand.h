// The parts of the guest's driver that `tine diff` builds on.
#pragma once
#include "driver/tables.h"

enum { DRIVER_ALIGNMENT = 64 };

struct input_object {
  const struct driver_slot *slot; // of the pointer that first led to it
  const char *place;              // where that pointer lay
  uint32_t count, depth;
};

struct on_demand_driver {
  struct input_object objects[LINK_LIMIT]; // by number
  unsigned next_number;
  bool may_be_cyclic;
  // Null unless versions are compared. The first is told of an object before the program sees it.
  // The second is called in place of __tine_shape_result.
  void (*note_object)(unsigned number);
  void (*shape_result)(const struct driver_tables *tables, const char *name, uint32_t shape,
                       void *result);
};

// NOLINTBEGIN(bugprone-reserved-identifier)
// These two are all that the driver changes as it goes, promises apart.
extern struct on_demand_driver __tine_on_demand;
// By number. These keep the driver's memory from being a leak. The first is the function's result,
// once it has returned.
extern void *__tine_input_addresses[LINK_LIMIT];
// Makes the parameters inputs, and returns what holds them.
char *__tine_make_arguments(const struct driver_tables *tables);
// Gives its meaning to a stub's result, whose bytes have just become an input.
void __tine_shape_result(const struct driver_tables *tables, uint32_t shape, void *result);
// NOLINTEND(bugprone-reserved-identifier)
