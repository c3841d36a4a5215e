//! Keeping the launcher small. A child's peak memory starts from the launcher's, so this is the
//! floor of every figure reported.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use super::procfs::page_size;

/// Pages are dropped above this, unless a run needs more even with the smallest pieces.
const MOST_RESIDENT: usize = 2400 * 1024;
const SLACK: usize = 128 * 1024;
/// One touch can map megabytes of a cached file, but never past the end of its mapping. Giving every
/// other piece different advice makes each piece a mapping of its own. Splitting is most of a launcher's
/// start, so the pieces are as large as `MOST_RESIDENT` allows. Unoptimised code touches more of them.
const FIRST_PIECE: usize = if cfg!(debug_assertions) { 32 * 1024 } else { 64 * 1024 };
/// Dropping before every run would nearly double a short test. With smaller pieces a run touches less, but
/// halving them costs about as much as this many drops, which a short job should not pay.
const DROPS_BEFORE_CHANGE: u32 = 8;

pub struct Footprint {
    /// The start and length of each mapping of a file that is never written.
    unwritten: Vec<(usize, usize)>,
    statm: Option<File>,
    clear_refs: Option<File>,
    most_resident: usize,
    piece: usize,
    drops: u32,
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
        let clear_refs = File::options().write(true).open("/proc/self/clear_refs").ok();
        let statm = File::open("/proc/self/statm").ok();
        let piece = FIRST_PIECE.max(page_size());
        let footprint = Self { unwritten, statm, clear_refs, most_resident: MOST_RESIDENT, piece, drops: 0 };
        footprint.split_mappings();
        footprint.drop_pages();
        footprint
    }

    fn split_mappings(&self) {
        for &(start, length) in &self.unwritten {
            advise(start, length, libc::MADV_DONTNEED);
            // This joins the earlier pieces into one mapping again.
            advise(start, length, libc::MADV_NORMAL);
            for at in (0..length).step_by(2 * self.piece) {
                advise(start + at, self.piece.min(length - at), libc::MADV_RANDOM);
            }
        }
    }

    fn resident(&self) -> Option<usize> {
        let mut text = [0; 128];
        self.statm.as_ref()?.read_at(&mut text, 0).ok()?;
        let field = text.split(|&byte| byte == b' ').nth(1)?;
        let pages: usize = std::str::from_utf8(field).ok()?.parse().ok()?;
        Some(pages * page_size())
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
        let Some(resident) = self.resident().filter(|&resident| resident > self.most_resident) else {
            return;
        };
        self.drops += 1;
        if self.drops.is_multiple_of(DROPS_BEFORE_CHANGE) {
            if self.piece > page_size() {
                self.piece /= 2;
                self.split_mappings();
            } else {
                // A run needs all of these pages, and would only fault them in again.
                self.most_resident = resident + SLACK;
            }
        }
        self.drop_pages();
    }
}
