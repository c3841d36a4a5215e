//! Random numbers that are the same on every machine. No crate promises that for all its later versions.

use std::collections::HashSet;

use crate::input::spec::plan::interval::Interval;

/// This is SplitMix64.
pub struct Random(pub u64);

/// Gives numbers that differ by a bit nothing in common.
pub fn scrambled(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Interval {
    /// The value that lies `fraction` / 2^64 of the way through an interval of 64-bit values.
    #[inline]
    pub fn at(self, fraction: u64) -> i128 {
        self.least + ((u128::from(fraction) * self.width().min(1 << 64)) >> 64) as i128
    }
}

impl Random {
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scrambled(self.0)
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    #[inline]
    pub fn within(&mut self, interval: Interval) -> i128 {
        interval.at(self.bits())
    }

    /// A number up to `most`, of which every count of digits is as likely.
    pub fn of_any_magnitude(&mut self, most: u128) -> i128 {
        let most = most.min(u64::MAX.into());
        let bits = self.below((u128::BITS - most.leading_zeros()) as usize + 1);
        self.within(Interval::new((1 << bits) / 2, ((1 << bits) - 1).min(most as i128)))
    }

    pub fn choice<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Different numbers below `room`, in random order. There are `count` of them, or else all.
    pub fn distinct(&mut self, room: u64, count: usize) -> Vec<u64> {
        if room / 4 <= count as u64 {
            let mut all: Vec<_> = (0..room).collect();
            self.shuffle(&mut all);
            all.truncate(count);
            return all;
        }
        let (mut seen, all) = (HashSet::with_capacity(count), Interval::new(0, i128::from(room) - 1));
        std::iter::repeat_with(|| self.within(all) as u64)
            .filter(|&number| seen.insert(number))
            .take(count)
            .collect()
    }
}
