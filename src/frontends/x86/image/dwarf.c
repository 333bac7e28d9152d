#include "frontends/x86/image/dwarf.h"

#include <dwarf.h>

static int add_subprogram(Dwarf_Die *entry, void *context) {
  struct image *image = context;
  Dwarf_Addr base, start, end;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
    if (start && image_code(image, start + image->bias))
      VECTOR_PUSH(image->subprograms,
                  (struct subprogram){{start + image->bias, end + image->bias}, *entry});
  return DWARF_CB_OK;
}

static int compare_subprograms(const void *left, const void *right) {
  const struct subprogram *a = left, *b = right;
  return (a->range.start > b->range.start) - (a->range.start < b->range.start);
}

static void list_subprograms(struct image *image) {
  image->has_sought_dwarf = true;
  image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
  Dwarf_Die entry;
  for (Dwarf_CU *unit = NULL;
       image->dwarf && !dwarf_get_units(image->dwarf, unit, &unit, NULL, NULL, &entry, NULL);)
    dwarf_getfuncs(&entry, add_subprogram, image, 0);
  if (image->subprograms.count)
    qsort(image->subprograms.at, image->subprograms.count, sizeof *image->subprograms.at,
          compare_subprograms);
}

static int compare_with_address(const void *key, const void *item) {
  uint64_t address = *(const uint64_t *)key;
  const struct range *range = &((const struct subprogram *)item)->range;
  return address < range->start ? -1 : address >= range->end;
}

bool image_subprogram(struct image *image, uint64_t address, Dwarf_Die *subprogram) {
  if (!image->has_sought_dwarf)
    list_subprograms(image);
  const struct subprogram *found =
      image->subprograms.count ? bsearch(&address, image->subprograms.at, image->subprograms.count,
                                         sizeof *found, compare_with_address)
                               : NULL;
  if (found)
    *subprogram = found->entry;
  return found;
}

bool scope_at(Dwarf_Die *scope, uint64_t offset) {
  Dwarf_Die child;
  for (int ended = dwarf_child(scope, &child); !ended; ended = dwarf_siblingof(&child, &child))
    if ((dwarf_tag(&child) == DW_TAG_lexical_block ||
         dwarf_tag(&child) == DW_TAG_inlined_subroutine) &&
        dwarf_haspc(&child, offset) > 0) {
      *scope = child;
      return true;
    }
  return false;
}

uint64_t entry_number(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
  return number;
}

const char *entry_text(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

bool entry_link(Dwarf_Die *entry, unsigned name, Dwarf_Die *target) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(entry, name, &attribute), target);
}
