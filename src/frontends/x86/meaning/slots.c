// The slots through which a fragment takes its inputs and gives its outputs.
#include "frontends/x86/meaning/lifter.h"

bool is_slot(const struct lifter *lifter, ref address) {
  const struct node *node = node_at(lifter->graph, address);
  return lifter->link->fragment && node->kind == NODE_ADDRESS &&
         range_holds((struct range){FRAGMENT_SLOTS, FRAGMENT_SLOTS_END}, node->value);
}

static unsigned stored_width(const struct fragment_slot *slot) { return (slot->width + 7) / 8 * 8; }

static ref value_in(struct lifter *lifter, const struct fragment_slot *slot) {
  const struct value *constant =
      operand_is_constant(slot->value)
          ? &lifter->link->program->constants.at[operand_index(slot->value)]
          : NULL;
  return ZERO_EXTEND(constant && !constant->tag
                         ? NUMBER(slot->width, constant->bits)
                         : node_leaf(lifter->graph, NODE_INPUT, slot->width, slot->value),
                     stored_width(slot));
}

// In halves, as lanes are joined, so that taking them apart again costs nothing.
static ref read_bytes(struct lifter *lifter, uint64_t start, unsigned count) {
  VECTOR_EACH (slot, lifter->link->fragment->inputs)
    if (start >= slot->address && start + count <= slot->address + stored_width(slot) / 8)
      return EXTRACT(value_in(lifter, slot), 8 * (unsigned)(start - slot->address), 8 * count);
  if (count == 1)
    return NUMBER(8, 0);
  ref low = read_bytes(lifter, start, count / 2);
  return CONCAT(read_bytes(lifter, start + count / 2, count - count / 2), low);
}

ref read_slots(struct lifter *lifter, ref address, unsigned width) {
  return read_bytes(lifter, node_at(lifter->graph, address)->value, width / 8);
}

void write_slots(struct lifter *lifter, ref address, ref value) {
  uint64_t start = node_at(lifter->graph, address)->value, end = start + WIDTH(value) / 8;
  VECTOR_EACH (slot, lifter->link->fragment->outputs) {
    uint64_t slot_end = slot->address + stored_width(slot) / 8;
    if (slot->address >= start && slot_end <= end) {
      ref part = EXTRACT(value, 8 * (unsigned)(slot->address - start), slot->width);
      node_add(lifter->graph, (struct node){.kind = NODE_OUTPUT,
                                            .flags = NODE_IS_EFFECT,
                                            .width = (uint8_t)slot->width,
                                            .in = {part},
                                            .value = slot->value});
    } else if (slot->address < end && slot_end > start) {
      lifter_give_up(lifter, "an output of inline assembly that is stored in parts");
    }
  }
}
