//! A reader with a sliding window.

use std::io::{self, Read};

/// Small at first, because most outputs are; it grows while reads keep filling it.
const FIRST_CAPACITY: usize = 8 * 1024;
const FULL_CAPACITY: usize = 64 * 1024;

pub struct Stream<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Bytes that came before the buffer's first.
    passed: u64,
    exhausted: bool,
}

impl<R: Read> Stream<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: vec![0; FIRST_CAPACITY], start: 0, end: 0, passed: 0, exhausted: false }
    }

    /// The unread bytes at hand: at least `least` of them, unless the text ends before that.
    pub fn window(&mut self, least: usize) -> io::Result<&[u8]> {
        while self.end - self.start < least && !self.exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() {
            self.buffer.resize(FULL_CAPACITY, 0);
        }

        self.buffer.copy_within(self.start..self.end, 0);
        self.passed += self.start as u64;
        self.end -= self.start;
        self.start = 0;

        match self.reader.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.window(1)?.first().copied())
    }

    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    pub fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    /// Skips while `wanted` holds, and says whether it skipped anything.
    pub fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<bool> {
        let before = self.offset();
        loop {
            let window = self.window(1)?;
            let count = window.iter().take_while(|&&byte| wanted(byte)).count();
            let done = count < window.len() || window.is_empty();
            self.advance(count);
            if done {
                return Ok(self.offset() > before);
            }
        }
    }

    /// Skips the CR of a CRLF.
    pub fn skip_carriage_return(&mut self) -> io::Result<()> {
        if self.window(2)?.starts_with(b"\r\n") {
            self.advance(1);
        }
        Ok(())
    }
}
