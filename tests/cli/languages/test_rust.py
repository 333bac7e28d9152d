"""Rust as users meet it: packages, fuzz targets, Kani's goals and exported tests."""
import os
import shutil
import unittest

from features import Features
from support import BUILD, TineTest

PACKAGE = {
    "Cargo.toml": """[package]
name = "shelf"
version = "0.1.0"
edition = "2021"
[dependencies]
digits = { path = "digits" }
[features]
strict = []
""",
    "src/lib.rs": """pub fn pick(text: &[u8]) -> u8 {
    [1, 2, 3, 4, 5, 6, 7, 8, 9][digits::first(text).unwrap_or(0)]
}
#[cfg(kani)]
mod proofs {
    #[kani::proof]
    fn picks() {
        let text: [u8; 2] = kani::any();
        kani::assume(cfg!(not(feature = "strict")) || text[0] != b'9');
        super::pick(&text);
    }
}
""",
    "digits/Cargo.toml": '[package]\nname = "digits"\nversion = "0.1.0"\nedition = "2021"\n',
    "digits/src/lib.rs": """pub fn first(text: &[u8]) -> Option<usize> {
    let unused = 0;
    Some((*text.first()? as char).to_digit(10)? as usize)
}
""",
    "fuzz/Cargo.toml": """[package]
name = "shelf-fuzz"
version = "0.0.0"
edition = "2021"
[dependencies]
libfuzzer-sys = "0.4"
shelf = { path = ".." }
[[bin]]
name = "pick"
path = "fuzz_targets/pick.rs"
[workspace]
""",
    "fuzz/fuzz_targets/pick.rs": """#![no_main]
libfuzzer_sys::fuzz_target!(|data: &[u8]| { shelf::pick(data); });
"""}
# As much of the crate `arbitrary` as a target needs, where Cargo looks for what it has fetched.
REGISTRY = {
    ".cargo/config.toml": """[source]
crates-io.replace-with = "fetched"
fetched.directory = "fetched"
""",
    "fetched/arbitrary/.cargo-checksum.json": '{"files": {}}',
    "fetched/arbitrary/Cargo.toml":
        '[package]\nname = "arbitrary"\nversion = "1.0.0"\n[features]\nderive = []\n',
    "fetched/arbitrary/src/lib.rs": """pub struct Unstructured<'a>(&'a [u8]);
impl<'a> Unstructured<'a> { pub fn new(bytes: &'a [u8]) -> Self { Self(bytes) } }
pub trait Arbitrary: Sized { fn arbitrary_take_rest(from: Unstructured) -> Result<Self, ()>; }
impl Arbitrary for u8 {
    fn arbitrary_take_rest(from: Unstructured) -> Result<u8, ()> {
        from.0.first().copied().ok_or(())
    }
}
""",
    "fuzz/fuzz_targets/pick.rs": """#![no_main]
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
libfuzzer_sys::fuzz_target!(|byte: u8| {
    shelf::pick(&[u8::arbitrary_take_rest(Unstructured::new(&[byte])).unwrap()]);
});
"""}
# No solver sees through the hash, and only the mutator and the crossover together make its input.
MUTATORS = """#![no_main]
use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
fn scramble(data: &[u8]) -> u64 {
    let mix = |sum: u64, byte: &u8| (sum ^ sum >> 29 ^ *byte as u64).wrapping_mul(sum | 0x9e3779b1);
    data.iter().chain(data).fold(7, mix)
}
const HALF: [u8; 8] = 0x1234_5678_9abc_def1u64.to_le_bytes();
fuzz_target!(|data: &[u8]| {
    let half = HALF.map(|byte| byte.wrapping_mul(3));
    if scramble(data) == scramble(&half) { std::hint::black_box(0); }
    assert!(scramble(data) != scramble(&[half, half.map(|byte| !byte)].concat()));
});
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed % 3 == 0 { return fuzzer_mutate(data, size, max_size); }
    data[..8].copy_from_slice(&HALF.map(|byte| byte.wrapping_mul(3)));
    8
});
fuzz_crossover!(|first: &[u8], _second: &[u8], out: &mut [u8], _seed: u32| {
    let both = first.iter().copied().chain(first.iter().map(|byte| !byte));
    out.iter_mut().zip(both).map(|(place, byte)| *place = byte).count()
});
"""
GOALS = """#[kani::proof]
fn covers() {
    let x: u8 = kani::any();
    kani::cover!(x == 7);
    kani::cover!(x as u32 > 300, "too large");
}
#[kani::proof]
#[kani::should_panic]
fn panics() { assert!(kani::any::<u8>() != 3); }
#[kani::proof]
#[kani::should_panic]
fn stays_calm() { assert!(kani::any::<u8>() as u32 != 300); }
"""


class RustTest(Features, TineTest):
    SUFFIX, BUG, CLASSIFY = ".rs", "panic", "a::shop::classify"
    PATHS = """mod shop {
    pub fn classify(sizes: Vec<i32>) {
        let mut code = 0;
        for size in sizes {
            code = code * 3 + if size < 10 { 0 } else if size < 20 { 1 } else { 2 };
        }
        assert!(code != 11); // the bug
    }
}
#[kani::proof]
fn sizes() { shop::classify(vec![kani::any(), kani::any(), kani::any()]) }
"""
    FUZZ_TARGET = """#![no_main]
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mix = |sum: u64, byte: &u8| (sum ^ *byte as u64).wrapping_mul(0x100000001b3);
    assert!(data.iter().fold(0xcbf29ce484222325, mix) != %s);
});
""" % Features.SEED_HASH
    OLD = """pub fn clamp(numbers: &mut [i32]) {
    if let Some(last) = numbers.last_mut() {
        if *last > 100 { *last = 0 }
    }
}
"""

    def write_package(self, files=PACKAGE):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text)

    def test_a_package_with_a_dependency_and_a_feature(self):
        self.write_package()
        said = self.tine("run", "Cargo.toml", status=1)
        self.assertRegex(said, r"src/lib.rs:2:\d+: error")
        self.assertNotIn("unused", said)
        self.assertIn("1 confirmed", self.tine("replay"))
        self.tine("run", "Cargo.toml", "--cflag=--features=strict", "--require-safe")

    def test_a_target_of_cargo_fuzz(self):
        self.write_package()
        self.tine("run", "fuzz/Cargo.toml", "--stop-on-finding", status=1)
        self.assertEqual(self.kinds(), ["panic"])
        self.assertIn("1 confirmed", self.tine("replay"))
        self.assertFalse((self.folder / "fuzz/Cargo.lock").exists())

    def test_the_fuzzers_crate_brings_arbitrary(self):
        self.write_package(PACKAGE | REGISTRY)
        self.tine("run", "fuzz/Cargo.toml", "--stop-on-finding", status=1)
        self.assertEqual(self.kinds(), ["panic"])

    def test_a_custom_mutator_and_crossover(self):
        self.tine("run", self.source(MUTATORS), "--enable=mutation", "--stop-on-finding",
                  "--max-instructions=300000000", status=1)
        self.assertIn("1 confirmed", self.tine("replay"))

    def test_messages_about_unsafe_code_read_well(self):
        said = self.tine("run", self.source("""use std::alloc::{alloc, dealloc, Layout};
            #[kani::proof] fn index() { unsafe { [1u8].get_unchecked(kani::any::<usize>()); } }
            #[kani::proof] fn free() {
                unsafe { dealloc(alloc(Layout::new::<u64>()), Layout::new::<u32>()) }
            }"""), status=1)
        self.assertIn("the index is within the slice [panic]", said)
        self.assertIn("error: an 8-byte heap block is freed", said)

    def test_covers_and_expected_panics(self):
        source = self.source(GOALS)
        said = self.tine("run", source, "--function=covers", "--require-safe")
        self.assertRegex(said, r"a.rs:4:.*this cover is satisfied")
        self.assertRegex(said, r"a.rs:5:.*this cover cannot be satisfied")
        self.tine("run", source, "--function=panics", "--require-safe")
        self.assertIn("should panic", self.tine("run", source, status=1))
        self.assertEqual([finding["line"] for finding in self.summary()["findings"]], [11])

    def test_exported_tests_run_under_cargo(self):
        self.write_package()
        self.tine("run", "Cargo.toml", status=1)
        shutil.copytree(BUILD / "runtime/rust", self.folder / "tine")
        self.write("Cargo.toml", PACKAGE["Cargo.toml"].replace(
            "[features]", '[dev-dependencies]\nkani = { path = "tine/kani" }\n[features]'))
        self.write("src/lib.rs", PACKAGE["src/lib.rs"] + 'include!("../tine-last/tests.rs");')
        said = self.execute("cargo", "test", "--offline", "--lib", status=101,
                            env=os.environ | {"RUSTFLAGS": "--cfg kani"})
        self.assertIn("index out of bounds", said)
        self.assertIn(f"{self.summary()['tests'] - 1} passed; 1 failed", said)

    def test_a_rustc_that_is_too_new_is_named(self):
        self.write("rustc", "#!/bin/sh\necho 'rustc 1.200.0 (abc)\nhost: x86_64-unknown-linux-gnu\n"
                            "release: 1.200.0\nLLVM version: 99.1.0'\n")
        (self.folder / "rustc").chmod(0o755)
        said = self.tine("run", self.source(self.PATHS), status=2,
                         env=os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"})
        self.assertIn("rustc 1.200.0 is newer than this Tine: it uses LLVM 99", said)


if __name__ == "__main__":
    unittest.main()
