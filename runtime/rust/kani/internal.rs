//! What the macros call.

use std::panic::{self, AssertUnwindSafe};

pub(crate) use crate::inputs::{assume, make_input};

pub type Proof = fn();

/// One of that many variants.
pub fn choose(count: u32) -> u32 {
    let mut value = 0u32;
    unsafe { make_input(&mut value, "variant\0") };
    assume(value < count);
    value
}

pub fn panics(body: impl FnOnce()) -> bool {
    panic::catch_unwind(AssertUnwindSafe(body)).is_err()
}

/// It keeps a branch on a constant in the code.
pub fn opaque(condition: bool) -> bool {
    condition
}

/// Tine finds the calls of these two, and asks of each whether the branch on its result has run.
#[no_mangle]
#[inline(never)]
pub fn tine_rust_covered() -> bool {
    true
}

#[no_mangle]
#[inline(never)]
pub fn tine_rust_panicked() -> bool {
    true
}
