// What lowered code may name although no module does: functions of the runtime, and a few texts.
// These must be linked with the rest, before any body is read. One that is left out is undefined.
#pragma once
#include "frontends/llvm/unit.h"

// Those that stand for what the module declares.
void helpers_link(struct unit *unit, LLVMModuleRef module);
// Those that stand for the inline assembly of the user and of the libraries linked so far.
void helpers_link_assembly(struct unit *unit);
// Those that stand for instructions.
void helpers_link_common(struct unit *unit);
void helpers_add_texts(struct unit *unit);
