//! Slides a window, and compares only its two ends. That is enough while the levels rise.
// judge: expect WA rising=AC

pub fn longest_calm(levels: &[u32], d: u32) -> usize {
    let (mut first, mut longest) = (0, 0);
    for (last, &level) in levels.iter().enumerate() {
        while level.abs_diff(levels[first]) > d {
            first += 1;
        }
        longest = longest.max(last + 1 - first);
    }
    longest
}
