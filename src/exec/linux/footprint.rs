//! Keeping the launcher small. A child's peak memory starts from the launcher's, so this is the
//! floor of every figure reported.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

const MOST_RESIDENT: usize = 2400 * 1024;
/// One touch can map megabytes of a cached file, but never past the end of its mapping. Giving every
/// other piece different advice makes each piece a mapping of its own.
const PIECE: usize = 32 * 1024;

pub struct Footprint {
    /// The start and length of each mapping of a file that is never written.
    pristine: Vec<(usize, usize)>,
    sizes: Option<File>,
    peak: Option<File>,
}

fn pristine(mapping: &str) -> Option<(usize, usize)> {
    let mut fields = mapping.split_whitespace();
    let ((start, end), rights, offset) = (fields.next()?.split_once('-')?, fields.next()?, fields.next()?);
    let (start, end) = (usize::from_str_radix(start, 16).ok()?, usize::from_str_radix(end, 16).ok()?);
    // Read-only data further into a file may have been relocated, and must stay.
    (mapping.contains(" /") && (rights == "r-xp" || rights == "r--p" && offset == "00000000"))
        .then_some((start, end - start))
}

fn advise(start: usize, length: usize, advice: i32) {
    // SAFETY: the pages were never written, so even once dropped they read the same from the file.
    unsafe { libc::madvise(start as *mut _, length, advice) };
}

impl Footprint {
    pub fn new() -> Self {
        let pristine: Vec<_> =
            fs::read_to_string("/proc/self/maps").unwrap_or_default().lines().filter_map(pristine).collect();
        for &(start, length) in &pristine {
            advise(start, length, libc::MADV_DONTNEED);
            (0..length)
                .step_by(2 * PIECE)
                .for_each(|at| advise(start + at, PIECE.min(length - at), libc::MADV_RANDOM));
        }
        let peak = File::options().write(true).open("/proc/self/clear_refs").ok();
        let footprint = Self { pristine, sizes: File::open("/proc/self/statm").ok(), peak };
        footprint.shed();
        footprint
    }

    fn resident(&self) -> Option<usize> {
        let mut text = [0; 128];
        self.sizes.as_ref()?.read_at(&mut text, 0).ok()?;
        let pages: usize =
            std::str::from_utf8(text.split(|&byte| byte == b' ').nth(1)?).ok()?.parse().ok()?;
        // SAFETY: sysconf takes no pointers.
        Some(pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize)
    }

    fn shed(&self) {
        self.pristine.iter().for_each(|&(start, length)| advise(start, length, libc::MADV_DONTNEED));
        // This resets the recorded peak to the present size.
        self.peak.iter().for_each(|peak| _ = rustix::io::write(peak, b"5"));
    }

    pub fn keep_small(&self) {
        if self.resident().is_some_and(|resident| resident > MOST_RESIDENT) {
            self.shed();
        }
    }
}
