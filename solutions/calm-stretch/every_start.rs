//! From every day, goes on for as long as the stretch stays calm: n^2 steps.
// judge: expect rising=TLE full=TLE

pub fn longest_calm(levels: &[u32], d: u32) -> usize {
    let calm_from = |first: usize| {
        let (mut lowest, mut highest) = (u32::MAX, 0);
        let calm = levels[first..].iter().take_while(|&&level| {
            (lowest, highest) = (lowest.min(level), highest.max(level));
            highest - lowest <= d
        });
        calm.count()
    };
    (0..levels.len()).map(calm_from).max().unwrap_or(0)
}
