// stderr: the random seeds of HashMap are the same in every run
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

fn main() {
    let key = kani::any_where(|key: &u8| *key < 4);
    let names = BTreeMap::from([(1, "one"), (2, "two")]);
    let name = names.get(&key).copied().unwrap_or("no name at all");
    let mut counts = HashMap::new();
    for letter in name.chars() {
        *counts.entry(letter).or_insert(0) += 1;
    }
    let mut queue: VecDeque<_> = counts.iter().map(Rc::new).collect();
    queue.make_contiguous().sort();
    println!(
        "{counts:?} {queue:#?} {:>8.3} {}",
        2.0f64 / 3.0,
        name.to_uppercase()
    );
    std::mem::forget(queue);
}
