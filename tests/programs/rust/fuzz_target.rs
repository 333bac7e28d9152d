// options: --max-length=6
#![no_main]
use libfuzzer_sys::fuzz_target;

fuzz_target!(|data: &[u8]| {
    if let Some(rest) = data.strip_prefix(b"key=") {
        assert!(rest.first() != Some(&b'!')); // finding: panic
    }
});
