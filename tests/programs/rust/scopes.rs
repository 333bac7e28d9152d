use std::hint::black_box;

#[kani::proof]
fn reads_after_the_block() {
    let pointer;
    {
        let number: u32 = kani::any();
        pointer = &number as *const u32;
    }
    black_box(unsafe { *pointer }); // finding: use-after-return
}

#[kani::proof]
fn stretches_a_lifetime() {
    let text: &String = {
        let text = String::from(if kani::any() { "a" } else { "b" });
        unsafe { std::mem::transmute(&text) }
    };
    black_box(text.len()); // finding: use-after-return
}

#[kani::proof]
fn writes_to_an_earlier_turn() {
    let mut last = std::ptr::null_mut::<u8>();
    for turn in 0..2 {
        let mut bytes = if turn == 0 { [0; 40] } else { [1; 40] };
        if !last.is_null() {
            unsafe { *last = 1 }; // finding: use-after-return
        }
        last = bytes.as_mut_ptr();
    }
}

#[kani::proof]
#[allow(dangling_pointers_from_temporaries)]
fn reads_a_temporary() {
    let number: u32 = kani::any();
    let pointer = [number, number].as_ptr();
    black_box(unsafe { *pointer }); // finding: use-after-return
}

struct Guard<'a>(Option<&'a u32>);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        black_box(self.0.copied());
    }
}

#[kani::proof]
fn keeps_what_is_alive() {
    let mut total = 0;
    for turn in 0..3u32 {
        let constant = { &7u32 as *const u32 };
        let pinned = std::pin::pin!(turn);
        let outer;
        let moved = {
            let (number, mut guard) = (turn, Guard(None));
            guard.0 = Some(&number);
            let pair = Box::new((vec![turn], vec![1]));
            outer = &pair;
            if kani::any() {
                continue;
            }
            total += outer.0[0];
            pair.1
        };
        total += unsafe { *constant } + *pinned + moved[0];
        println!("{total} {turn}");
    }
}
