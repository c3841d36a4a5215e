//! Text as editors save it, turned into UTF-8 with no BOM and with a plain newline after each line.

use std::io::{self, BufRead, BufReader, Read, Write};

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
const CHUNK: usize = 64 * 1024;

pub fn has_bom(head: &[u8]) -> bool {
    matches!(head, [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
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

pub fn clean(bytes: Vec<u8>) -> Vec<u8> {
    let plain = !has_bom(&bytes) && memchr::memchr(b'\r', &bytes).is_none();
    if plain && bytes.last().is_none_or(|&last| last == b'\n') {
        return bytes;
    }
    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    copy_clean(&bytes[..], &mut cleaned).map_or(bytes, |()| cleaned)
}

pub fn copy_clean(reader: impl Read, writer: impl Write) -> io::Result<()> {
    let mut newlines = Newlines { writer: io::BufWriter::new(writer), last: b'\n' };
    copy_decoded(reader, &mut newlines)?;
    if newlines.last != b'\n' {
        newlines.writer.write_all(b"\n")?;
    }
    newlines.flush()
}

/// Copies as UTF-8 with no BOM, and leaves line ends as they are.
pub fn copy_decoded(reader: impl Read, mut writer: impl Write) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(CHUNK, reader);
    let unit = match reader.fill_buf()? {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        head => {
            let bom = if head.starts_with(UTF8_BOM) { UTF8_BOM.len() } else { 0 };
            reader.consume(bom);
            return io::copy(&mut reader, &mut writer).map(drop);
        }
    };
    reader.consume(2);
    let mut ending = Ok(());
    let units = std::iter::from_fn(|| {
        let mut pair = [0; 2];
        ending = reader.read_exact(&mut pair);
        ending.is_ok().then(|| unit(pair))
    });
    let mut writer = io::BufWriter::new(writer);
    for c in char::decode_utf16(units) {
        writer.write_all(c.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).as_bytes())?;
    }
    ending.or_else(|error| if error.kind() == io::ErrorKind::UnexpectedEof { Ok(()) } else { Err(error) })?;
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
    use super::*;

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
}
