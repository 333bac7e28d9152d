#![allow(unnecessary_transmutes, clippy::all)]
use std::hint::black_box;
use std::mem::transmute;

#[derive(Clone, Copy)]
#[repr(i8)]
enum Level {
    Low = -1,
    Middle = 0,
    High = 5,
}

#[kani::proof]
fn transmutes_to_bool() {
    black_box(unsafe { transmute::<u8, bool>(kani::any()) }); // finding: invalid-value
}

#[kani::proof]
#[allow(invalid_value)]
fn transmutes_a_constant() {
    black_box(unsafe { transmute::<u8, bool>(3) }); // finding: invalid-value
}

#[kani::proof]
fn casts_to_bool() {
    let byte: u8 = kani::any();
    black_box(unsafe { *(&raw const byte as *const bool) }); // finding: invalid-value
}

#[kani::proof]
fn reads_a_bool() {
    let byte: u8 = kani::any();
    black_box(unsafe { (&raw const byte).cast::<bool>().read() }); // finding: invalid-value
}

#[kani::proof]
fn makes_a_surrogate() {
    let letter: char = unsafe { transmute(kani::any::<u16>() as u32) }; // finding: invalid-value
    black_box(letter);
}

#[kani::proof]
fn falls_between_variants() {
    let byte = kani::any_where(|byte: &i8| (-1..=5).contains(byte));
    let level = unsafe { *(&raw const byte as *const Level) }; // finding: invalid-value
    black_box(level);
}

#[kani::proof]
fn makes_valid_values() {
    let byte = kani::any_where(|byte: &i8| [-1, 0, 5].contains(byte));
    let level = unsafe { *(&raw const byte as *const Level) };
    let flag: bool = unsafe { transmute(byte & 1) };
    let (letter, number): (char, u32) = (kani::any(), kani::any());
    let captures = move || black_box((number, letter, level, flag));
    captures();
}
