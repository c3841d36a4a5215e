//! Fast paths: skipping what is certain to match, sixteen bytes or a whole block at a time.
//!
//! Without LTO, calls between modules are inlined only on request, so what runs for each token is marked `inline`.

use super::is_blank;

const LANES: usize = 16;
const BLOCK: usize = 1024;

/// Bit masks over sixteen bytes of each text.
struct Masks {
    equal: u32,
    blank_left: u32,
    blank_right: u32,
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn masks(left: &[u8; LANES], right: &[u8; LANES]) -> Masks {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 processor has SSE2, and each unaligned load reads exactly its array.
    unsafe {
        let blank = |bytes| {
            // A blank is a byte from tab (9) to carriage return (13), or a space (32).
            let from_tab = _mm_sub_epi8(bytes, _mm_set1_epi8(9));
            let control = _mm_cmpeq_epi8(_mm_min_epu8(from_tab, _mm_set1_epi8(4)), from_tab);
            _mm_movemask_epi8(_mm_or_si128(control, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(32)))) as u32
        };

        let left = _mm_loadu_si128(left.as_ptr().cast());
        let right = _mm_loadu_si128(right.as_ptr().cast());
        let equal = _mm_movemask_epi8(_mm_cmpeq_epi8(left, right)) as u32;
        Masks { equal, blank_left: blank(left), blank_right: blank(right) }
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn masks(left: &[u8; LANES], right: &[u8; LANES]) -> Masks {
    let mask =
        |test: &dyn Fn(usize) -> bool| (0..LANES).fold(0, |mask, lane| mask | u32::from(test(lane)) << lane);
    Masks {
        equal: mask(&|lane| left[lane] == right[lane]),
        blank_left: mask(&|lane| is_blank(left[lane])),
        blank_right: mask(&|lane| is_blank(right[lane])),
    }
}

/// Returns the bytes before the first blank, or none if there is no blank and the token may go on.
#[inline(always)]
pub fn token(text: &[u8]) -> Option<&[u8]> {
    let mut at = 0;
    while let Some(lanes) = text[at..].first_chunk() {
        match masks(lanes, lanes).blank_left {
            0 => at += LANES,
            blanks => return Some(&text[..at + blanks.trailing_zeros() as usize]),
        }
    }
    text[at..].iter().position(|&byte| is_blank(byte)).map(|more| &text[..at + more])
}

/// The length in bytes of the whole blocks that both texts start with.
#[inline(always)]
fn equal_blocks(left: &[u8], right: &[u8]) -> usize {
    let pairs = left.chunks_exact(BLOCK).zip(right.chunks_exact(BLOCK));
    pairs.take_while(|(left, right)| left[..LANES] == right[..LANES] && left == right).count() * BLOCK
}

/// How many bytes at the end of `text` belong to an unfinished token.
#[inline(always)]
fn unfinished(text: &[u8]) -> usize {
    text.iter().rev().take_while(|&&byte| !is_blank(byte)).count()
}

/// The longest identical start that ends where a token begins in both texts.
pub fn same_bytes(left: &[u8], right: &[u8]) -> (usize, usize) {
    let blocks = equal_blocks(left, right);
    let more = left[blocks..].iter().zip(&right[blocks..]).take_while(|(left, right)| left == right).count();
    let mut at = blocks + more;

    // Step back out of a gap that may differ further on, and then out of a token.
    let in_token = |text: &[u8]| text.get(at).is_some_and(|&byte| !is_blank(byte));
    if !in_token(left) || !in_token(right) {
        at -= left[..at].iter().rev().take_while(|&&byte| is_blank(byte)).count();
    }
    at -= unfinished(&left[..at]);
    (at, at)
}

/// A start of each text that holds the same whole tokens, whatever separates them.
#[inline(always)]
pub fn same_tokens(left: &[u8], right: &[u8]) -> (usize, usize) {
    let blocks = equal_blocks(left, right);
    let mut left_at = blocks;
    let mut right_at = blocks;
    // How many bytes of the current token lie before those two offsets.
    let mut begun = unfinished(&left[..blocks]);

    while let (Some(lanes_left), Some(lanes_right)) =
        (left[left_at..].first_chunk(), right[right_at..].first_chunk())
    {
        let Masks { equal, blank_left, blank_right } = masks(lanes_left, lanes_right);
        let both_blank = blank_left & blank_right;
        let matching = equal | both_blank;
        if matching == 0xffff {
            left_at += LANES;
            right_at += LANES;
            begun = begun_after(begun, both_blank, LANES);
            continue;
        }

        let run = matching.trailing_ones() as usize;
        left_at += run;
        right_at += run;
        begun = begun_after(begun, both_blank & ((1 << run) - 1), run);

        // Between tokens, one side's gap may be the longer.
        if begun == 0 && (blank_left >> run) & 1 == 1 {
            left_at += 1;
        } else if begun == 0 && (blank_right >> run) & 1 == 1 {
            right_at += 1;
        } else {
            break;
        }
    }
    (left_at - begun, right_at - begun)
}

/// How much of the current token has been read after `run` more bytes, whose blanks are the bits of `blanks`.
#[inline]
fn begun_after(begun: usize, blanks: u32, run: usize) -> usize {
    match blanks {
        0 => begun + run,
        _ => run - 1 - blanks.ilog2() as usize,
    }
}
