//! Prints its input, so that a test decides what the output is.

use std::io::{self, Read, Write};

fn main() {
    let (mut buffer, mut stdin) = (vec![0; 1 << 18], io::stdin().lock());
    while let count @ 1.. = stdin.read(&mut buffer).unwrap() {
        io::stdout().write_all(&buffer[..count]).unwrap();
    }
}
