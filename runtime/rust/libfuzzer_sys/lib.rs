//! What cargo-fuzz's targets use of the crate libfuzzer-sys.

/// A target may say whether its input is worth keeping. Tine goes by coverage alone.
#[derive(Debug)]
pub enum Corpus {
    Keep,
    Reject,
}

/// Any other type than bytes and text is made by the crate `arbitrary`, which the package must name.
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
            let source = ::arbitrary::Unstructured::new(bytes);
            let _ = ::arbitrary::Arbitrary::arbitrary_take_rest(source).map(|$data: $type| $($rest)*);
        });
    };
    (|$($rest:tt)*) => {
        $crate::fuzz_target!(init: (), |$($rest)*);
    };
}
