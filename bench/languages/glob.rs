fn matches(pattern: &[u8], text: &[u8]) -> bool {
    match (pattern, text) {
        ([], _) => text.is_empty(),
        ([b'*', rest @ ..], _) => {
            matches(rest, text) || (!text.is_empty() && matches(pattern, &text[1..]))
        }
        (_, []) => false,
        ([b'\\', wanted, rest @ ..], [first, more @ ..]) => wanted == first && matches(rest, more),
        ([wanted, rest @ ..], [first, more @ ..]) => {
            (*wanted == b'?' || wanted == first) && matches(rest, more)
        }
    }
}

fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap()
}

#[kani::proof]
fn glob() {
    let (pattern, text): ([u8; 6], [u8; 4]) = kani::any();
    matches(until_nul(&pattern), until_nul(&text));
}
