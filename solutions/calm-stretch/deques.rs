//! Slides a window, and keeps the days that may yet be its highest or its lowest: n steps.

use std::collections::VecDeque;

pub fn longest_calm(levels: &[u32], d: u32) -> usize {
    let (mut highest, mut lowest) = (VecDeque::<usize>::new(), VecDeque::<usize>::new());
    let (mut first, mut longest) = (0, 0);
    for (last, &level) in levels.iter().enumerate() {
        while highest.back().is_some_and(|&day| levels[day] <= level) {
            highest.pop_back();
        }
        while lowest.back().is_some_and(|&day| levels[day] >= level) {
            lowest.pop_back();
        }
        highest.push_back(last);
        lowest.push_back(last);

        while levels[highest[0]] - levels[lowest[0]] > d {
            let earlier = if highest[0] < lowest[0] { &mut highest } else { &mut lowest };
            first = earlier[0] + 1;
            earlier.pop_front();
        }
        longest = longest.max(last + 1 - first);
    }
    longest
}
