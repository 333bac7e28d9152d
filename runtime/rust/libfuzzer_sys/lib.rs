//! What cargo-fuzz's targets use of the crate libfuzzer-sys.

#[cfg(feature = "arbitrary")]
pub use arbitrary;

/// A target may say whether its input is worth keeping. Tine goes by coverage alone.
#[derive(Debug)]
pub enum Corpus {
    Keep,
    Reject,
}

#[cfg(feature = "arbitrary")]
#[doc(hidden)]
#[macro_export]
macro_rules! from_bytes {
    ($bytes:ident) => {
        $crate::arbitrary::Arbitrary::arbitrary_take_rest($crate::arbitrary::Unstructured::new(
            $bytes,
        ))
    };
}

// The package may have a copy of its own.
#[cfg(not(feature = "arbitrary"))]
#[doc(hidden)]
#[macro_export]
macro_rules! from_bytes {
    ($bytes:ident) => {
        ::arbitrary::Arbitrary::arbitrary_take_rest(::arbitrary::Unstructured::new($bytes))
    };
}

/// Any other type than bytes and text is made by the crate `arbitrary`.
#[macro_export]
macro_rules! fuzz_target {
    (@entry $init:expr, $bytes:ident, $call:block) => {
        #[unsafe(no_mangle)]
        extern "C" fn LLVMFuzzerInitialize(_: *const i32, _: *const u8) -> i32 {
            $init;
            0
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
            let $bytes = if size == 0 { &[] } else { unsafe { ::std::slice::from_raw_parts(data, size) } };
            $call
            0
        }
    };
    (init: $init:expr, |$data:ident| $body:expr) => {
        $crate::fuzz_target!(init: $init, |$data: &[u8]| $body);
    };
    (init: $init:expr, |$data:ident: &[u8]| $($rest:tt)*) => {
        $crate::fuzz_target!(@entry $init, bytes, { (|$data: &[u8]| $($rest)*)(bytes); });
    };
    (init: $init:expr, |$data:ident: &str| $($rest:tt)*) => {
        $crate::fuzz_target!(@entry $init, bytes, {
            let _ = ::std::str::from_utf8(bytes).map(|$data: &str| $($rest)*);
        });
    };
    (init: $init:expr, |$data:ident: $type:ty| $($rest:tt)*) => {
        $crate::fuzz_target!(@entry $init, bytes, {
            let _ = $crate::from_bytes!(bytes).map(|$data: $type| $($rest)*);
        });
    };
    (|$($rest:tt)*) => {
        $crate::fuzz_target!(init: (), |$($rest)*);
    };
}

/// The body gets a buffer whose first `size` bytes are the input, and returns the mutant's size.
#[macro_export]
macro_rules! fuzz_mutator {
    (|$data:ident: &mut [u8], $size:ident: usize, $most:ident: usize, $seed:ident: u32 $(,)?| $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn LLVMFuzzerCustomMutator(data: *mut u8, size: usize, most: usize, seed: u32) -> usize {
            fn mutate($data: &mut [u8], $size: usize, $most: usize, $seed: u32) -> usize $body
            mutate(unsafe { ::std::slice::from_raw_parts_mut(data, size.max(most)) }, size, most, seed)
        }
    };
}

/// The body makes one input of two, and returns its size.
#[macro_export]
macro_rules! fuzz_crossover {
    (|$first:ident: &[u8], $second:ident: &[u8], $out:ident: &mut [u8], $seed:ident: u32 $(,)?| $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn LLVMFuzzerCustomCrossOver(
            first: *const u8,
            first_size: usize,
            second: *const u8,
            second_size: usize,
            out: *mut u8,
            most: usize,
            seed: u32,
        ) -> usize {
            use ::std::slice::{from_raw_parts, from_raw_parts_mut};
            fn cross($first: &[u8], $second: &[u8], $out: &mut [u8], $seed: u32) -> usize $body
            unsafe {
                cross(from_raw_parts(first, first_size), from_raw_parts(second, second_size), from_raw_parts_mut(out, most), seed)
            }
        }
    };
}

/// The fuzzer's own mutation, for a custom mutator to call. Returns the new size.
#[inline]
pub fn fuzzer_mutate(data: &mut [u8], size: usize, max_size: usize) -> usize {
    extern "C" {
        fn LLVMFuzzerMutate(data: *mut u8, size: usize, most: usize) -> usize;
    }
    assert!(size <= data.len() && max_size <= data.len());
    unsafe { LLVMFuzzerMutate(data.as_mut_ptr(), size, max_size) }
}
