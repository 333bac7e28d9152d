use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{mpsc, Arc, Mutex};
use std::thread;

#[kani::proof]
fn a_lock() {
    let total = Arc::new(Mutex::new(0));
    let own = Arc::clone(&total);
    let other = thread::spawn(move || *own.lock().unwrap() += 1);
    *total.lock().unwrap() += 1;
    other.join().unwrap();
    assert_eq!(*total.lock().unwrap(), 2);
}

#[kani::proof]
fn a_channel() {
    let (sender, receiver) = mpsc::sync_channel(0);
    let other = thread::spawn(move || sender.send(5).unwrap());
    assert_eq!(receiver.recv(), Ok(5));
    other.join().unwrap();
}

#[kani::proof]
fn an_update_is_lost() {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let add = || COUNT.store(COUNT.load(Ordering::SeqCst) + 1, Ordering::SeqCst);
    let other = thread::spawn(add);
    add();
    other.join().unwrap();
    assert_eq!(COUNT.load(Ordering::SeqCst), 2); // finding: panic
}
