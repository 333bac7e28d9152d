#[kani::proof]
fn start() {
    let text = format!("the answer is {}", if kani::any() { 42 } else { 0 });
    println!("{text}");
}
