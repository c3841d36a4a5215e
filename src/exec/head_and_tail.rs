//! Bounding what is kept of a program's stderr.

const GAP: &str = " bytes left out]";

/// Whether a line stands for the middle that was left out. The line after it is the rest of one that was cut.
pub fn is_gap(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(GAP)
}

/// Keeps the start and the end of a stream of any length.
#[derive(Default)]
pub struct HeadAndTail {
    bytes: Vec<u8>,
    dropped: usize,
}

impl HeadAndTail {
    const HALF: usize = 64 * 1024;

    pub fn push(&mut self, more: &[u8]) {
        self.bytes.extend_from_slice(more);
        if self.bytes.len() > 3 * Self::HALF {
            let middle = Self::HALF..self.bytes.len() - Self::HALF;
            self.dropped += middle.len();
            self.bytes.drain(middle);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        if self.dropped > 0 {
            let notice = format!("\n[{}{GAP}\n", self.dropped);
            self.bytes.splice(Self::HALF..Self::HALF, notice.into_bytes());
        }
        self.bytes
    }
}
