//! Keeping the launcher small. A child's peak memory starts from the launcher's, so this is the
//! floor of every figure reported.

use std::collections::BTreeSet;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use super::procfs::{self, page_size};

/// Pages are dropped above this, unless runs need more even when pages are mapped one by one.
const MOST_RESIDENT: usize = 2400 * 1024;
const SLACK: usize = 128 * 1024;
/// One touch maps the 64 KiB around it, and all of a cached block of the file, which may have megabytes. But it
/// maps no block that reaches past the end of its mapping. Giving every other piece different advice makes each
/// piece a mapping of its own. That is much of a launcher's start, so the pieces are as large as `MOST_RESIDENT`
/// allows. Unoptimised code touches more of them.
const PIECE: usize = if cfg!(debug_assertions) { 16 * 1024 } else { 192 * 1024 };
/// Dropping before every run would nearly double a short test. Splitting what runs touch into single pages ends
/// that, but costs about as much as this many drops, which a short job should not pay.
const DROPS_BEFORE_CHANGE: u32 = 4;

pub struct Footprint {
    /// The addresses of each mapping of a file that is never written.
    unwritten: Vec<Range<usize>>,
    statm: Option<File>,
    clear_refs: Option<File>,
    most_resident: usize,
    /// The address of each page that has been given advice of its own.
    single_pages: BTreeSet<usize>,
    drops: u32,
}

/// The addresses in a line of /proc/self/maps, if it maps a file and is never written.
fn unwritten_mapping(line: &str) -> Option<Range<usize>> {
    let mut fields = line.split_whitespace();
    let (start, end) = fields.next()?.split_once('-')?;
    let rights = fields.next()?;
    let offset = fields.next()?;
    let start = usize::from_str_radix(start, 16).ok()?;
    let end = usize::from_str_radix(end, 16).ok()?;

    let maps_file = line.contains(" /");
    // Read-only data further into a file may have been relocated, and must stay.
    let is_unwritten = rights == "r-xp" || (rights == "r--p" && offset == "00000000");
    (maps_file && is_unwritten).then_some(start..end)
}

/// Gives the advice for at most `length` bytes of an unwritten mapping, from `start` on.
fn advise(mapping: &Range<usize>, start: usize, length: usize, advice: i32) {
    // SAFETY: the pages were never written, so even once dropped they read the same from the file.
    unsafe { libc::madvise(start as *mut _, length.min(mapping.end - start), advice) };
}

impl Footprint {
    pub fn new() -> Self {
        let footprint = Self {
            unwritten: procfs::own_mappings().lines().filter_map(unwritten_mapping).collect(),
            statm: File::open("/proc/self/statm").ok(),
            clear_refs: File::options().write(true).open("/proc/self/clear_refs").ok(),
            most_resident: MOST_RESIDENT,
            single_pages: BTreeSet::new(),
            drops: 0,
        };
        footprint.split_into_pieces();
        footprint
    }

    fn split_into_pieces(&self) {
        let piece = PIECE.next_multiple_of(page_size());
        for mapping in &self.unwritten {
            for start in mapping.clone().step_by(2 * piece) {
                advise(mapping, start, piece, libc::MADV_RANDOM);
            }
        }
    }

    /// Makes each resident page a mapping of its own, and returns whether any was not one yet.
    fn split_resident_pages(&mut self) -> bool {
        let known = self.single_pages.len();
        let page = page_size();
        for mapping in &self.unwritten {
            for address in procfs::own_resident_pages(mapping.clone()) {
                // An odd page gets the advice itself, and an even one lies between two that do.
                let number = (address - mapping.start) / page;
                for odd in [number.saturating_sub(1) | 1, number | 1] {
                    let start = mapping.start + odd * page;
                    if mapping.contains(&start) && self.single_pages.insert(start) {
                        advise(mapping, start, page, libc::MADV_SEQUENTIAL);
                    }
                }
            }
        }
        self.single_pages.len() > known
    }

    fn resident(&self) -> Option<usize> {
        let mut text = [0; 128];
        self.statm.as_ref()?.read_at(&mut text, 0).ok()?;
        let field = text.split(|&byte| byte == b' ').nth(1)?;
        let pages: usize = std::str::from_utf8(field).ok()?.parse().ok()?;
        Some(pages * page_size())
    }

    fn drop_pages(&self) {
        for mapping in &self.unwritten {
            advise(mapping, mapping.start, mapping.len(), libc::MADV_DONTNEED);
        }
        if let Some(clear_refs) = &self.clear_refs {
            // This resets the recorded peak to the present size.
            _ = rustix::io::write(clear_refs, b"5");
        }
    }

    pub fn keep_small(&mut self) {
        // Until the first drop, the recorded peak may be far above the present size.
        let is_too_large = |&resident: &usize| resident > self.most_resident || self.drops == 0;
        let Some(resident) = self.resident().filter(is_too_large) else { return };
        self.drops += 1;
        if self.drops >= DROPS_BEFORE_CHANGE && !self.split_resident_pages() {
            // A run needs all of these pages, and would only fault them in again.
            self.most_resident = resident + SLACK;
        }
        self.drop_pages();
    }
}
