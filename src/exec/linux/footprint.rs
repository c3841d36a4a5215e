//! Keeping the launcher small. A child's peak memory starts from the launcher's, so this is the
//! floor of every figure reported.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

/// Pages are dropped above the first; or, if one run alone touches more, above that, but at most the second.
/// Dropping them before every run would cost a fifth of a short test.
const MOST_RESIDENT: (usize, usize) = (2400 * 1024, 3200 * 1024);
const SLACK: usize = 128 * 1024;
/// One touch can map megabytes of a cached file, but never past the end of its mapping. Giving every
/// other piece different advice makes each piece a mapping of its own.
const PIECE: usize = 32 * 1024;

pub struct Footprint {
    /// The start and length of each mapping of a file that is never written.
    unwritten: Vec<(usize, usize)>,
    statm: Option<File>,
    clear_refs: Option<File>,
    most_resident: usize,
    has_just_dropped: bool,
}

/// The start and length in a line of /proc/self/maps, if it maps a file and is never written.
fn unwritten_mapping(line: &str) -> Option<(usize, usize)> {
    let mut fields = line.split_whitespace();
    let (start, end) = fields.next()?.split_once('-')?;
    let rights = fields.next()?;
    let offset = fields.next()?;
    let start = usize::from_str_radix(start, 16).ok()?;
    let end = usize::from_str_radix(end, 16).ok()?;

    let maps_file = line.contains(" /");
    // Read-only data further into a file may have been relocated, and must stay.
    let is_unwritten = rights == "r-xp" || (rights == "r--p" && offset == "00000000");
    (maps_file && is_unwritten).then_some((start, end - start))
}

fn advise(start: usize, length: usize, advice: i32) {
    // SAFETY: the pages were never written, so even once dropped they read the same from the file.
    unsafe { libc::madvise(start as *mut _, length, advice) };
}

impl Footprint {
    pub fn new() -> Self {
        let unwritten: Vec<_> = fs::read_to_string("/proc/self/maps")
            .unwrap_or_default()
            .lines()
            .filter_map(unwritten_mapping)
            .collect();
        for &(start, length) in &unwritten {
            advise(start, length, libc::MADV_DONTNEED);
            for at in (0..length).step_by(2 * PIECE) {
                advise(start + at, PIECE.min(length - at), libc::MADV_RANDOM);
            }
        }

        let clear_refs = File::options().write(true).open("/proc/self/clear_refs").ok();
        let statm = File::open("/proc/self/statm").ok();
        let footprint =
            Self { unwritten, statm, clear_refs, most_resident: MOST_RESIDENT.0, has_just_dropped: false };
        footprint.drop_pages();
        footprint
    }

    fn resident(&self) -> Option<usize> {
        let mut text = [0; 128];
        self.statm.as_ref()?.read_at(&mut text, 0).ok()?;
        let field = text.split(|&byte| byte == b' ').nth(1)?;
        let pages: usize = std::str::from_utf8(field).ok()?.parse().ok()?;

        // SAFETY: sysconf takes no pointers.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        Some(pages * page_size)
    }

    fn drop_pages(&self) {
        for &(start, length) in &self.unwritten {
            advise(start, length, libc::MADV_DONTNEED);
        }
        if let Some(clear_refs) = &self.clear_refs {
            // This resets the recorded peak to the present size.
            _ = rustix::io::write(clear_refs, b"5");
        }
    }

    pub fn keep_small(&mut self) {
        let Some(resident) = self.resident() else { return };
        if self.has_just_dropped {
            self.most_resident = (resident + SLACK).clamp(MOST_RESIDENT.0, MOST_RESIDENT.1);
        }
        self.has_just_dropped = resident > self.most_resident;
        if self.has_just_dropped {
            self.drop_pages();
        }
    }
}
