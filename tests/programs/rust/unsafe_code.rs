#[kani::proof]
fn reads_past_the_end() {
    let bytes = Vec::from([1u8; 4]);
    let index = kani::any_where(|index: &usize| *index <= 4);
    let _ = unsafe { bytes.as_ptr().add(index).read() }; // finding: out-of-bounds
}

#[kani::proof]
fn writes_after_drop() {
    let mut boxed = Box::new(1);
    let pointer: *mut i32 = &mut *boxed;
    if kani::any() {
        drop(boxed);
    }
    unsafe { *pointer = 2 }; // finding: use-after-free
}

#[kani::proof]
fn frees_twice() {
    let pointer = Box::into_raw(Box::new(1u64));
    for _ in 0..kani::any_where(|times: &u8| *times < 3) {
        drop(unsafe { Box::from_raw(pointer) }); // finding: double-free
    }
}
