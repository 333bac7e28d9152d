use std::panic::catch_unwind;

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {} {}", self.0, std::thread::panicking());
    }
}

fn divide(by: u8) -> u8 {
    let _inner = Noisy("inner");
    100 / by
}

fn main() {
    let _outer = Noisy("outer");
    let by = kani::any_where(|by: &u8| *by < 3);
    let result = catch_unwind(|| divide(by));
    println!("{}", result.is_ok());
    if by == 2 {
        std::panic::panic_any(7); // finding: panic
    }
}
