//! Inputs for the `#[test]`s that Tine exports.

use std::cell::RefCell;

thread_local! {
    static INPUTS: RefCell<std::vec::IntoIter<Vec<u8>>> = RefCell::default();
}

/// Runs the proof, whose inputs get these bytes in turn.
pub fn concrete_playback_run(inputs: Vec<Vec<u8>>, proof: impl FnOnce()) {
    INPUTS.set(inputs.into_iter());
    proof();
}

/// The same for the proof with that path, even a private one.
#[macro_export]
macro_rules! play_back {
    ($path:literal, $inputs:expr) => {{
        unsafe extern "Rust" {
            #[link_name = concat!("tine_proof ", $path)]
            safe static PROOF: $crate::internal::Proof;
        }
        $crate::concrete_playback_run($inputs, PROOF)
    }};
}

/// # Safety
/// Any bytes must be a valid `T`.
pub unsafe fn make_input<T>(value: &mut T, _name: &str) {
    if size_of::<T>() == 0 {
        return;
    }
    let bytes = INPUTS.with_borrow_mut(Iterator::next).unwrap_or_default();
    assert_eq!(
        bytes.len(),
        size_of::<T>(),
        "the test does not fit the proof"
    );
    *value = bytes.as_ptr().cast::<T>().read_unaligned();
}

pub fn assume(condition: bool) {
    assert!(condition, "the test breaks an assumption of the proof");
}
