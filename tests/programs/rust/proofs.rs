// stderr: attempt to add with overflow
// stderr: index out of bounds: the len is 3 but the index is
#[kani::proof]
fn sums() {
    let (a, b): (u8, u8) = kani::any();
    let sum = a + b; // finding: panic
    assert!(sum >= a);
}

mod tables {
    #[kani::proof]
    #[kani::unwind(4)]
    fn looks_up() {
        let index: usize = kani::any_where(|index| *index < 1000);
        let table = Vec::from([1, 2, 3]);
        assert!(table[index] > 0); // finding: panic
    }
}

#[kani::proof]
fn unwraps() {
    let digit = kani::any::<char>().to_digit(10);
    kani::assume(digit != Some(3));
    assert_ne!(digit.unwrap(), 3); // finding: panic
}
