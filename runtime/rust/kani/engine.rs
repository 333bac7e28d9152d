//! Where a program starts, where its inputs come from, and how a panic becomes a finding.

use crate::internal::Proof;
use std::ffi::{c_char, c_int, c_void};
use std::panic;

extern "C" {
    fn tine_make_symbolic(address: *mut c_void, size: usize, name: *const c_char);
    fn tine_assume(condition: bool);
    fn tine_is_replay() -> c_int;
    fn __tine_rust_report_if_fatal(message: *const u8, length: usize);
}

extern "Rust" {
    static __start_tine_proofs: [Proof; 0];
    static __stop_tine_proofs: [Proof; 0];
}

/// # Safety
/// Any bytes must be a valid `T`, and the name must end with a NUL.
pub unsafe fn make_input<T>(value: &mut T, name: &str) {
    tine_make_symbolic(
        (value as *mut T).cast(),
        size_of::<T>(),
        name.as_ptr().cast(),
    );
}

pub fn assume(condition: bool) {
    unsafe { tine_assume(condition) };
}

/// Tine makes this the program's `main` if there are proofs.
#[no_mangle]
extern "C-unwind" fn __tine_rust_main() -> c_int {
    let (start, stop) = (
        &raw const __start_tine_proofs,
        &raw const __stop_tine_proofs,
    );
    let count = (stop as usize - start as usize) / size_of::<Proof>();
    let mut chosen = 0u32;
    if count > 1 {
        unsafe { make_input(&mut chosen, "proof\0") };
        assume((chosen as usize) < count);
    }
    if let Some(index) = (0..count).find(|index| *index == chosen as usize) {
        unsafe { (*start.cast::<Proof>().add(index))() };
    }
    0
}

// A panic that the user's code catches prints nothing.
extern "C" fn report_panics() {
    if unsafe { tine_is_replay() } != 0 {
        return;
    }
    panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let message = match payload.downcast_ref::<String>() {
            Some(text) => text,
            None => *payload
                .downcast_ref::<&str>()
                .unwrap_or(&"the thread panics"),
        };
        unsafe { __tine_rust_report_if_fatal(message.as_ptr(), message.len()) };
    }));
}

#[used]
#[link_section = ".init_array"]
static AT_START: extern "C" fn() = report_panics;
