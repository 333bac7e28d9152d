#[kani::proof]
fn sort() {
    let mut numbers = Vec::from(kani::any::<[i32; 7]>());
    for next in 1..numbers.len() {
        let mut at = next;
        while at > 0 && numbers[at - 1] > numbers[at] {
            numbers.swap(at - 1, at);
            at -= 1;
        }
    }
    assert!(numbers.windows(2).all(|pair| pair[0] <= pair[1]));
}
