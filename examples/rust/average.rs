// The first proof fails, since the sum can overflow. The second holds.
fn average(numbers: &[u8]) -> u8 {
    numbers.iter().sum::<u8>() / numbers.len() as u8
}

#[kani::proof]
fn any_numbers() {
    let numbers: [u8; 3] = kani::any();
    assert!(average(&numbers) <= *numbers.iter().max().unwrap());
}

#[kani::proof]
fn small_numbers() {
    let numbers: [u8; 3] = kani::any_where(|numbers: &[u8; 3]| numbers.iter().all(|n| *n < 80));
    assert!(average(&numbers) <= *numbers.iter().max().unwrap());
}
