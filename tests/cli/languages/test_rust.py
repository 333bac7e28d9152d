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

    def write_package(self):
        for name, text in PACKAGE.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text)

    def test_a_package_with_a_dependency_and_a_feature(self):
        self.write_package()
        self.assertRegex(self.tine("run", "Cargo.toml", status=1), r"src/lib.rs:2:\d+: error")
        self.assertIn("1 confirmed", self.tine("replay"))
        self.tine("run", "Cargo.toml", "--cflag=--features=strict", "--require-safe")

    def test_a_target_of_cargo_fuzz(self):
        self.write_package()
        self.tine("run", "fuzz/Cargo.toml", "--stop-on-finding", status=1)
        self.assertEqual(self.kinds(), ["panic"])
        self.assertIn("1 confirmed", self.tine("replay"))
        self.assertFalse((self.folder / "fuzz/Cargo.lock").exists())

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
