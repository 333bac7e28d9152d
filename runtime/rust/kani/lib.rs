//! Kani's API, for harnesses that Tine runs. Under `tine replay` the same calls read one test.

extern crate self as kani;

mod arbitrary;
// A build with Cargo alone has no engine, and serves the tests that Tine exports.
#[cfg_attr(tine, path = "engine.rs")]
#[cfg_attr(not(tine), path = "playback.rs")]
mod inputs;
#[doc(hidden)]
pub mod internal;

pub use arbitrary::{Arbitrary, BoundedArbitrary};
#[cfg(not(tine))]
pub use inputs::concrete_playback_run;
pub use kani_macros::*;

/// A new input, with any value that is valid for its type.
pub fn any<T: Arbitrary>() -> T {
    T::any()
}

/// A new input for which the condition holds.
pub fn any_where<T: Arbitrary, F: FnOnce(&T) -> bool>(condition: F) -> T {
    let value = T::any();
    assume(condition(&value));
    value
}

/// A new collection of at most `N` items.
pub fn bounded_any<T: BoundedArbitrary, const N: usize>() -> T {
    T::bounded_any::<N>()
}

/// Considers only inputs for which the condition holds.
pub fn assume(condition: bool) {
    internal::assume(condition);
}

/// Panics with the message if the condition can be false.
#[track_caller]
pub const fn assert(condition: bool, message: &'static str) {
    assert!(condition, "{}", message);
}

/// Asks whether the condition can hold here. The run's end says so, with a test if it can.
#[macro_export]
macro_rules! cover {
    () => {
        $crate::cover!(true)
    };
    ($condition:expr $(, $message:expr)? $(,)?) => {
        if $crate::internal::opaque($condition) {
            if $crate::internal::tine_rust_covered() {
                $crate::internal::opaque(true);
            }
        }
    };
}

#[macro_export]
macro_rules! implies {
    ($premise:expr => $conclusion:expr) => {
        !($premise) || ($conclusion)
    };
}

/// What must hold of a type's values beyond their being valid.
pub trait Invariant: Sized {
    fn is_safe(&self) -> bool;
}

macro_rules! always_safe {
    ($($type:ty),*) => {$(
        impl Invariant for $type {
            fn is_safe(&self) -> bool {
                true
            }
        }
    )*};
}

always_safe!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
always_safe!(f32, f64, bool, char, ());

pub mod vec {
    use crate::Arbitrary;

    /// A vector of at most `MOST` items, with no spare room.
    pub fn any_vec<T: Arbitrary, const MOST: usize>() -> Vec<T> {
        let length = crate::any_where(|length: &usize| *length <= MOST);
        let mut items = exact_vec::<T, MOST>();
        items.truncate(length);
        items.shrink_to_fit();
        items
    }

    pub fn exact_vec<T: Arbitrary, const LENGTH: usize>() -> Vec<T> {
        T::any_array::<LENGTH>().into()
    }
}

pub mod slice {
    fn any_range(length: usize) -> std::ops::Range<usize> {
        let (start, end): (usize, usize) = crate::any();
        crate::assume((start <= end) & (end <= length));
        start..end
    }

    /// Any part of the array.
    pub fn any_slice_of_array<T, const LENGTH: usize>(array: &[T; LENGTH]) -> &[T] {
        &array[any_range(LENGTH)]
    }

    pub fn any_slice_of_array_mut<T, const LENGTH: usize>(array: &mut [T; LENGTH]) -> &mut [T] {
        &mut array[any_range(LENGTH)]
    }
}

/// Polls the future until it is ready.
pub fn block_on<T>(future: impl std::future::Future<Output = T>) -> T {
    let mut future = std::pin::pin!(future);
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    loop {
        if let std::task::Poll::Ready(result) = future.as_mut().poll(&mut context) {
            return result;
        }
    }
}
