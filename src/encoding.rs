//! Text as editors save it, turned into UTF-8 with no BOM and with a plain newline after each line.

use std::io::{self, BufRead, BufReader, Read, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;

const CHUNK: usize = 64 * 1024;

pub fn has_bom(head: &[u8]) -> bool {
    head.starts_with(&[0xef, 0xbb, 0xbf]) || is_utf16(head)
}

/// Whether the text starts with a BOM of UTF-16.
pub fn is_utf16(head: &[u8]) -> bool {
    matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Whether [`copy_clean`] would change nothing.
pub fn is_clean(reader: impl Read) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(CHUNK, reader);
    if has_bom(reader.fill_buf()?) {
        return Ok(false);
    }

    let mut last = b'\n';
    loop {
        let chunk = reader.fill_buf()?;
        let Some(&end) = chunk.last() else { return Ok(last == b'\n') };
        if memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }

        let length = chunk.len();
        last = end;
        reader.consume(length);
    }
}

/// Does what [`copy_clean`] does, in memory. Bytes that are already clean are not copied.
pub fn clean(bytes: Vec<u8>) -> Vec<u8> {
    let plain = !has_bom(&bytes) && memchr::memchr(b'\r', &bytes).is_none();
    if plain && bytes.last().is_none_or(|&last| last == b'\n') {
        return bytes;
    }

    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    match copy_clean(&bytes[..], &mut cleaned) {
        Ok(()) => cleaned,
        Err(_) => bytes,
    }
}

/// Cleans the bytes, and replaces those that are not UTF-8.
pub fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&clean(bytes)).into_owned()
}

/// Copies as [`copy_decoded`] does, but ends every line, the last one too, with LF.
pub fn copy_clean(reader: impl Read, writer: impl Write) -> io::Result<()> {
    let mut newlines = Newlines { writer: io::BufWriter::new(writer), last: b'\n' };
    copy_decoded(reader, &mut newlines)?;
    if newlines.last != b'\n' {
        newlines.writer.write_all(b"\n")?;
    }
    newlines.flush()
}

/// Drops a BOM, and turns UTF-16 that has one into UTF-8. Any other bytes are copied as they are,
/// valid UTF-8 or not.
pub fn copy_decoded(reader: impl Read, mut writer: impl Write) -> io::Result<()> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    io::copy(&mut BufReader::with_capacity(CHUNK, decoded), &mut writer)?;
    writer.flush()
}

/// Turns CRLF, and a CR alone, into LF.
struct Newlines<W> {
    writer: W,
    last: u8,
}

impl<W: Write> Write for Newlines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\r') {
            // A CR is held back until the byte after it is known.
            if self.last == b'\r' && piece[0] != b'\n' {
                self.writer.write_all(b"\n")?;
            }
            self.writer.write_all(piece.strip_suffix(b"\r").unwrap_or(piece))?;
            self.last = piece[piece.len() - 1];
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prop_assert, proptest, sample::select};

    use super::*;
    use crate::model::testing::seeded;

    #[test]
    fn every_saved_form_becomes_the_clean_one() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{feff}1 木\r\n2".encode_utf16().flat_map(unit).collect();
        let forms: [Vec<u8>; 6] = [
            "1 木\r\n2\r\n".into(),
            "1 木\r2\r".into(),
            "\u{feff}1 木\n2\n".into(),
            "1 木\n2".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for form in forms {
            assert!(!is_clean(&form[..]).unwrap());
            assert_eq!(clean(form), "1 木\n2\n".as_bytes());
        }
        assert!(is_clean(&b"1\n"[..]).unwrap());
        assert_eq!(clean(Vec::new()), b"");
    }

    fn decoded(bytes: &[u8]) -> Vec<u8> {
        let mut copy = Vec::new();
        copy_decoded(bytes, &mut copy).unwrap();
        copy
    }

    #[test]
    fn bytes_are_untouched_but_for_a_first_bom() {
        // The pieces make valid and invalid UTF-8, whole and partial BOMs, UTF-16, and more than one chunk.
        let long: Vec<_> = (0..=u8::MAX).cycle().take(2 * CHUNK + 1).collect();
        let bom = "\u{feff}".as_bytes();
        let pieces =
            [b"1", b"\xff", b"\xfe", &bom[..2], bom, "木\r\n".as_bytes(), b"\xe9 \x80", b"\0", &long];
        proptest!(seeded(500), |(pieces in vec(select(pieces.map(Vec::from).to_vec()), 0..5))| {
            let text = pieces.concat();
            prop_assert!(has_bom(&text) || decoded(&text) == text);
            prop_assert!(decoded(&[bom, &text].concat()) == text);
        });
        assert_eq!(decoded(b"\xef\xbb\xbf\xff\xfe1\0"), b"\xff\xfe1\0");
        assert_eq!(clean(b"caf\xe9\r\n\xff".into()), b"caf\xe9\n\xff\n");
    }

    #[test]
    fn utf16_of_any_length_is_decoded() {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            for text in [String::new(), "1".into(), "1木🌲".repeat(CHUNK / 2)] {
                let saved: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
                assert_eq!(decoded(&saved), text.as_bytes());
            }
        }
    }

    #[test]
    fn broken_utf16_becomes_replacement_characters() {
        let lone_surrogate = b"\xff\xfe\x00\xd81\0";
        assert_eq!(decoded(lone_surrogate), "\u{fffd}1".as_bytes());

        let odd_length = b"\xff\xfe1\x002";
        assert_eq!(decoded(odd_length), "1\u{fffd}".as_bytes());
    }

    #[test]
    fn a_second_utf16_bom_is_dropped_too() {
        assert_eq!(decoded(b"\xff\xfe\xff\xfe1\0"), b"1");
    }
}
