// The call that tine_invariant makes to the engine, which is like those of engine.h.
#pragma once

// The caller's invariant has held. The path may end here, if induction covers the rest of it.
void __tine_invariant(void); // NOLINT(bugprone-reserved-identifier)
