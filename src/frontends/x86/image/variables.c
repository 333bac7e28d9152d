// Where variables end: the static ones by their symbols, and those in frames by DWARF.
#include "frontends/x86/image/dwarf.h"

#include <dwarf.h>

static void add_variable(struct image *image, const Elf64_Sym *symbol, const char *name) {
  (void)name;
  uint64_t start = symbol->st_value + image->bias;
  if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_shndx != SHN_UNDEF &&
      symbol->st_size)
    VECTOR_PUSH(image->variables, (struct range){start, start + symbol->st_size});
}

static uint64_t room_in(struct range variable, uint64_t address) {
  return range_holds(variable, address) ? variable.end - address : 0;
}

uint64_t image_static_room(struct image *image, uint64_t address) {
  if (!image->has_variables)
    image_visit_symbols(image, add_variable);
  image->has_variables = true;
  uint64_t room = 0;
  VECTOR_EACH (variable, image->variables)
    room = max_u64(room, room_in(*variable, address));
  return room;
}

// NULL unless the attribute is one operation, which holds everywhere.
static const Dwarf_Op *sole_operation(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Op *operations;
  size_t count;
  return dwarf_attr(entry, name, &attribute) &&
                 !dwarf_getlocation(&attribute, &operations, &count) && count == 1
             ? operations
             : NULL;
}

// `offset` is from the frame's base. With `is_deep`, variables of every type in every inner scope
// count.
static uint64_t room_in_scope(Dwarf_Die *scope, uint64_t offset, bool is_deep) {
  Dwarf_Die child, type;
  Dwarf_Attribute attribute;
  Dwarf_Word size;
  uint64_t room = 0;
  for (int ended = dwarf_child(scope, &child); !ended; ended = dwarf_siblingof(&child, &child)) {
    const Dwarf_Op *place = sole_operation(&child, DW_AT_location);
    if (is_deep)
      room = max_u64(room, room_in_scope(&child, offset, true));
    if (place && place->atom == DW_OP_fbreg &&
        dwarf_formref_die(dwarf_attr_integrate(&child, DW_AT_type, &attribute), &type) &&
        dwarf_peel_type(&type, &type) >= 0 && (is_deep || dwarf_tag(&type) == DW_TAG_array_type) &&
        !dwarf_aggregate_size(&type, &size))
      room = max_u64(room, room_in((struct range){place->number, place->number + size}, offset));
  }
  return room;
}

// An array must be in scope there. But one call may stand for several, on variables that share
// their bytes, so the largest of those counts.
uint64_t image_local_room(struct image *image, uint64_t address, int64_t offset,
                          struct frame_registers registers) {
  Dwarf_Die scope;
  const Dwarf_Op *base =
      image_subprogram(image, address, &scope) ? sole_operation(&scope, DW_AT_frame_base) : NULL;
  int64_t origin = !base                                ? 0
                   : base->atom == DW_OP_call_frame_cfa ? 8
                   : base->atom == DW_OP_reg6           ? registers.base_pointer
                   : base->atom == DW_OP_reg7           ? registers.stack_pointer
                                                        : 0;
  if (!origin)
    return 0;
  Dwarf_Die function = scope;
  do
    if (room_in_scope(&scope, (uint64_t)(offset - origin), false))
      return room_in_scope(&function, (uint64_t)(offset - origin), true);
  while (scope_at(&scope, address - image->bias));
  return 0;
}
