use std::iter::Peekable;
use std::slice::Iter;

struct Parser<'a>(Peekable<Iter<'a, u8>>);

impl Parser<'_> {
    fn take_if(&mut self, test: impl Fn(&u8) -> bool) -> bool {
        self.0.next_if(|byte| test(byte)).is_some()
    }

    fn take(&mut self, wanted: u8) -> bool {
        self.take_if(|byte| *byte == wanted)
    }

    fn atom(&mut self) -> bool {
        while self.take(b' ') {}
        if self.take(b'-') {
            self.atom()
        } else if self.take(b'(') {
            self.expression() && self.take(b')')
        } else if self.take_if(u8::is_ascii_digit) {
            while self.take_if(u8::is_ascii_digit) {}
            true
        } else if self.take_if(u8::is_ascii_lowercase) {
            while self.take_if(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {}
            true
        } else {
            false
        }
    }

    fn expression(&mut self) -> bool {
        while self.atom() {
            if !(self.take(b'+') || self.take(b'*') || self.take(b'/')) {
                return true;
            }
        }
        false
    }
}

#[kani::proof]
fn lexer() {
    let text: [u8; 7] = kani::any();
    let mut parser = Parser(text.iter().peekable());
    let _ = parser.expression() && (parser.0.peek().is_none() || parser.take(0));
}
